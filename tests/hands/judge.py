"""Compares what the board said with what the players did. `tests.hands.soak` defines the counts."""

import math
from collections import Counter
from typing import NamedTuple

from firmware_bridge.rules import SetPosition
from firmware_bridge.simulation.magnets import PITCH

TURNS_TO_CORRECT = 6
TURNS_IN_QUESTION = 12
AFTER_AN_UPSET = 1.0
ONE_SCAN = 0.011


class Mishap(NamedTuple):
    t: float
    kind: str
    turn: int
    habits: tuple[str, ...]

    def __str__(self):
        return f"{self.kind} at turn {self.turn + 1} ({self.t:.1f} s): {' '.join(self.habits) or 'plain'}"


class Judge:
    def __init__(self, bench):
        self.bench, self.diary = bench, bench.players.diary
        self.counts = Counter()
        self.mishaps = []
        self.delays = []
        self.first_trace = None
        """The recording of the first table that had to be replaced."""
        self._heard = self._upsets_judged = self._misled = 0
        self._faulted = self._given_up = False
        self._announced = set()
        self._put_down = []
        self._move, bench.board.move = bench.board.move, self._see_move

    def _see_move(self, magnet, leg):
        # A leg with a seat only nudges a stone that stands.
        if leg.target.height == 0 and leg.seat is None:
            self._put_down.append((leg.end, leg.target))
        self._move(magnet, leg)

    def watch(self):
        for _ in self.bench.pauses():
            self._listen()
            if self.bench.players.at_rest and not self._given_up:
                self._compare(final=False)
        if not self._given_up:
            self._compare(final=True)
        self.counts["turns"] = len(self.diary.turns)
        self.counts["corrections"] -= min(self.counts["corrections"], self.diary.seen["undo"])
        return self

    def _listen(self):
        events = self.bench.events
        for event in events[self._heard :]:
            kind, t = event["event"], event["t"]
            if kind == "question":
                self.counts["questions"] += 1
            elif kind == "undo":
                self.counts["corrections"] += 1
            elif kind == "move":
                self._time(t, event["move"])
            elif kind == "fault" and not any(
                upset.start <= t <= upset.end + AFTER_AN_UPSET for upset in self.diary.upsets
            ):
                self._false_fault(t)
        self._heard = len(events)
        for upset in self.diary.upsets[self._upsets_judged :]:
            if upset.end > self.bench.now:
                break
            self._upsets_judged += 1
            if upset.fault_due is not None:
                self._judge_upset(upset)

    def _time(self, t, move):
        for turn in self.diary.turns[-4:]:
            if str(turn.move) == move and t > turn.landed - 1 and turn.landed not in self._announced:
                self._announced.add(turn.landed)
                if not turn.move.removals and turn.named <= turn.landed:
                    self.delays.append(t - turn.landed)
                return

    def _false_fault(self, t):
        if not self._faulted:
            self._faulted = True
            self._record(t, "false faults", self._turn_at(t))

    def _judge_upset(self, upset):
        if self._faulted:
            # The board is objecting already, and that mishap has been counted.
            return
        if upset.cells & self.bench.electrics.failed:
            return
        self.counts["faults due"] += 1
        until = upset.fault_due + ONE_SCAN
        said = {event["event"] for event in self.bench.events if upset.start <= event["t"] <= until}
        if not ("fault" in said or (upset.may_ask and "question" in said)):
            self._record(upset.fault_due, "missed faults", self._turn_at(upset.start), upset.habit)
            self.counts["asked instead"] += "question" in said

    def _compare(self, *, final):
        bench = self.bench
        view = bench.table.view()
        played, recorded = bench.players.game.moves, view.saved_state.on_show.game.moves
        misled, self._misled = len(self.diary.misled) > self._misled, len(self.diary.misled)
        stuck = view.state["phase"] == "fixing"
        if misled or (final and stuck):
            self._false_fault(bench.now)
        if played == recorded:
            if misled:
                self._start_afresh()
            self._faulted &= stuck
            return
        pairs = zip(played, recorded, strict=False)
        first = next((n for n, (a, b) in enumerate(pairs) if a != b), min(len(played), len(recorded)))
        in_question = first == len(recorded) and view.state["phase"] == "asking"
        if final or misled or len(played) - first > (TURNS_IN_QUESTION if in_question else TURNS_TO_CORRECT):
            turn = next((turn for turn in self.diary.turns if turn.index >= first), None)
            self._record(
                turn.landed if turn else bench.now,
                "left in question" if in_question else "wrong turns",
                first,
            )
            if not in_question:
                self.counts[self._kind_of_wrong(recorded, first)] += 1
            if self.bench.answering or not final:
                self._start_afresh()

    def _kind_of_wrong(self, recorded, first):
        if first == len(recorded):
            return "lost"
        agreed = [turn.landed for turn in self.diary.turns if turn.index < first]
        since = agreed[-1] - AFTER_AN_UPSET if agreed else -math.inf
        told = {event["move"]: event["t"] for event in self.bench.events if event["event"] == "move"}
        for move in (move for move in recorded[first:] if getattr(move, "target", None)):
            centre = self.bench.board.centres[self.bench.cells.index(move.target)]
            until = told.get(str(move), math.inf) + AFTER_AN_UPSET
            if not any(
                since < t < until and math.dist(spot, centre) < PITCH / 2 for t, spot in self._put_down
            ):
                return "nobody played"
        return "misread"

    def _start_afresh(self):
        self.first_trace = self.first_trace or "".join(self.bench.table.recording())
        self._faulted = False
        if self.bench.answering:
            self._carry_on()
            return
        self.diary.note(self.bench.now, "THE TABLE IS SET UP AFRESH FROM THE TRUE GAME")
        # A finished game is not set up again, and its mishap would be counted at every pause.
        self._given_up = bool(self.bench.players.game.result)
        if not self._given_up:
            self.bench.set_table()

    def _carry_on(self):
        bench, true = self.bench, self.bench.players.game
        if bench.state["phase"] == "offline":
            self.counts["stopped"] += 1
            self._given_up = True
            return
        self.diary.note(bench.now, "THE PLAYERS SAY THAT THE STONES ARE RIGHT")
        self.counts.update(["carried on", *bench.carry_on()])
        game = bench.players.game
        self.counts["set positions"] += any(isinstance(it, SetPosition) for it in game.moves[-2:])
        right = game.result == true.result and game.position.board() == true.position.board()
        if not (
            right
            and (game.result or game.position == true.position)
            and bench.state["phase"] in ("playing", "over")
        ):
            self._record(bench.now, "not put right", len(true.moves))

    def _turn_at(self, t):
        later = (turn.index for turn in self.diary.turns if turn.ended + AFTER_AN_UPSET >= t)
        return next(later, len(self.bench.players.game.moves))

    def _record(self, t, kind, index, *habits):
        self.counts[kind] += 1
        turns = {turn.index: turn.habits for turn in self.diary.turns}
        own, after = turns.get(index, self.diary.habits), turns.get(index + 1)
        told = [*habits] or [*own, *(["| then", *after] if after else [])]
        self.mishaps.append(Mishap(t, kind, index, (*told, *self.bench.conditions)))

    def story(self):
        lines = [(t, f"hands  {deed}") for t, deed in self.diary.deeds]
        lines += [
            (turn.landed, f"       turn {turn.index + 1}: {turn.move} {turn.habits}")
            for turn in self.diary.turns
        ]
        lines += [
            (event["t"], f"{'':40}board  {event['event']}: {event['text']}") for event in self.bench.events
        ]
        lines += [(mishap.t, f"!!!!!  {mishap}") for mishap in self.mishaps]
        return [f"{t:8.2f}  {text}" for t, text in sorted(lines, key=lambda line: line[0])]
