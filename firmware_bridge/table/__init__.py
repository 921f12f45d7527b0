"""The game and the series, the commands, the announcements and the roles of the lights."""

from firmware_bridge.table.commands import OtherGameError, UnknownCommandError
from firmware_bridge.table.saved_state import SavedState
from firmware_bridge.table.table import Checkpoint, Table
from firmware_bridge.table.view import Picture, View

__all__ = ["Checkpoint", "OtherGameError", "Picture", "SavedState", "Table", "UnknownCommandError", "View"]
