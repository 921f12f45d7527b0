"""The installer, into a scratch root. Only pip is replaced here: test_packaging.py runs the real one."""

import json
import os
import re
import shutil
import subprocess
import sys
from configparser import ConfigParser

import pytest

from tests.outside_programs import require
from tests.systemd.test_unit import SYSTEMD
from web.wifi import Wifi, own_wifi

INSTALLER = SYSTEMD / "install.sh"
SCRIPTS = [
    *SYSTEMD.glob("*.sh"),
    *SYSTEMD.parent.glob("tests/vm/**/*.sh"),
    *SYSTEMD.parent.glob("tests/pi/**/*.sh"),
]
UNIT = "etc/systemd/system/maya-bridge.service"
DROP_IN = f"{UNIT}.d/root.conf"
SETTINGS = "etc/maya-bridge/settings.toml"
HOTSPOT = "etc/NetworkManager/system-connections/maya-bridge-hotspot.nmconnection"
DATA = "var/lib/maya-bridge"

# Makes "virtual environments" that hold this checkout, and notes what pip is asked for.
PYTHON = f"""#!/bin/sh
case "$1 $2" in
"-m venv")
    rm -rf "$4"
    mkdir -p "$4/bin" "$4/share/maya-bridge"
    cp "$0" "$4/bin/python"
    cp -r "{SYSTEMD}" "$4/share/maya-bridge/"
    printf '#!/bin/sh\\nexec "{sys.executable}" -m firmware_bridge "$@"\\n' >"$4/bin/maya-bridge"
    chmod +x "$4/bin/maya-bridge"
    ;;
"-m pip")
    echo "$*" >>"$PIP_CALLS"
    exit "$PIP_STATUS"
    ;;
*) exec "{sys.executable}" "$@" ;;
esac
"""


