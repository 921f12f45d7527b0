from tests.calibration.conftest import make_rig, make_settings, own_data_directory

__all__ = ["make_rig", "make_settings", "own_data_directory"]
