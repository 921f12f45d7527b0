from tests.calibration.conftest import own_data_directory
from tests.hw.conftest import bare_computer, make_rig, make_settings

__all__ = ["bare_computer", "make_rig", "make_settings", "own_data_directory"]
