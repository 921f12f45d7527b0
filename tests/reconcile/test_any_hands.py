"""Whatever hands do, the game stays legal, and doing as the board says leads back to play."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from firmware_bridge.rules import GOLD, Game
from firmware_bridge.simulation.magnets import STRONG
from tests.tabletop import Tabletop

CELLS = [column + row for column in "abcd" for row in "1234"]
STONES = ["red", "white", "blue", "green", "gold"]
BUTTONS = [f"{side}-{place}" for side in ("east", "west") for place in ("left", "gold", "right")]
OPENINGS = [
    "",
    "red@a3 gold@b3 white@a1 blue@b4 gold@b2 green@d1",
    "red@a1 blue@a4 gold@b1 gold@b3 white@d4 green@d2 gold@c3",
]
PAUSES = st.sampled_from([0, 0.05, 0.2, 0.6, 0.6, 0.6, 1, 2, 3, 7, 12])
CATCHING_UP = 3
"""After an answer the turns that waited for it are announced one by one, and the lights lag meanwhile."""


def obey(table):
    """One act of a hand that knows nothing but the lights and the prompt."""
    state = table.state
    takeable = sorted(table.lit("take")) + state["also_take"]
    if state["question"]:
        table.phone("answer", option=0).wait(CATCHING_UP)
    elif state["fixes"]:
        table.obey()
    elif state["phase"] == "taking" and takeable and not table.lit("missing"):
        table.lift(takeable[0])
        if state["standing"][takeable[0]] != GOLD:
            table.sink()
    table.wait(0.3)


def find_the_way_back(table):
    """Every finished turn stays, but for those that an answer corrects."""
    for _ in range(100):
        finished, answering = table.state["moves"], table.state["question"]
        obey(table)
        at_rest = table.phase in ("playing", "over") and table.wait(13).phase in ("playing", "over")
        assert answering or table.state["moves"][: len(finished)] == finished
        if at_rest:
            return
    raise AssertionError(f"stuck at: {table.state['prompt']}")


def free_the_switches(table):
    """A stone that nobody named was taken for a stuck switch, and the board asked to see it gone."""
    while emptied := table.state["ignored"]:
        assert table.sensors == "presence"
        table.lift(*(cell for cell in emptied if cell in table.stones)).wait(1)
        for cell, stone in table.state["board"].items():
            if cell in emptied:  # An answer has since made a turn of it.
                table.put(stone, cell)
        find_the_way_back(table.wait(13))
        assert not {*emptied} & {*table.state["ignored"]}


def passes_for(table, cell, kind):
    """A magnet that is much too strong gives the very field of the next kind, a little off centre."""
    usual = dict(zip(table.setup.kinds, STRONG.signatures, strict=True))
    magnet = table.board.seated[channel := table.cells.index(cell)]
    field = dict(magnet.felt)[channel]
    return magnet.stone == kind or (field / usual[magnet.stone] > 1.1 and 0.5 < field / usual[kind] < 1)


class AnyHands(RuleBasedStateMachine):
    table = None

    @initialize(sensors=st.sampled_from(["linear", "presence"]), opening=st.sampled_from(OPENINGS))
    def sit_down(self, sensors, opening):
        self.table = Tabletop(sensors, opening, platform="4x4")

    @rule(cell=st.sampled_from(CELLS), stone=st.sampled_from(STONES), pause=PAUSES)
    def put_or_lift(self, cell, stone, pause):
        if cell in self.table.stones:
            self.table.lift(cell, wait=pause)
        else:
            self.table.put(stone, cell, pause)

    @rule(choice=st.integers(0, 999), pause=PAUSES)
    def begin_a_legal_turn(self, choice, pause):
        table = self.table
        position = table.table.view().saved_state.current.game.position
        moves = [move for move, _ in position.coding_moves()] * 20 + position.legal_moves(removals=False)
        move = moves[choice % len(moves)]
        if move.origin in table.stones and move.target not in table.stones:
            table.move(move.origin, move.target).wait(pause)
        elif move.stone and move.target not in table.stones:
            table.place(move.stone, move.target).wait(pause)

    @rule(choice=st.integers(0, 999), back=st.booleans(), pause=PAUSES)
    def lift_a_stone(self, choice, back, pause):
        if cells := sorted(self.table.stones):
            cell = cells[choice % len(cells)]
            self.table.lift(cell, wait=pause)
            if back:
                self.table.put(self.table.in_hand, cell)

    @rule(pause=PAUSES)
    def pulse(self, pause):
        self.table.sink(pause)

    @rule(button=st.sampled_from(BUTTONS), pause=PAUSES)
    def press(self, button, pause):
        self.table.press(button).wait(pause)

    @invariant()
    def the_game_is_legal(self):
        if self.table:
            state = self.table.state
            assert Game.new(self.table.setup).play_all(state["moves"]).state().items() <= state.items()

    @invariant()
    def a_fault_shows_a_way_back(self):
        if self.table and self.table.phase == "fixing":
            assert self.table.lit("wrong") | self.table.lit("missing")

    def teardown(self):
        if not (table := self.table):
            return
        find_the_way_back(table.wait(13))
        free_the_switches(table)
        state = table.state
        if state["phase"] == "playing":
            in_hand = state["board"].keys() - table.stones.keys()
            assert len(in_hand) <= 1, "only a stone that the mover may be thinking with can be away"
            assert table.stones.keys() <= state["board"].keys()
            if table.sensors == "linear":
                assert all(passes_for(table, cell, state["board"][cell]) for cell in table.stones)


TestAnyHands = AnyHands.TestCase
TestAnyHands.settings = settings(max_examples=150, stateful_step_count=25)
