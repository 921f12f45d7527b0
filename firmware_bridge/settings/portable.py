"""A board's settings and calibration as a backup holds them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message, verbatim
from firmware_bridge.settings.calibration import (
    MAX_CALIBRATION_BYTES,
    Calibration,
    calibration_in_force,
    encode_calibration,
    keep_calibration,
    load_calibration,
    parse_calibration,
    usable_part,
)
from firmware_bridge.settings.choices import choices_of, save_choices, with_choices, with_saved_choices
from firmware_bridge.settings.last_good import last_good_calibration
from firmware_bridge.settings.loading import MAX_SETTINGS_BYTES, Settings, load_settings_file, parse_settings
from firmware_bridge.settings.template import settings_text
from firmware_bridge.textfile import decode

SETTINGS, CALIBRATION = "settings.toml", "calibration.json"
LIMITS = {SETTINGS: MAX_SETTINGS_BYTES, CALIBRATION: MAX_CALIBRATION_BYTES}
"""The most bytes of each file."""


class MisfitError(BridgeError):
    """The backup's games are sound, but this board cannot take its settings or calibration."""


class OtherBoardError(MisfitError):
    """It could take the calibration, but has a sound one of its own that says otherwise."""


@dataclass(frozen=True)
class Restorable:
    in_file: Settings
    settings: Settings
    """This board's own build, pins and address, with the backup's choices."""
    calibration: Calibration | None

    def save(self, data: Path) -> None:
        """Writes below `data` what belongs in the data directory, and nothing elsewhere."""
        settings = replace(self.settings, data=data)
        save_choices(replace(self.in_file, data=data), settings)
        if self.calibration:
            keep_calibration(self.calibration, settings)


def settings_despite_damage(path: Path | None) -> Settings:
    """Those in force, or the file's own if the page's choices are damaged."""
    in_file = load_settings_file(path)
    try:
        return with_saved_choices(in_file)
    except BridgeError:
        return in_file


def export_board(settings: Settings) -> tuple[dict[str, bytes], list[Message]]:
    """The files by name, and what the owner should know about them."""
    files, notes = {SETTINGS: settings_text(settings).encode()}, []
    try:
        with_saved_choices(load_settings_file(settings.path))
    except BridgeError:
        notes.append(Message("backup.stand_in_settings"))
    if calibration_in_force(settings):
        # After a change of platform or colours, it may cover only a part until Set-up has learnt the rest.
        if not (calibration := _sound_calibration(settings) or usable_part(settings)):
            calibration = last_good_calibration(settings)
            notes.append(
                Message("backup.stand_in_calibration" if calibration else "backup.lacks_calibration")
            )
        if calibration:
            files[CALIBRATION] = encode_calibration(calibration)
    return files, notes


def check_board(settings: Settings, files: Mapping[str, bytes], *, any_calibration: bool) -> Restorable:
    """Raises MisfitError unless this board can work with them."""
    try:
        in_file = load_settings_file(settings.path)
    except BridgeError:
        raise MisfitError(Message("backup.own_settings_damaged")) from None
    own = _sound_calibration(settings) if calibration_in_force(settings) or settings.wiring else None
    calibration, theirs, name, partial = None, settings, SETTINGS, False
    try:
        if SETTINGS in files:
            theirs = parse_settings(decode(files[name]), settings.path)
            settings = _with_choices_from(theirs, in_file, settings)
        if CALIBRATION in files:
            name = CALIBRATION
            text = decode(files[name])
            partial = _is_partial(text, theirs)
            calibration = parse_calibration(text, settings, partly=partial)
    except BridgeError as error:
        error.file = name
        raise MisfitError(Message("backup.misfit", problem=verbatim(str(error)))) from None
    if own and not any_calibration:
        if calibration and not _reads_alike(own, calibration):
            raise OtherBoardError(Message("backup.other_board"))
        if partial:  # The board has been calibrated further since.
            calibration = None
        if not calibration and not _sound_calibration(settings):
            raise OtherBoardError(Message("backup.would_uncalibrate"))
    return Restorable(in_file, settings, calibration)


def _with_choices_from(theirs: Settings, in_file: Settings, ours: Settings) -> Settings:
    """Another build's strip says nothing about this one's."""
    choices = choices_of(theirs)
    if theirs.build != ours.build:
        choices |= {key: value for key, value in choices_of(ours).items() if key.startswith("leds.")}
    return with_choices(in_file, choices)


def _is_partial(calibration: str, theirs: Settings) -> bool:
    """Whether it did not cover its own board either."""
    try:
        parse_calibration(calibration, theirs)
    except BridgeError:
        return True
    return False


def _sound_calibration(settings: Settings) -> Calibration | None:
    try:
        return load_calibration(settings)
    except BridgeError:
        return None


def _reads_alike(own: Calibration, other: Calibration) -> bool:
    """Whether the other has the same wires, and would read this board's stones rightly on every cell."""
    profile = other.profile()
    for cell in own.cells.keys() & other.cells.keys():
        ours, theirs = own.cells[cell], other.cells[cell]
        if (ours.channel, ours.pixel) != (theirs.channel, theirs.pixel):
            return False
        if not profile.linear:
            continue
        empty = (ours.zero - theirs.zero) / theirs.gain
        if abs(empty) > profile.edge_of_empty:
            return False
        for stone in own.signature.keys() & other.signature.keys():
            if profile.classify(empty + own.signature[stone] * ours.gain / theirs.gain) != stone:
                return False
    return True
