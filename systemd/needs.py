"""For the installer: prints what a settings file asks of the machine, one answer to a line.

Arguments: the settings file, and the file that names the Pi's model.
"""

import sys
from pathlib import Path

from firmware_bridge.builds.common.build import build_of
from firmware_bridge.errors import BridgeError
from firmware_bridge.settings.calibration import load_calibration
from firmware_bridge.settings.loading import Settings, load_settings_file


def main(settings_file: Path, model_file: Path) -> None:
    try:
        settings = load_settings_file(settings_file)
    except BridgeError as error:
        sys.exit(str(error))
    model = model_file.read_text(errors="replace") if model_file.exists() else None
    needs = build_of(settings).needs(model)
    print(needs.extra)
    print("root" if needs.root else "user")
    print("calibrated" if _calibrated(settings) else "uncalibrated")
    print(settings.web.host)
    print(settings.web.port)
    print(settings.data or "")


def _calibrated(settings: Settings) -> bool:
    try:
        load_calibration(settings)
    except BridgeError:
        return False
    return True


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
