"""A family with tidy hands. It knows only what its phone and the lights say, and what stands on the platform.

It does one activity after another, and at any moment somebody else may do something too.
"""

import math
import re
from contextlib import contextmanager

from firmware_bridge.rules import GOLD, Move, Setup
from firmware_bridge.simulation.hands.casual import button_for
from tests.life.home import MAGNETS, BrokenError
from tests.life.people import check_points
from tests.life.witness import Turn, Witness

CHOICES = ("game.platform", "game.east", "game.west")
NOTICED_WITHIN = 2.5
"""Seconds from the end of a tidy turn to its announcement."""
_FALSE = ("option.ignore", "option.no_stone")
"""Answers which say that a sensor is wrong. None of these sensors is."""
_TAPPING_GOES_ON = 15
_LOOKS = 150
_STUCK_SECONDS = 20
_ABANDONED_CALIBRATION_SECONDS = 140


class Family:
    """Its hands, its phone, and how it obeys."""

    def __init__(self, home, choices, learnt):
        self.home, self.chance, self.tell = home, home.chance, home.tell
        self.witness = Witness(home, choices)
        self.learnt = set(learnt)
        """The cells that the board has been calibrated for."""
        self.disturbances = 0
        self.undisturbed = False
        self.changing_files = False
        self.left_calibrating = False
        self._aiming_at, self._tapped_at = None, -math.inf
        self._last_removed = None
        self.first_cells = set()
        """Those that a phone without the key has been told to tap first."""
        self._slip = self._slipped = False
        """Whether the next stone in a calibration is the wrong one, and whether one has been."""
        self._walked, self._tried_the_chamber = set(), bool(learnt)
        home.on_state, home.on_cut = self._see, self._power_cut

    @property
    def state(self):
        return self.home.state

    @property
    def setup(self):
        return (self.state["next_game"] or self.state)["setup"]

    @property
    def exercise(self):
        return self.state["exercise"] and self.state["exercise"]["id"]

    @property
    def empty_cells(self):
        stones = self.home.stones
        return [cell for cell in self.setup["cells"] if cell not in stones]

    def _see(self, state):
        last = f" {state['moves'][-1]}" if state["moves"] else ""
        self.tell(
            f"    game {state['game']}, turn {len(state['moves'])}{last}, {state['phase']}: {state['prompt']}"
        )
        if state["phase"] == "offline" and state["hardware"]["status"] == "ready":
            self._tapped_at = self.home.now
        self._read(state["prompt"], *state["warnings"])
        self.witness.see(state)

    def _read(self, *texts):
        for text in texts:
            if self.witness.believes and re.search(r"maya-bridge \w|sudo", text):
                raise BrokenError("back to play", f"the family has no terminal: {text!r}")

    def _power_cut(self):
        self.disturbances += 1
        self.witness.power_cut()

    # The phone

    def ask(self, path, body=None, **options):
        if body is not None:
            self.tell(f"POST {path} {'' if isinstance(body, bytes) else body}")
        reply = self.home.request(path, body, **options)
        if reply.status >= 400:
            self.tell(f"    {reply.status} {reply.json['error']}")
            self._read(reply.json["error"])
        if (
            reply.status >= 500
            and not (reply.status == 503 and self.changing_files)
            and self.witness.believes
        ):
            raise BrokenError("answered", f"{path} gave {reply.status}: {reply.json['error']}")
        return reply

    @contextmanager
    def warrant(self, kind, seconds=0):
        warrant = self.witness.allow(kind)
        self.witness.overtaken.update(filter(None, [self._aiming_at]))
        yield
        self.witness.done(warrant, seconds)

    @contextmanager
    def alone(self):
        """Nobody else does anything. For acts that would be turns if the board began to watch meanwhile."""
        before, self.undisturbed = self.undisturbed, True
        yield
        self.undisturbed = before

    def command(self, name, **body):
        if name == "players":
            seated = (self.state["next_game"] or self.state)["players"]
            self.witness.benched.update(body[side] for side in body if seated[side].get("computer"))
        with self.warrant(name):
            return self.ask(name, body)

    def audit(self):
        """Whether what was saved is in force, and History has what was announced."""
        before = self.disturbances, self.state
        desk, history, now = self.ask("setup"), self.ask("games"), self.ask("state")
        if before == (self.disturbances, self.state) and desk.status == history.status == 200:
            if now.json != self.state:
                raise BrokenError("shown", "GET /api/state differs from the stream")
            if desk.json["board"] and not self.changing_files:
                choices = {key: desk.json["board"]["choices"][key] for key in CHOICES}
                self.witness.audit(choices, history.json["games"])
                if self.witness.believes and not history.json["more"]:
                    self._audit_points(history.json["games"])

    def _audit_points(self, past):
        before = self.disturbances, self.state
        number = self.state["game"] + bool(self.state["next_game"])
        coming = [] if self.exercise else [self.ask(f"games/{number}")]
        if before == (self.disturbances, self.state) and all(reply.status == 200 for reply in coming):
            seated = (self.state["next_game"] or self.state)["players"]
            check_points([*past, *(reply.json | {"players": seated} for reply in coming)])

    # The hands

    def put(self, stone, cell, pause=0.5, step=None):
        if cell not in self.home.stones:
            self.tell(f"put {stone} on {cell}")
            self.home.put(stone, cell)
            self._aiming_at = cell
            self.home.wait(pause, step)
        self._aiming_at = None

    def lift(self, cell, pause=0.4):
        if cell in self.home.stones:
            self.tell(f"lift the {self.home.lift(cell)} from {cell}")
            self.home.wait(pause)

    def press(self, button, seconds=0.08):
        self.tell(f"press {button} for {seconds} s")
        self.home.magnets.press(button, self.home.now, seconds)
        self.home.wait(seconds + 0.3)

    def sink(self):
        self.tell("sink it")
        self.home.magnets.sink(self.home.now)
        self.home.wait(0.4)

    def clear(self):
        for cell in sorted(self.home.stones):
            self.lift(cell, 0.2)

    def remove(self, cell):
        self.witness.removed.add(cell)
        self._last_removed = cell
        stone = self.home.stones.get(cell)
        self.lift(cell)
        if stone not in (GOLD, None):
            self.sink()

    def make(self, move, side, *, witnessed=True):
        """Once begun, a turn is finished whatever happens meanwhile."""
        if not self.exercise:
            self.witness.turns.append(Turn(move.removing(), witnessed))
        self._aiming_at = move.target
        stone = move.stone or self.home.stones[move.origin]
        if move.origin:
            self.lift(move.origin)
        elif not self.home.linear:
            self.press(
                button_for(Setup(east=tuple(self.setup["east"]), west=tuple(self.setup["west"])), side, stone)
            )
        self.put(stone, move.target, 0.8 if move.removals else 0.5)
        for cell in move.removals:
            self.remove(cell)

    def choose_move(self):
        """The computer's, a hint, or any. None if the board offers none."""
        state = self.state
        if advice := (state["computer"] and state["computer"]["move"]) or state["hint"]:
            return Move.parse(advice)
        reply = self.ask("moves")
        moves = [text for text in reply.json["legal_moves"] if text != "pass"] if reply.status == 200 else []
        for kind in (lambda text: "x" in text, lambda text: "@" in text and self.chance.random() < 0.2):
            moves = [text for text in moves if kind(text)] or moves
        return Move.parse(self.chance.choice(moves)) if moves else None

    @property
    def side_to_play(self):
        return self.state["turn"] or "east"

    def turn(self):
        """From rest. Unless something else happens meanwhile, the board must announce it, and soon."""
        if not (self.at_play and (move := self.choose_move())):
            return
        before, disturbances, exercise = self.state, self.disturbances, self.exercise
        # A stone that lands near one just removed may be that one, and a phone's first cell may be tapped.
        doubtful = (before["moves"] and "x" in before["moves"][-1]) or move.target in self.first_cells
        doubtful = doubtful or self.home.now < self._tapped_at + _TAPPING_GOES_ON
        self.make(move, self.side_to_play)
        done, end = 0 if before["result"] else len(before["moves"]), self.home.now + NOTICED_WITHIN
        while self.state["moves"][done:][:1] != [str(move)] and disturbances == self.disturbances:
            if self.home.now > end and (doubtful or exercise):
                return
            if self.home.now > end:
                raise BrokenError("noticed", f"{move} was not announced within {NOTICED_WITHIN} s")
            self.home.wait(0.25, step=0.05)

    # Obeying

    @property
    def at_play(self):
        state, home = self.state, self.home
        if not (home.daemon and home.plugged) or state["question"] or state["fixes"] or state["thinking"]:
            return False
        if state["prompt_message"]["key"] == "prompt.name_it":
            return False
        if state["exercise"] and state["exercise"]["stage"] != "playing":
            return False
        if not (state["phase"] == "playing" or (state["phase"] == "over" and state["next_game"]["ready"])):
            return False
        wanted = {} if state["result"] else state["board"]
        if home.linear:
            return home.stones == {cell: MAGNETS[stone] for cell, stone in wanted.items()}
        return home.stones.keys() == wanted.keys()

    def obey(self):
        """Does only what the board asks for, which must lead back to play."""
        home, acted_at, looks = self.home, self.home.now, 0
        disturbances, run = self.disturbances, self.state["run"]
        while not self.at_play:
            if disturbances != self.disturbances:
                acted_at, looks, disturbances = home.now, 0, self.disturbances
            if run != self.state["run"]:
                acted_at, looks, run = home.now, looks + 1, self.state["run"]
            abandoned = self.left_calibrating and self.state["hardware"]["status"] == "calibrating"
            patience = _ABANDONED_CALIBRATION_SECONDS if abandoned else _STUCK_SECONDS
            if looks < _LOOKS and self._follow_prompt(home.now - acted_at):
                acted_at, looks = home.now, looks + 1
            elif looks < _LOOKS and home.now < acted_at + patience:
                home.wait(max(0.3, min((home.now - acted_at) / 2, patience / 6)))
            else:
                raise BrokenError(
                    "back to play", f"{self.state['prompt']!r}, with {home.stones} for {self.state['board']}"
                )
        for cell, stone in ({} if self.state["result"] else self.state["board"]).items():
            # Switches cannot see that two stones have changed places, so the family goes by the page.
            home.magnets.seated[home.cells.index(cell)].stone = MAGNETS[stone]
        if not self._tried_the_chamber:
            raise BrokenError("in force", "the calibration ended without its last step, the chamber")
        self.left_calibrating = False
        self.witness.at_rest()

    def _follow_prompt(self, waited):
        """False if there is nothing to do but wait."""
        home, state, stones = self.home, self.state, self.home.stones
        status, question = state["hardware"]["status"], state["question"]
        if not home.daemon:
            home.switch_on()
            home.wait(0.5)
        elif not home.plugged and state["phase"] == "offline":
            self.plug_in()
        elif status == "uncalibrated":
            if self.learnt.issuperset(self.setup["cells"]) and self.witness.believes:
                raise BrokenError("in force", "the board has forgotten its calibration")
            self.calibrate()
        elif state["phase"] == "offline":
            return False
        elif beside := sorted(stones.keys() - set(self.setup["cells"])):
            self.lift(beside[0])
        elif question and (not state["fixes"] or self.chance.random() < 0.5):
            self._answer(question)
        elif state["fixes"]:
            return self._fix(state["fixes"][0])
        elif stones and (self._is_solved(state) or (state["next_game"] and not state["next_game"]["ready"])):
            self.clear()
        elif state["phase"] == "taking" and (cells := self._takeable(state)):
            self.remove(self.chance.choice(cells))
            home.wait(0.5)
        elif state["prompt_message"]["key"] == "prompt.name_it":
            params = state["prompt_message"]["params"]
            self.witness.confirmed.add(params["cell"])
            self.command(
                "name", side=params["side"], stone=self.chance.choice([*self.setup[params["side"]], GOLD])
            )
            home.wait(0.5)
        elif waited > 4 and state["phase"] == "playing" and (off := state["board"].keys() - stones):
            self.put(state["board"][min(off)], min(off))  # The page shows where a lifted stone belongs.
        else:
            return False
        return True

    def _is_solved(self, state):
        return state["exercise"] and state["exercise"]["stage"] == "solved"

    def _takeable(self, state):
        lit = [cell for cell, role in state["lights"].items() if role == "take"] + state["also_take"]
        return sorted(self.home.stones.keys() & lit)

    def _answer(self, question):
        """They know a removal from a step. Otherwise they may give any answer, and so confirm it."""
        options = [n for n, it in enumerate(question["options"]) if it["message"]["key"] not in _FALSE]
        if self._last_removed in question["cells"]:
            keys = [option["message"]["key"] for option in question["options"]]
            options = [keys.index("option.removed")] if "option.removed" in keys else options
        self.witness.confirmed.update(question["cells"])
        self.command("answer", question=question["id"], option=self.chance.choice([options[0], *options]))
        self.home.wait(0.3)

    def _fix(self, fix):
        cell, stone, there = fix["cell"], fix["stone"], self.home.stones.get(fix["cell"])
        if fix["do"] == "lift" and there:
            self.lift(cell)
            if fix.get("to") == "chamber":
                self.sink()
        elif fix["do"] == "put" and not there:
            self.put(GOLD if stone == "unknown" else stone, cell, 0.7)
        else:
            return False
        return True

    def plug_in(self):
        if not self.home.plugged:
            self.tell("plug the cable in")
            self.home.plugged = True
            self.home.wait(0.3)

    # Calibrating

    def desk(self, action=None, body=None):
        """Set-up's state, or None."""
        reply = self.ask(f"setup/{action}", body or {}) if action else self.ask("setup")
        return reply.json if reply.status == 200 else None

    def open_set_up(self):
        """Its workshop, once the board is lent. None if it is not."""
        for _ in range(12):
            desk = self.desk()
            desk = desk if desk and desk["open"] else self.desk("open")
            if not desk or desk["workshop"]:
                return desk and desk["workshop"]
            self.home.wait(0.3)
        return None

    def calibrate(self, redo=None, acts=None):
        """Follows the guide to its end, or for so many acts, or until Set-up is closed."""
        cells = self.setup["cells"]
        if not self.open_set_up():
            return
        self.left_calibrating = True
        self._walked.update(self.home.cells if redo == "all" else [redo])
        self._slip = self.chance.random() < 0.3 and redo in (None, "all")
        desk, step = self.desk("calibrate", {"redo": redo}), None
        for act in range(4 * len(cells) + 40):
            asked = desk and desk["workshop"] and desk["workshop"]["calibration"]
            if not asked or act == acts:
                return
            if desk["workshop"]["offline"]:
                self.plug_in()
            self._read(*(finding["text"] for finding in desk["findings"]))
            if asked["step"] == "done":
                self.learnt.update(cells)
                self._walked.clear()
            reloads = step not in (None, asked["step"]) and self.chance.random() < 0.15
            if (step := asked["step"]) == "done" or reloads:
                with self.alone():
                    self.clear()
                self.left_calibrating = not self.desk("close")
                self.home.wait(1.5)
                return
            self.tell(f"    Set-up: {' '.join(it['text'] for it in (asked['request'], *asked['news']))}")
            request = asked["request"]["message"]["key"].removeprefix("calibrate.")
            unasked = self.learnt - ({redo} if redo not in (None, "all") else self._walked)
            if request in ("put", "put_lit") and asked["cell"] in unasked and not self._slipped:
                raise BrokenError("in force", f"{asked['cell']} is asked for, which the board has learnt")
            with self.alone():
                self._follow_guide(asked, request)
            self.home.wait(0.55, step=0.01)
            desk = self.desk()
        raise BrokenError("back to play", f"the calibration goes on for ever: {asked['request']['text']!r}")

    def _follow_guide(self, asked, request):
        home, cell, lit = self.home, asked["cell"], self.home.lit()
        offered = [option["name"] for option in asked["options"]]
        if request == "clear" or request.startswith("mend_"):
            self.clear()
            self.desk("answer", {"option": offered[0]})
        elif request == "which_is_lit":
            on_platform = lit and lit[0] in self.setup["cells"]
            self.desk("answer", {"cell": lit[0]} if on_platform else {"option": "none_lit"})
        elif request == "put_lit" and lit != [cell]:
            self.desk("answer", {"option": "other_lit" if lit else "none_lit"})
        elif request in ("put", "put_lit", "compare", "centre_it"):
            self.clear()
            home.wait(0.1, step=0.01)
            wrong, self._slip, self._slipped = self._slip, False, self._slipped or self._slip
            self.put(self.setup["east"][1] if wrong else asked["stone"], cell, 0.2)
        elif request == "lift_stones" or (request == "stones" and not self.empty_cells):
            self.clear()
        elif request == "stones" and asked["marked"]:
            self.lift(asked["marked"][0])
        elif request == "stones":
            for free in self.empty_cells[: asked["total"] - asked["done"]]:
                self.put(asked["stone"], free, 0.2)
        elif request == "drop":
            self._tried_the_chamber = True
            self.sink()
