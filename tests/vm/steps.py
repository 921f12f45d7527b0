"""What is done to the guest. Each step gives a sentence on what it saw."""

import json
import random
import shlex
import threading
import time

from firmware_bridge.rules import PASS, Game
from tests.daemon.kills import Witness, keep_writing
from tests.demo_process import wait_until
from tests.store.saved_states import sample
from tests.vm.board import CALIBRATION
from tests.vm.guest import PATIENCE

CUTS = 20
FIRST_GAME = sample("east-wins")
OPENING = "red@b3 gold@c3 white@d3xc3 blue@b4"
ACCESS_POINT = r"mode=2\nfrequency=2437\nkey_mgmt=WPA-PSK"
NEW_ROUTER, NEW_PASSWORD, NEW_ADDRESS = "Café 2", r"open sesame\$1", "203.0.113.50"
# As netplan makes it of Imager's Wi-Fi. It does not come back after a power cut, as if its source were empty.
NETPLANS_PROFILE = (
    "[connection]\nid=netplan-wlan0-home\ntype=wifi\ninterface-name=wlan0\n[wifi]\nssid=home\n"
    "[wifi-security]\nkey-mgmt=wpa-psk\npsk=home-password\n"
    "[ipv4]\nmethod=manual\naddress1=198.51.100.2/24\n[ipv6]\nmethod=ignore\n"
)
RADIOS = "source /bench/inside/radios.sh;"


def install_the_release_and_play(guest, board):
    guest.run("/bench/released/systemd/install.sh --build pico")
    guest.run(f"echo '{CALIBRATION}' >/etc/maya-bridge/settings.calibration.json")
    with board.plugged_in():
        guest.run("maya-bridge flash; systemctl start maya-bridge")
        board.wait(lambda state: state["phase"] == "playing")
        board.command("players", east="Sun", west="Moon")
        assert board.play(" ".join(map(str, FIRST_GAME.moves)))["result"]["winner"] == "east"
        board.arrange({})
        board.wait(lambda state: not state["standing"] and state["next_game"]["ready"])
        board.play(OPENING)
    return f"the release read a whole game of {len(FIRST_GAME.moves)} turns, and four turns of the next"


def upgrade(guest, board):
    def all_that_is_kept():
        state = board.wait(lambda state: state["phase"] == "playing")
        first = board.get("/api/games/1").json
        return (
            [state[name] for name in ("game", "moves", "board")],
            [(player["name"], player["points"]) for player in state["players"].values()],
            [first[name] for name in ("moves", "boards", "played_at")],
            guest.run("cat /etc/maya-bridge/* /var/lib/maya-bridge/table.key"),
        )

    board.arrange(Game.new().play_all(OPENING.split()).position.board())
    with board.plugged_in():
        before = all_that_is_kept()
    # On a slow guest the old service would take half of the processor from the installer.
    guest.run("systemctl set-property --runtime maya-bridge CPUWeight=10; /bench/present/systemd/install.sh")
    with board.plugged_in():
        assert all_that_is_kept() == before
        board.play("red@e5")
        guest.run("systemctl stop maya-bridge; maya-bridge flash; systemctl start maya-bridge")
        board.wait(lambda state: state["phase"] == "playing" and not state["warnings"])
        board.play("green@a1")
    assert guest.run("stat -c %U /proc/$(systemctl show -P MainPID maya-bridge)") == "maya-bridge\n"
    return "games, names, points, settings, calibration and key were kept, and both firmwares read a turn"


