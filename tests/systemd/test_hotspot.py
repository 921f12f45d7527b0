"""When the hotspot comes and goes, on a clock that is made up. tests/vm runs it with the real programs."""

import os
import subprocess
from configparser import ConfigParser

import pytest

from tests.systemd.test_unit import SYSTEMD

# Functions stand in for the programs. The router is in reach from ROUTER on, and a phone until PHONE.
# At ASKED the phone sends REQUEST, and NetworkManager's answer to that profile is REFUSAL.
WORLD = """
clock=0 link=$RUNTIME_DIRECTORY/link
echo disconnected: >$link
sleep() { :; }
sync() { :; }
read() {
    [[ $* == *request ]] || { builtin read "$@"; return; }
    ((clock += 5))
    [[ $(<$link) != disconnected: ]] || ((clock < ROUTER)) ||
        { echo $JOINS:home >$link; echo "$clock $JOINS" >&4; }
    ((clock < 300)) || return 1
    request=''
    ((clock == ASKED)) || return 142
    printf '%s\\n' "$REQUEST" >$RUNTIME_DIRECTORY/request
    builtin read "$@"
}
nmcli() {
    echo "$*" >>$RUNTIME_DIRECTORY/arguments
    case "$*" in
    *DEVICE,TYPE*) echo wlan0:wifi ;;
    *TYPE,STATE*)
        printf 'loopback:connected (externally):lo\\nethernet:%s:\\nwifi:%s\\n' "$CABLE" "$(<$link)" ;;
    *AUTOCONNECT*) printf '802-11-wireless:no\\n802-11-wireless:%s\\n' "$KNOWN" ;;
    *SSID-HEX*) echo 6E6577 ;;
    *"up uuid"*) [[ -z $REFUSAL ]] || { echo "$REFUSAL"; return 4; }; echo connected:new >$link ;;
    "connection up"*) echo connected:$3 >$link; echo "$clock up" >&4 ;;
    "connection down"*) echo disconnected: >$link; echo "$clock down" >&4 ;;
    esac
}
iw() { ((clock > PHONE)) || echo Station; }
nft() { return "$NFT"; }
exec 4>&2 2>&1
source "$0"
"""
USUAL = {"ROUTER": 9999, "JOINS": "connected", "PHONE": 0, "KNOWN": "yes", "CABLE": "unavailable", "NFT": 0}
NO_REQUEST = {"ASKED": 0, "REQUEST": "", "REFUSAL": ""}


@pytest.fixture
def profiles(tmp_path):
    (tmp_path / "profiles").mkdir()
    return tmp_path / "profiles"


@pytest.fixture
def happenings(tmp_path, profiles):
    def run(**world):
        (tmp_path / "request").unlink(missing_ok=True)
        world = USUAL | NO_REQUEST | world | {"RUNTIME_DIRECTORY": tmp_path}
        with (tmp_path / "log").open("w") as log:
            return subprocess.run(
                ["bash", "-c", WORLD, SYSTEMD / "hotspot.sh", profiles],
                env=os.environ | {name: str(value) for name, value in world.items()},
                stdout=log,
                stderr=subprocess.PIPE,
                text=True,
            ).stderr.splitlines()

    return run


def asking(name, password):
    return {"ASKED": 60, "PHONE": 999, "REQUEST": f"{name.encode().hex()} {password.encode().hex()}"}


def read_profile(path):
    profile = ConfigParser(interpolation=None)
    profile.read(path, encoding="utf-8")
    return profile


def test_at_home_or_on_a_cable_it_never_comes_up(happenings):
    assert happenings(ROUTER=20) == ["20 connected"]
    assert happenings(CABLE="connected") == []


def test_it_gives_way_to_a_router_that_boots_later(happenings):
    assert happenings(ROUTER=90) == ["30 up", "150 down", "155 connected"]


def test_it_stays_while_a_phone_has_joined(happenings):
    assert happenings(ROUTER=90, PHONE=160) == ["30 up", "280 down", "285 connected"]


def test_it_comes_back_after_looking_in_vain_and_does_not_look_for_nothing(happenings):
    assert happenings()[:3] == ["30 up", "150 down", "180 up"]
    assert happenings(KNOWN="no") == ["30 up", "300 down"]


def test_a_network_that_cannot_be_joined_does_not_keep_it_down(happenings):
    assert happenings(ROUTER=5, JOINS="connecting")[:2] == ["5 connecting", "90 up"]


def test_it_stays_down_if_forwarding_cannot_be_forbidden(happenings):
    assert happenings(NFT=1) == []


def test_a_chosen_network_is_kept_beside_the_known_ones(happenings, profiles, tmp_path):
    (profiles / "home.nmconnection").touch()
    (profiles / "maya-bridge-wifi-6e6577-earlier.nmconnection").touch()
    password = r" sésame \n $(id) %s"
    assert happenings(**asking("new", password)) == ["30 up", "60 down"]
    home, new = sorted(profiles.iterdir())
    assert (home.name, new.stat().st_mode & 0o777) == ("home.nmconnection", 0o600)
    assert dict(read_profile(new)["wifi"]) == {"ssid": "110;101;119;"}
    assert read_profile(new)["wifi-security"]["psk"] == r"\ssésame\s\\n\s$(id)\s%s"
    assert (tmp_path / "standing").read_text() == "connected\n"
    told = "".join((tmp_path / name).read_text() for name in ("arguments", "log"))
    assert "same" not in told
    assert password.encode().hex() not in told


def test_an_open_network_that_was_not_seen_is_sought_by_name(happenings, profiles):
    happenings(**asking("x]\n[y", ""))
    [profile] = map(read_profile, profiles.iterdir())
    assert (profile.sections(), profile["wifi"]["hidden"]) == (["connection", "wifi"], "true")


@pytest.mark.parametrize(
    ("refusal", "cause"), [("Error: Secrets were required", "password"), ("Error: Timeout expired", "other")]
)
def test_a_failure_brings_the_hotspot_back_and_changes_no_profile(
    happenings, profiles, tmp_path, refusal, cause
):
    earlier = profiles / "maya-bridge-wifi-6e6577-earlier.nmconnection"
    earlier.touch()
    assert happenings(**asking("new", "a wrong one"), REFUSAL=refusal)[:3] == ["30 up", "60 down", "60 up"]
    assert list(profiles.iterdir()) == [earlier]
    assert [(tmp_path / name).read_text() for name in ("standing", "failure")] == [
        "hotspot\n",
        f"{cause} 6e6577\n",
    ]


@pytest.mark.parametrize(
    "world",
    [
        asking("new", "short"),
        asking("new", "a line\nmore=true"),
        asking("n" * 33, ""),
        asking("", ""),
        asking("new", "") | {"REQUEST": "../x 6e65776e65776e6577"},
        asking("new", "") | {"ROUTER": 10},
    ],
)
def test_a_bad_request_or_one_without_the_hotspot_does_nothing(happenings, profiles, world):
    assert "60 down" not in happenings(**world)
    assert not list(profiles.iterdir())
