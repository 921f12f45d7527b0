"""What the board is being used for: every state, and every way from one to another.

The hardware has one user at a time. The table has it while PLAYING, and Set-up's workshop while CALIBRATING.
In every other state neither has it, and a table with no board gives the page its state.

The hardware never passes straight from one user to the next. It is let go, which leads to OPENING, and the
files are read. The try at opening it then ends in one of five ways. Three are failures, and their states try
again every few seconds. RESTORING is the one state in which no table runs, because the store is being
replaced under it.

    PLAYING, CALIBRATING ── let go ──► OPENING ──► MISCONFIGURED, MISSING, UNCALIBRATED ──┐
             ▲                          ▲   │                    ▲                        │ try again
             │         RESTORING ───────┘   │                    └────────────────────────┤
             └──────────────────────────────┴─────────────────────────────────────────────┘
"""

from enum import Enum, auto


class State(Enum):
    OPENING = auto()
    MISCONFIGURED = auto()
    MISSING = auto()
    UNCALIBRATED = auto()
    CALIBRATING = auto()
    RESTORING = auto()
    PLAYING = auto()


class Event(Enum):
    NO_SETTINGS = auto()
    NO_HARDWARE = auto()
    NO_CALIBRATION = auto()
    OPENED_FOR_SET_UP = auto()
    OPENED_FOR_PLAY = auto()
    LET_GO = auto()
    RESTORE_BEGUN = auto()
    RESTORE_ENDED = auto()


_WITHOUT_HARDWARE = {
    Event.NO_SETTINGS: State.MISCONFIGURED,
    Event.NO_HARDWARE: State.MISSING,
    Event.NO_CALIBRATION: State.UNCALIBRATED,
    Event.OPENED_FOR_SET_UP: State.CALIBRATING,
    Event.OPENED_FOR_PLAY: State.PLAYING,
    Event.RESTORE_BEGUN: State.RESTORING,
}
_WITH_HARDWARE = {
    Event.LET_GO: State.OPENING,
    Event.RESTORE_BEGUN: State.RESTORING,
}

TRANSITIONS: dict[State, dict[Event, State]] = {
    State.OPENING: _WITHOUT_HARDWARE,
    State.MISCONFIGURED: _WITHOUT_HARDWARE,
    State.MISSING: _WITHOUT_HARDWARE,
    State.UNCALIBRATED: _WITHOUT_HARDWARE,
    State.CALIBRATING: _WITH_HARDWARE,
    State.PLAYING: _WITH_HARDWARE,
    State.RESTORING: {Event.RESTORE_ENDED: State.OPENING},
}
"""An event that is not listed for a state is a fault in the manager."""