def cut_the_power(guest, board):
    """Half of the cuts come the moment that a turn is announced, and half at random while one is read."""
    chance, witness, reading_takes, unsynced_lost = random.Random(0), Witness(), 0, 0
    assert board.key  # Fetched here, since only this thread may command the guest.
    for cut in range(CUTS):
        state = board.state()
        game = Game.new().play_all(state["moves"])
        move = chance.choice([move for move in game.legal_moves() if move != PASS and not move.removals])
        board.arrange(state["board"])
        with board.plugged_in():
            witness.note(board.wait(lambda state: state["phase"] == "playing" and not state["warnings"]))
            guest.run(f"echo {cut} >/root/unsynced-{cut}")
            threads = [
                threading.Thread(target=witness.listen, args=(board.events(),)),
                threading.Thread(target=keep_writing, args=(board,)),
            ]
            for thread in threads:
                thread.start()
            turns = witness.turns
            board.land(move)
            landed = time.monotonic()
            if cut % 2:
                time.sleep(chance.uniform(0, 1.5 * reading_takes))
            else:
                wait_until(lambda turns=turns: witness.turns > turns, board.state, PATIENCE)
                reading_takes = time.monotonic() - landed
            guest.cut_power()
        for thread in threads:
            thread.join()
        guest.boot()
        board.state()
        board.wait(lambda state: not state["warnings"], seconds=180)  # That of a slow disk passes.
        for number, announced in witness.games.items():
            assert board.get(f"/api/games/{number}").json["moves"][: len(announced)] == announced
        assert board.get("/api/games/1").json["moves"] == [str(move) for move in FIRST_GAME.moves]
        unsynced_lost += guest.attempt(f"grep -q {cut} /root/unsynced-{cut}")[0] != 0
        print(f"  cut {cut + 1}: all {witness.turns} announced turns are there", flush=True)
    assert unsynced_lost, "these cuts lose nothing that is unsynced, so they show nothing"
    return f"{CUTS} cuts lost none of {witness.turns} announced turns, and {unsynced_lost} unsynced files"


def back_up_and_restore(guest, board):
    moves = board.state()["moves"]
    guest.run("rm -f /root/backup.zip; maya-bridge backup /root/backup.zip")
    for stopped in (False, True):
        board.arrange(board.state()["board"])
        with board.plugged_in():
            board.wait(lambda state: state["phase"] == "playing")
            assert board.command("undo")["moves"] != moves
        stop = "systemctl stop maya-bridge;" if stopped else ""
        guest.run(f"{stop} maya-bridge restore /root/backup.zip; systemctl start maya-bridge")
        assert board.state()["moves"] == moves
        foreign = guest.run("find /var/lib/maya-bridge ! -user maya-bridge")
        assert not foreign, f"the service does not own {foreign}"
    return "a backup of the running service was restored while it ran, and while it was stopped"


def add_a_device_late(guest, board):
    def open_in(group):
        return guest.attempt(f"echo $$ >/sys/fs/cgroup/system.slice/{group}/cgroup.procs; : </dev/pio0")[1]

    run = board.state()["run"]
    guest.run("systemd-run -u control -p DevicePolicy=closed -p 'DeviceAllow=/dev/pio0 rw' sleep infinity")
    guest.run("modprobe cuse; systemd-run -u late python3 /bench/inside/late_device.py")
    board.wait(lambda state: state["run"] != run)
    assert "not permitted" in open_in("control.service")
    assert "Inappropriate ioctl" in open_in("maya-bridge.service")  # The device's own answer.
    guest.run("systemctl stop control late")
    return "the service may open a /dev/pio0 that came late, and a unit with DeviceAllow alone may not"


def add_the_hotspot(guest, board):
    if not guest.has_wifi:
        guest.run("systemctl disable maya-bridge")  # Only for speed. The installer enables it again.
        _reboot_with_wifi(guest)
    place = "/run/NetworkManager/system-connections/netplan-wlan0-home.nmconnection"
    guest.run(f"install -D -m 600 /dev/stdin {place} <<<'{NETPLANS_PROFILE}'")
    guest.run("systemctl stop 'systemd-udevd*'")
    said = guest.run("/bench/present/systemd/install.sh --build pico --hotspot")
    assert "udev is not running" in said
    assert "http://10.42.0.1:8080/#key=" in said
    _reboot_with_wifi(guest)
    return "the installer added the hotspot and showed its address, with NetworkManager running and udev not"


