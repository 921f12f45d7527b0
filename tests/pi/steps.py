"""What is done to the emulated Pi. Each step gives a sentence on what it saw."""

import time

from firmware_bridge.rules import Setup
from tests.pi.board import SETTINGS
from tests.store.saved_states import sample

GAME = sample("east-wins")
INSTALLER = "/bench/present/systemd/install.sh"
OPENING = "red@b3 gold@c3 white@d3xc3 blue@b4"
IDLE_SECONDS = 30
MOST_WAKES = 150
"""A second. The scan itself has 100."""
DROPS = 20
_WAKES = """cd /proc; for process in $(cat /sys/fs/cgroup/system.slice/maya-bridge.service/cgroup.procs); do
    cat $process/task/*/status; done | awk '/^voluntary_ctxt/ {sum += $2} END {print sum}'
    cut -d' ' -f1 uptime"""
_START = "systemctl show -P InvocationID maya-bridge"
_OPEN_TWICE = """from hw import neopixels
neopixels._OPEN_SECONDS = 600  # The guest may be far slower than a Pi.
for _ in range(2):
    leds, problem = neopixels.open_neopixels(neopixels.Strip(21, 25))
    leds.close()
    print(problem)"""
_SPI_BYTES = "cat /sys/class/spi_master/spi0/statistics/bytes_tx"


def install_the_matrix_build(guest, board):
    # pip refuses files from the future.
    said = guest.run(f"date -s @{time.time():.0f}; {INSTALLER} --build matrix")
    assert "http://10.0.2.15:8080/#key=" in said, said
    board.wait(_is_well)
    assert guest.run("stat -c %U /proc/$(systemctl show -P MainPID maya-bridge)") == "maya-bridge\n"
    assert "http://10.0.2.15:8080/" in str(board.command("pair")["urls"])
    return "the drivers were installed and compiled, and the confined service opened the pins and the LEDs"


def play_a_game(guest, board):
    board.wait(_is_well)
    before = int(guest.run(_SPI_BYTES))
    state = board.play(" ".join(map(str, GAME.moves)))
    assert (state["moves"], state["result"]["winner"]) == ([str(move) for move in GAME.moves], "east")
    assert not [warning for warning in state["warnings"] if "LED" in str(warning)]
    sent = int(guest.run(_SPI_BYTES)) - before
    assert sent > len(GAME.moves) * 25 * 24, "less than a frame for each turn"
    for cell in Setup().platform.cells:
        board.lift(cell)
    board.wait(lambda state: not state["standing"] and state["next_game"]["ready"])
    return f"all {len(GAME.moves)} turns were read from the pins, and {sent} bytes went to the LEDs"


def idle_and_drop_stones(guest, board):
    board.wait(lambda state: state["phase"] != "offline")
    looks, began = guest.looks(), time.monotonic()
    first, since, last, until = map(float, guest.run(f"{_WAKES}; sleep {IDLE_SECONDS}; {_WAKES}").split())
    wakes, reads = (last - first) / (until - since), (guest.looks() - looks) / (time.monotonic() - began)
    assert wakes < MOST_WAKES, wakes

    def pulses():
        return board.get("/api/trace").text.replace(" ", "").count('"chamber":1')

    before = pulses()
    for _ in range(DROPS):
        for drop in (board.sink, lambda: guest.flick(SETTINGS.chamber.pin)):
            drop()
            board.let_scan(20)
    assert pulses() - before == 2 * DROPS, pulses() - before
    return (
        f"it woke {wakes:.0f} times and read {reads:.0f} pins a second, and counted each of {DROPS} stones "
        f"that passed in 10 ms and {DROPS} that no scan could see"
    )


def reboot(guest, board):
    board.wait(lambda state: state["phase"] != "offline")
    before = board.play(OPENING)
    guest.cut_power()
    guest.boot()
    after = board.wait(_is_well)
    assert after["run"] != before["run"]
    assert [after[name] for name in ("game", "moves")] == [before[name] for name in ("game", "moves")]
    board.play("red@e5")
    return "after a power cut the service started by itself, and the game went on"


def change_to_the_hall_build(guest, board):
    """There is no /dev/vcio here, so the real rpi_ws281x fails to start."""
    # What the installer would change, without its minutes of pip. tests/systemd checks that it does.
    guest.run(
        "systemctl stop maya-bridge; rm -f /etc/maya-bridge/settings.*; "
        "maya-bridge init --build hall --config /etc/maya-bridge/settings.toml; "
        "install -D -m 644 -t /etc/systemd/system/maya-bridge.service.d /bench/present/systemd/root.conf; "
        "systemctl daemon-reload; systemctl start maya-bridge"
    )
    start = guest.run(_START)
    for _ in range(2):  # Each opens the LEDs anew.
        status, said = guest.attempt("maya-bridge doctor")
        words = " ".join(said.split())
        assert status == 1, said
        assert "PROBLEM LED access There is no /dev/vcio" in words, said
        assert "sudo" not in words, said
    said = guest.run(f"/opt/maya-bridge/venv/bin/python -c '{_OPEN_TWICE}'")
    assert said.count("ws2811_init failed") == 2, said
    assert (board.get("/").status, guest.run(_START)) == (200, start)
    watch = f"source <(sed -n '/^stays_up/,/^}}/p' {INSTALLER}); stays_up"
    guest.run(watch)
    assert guest.attempt(f"(sleep 10; systemctl kill -s SEGV maya-bridge) & {watch}")[0] != 0
    return (
        "it stayed up as root while its LED driver could not start, doctor named the missing device, "
        "and the installer's watch noticed a crash"
    )


def _is_well(state):
    return state["phase"] == "playing" and not state["warnings"]
