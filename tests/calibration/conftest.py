import pytest

from tests.hw.conftest import bare_computer, make_rig, make_settings

__all__ = ["bare_computer", "make_rig", "make_settings"]


@pytest.fixture(autouse=True)
def own_data_directory(tmp_path, monkeypatch):
    """Or settings that name none would meet the choices and the calibration of whoever runs the tests."""
    monkeypatch.setenv("MAYA_BRIDGE_DATA", str(tmp_path / "data"))