def offer_the_hotspot(guest, board):
    assert guest.has_wifi, "this step must be the first, or follow `wifi`"
    guest.wait("systemctl is-active maya-bridge-hotspot")
    # What an earlier run has left.
    guest.run("rm -f /etc/NetworkManager/system-connections/maya-bridge-wifi-*; nmcli connection reload")
    noted = guest.run("cat /var/lib/maya-bridge/hotspot.txt").splitlines()
    name, password = (line.partition("=")[2] for line in noted)
    router = f"start_radio router wlan2 '{NEW_ROUTER}' '{NEW_PASSWORD}' '{ACCESS_POINT}'"
    # The restart has the router on the air before the hotspot's wait begins.
    guest.run(
        f"{RADIOS} make_radios; {router}; serve_address {NEW_ADDRESS}; systemctl restart maya-bridge-hotspot"
    )
    _wait_for(guest, "maya-bridge-hotspot")

    guest.run(f"{RADIOS} start_radio phone wlan1 '{name}' another-password")
    guest.wait("grep WRONG_KEY /run/phone.log")
    guest.run(f"{RADIOS} stop_radio phone; start_radio phone wlan1 '{name}' '{password}'")
    guest.wait("grep EVENT-CONNECTED /run/phone.log")
    guest.run(f"{RADIOS} take_address")
    board.state()
    assert '"moves"' in guest.run(f"{RADIOS} phone busybox wget -qO- http://10.42.0.1:8080/api/state")
    look_up = f"{RADIOS} phone busybox nslookup -type=a %s 10.42.0.1"
    assert "Address: 10.42.0.1\n" in guest.run(look_up % "maya.local")
    assert "NXDOMAIN" in guest.attempt(look_up % "world.test")[1]
    ping = f"{RADIOS} phone busybox ping -c 3 -W 5 192.0.2.2"
    assert guest.attempt(ping)[0] != 0
    guest.run(f"nft delete table inet maya_bridge; {ping}")  # So it is our rule that stopped it.

    _change_the_network(guest, board)

    guest.run(f"{RADIOS} stop_radio phone; stop_radio router")
    _wait_for(guest, "maya-bridge-hotspot")
    guest.run(f"{RADIOS} start_radio router wlan2 home home-password '{ACCESS_POINT}'")
    _wait_for(guest, "spare-wlan0-home")
    return (
        "it came up, refused a wrong password, served the page and forwarded nothing. It came back after a "
        "wrong password for a new router, joined with the right one, and later gave way to the old router"
    )


def _change_the_network(guest, board):
    def from_the_phone(body=None):
        post = f"--post-data {shlex.quote(json.dumps(body))} --header 'Content-Type: application/json'"
        wget = f"busybox wget -qO- -T 60 --header 'Authorization: Bearer {board.key}' {post if body else ''}"
        return f"{RADIOS} phone {wget} http://10.42.0.1:8080/api/wifi"

    assert NEW_ROUTER in json.loads(guest.run(from_the_phone()))["networks"]
    guest.run(from_the_phone({"name": NEW_ROUTER, "password": "no sesame at all"}))
    guest.wait("test -e /run/maya-bridge-hotspot/failure")
    guest.wait(f"""{from_the_phone()} | grep '"status":"hotspot"'""")
    assert json.loads(guest.run(from_the_phone()))["failure"] == {"cause": "password", "name": NEW_ROUTER}
    assert "maya-bridge-wifi" not in guest.run(
        "nmcli -t connection; ls /etc/NetworkManager/system-connections"
    )

    guest.run(from_the_phone({"name": NEW_ROUTER, "password": NEW_PASSWORD}))
    _wait_for(guest, "maya-bridge-wifi-.*")
    state = guest.run(f"ip netns exec router busybox wget -qO- http://{NEW_ADDRESS}:8080/api/state")
    assert '"moves"' in state
    assert f"http://{NEW_ADDRESS}:8080/#key={board.key}" in board.command("pair")["urls"]

    fetch = f"busybox wget -qO- --header 'Authorization: Bearer {board.key}' http://127.0.0.1:8080/api"
    guest.run(f"{fetch}/backup >/run/backup.zip")
    everything = state + guest.run(
        f"journalctl -b --no-pager; {fetch}/trace; busybox unzip -p /run/backup.zip; "
        "find /var/lib/maya-bridge /run/maya-bridge-hotspot -type f -exec cat {} +"
    )
    assert "Joined the network that a phone chose" in everything
    assert not [secret for secret in ("sesame", b"sesame".hex()) if secret in everything]


def _wait_for(guest, network):
    guest.wait(f"nmcli -t -f STATE,CONNECTION device | grep -x 'connected:{network}'")


def _reboot_with_wifi(guest):
    guest.run("sync")
    guest.cut_power()
    guest.boot(wifi=True)
    guest.wait("systemctl is-active NetworkManager")
