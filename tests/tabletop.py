"""A simulated board wired to a table, on a clock that the test advances, so that tests read like play."""

from dataclasses import replace
from itertools import cycle

from firmware_bridge.builds.common.board import Board, Wiring
from firmware_bridge.daemon.sensor_feed import SensorFeed
from firmware_bridge.rules import GOLD, PASS, Game, Move, Setup, other
from firmware_bridge.simulation.hands import simulated_board
from firmware_bridge.simulation.hands.casual import button_for
from firmware_bridge.simulation.magnets import STRONG
from firmware_bridge.table import SavedState
from firmware_bridge.table.people import SeatedGame
from firmware_bridge.trace import RecordedTable
from hw.interfaces import Offline

SCAN = 0.01
PUT = 0.6
LIFT = 0.2


class Tabletop:
    """`moves` were played before the table was switched on, and `stones` stand there instead if given.

    The counts that tests force are those of the strong magnets, whose gold can reach the end of the range.
    """

    def __init__(
        self,
        sensors="linear",
        moves="",
        *,
        stones=None,
        saved_state=None,
        seed=0,
        reel_bytes=2**18,
        magnets=STRONG,
        **header,
    ):
        self.setup = Setup.parse(**header)
        self.sensors = sensors
        self.board, self._profile = simulated_board(self.setup, sensors, seed, magnets=magnets)
        self.cells = self.setup.platform.cells
        saved_state = saved_state or SavedState(
            SeatedGame(Game.new(self.setup).play_all(moves.split() if isinstance(moves, str) else moves))
        )
        self.events = []
        self.table = RecordedTable(saved_state, self._profile, self.setup, reel_bytes, self.events.append)
        self.now = 0.0
        self.online = True
        for cell, stone in (saved_state.current.game.position.board() if stones is None else stones).items():
            self.board.put(self.cells.index(cell), stone, -1)
        self.wait(0.1)

    def wait(self, seconds):
        end = self.now + seconds
        while self.now < end - 1e-9:
            self.now = round(self.now + SCAN if not self.board.still else max(end, self.now + 0.001), 3)
            readings = self.board.poll(self.now)
            if self.online:
                self._feed.take(readings)
            self.table.advance(self.now)
        return self

    @property
    def table(self):
        return self._table

    @table.setter
    def table(self, table):
        """It gets its readings as the daemon's does."""
        channels = {cell: channel for channel, cell in enumerate(self.cells)}
        board = Board(self.board, self.board, Wiring(channels, channels, len(channels)), self._profile)
        self._table, self._feed = table, SensorFeed(board, table)

    # Hands

    def put(self, stone, cell, wait=PUT):
        self.board.put(self.cells.index(cell), stone, self.now, 0.1)
        return self.wait(wait)

    def lift(self, *cells, wait=LIFT):
        for cell in cells:
            self.in_hand = self.board.lift(self.cells.index(cell), self.now)
        return self.wait(wait)

    def move(self, origin, target):
        return self.lift(origin).put(self.in_hand, target)

    def brush(self, stone, cell, seconds=0.25):
        return self.put(stone, cell, seconds).lift(cell)

    def sink(self, wait=0.1):
        self.board.sink(self.now)
        return self.wait(wait)

    def press(self, button, seconds=0.08):
        self.board.press(button, self.now, seconds)
        return self.wait(seconds + 0.02)

    def force(self, cell, level, seconds=float("inf")):
        """The sensor reads `level` above its zero, whatever stands on it."""
        channel = self.cells.index(cell)
        self.board.force(channel, self.board.zeros[channel] + level, self.now + seconds)
        return self

    def place(self, stone, cell, side=None):
        """Puts a stone down, named first if the sensors need that."""
        if self.sensors == "presence":
            game = self.table.view().saved_state.current.game
            side = (
                side
                or game.setup.owner(stone)
                or (self.state["turn"] if self.state["exercise"] else game.position.turn)
            )
            self.press(button_for(game.setup, side, stone))
        return self.put(stone, cell)

    def play(self, moves, first=None):
        """Plays turns tidily, and leaves time for all of them to be final.

        `first` is the side that begins, for when the board does not know whose turn it is.
        """
        sides = cycle((first, first and other(first)))
        for move, side in zip(map(Move.parse, moves.split()), sides, strict=False):
            if move == PASS:
                continue
            self.move(move.origin, move.target) if move.origin else self.place(move.stone, move.target, side)
            for cell in move.removals:
                self.lift(cell)
                self.wait(0.3) if self.in_hand == GOLD else self.sink(0.3)
            self.wait(11 if move.removals else 0.2)
        return self.wait(4)

    def phone(self, command, **body):
        self.table.command(self.now, command, body)
        return self

    def answer(self, key, **params):
        """Chooses the option whose message has this key, and these among its parameters."""
        question = self.state["question"]
        meanings = [option["message"] for option in question["options"]]
        (option,) = [
            n for n, m in enumerate(meanings) if m["key"] == key and params.items() <= m["params"].items()
        ]
        return self.phone("answer", question=question["id"], option=option)

    def unplug(self):
        self.online = False
        self._feed.take([Offline(self.now, "The cable is out.")])
        return self

    def plug_in(self):
        self.online = True
        self.board.force(0, 0, until=self.now)  # Makes the board report, and is over by the next scan.
        return self.wait(0.1)

    def break_wire(self, cell, rail, seconds):
        self.board.force(self.cells.index(cell), rail, self.now + seconds)
        return self

    def cut_the_power(self):
        """Starts again from what was saved, on the same board."""
        saved = self.table.checkpoint()
        self.table = RecordedTable(
            saved.saved_state, saved.profile, self.setup, 2**18, self.events.append, ignored=saved.ignored
        )
        return self.plug_in()

    def obey(self):
        """Does the next thing that the way back says."""
        fix = self.state["fixes"][0]
        next_to_set_up = ("hint",) if self.state["exercise"] else ()
        assert self.state["lights"][fix["cell"]] in ("wrong", "missing", *next_to_set_up)
        return (
            self.lift(fix["cell"], wait=0.4) if fix["do"] == "lift" else self.put(fix["stone"], fix["cell"])
        )

    def obey_all(self):
        for _ in range(4 * len(self.cells)):
            if not self.state["fixes"]:
                return self
            self.obey()
        raise AssertionError(f"the way back has no end: {self.state['prompt']}")

    def restarted(self, **changes):
        """A new table from what this one would have saved, with the stones where they stand."""
        saved_state = replace(self.table.view().saved_state, **changes)
        return Tabletop(self.sensors, stones=self.stones, saved_state=saved_state, **self.setup.header())

    # Eyes

    @property
    def state(self):
        return self.table.view().state

    @property
    def stones(self):
        return {self.cells[channel]: stone for channel, stone in self.board.stones.items()}

    @property
    def phase(self):
        return self.state["phase"]

    @property
    def moves(self):
        return " ".join(self.state["moves"])

    @property
    def last_move(self):
        return self.state["moves"][-1]

    def lit(self, role):
        return {cell for cell, lit_as in self.state["lights"].items() if lit_as == role}

    def said(self, kind):
        return [event["text"] for event in self.events if event["event"] == kind]
