"""Whatever phones, buttons and hands do, the computer moves when it is its turn, and stays its own player."""

from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import SIDES
from tests.table.games import answer_search
from tests.tabletop import Tabletop

CELLS = [column + row for column in "abcd" for row in "1234"]
OPENINGS = ["", "red@a1", "red@a3 gold@b3 white@a1 blue@b4 gold@b2 green@d1"]
COMMANDS = [
    *[
        (name, {})
        for name in ("undo", "undo", "undo", "redo", "new-game", "draw", "swap", "new-series", "hint")
    ],
    *[("computer", {"side": side}) for side in (*SIDES, None)],
    *[("resign", {"side": side}) for side in SIDES],
    ("colours", {"east": ["blue", "red"], "west": ["white", "green"]}),
    ("answer", {"option": 0}),
    ("name", {"side": "east", "stone": "gold"}),
    ("move", {"move": "gold@d4"}),
    ("ignore", {"cell": "d4", "on": False}),
    ("brightness", {"level": 0.5}),
    ("beginner", {"on": True}),
]


class AnyCommands(RuleBasedStateMachine):
    table = None

    @initialize(
        sensors=st.sampled_from(["linear", "presence"]),
        opening=st.sampled_from(OPENINGS),
        side=st.sampled_from(SIDES),
    )
    def sit_down(self, sensors, opening, side):
        self.table = Tabletop(sensors, opening, platform="4x4").phone("players", east="Ann", west="Tom")
        self.table.phone("computer", side=side)

    @rule(command=st.sampled_from(COMMANDS), tidy=st.booleans())
    def command(self, command, tidy):
        with suppress(BridgeError):
            self.table.phone(command[0], **command[1])
        if tidy:
            self.follow_the_lights()

    @rule(button=st.sampled_from(["undo", "east-left", "west-gold", "west-right"]), held=st.booleans())
    def press(self, button, held):
        self.table.press(button, 2.5 if held else 0.1)

    @rule(cell=st.sampled_from(CELLS))
    def put_or_lift(self, cell):
        self.table.lift(cell) if cell in self.table.stones else self.table.put("gold", cell)

    @rule()
    def follow_the_lights(self):
        table = self.table
        if table.phase == "over":
            table.lift(*table.stones).wait(1)
        for _ in range(40):
            if not (fixes := table.state["fixes"]):
                break
            fix = fixes[0]
            if (fix["cell"] in table.stones) == (fix["do"] == "lift"):
                table.obey()
            table.wait(0.3)

    @rule(choice=st.integers(0, 999), whole=st.booleans())
    def take_a_turn(self, choice, whole):
        table = self.table
        view = table.table.view()
        game = view.saved_state.current.game
        moves = sorted(game.legal_moves(), key=lambda move: -len(move.removals))
        move = moves[choice % 4 % len(moves)]
        if view.search:
            answer_search(table, str(move))
        if table.phase in ("playing", "over") and table.stones == game.position.board():
            shown = (table.state["computer"] or {}).get("move") or str(move)
            table.play(shown if whole else shown.partition("x")[0])

    @invariant()
    def a_move_comes_when_it_is_the_computers_turn(self):
        if not self.table:
            return
        state, game = self.table.state, self.table.table.view().saved_state.current.game
        ready = state["phase"] == "playing" or (state["phase"] == "over" and state["next_game"]["ready"])
        if ready and state["computer"] and state["computer"]["side"] == game.turn:
            assert state["thinking"] or state["computer"]["move"]

    @invariant()
    def nobody_loses_their_seat_or_name(self):
        if not self.table:
            return
        saved_state = self.table.table.view().saved_state
        seated = saved_state.current
        assert {seated.person(side).name for side in SIDES} == {"Ann", "Tom"}
        for side in SIDES:
            assert bool(seated.player(side).computer) == (side == saved_state.preferences.computer)


TestAnyCommands = AnyCommands.TestCase
TestAnyCommands.settings = settings(max_examples=60, stateful_step_count=20)
