from pathlib import Path

from firmware_bridge.store import directory as location


def test_the_variable_comes_first_then_the_services_directory_then_the_users(monkeypatch, tmp_path):
    monkeypatch.setattr(location, "SERVICE_DATA_DIR", tmp_path / "service")
    monkeypatch.delenv("MAYA_BRIDGE_DATA", raising=False)
    assert location.default_data_dir().name == "maya-bridge"
    (tmp_path / "service").mkdir()
    assert location.default_data_dir() == tmp_path / "service"
    monkeypatch.setenv("MAYA_BRIDGE_DATA", "/srv/table")
    assert location.default_data_dir() == Path("/srv/table")


def test_the_demo_keeps_out_of_the_tables_directory(monkeypatch):
    monkeypatch.setenv("MAYA_BRIDGE_DATA", "/srv/table")
    assert location.demo_data_dir().name == "maya-bridge-demo"
