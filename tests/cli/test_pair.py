import json
import socket
import stat

from click.testing import CliRunner

from firmware_bridge.cli.main import main
from firmware_bridge.store import directory as location
from tests.demo_process import Demo
from web.qr import qr_rows, qr_svg


def pair(data, *options):
    return CliRunner().invoke(main, ["pair", "--data", str(data), *map(str, options)])


def pairing(data, *options):
    return json.loads(pair(data, "--json", *options).stdout)


def test_before_any_daemon_it_gives_the_machines_local_name(tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "maya")
    shown = pairing(tmp_path / "new")
    assert shown["url"] == f"http://maya.local:8080/#key={shown['key']}"
    (tmp_path / "new" / "address.json").write_bytes(b'{"host": "\xff')
    assert pairing(tmp_path / "new") == shown


def test_the_ip_addresses_are_shown_and_printed_too(tmp_path, home_network):
    (tmp_path / "hotspot.txt").write_text("ssid=Maya\npsk=open-sesame\n")
    shown = pairing(tmp_path, "--card", tmp_path / "card.html")
    hosts = "maya.local", "192.168.1.23", "10.42.0.1"
    assert shown["urls"] == [f"http://{host}:8080/#key={shown['key']}" for host in hosts]
    said, card = pair(tmp_path).stdout, (tmp_path / "card.html").read_text()
    assert all(url in said and url in card and qr_svg(url) in card for url in shown["urls"])


def test_the_last_code_in_the_terminal_is_the_address(tmp_path):
    url = pairing(tmp_path)["url"]
    *picture, words = pair(tmp_path).stdout.split("\n\n")[-1].splitlines()
    # Each character holds two squares, and its ink is the light ones.
    rows = [
        "".join("0" if character in light else "1" for character in line)
        for line in picture
        for light in ("█▀", "█▄")
    ]
    wanted = qr_rows(url)
    assert [row[4:-4] for row in rows[4 : 4 + len(wanted)]] == wanted
    assert words.endswith(url)


def test_it_finds_a_running_daemon_and_renews_its_key(tmp_path):
    with Demo(tmp_path) as demo:
        assert pairing(tmp_path) == {"url": demo.paired_url, "urls": [demo.paired_url], "key": demo.key}
        renewed = pairing(tmp_path, "--renew")
        assert demo.post("/api/brightness", {"level": 0.5}).status == 401
        demo.key = renewed["key"]
        assert demo.post("/api/brightness", {"level": 0.5}).status == 200


def test_the_card_is_private_and_replaces_no_file(tmp_path):
    card = tmp_path / "card.html"
    url = pairing(tmp_path, "--card", card)["url"]
    assert url in card.read_text()
    assert '<p lang="de">' in card.read_text()
    assert stat.S_IMODE(card.stat().st_mode) == 0o600
    again = pair(tmp_path, "--renew", "--card", card)
    assert (again.exit_code, "exists" in again.stderr) == (1, True)
    assert pairing(tmp_path)["url"] == url


def test_a_directory_that_cannot_be_used_is_named(tmp_path):
    (tmp_path / "file").touch()
    result = pair(tmp_path / "file")
    assert result.exit_code == 1
    assert f"{tmp_path / 'file' / 'table.key'}: cannot use the table key" in result.stderr


def test_without_a_directory_it_finds_the_demos_and_then_the_tables(tmp_path, monkeypatch):
    monkeypatch.delenv("MAYA_BRIDGE_DATA", raising=False)
    monkeypatch.setattr(location, "SERVICE_DATA_DIR", tmp_path / "no service")
    monkeypatch.setattr(location.platformdirs, "user_data_path", lambda name, appauthor: tmp_path / name)
    monkeypatch.setenv("MAYA_BRIDGE_CONFIG", str(tmp_path / "settings.toml"))

    def usual():
        return json.loads(CliRunner().invoke(main, ["pair", "--json"]).stdout)

    assert pairing(location.demo_data_dir()) == usual()
    (tmp_path / "settings.toml").write_text('build = "pico"\ndata = "games"')
    assert pairing(tmp_path / "games") == usual() != pairing(location.demo_data_dir())
    (tmp_path / "settings.toml").write_text('bild = "pico"\ndata = "games"')
    assert pairing(tmp_path / "games") == usual()


def test_renewing_where_there_is_no_table_is_refused(tmp_path):
    shown = pairing(tmp_path / "only a key")
    for directory in (tmp_path / "mistyped", tmp_path / "only a key"):
        result = pair(directory, "--renew")
        assert (result.exit_code, "no table here" in result.stderr) == (1, True)
    assert not (tmp_path / "mistyped").exists()
    assert pairing(tmp_path / "only a key") == shown


def test_with_a_hotspot_the_card_has_a_code_to_join_and_then_one_to_pair(tmp_path):
    (tmp_path / "hotspot.txt").write_text("ssid=Maya <Code>; 1\npsk=a=b:c\n")
    shown = pairing(tmp_path, "--card", tmp_path / "card.html")
    assert shown["wifi"] == {"name": "Maya <Code>; 1", "password": "a=b:c"}
    card = (tmp_path / "card.html").read_text()
    assert card.index(qr_svg(r"WIFI:T:WPA;S:Maya <Code>\; 1;P:a=b\:c;;")) < card.index(qr_svg(shown["url"]))
    assert "<Code>" not in card