class Machine:
    def __init__(self, directory):
        require("systemd-sysusers")
        self.root = directory / "scratch root"
        self.pip_calls = directory / "pip-calls"
        self.python = directory / "python"
        self.python.write_text(PYTHON)
        self.python.chmod(0o755)

    def run(self, *options, pip_status=0):
        env = {"PYTHON": str(self.python), "PIP_CALLS": str(self.pip_calls), "PIP_STATUS": str(pip_status)}
        command = [INSTALLER, "--root", self.root, *options]
        return subprocess.run(command, env=os.environ | env, capture_output=True, text=True)

    def install(self, *options):
        result = self.run(*options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def files(self, below=""):
        paths = (path for path in (self.root / below).rglob("*") if path.is_symlink() or path.is_file())
        return {
            str(path.relative_to(self.root)): path.readlink() if path.is_symlink() else path.read_bytes()
            for path in paths
        }

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_the_scripts_pass_shellcheck():
    result = subprocess.run([require("shellcheck"), *SCRIPTS], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_a_first_install_sets_up_the_service_and_shows_the_address(machine):
    said = machine.install("--build", "pico", "--platform", "4x4")
    files = machine.files()
    assert files[UNIT] == (SYSTEMD / "maya-bridge.service").read_bytes()
    assert (machine.root / "etc/systemd/system/multi-user.target.wants/maya-bridge.service").is_file()
    assert (machine.root / "usr/local/bin/maya-bridge").is_file()
    assert b"ID_MM_DEVICE_IGNORE" in files["etc/udev/rules.d/70-maya-bridge.rules"]
    assert b"maya-bridge:" in files["etc/passwd"]
    assert all(group in files["etc/group"] for group in (b"dialout:", b"gpio:", b"spi:"))
    assert b'"4x4"' in files[SETTINGS]
    assert DROP_IN not in files
    assert machine.pip_calls.read_text().endswith("[pico]\n")
    key = files[f"{DATA}/table.key"].decode().strip()
    assert f".local:8080/#key={key}" in said
    assert "█" in said
    assert "system: systemctl start maya-bridge" in said
    assert not any("hotspot" in name for name in files if name.startswith(("etc", "var")))


def test_the_first_settings_may_be_a_kits(machine, tmp_path):
    kit = tmp_path / "kit.toml"
    kit.write_text('build = "pico"\nbild = 1\n')
    result = machine.run("--settings", kit)
    assert (result.returncode, machine.files(), "line 2" in result.stderr) == (1, {}, True)
    kit.write_text('build = "pico"  # A kit.\n')
    machine.install("--settings", kit)
    assert machine.files()[SETTINGS] == kit.read_bytes()


def test_the_hotspot_has_a_password_of_its_own_which_outlasts_an_upgrade(machine, tmp_path):
    def wifi(machine):
        profile = ConfigParser()
        profile.read(machine.root / HOTSPOT)
        return Wifi(profile["wifi"]["ssid"], profile["wifi-security"]["psk"])

    said = machine.install("--build", "pico", "--hotspot")
    first = wifi(machine)
    assert (len(first.password), first.password in said) == (16, True)
    for name in (HOTSPOT, f"{DATA}/hotspot.txt"):
        assert (machine.root / name).stat().st_mode & 0o777 == 0o600
    machine.install()
    assert wifi(machine) == own_wifi(machine.root / DATA) == first
    machine.install("--no-hotspot")
    assert [name for name in machine.files("etc") | machine.files("var") if "hotspot" in name] == []
    machine.install("--hotspot")
    assert wifi(machine).password != first.password
    machine.install("--uninstall")
    assert machine.files("etc/NetworkManager") == {}


def test_every_install_command_in_the_docs_sets_the_hotspot_up():
    pages = [SYSTEMD.parent / "README.md", *SYSTEMD.parent.glob("docs/*.md")]
    commands = [
        line for page in pages for line in re.findall(r"sudo systemd/install.sh[^`\n]*", page.read_text())
    ]
    assert len(commands) > 1
    assert [command for command in commands if "--hotspot" not in command] == []


def test_netplans_wifi_gets_a_copy_that_outlasts_it(machine):
    made = "run/NetworkManager/system-connections/netplan-%s.nmconnection"
    wifi = "[connection]\nid=netplan-wlan0-Our Home\ntype=wifi\nuuid=1\n[wifi-security]\npsk=secret\n"
    machine.write(made % "wlan0-Our%20Home", wifi)
    machine.write(made % "eth0", "[connection]\nid=netplan-eth0\ntype=ethernet\n")
    machine.install("--build", "pico")
    shutil.rmtree(machine.root / "run")
    machine.install()
    [copy] = (machine.root / HOTSPOT).parent.iterdir()
    profile = ConfigParser()
    profile.read(copy)
    assert (copy.suffix, copy.stat().st_mode & 0o777) == (".nmconnection", 0o600)
    assert dict(profile["connection"]) == {
        "id": "spare-wlan0-Our Home",
        "autoconnect-priority": "-1",
        "type": "wifi",
    }
    assert profile["wifi-security"]["psk"] == "secret"


@pytest.mark.parametrize(
    ("later_start", "active", "status"), [("first", "true", 0), ("second", "true", 1), ("first", "false", 1)]
)
def test_a_service_that_does_not_stay_up_fails_the_install(later_start, active, status):
    functions = re.findall(
        r"^(?:fail|stays_up|start_and_pair)\(\) {.*?^}", INSTALLER.read_text(), re.M | re.S
    )
    world = f"""launcher=true start=first
    live() {{ "$@"; }}; sync() {{ :; }}; sleep() {{ start={later_start}; }}
    systemctl() {{ case $1 in show) echo $start ;; is-active) {active} ;; esac; }}"""
    script = "\n".join([*functions, world, "start_and_pair"])
    result = subprocess.run(["bash", "-ec", script], capture_output=True, text=True)
    assert (result.returncode, "does not stay up" in result.stderr) == (status, bool(status))


def test_an_upgrade_and_an_uninstall_touch_neither_settings_nor_games(machine):
    machine.write(SETTINGS, 'build = "matrix"\n[web]\nport = 8123\n')
    assert ".local:8123/" in machine.install()
    machine.write(f"{DATA}/games.db", "games")
    before = machine.files("etc") | machine.files("var")

    said = machine.install("--build", "hall")
    assert machine.files("etc") | machine.files("var") == before
    assert said.index("systemctl stop") < said.index("daemon-reload") < said.index("systemctl start")
    assert sorted(path.name for path in (machine.root / "opt/maya-bridge").iterdir()) == ["venv", "venv-b"]

    machine.install("--uninstall")
    machine.install("--uninstall")
    left = {name: data for name, data in machine.files().items() if "maya-bridge" in name}
    assert left == {name: data for name, data in before.items() if name == SETTINGS or DATA in name}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_an_upgrade_gives_the_service_the_address_that_the_release_left_to_root(machine):
    machine.write(f"{DATA}/address.json", '{"host": "0.0.0.0", "port": 8080}\n')
    os.chown(machine.root / DATA, 999, 998)
    machine.install("--build", "pico")
    assert (machine.root / DATA / "address.json").stat().st_uid == 999


def test_a_failed_upgrade_leaves_the_old_version_as_it_was(machine):
    machine.install("--build", "pico")
    before = machine.files()
    result = machine.run(pip_status=1)
    assert (result.returncode, machine.files()) == (1, before)
    assert "pip failed" in result.stderr
    assert "systemctl stop" not in result.stdout


def test_only_the_hall_build_before_a_pi_5_runs_as_root(machine):
    machine.write("proc/device-tree/model", "Raspberry Pi Zero 2 W Rev 1.0\0")
    machine.install("--build", "hall")
    assert b"User=root" in machine.files()[DROP_IN]
    assert machine.pip_calls.read_text().endswith("[pi]\n")
    machine.write("proc/device-tree/model", "Raspberry Pi 5 Model B Rev 1.0\0")
    machine.install()
    assert DROP_IN not in machine.files()
    assert machine.pip_calls.read_text().endswith("[pi5]\n")


def test_the_service_may_write_to_a_data_directory_from_the_settings(machine):
    machine.write(SETTINGS, 'build = "pico"\ndata = "/srv/100% games"\n')
    machine.install()
    files = machine.files()
    assert b'ReadWritePaths="/srv/100%% games"' in files[f"{UNIT}.d/data.conf"]
    assert json.loads(files["srv/100% games/address.json"]) == {"host": "0.0.0.0", "port": 8080}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('build = "pico"\nbild = 1\n', "line 2"),
        ('build = "pico"\ndata = "/home/pi"\n', "cannot see /home/pi"),
    ],
)
def test_settings_that_the_service_could_not_use_stop_the_install(machine, settings, cause):
    machine.write(SETTINGS, settings)
    result = machine.run()
    assert (result.returncode, list(machine.files())) == (1, [SETTINGS])
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ((), 2, "say which board this is"),
        (("--build", "nano"), 2, "the builds are pico, matrix and hall"),
        (("--build",), 2, "--build needs a value"),
        (("--settings", "kit.toml", "--build", "pico"), 2, "already names the build"),
        (("--settings", "nowhere"), 1, "there is no file nowhere"),
        (("--purge",), 2, "there is no option --purge"),
        (("--build", "pico", "--source", "nowhere"), 1, "is not a checkout, a wheel or a git+ URL"),
    ],
)
def test_wrong_usage_changes_nothing(machine, options, status, cause):
    result = machine.run(*options)
    assert (result.returncode, machine.root.exists()) == (status, False)
    assert cause in result.stderr
