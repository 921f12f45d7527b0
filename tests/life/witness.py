"""Keeps account of what the family has done and been told, and holds each state to that.

It knows no rule of the game, and sees only what a phone sees. Anything that changes needs a *warrant*: a turn
that hands played, or a command. While a save or a restore is under way, or after a power cut has interrupted
one, there are several accounts of what may be true. A state that fits none of them is a broken invariant.
"""

import math
from copy import deepcopy
from dataclasses import dataclass, field

from firmware_bridge.rules import Move
from tests.life.home import BrokenError
from tests.life.people import follow_turns

_GRACE = 0.6
"""Seconds for which a warrant outlasts its command: a button's is not answered, and the disk takes time."""
_SETS_ASIDE = {"new-game", "redo", "settings", "tidy"}
_DECLARED = ("resigned", "agreed")
_SEATS = {"players", "swap", "computer", "undo", "redo", "new-game", "amend"}


@dataclass
class Warrant:
    kind: str
    until: float = math.inf


@dataclass(eq=False)
class Turn:
    """One that hands have begun. It is `witnessed` if the board was watching, or once it is confirmed."""

    move: Move
    witnessed: bool


@dataclass
class Told:
    """A game, as it was last announced."""

    moves: list
    result: dict | None = None
    winner: str | None = None
    reopened: "Told | None" = None
    """As it ended, if undo has reopened it and no turn has been played since."""
    endings: list = field(default_factory=list)
    """The moves and result of each time that it has ended. Undo, or setting it aside, may bring one back."""
    ended_unseen: list = field(default_factory=list)
    """Its moves at each time that it was resigned or drawn, and undone before a state could tell of that."""
    played_by: list = field(default_factory=list)
    """For each turn its side and who sat there, or None if that is not known."""


@dataclass
class Account:
    choices: dict
    state: dict | None = None
    """The last that showed the family's own game."""
    games: dict = field(default_factory=dict)
    recorded: list = field(default_factory=list)
    """The turns whose warrant is used up."""
    changed: bool = False
    """Whether the save or the restore that is under way has happened."""

    def copy(self, **changes):
        return Account(
            **{"choices": self.choices, "state": self.state, "games": deepcopy(self.games)} | changes
        )


class Witness:
    def __init__(self, home, choices):
        self._home = home
        self.accounts = [Account(choices)]
        self.turns, self.removed, self.confirmed = [], set(), set()
        self.overtaken = set()
        """Cells that a stone was on its way to as a command changed the game. It may be another turn now."""
        self.believes = True
        """False once the files have been damaged, when nothing can be expected of the games."""
        self._warrants, self._ever = [], set()
        self._restoring = self._run = None
        self._restarting = False
        self._waiting = set()
        self.first_colours = {"east": set(), "west": set()}
        """What each side's left button names, in each sharing of the colours that the family has chosen."""
        self.benched = set()
        """Whoever has had a seat while the computer sat in it. No state shows their name."""
        self._hidden = None
        """During an exercise, the warrants as it began: no state may have told what they did."""

    # What the family does

    def allow(self, kind):
        self._ever.add(kind)
        self._warrants.append(warrant := Warrant(kind))
        return warrant

    def done(self, warrant, seconds=0):
        warrant.until = self._home.now + seconds + _GRACE

    def at_rest(self):
        """The platform is the game's, and no turn is under way."""
        if self._hidden is None:
            self.turns, self.removed, self.confirmed, self.overtaken = [], set(), set(), set()

    def power_cut(self):
        """What was done may have been saved and not yet told."""
        self._expire()
        self._restarting = True

    @property
    def certain(self):
        self._expire()
        return len(self.accounts) == 1 and not (
            self._unrecorded(self.accounts[0]) or self.confirmed or self._warrants or self._hidden
        )

    @property
    def results(self):
        """Those that every account has."""
        each = (
            {(n, len(told.moves), str(told.result)) for n, told in account.games.items() if told.result}
            for account in self.accounts
        )
        return set.intersection(*each)

    def saving(self, choices):
        for account in self.accounts:
            account.changed = False
        self.accounts += [
            account.copy(choices=choices, changed=True, recorded=[*account.recorded])
            for account in self.accounts
        ]

    def amending(self, change, body):
        """History is being changed."""
        self._waiting |= {(body["to"], None) for name, _ in self._waiting if name == body.get("from")}
        self.benched |= {body["to"] for name in self.benched if name == body.get("from")}
        changed = [account.copy(changed=True, recorded=[*account.recorded]) for account in self.accounts]
        for account, copy in zip(self.accounts, changed, strict=True):
            account.changed = False
            change(copy)
        self.accounts += changed

    def restoring(self, backup, *, games_only):
        for account in self.accounts:
            account.changed = False
        choices = [account.choices for account in self.accounts] if games_only else [backup.choices]
        self._restoring = [backup.copy(choices=it) for it in choices]

    def answered(self, reply):
        """The outcome of a save or a restore. After a power cut it is either whole, or not at all."""
        if reply.status:
            self._restoring, happened = None, reply.status == 200
            self.accounts = [account for account in self.accounts if account.changed == happened]
            if not self.accounts:
                raise BrokenError("in force", f"the answer was {reply.status}, but the game says otherwise")

    # What the board says

    def see(self, state):
        self._expire()
        if state["run"] != self._run:
            self.accounts += [account.copy(changed=True) for account in self._restoring or ()]
        self._run = state["run"]
        if not (state["exercise"] and state["exercise"]["id"]):
            self._warrants += [Warrant(kind, self._home.now) for kind in self._hidden or ()]
            self._hidden = None
        elif self._hidden is None:
            self._hidden = {warrant.kind for warrant in self._warrants} - {"exercise"}
        else:
            self._hidden.update(filter(self._may, ("settings", "amend")))
        self._keep(lambda account: self._follow(account, state))
        if self._restarting:
            self._restarting, self._restoring = False, None

    def audit(self, choices, history):
        self._keep(
            lambda account: self._compare(account, choices, {game["number"]: game for game in history})
        )
        if all(vars(it) | {"changed": 0} == vars(self.accounts[0]) | {"changed": 0} for it in self.accounts):
            del self.accounts[1:]

    def _keep(self, check):
        if not self.believes:
            return
        fitting, objections = [], []
        for account in self.accounts:
            try:
                check(account)
                fitting.append(account)
            except BrokenError as objection:
                objections.append(objection)
        if not fitting:
            raise objections[-1]
        self.accounts = fitting

    def _expire(self):
        if not self._restarting:
            self._warrants = [warrant for warrant in self._warrants if warrant.until >= self._home.now]

    def _unrecorded(self, account):
        return [turn for turn in self.turns if turn not in account.recorded]

    def _may(self, *kinds):
        return any(warrant.kind in kinds for warrant in self._warrants)

    def _follow(self, account, new):
        if new["exercise"] and new["exercise"]["id"]:
            if not account.state:
                return
            new = account.state | {"brightness": new["brightness"]}
        old, account.state = account.state, new
        if not old:
            account.games[new["game"]] = Told(new["moves"])
            return
        if new["game"] > old["game"]:
            self._leave(account.games[old["game"]])
            unsaid = (
                self._unrecorded(account)
                or self.overtaken
                or self.confirmed
                or self._may("undo", "redo", "resign", "draw", "carry-on")
            )
            if unsaid and not (old["result"] and not self._may("undo")):
                del account.games[old["game"]]  # More may have happened to it than one state could tell.
        elif new["game"] < old["game"] and not self._may("undo"):
            raise BrokenError("nothing lost", f"game {old['game']} gave way to game {new['game']}")
        account.games = {number: told for number, told in account.games.items() if number <= new["game"]}
        unknown = Told(new["moves"], new["result"]) if new["game"] < old["game"] else Told([])
        told = account.games.setdefault(new["game"], unknown)
        follow_turns(told, old, new, plainly=not (self._warrants or self._restarting))
        self._follow_game(account, told, new)
        self._follow_choices(old, new)

    def _leave(self, told):
        if not (told.result or self._may(*_SETS_ASIDE)):
            raise BrokenError("nothing lost", "the game was set aside, and nobody asked for that")
        if ended := told.reopened:
            told.moves, told.result, told.winner, told.reopened = ended.moves, ended.result, None, None

    def _follow_game(self, account, told, new):
        moves, result = new["moves"], new["result"]
        if not result and self._may("undo") and self._may("resign", "draw"):
            told.ended_unseen += [told.moves, moves]
        declared = result and result["reason"] in _DECLARED
        known = (moves, result) in told.endings or (declared and moves in told.ended_unseen)
        if known and result != told.result and self._may("undo", "colours", *_SETS_ASIDE):
            told.moves, told.result, told.winner, told.reopened = moves, result, None, None
            told.endings.append((moves, result))
        same = next(
            (n for n, pair in enumerate(zip(told.moves, moves, strict=False)) if len(set(pair)) > 1),
            min(len(told.moves), len(moves)),
        )
        # Lifting a stone that has just been played is a second thought, which the board announces.
        corrected = self._may("tidy") and any(event.get("corrected") for event in new["events"][-3:])
        if told.moves[same:] and not (self._may("undo", "carry-on") or self.confirmed or corrected):
            raise BrokenError(
                "nothing lost", f"{told.moves[same:]} was taken back, and nobody asked for that"
            )
        for text in told.moves[same:] if self.confirmed else ():
            if ":" not in text and text != "pass":  # An answer has reopened it.
                self.overtaken.add(Move.parse(text).target)
        if told.result and result != told.result:
            if not self._may("undo", "carry-on"):
                raise BrokenError("nothing lost", f"the result {told.result} became {result}")
            told.reopened = Told(told.moves, told.result)
        for text in moves[same:]:
            if text != "pass" and not self._may("redo", "carry-on"):
                self._find_warrant(account, text)
                told.reopened = None
            elif self._may("carry-on"):
                told.reopened = None
        if result and result != told.result:
            if declared and not self._may("resign", "draw", "redo"):
                raise BrokenError("played or confirmed", f"nobody asked for the result {result}")
            told.winner = result["winner"] and new["players"][result["winner"]]["name"]
            told.reopened = None
            told.endings.append((moves, result))
        told.moves, told.result = moves, result

    def _find_warrant(self, account, text):
        move = None if text.startswith("position") else Move.parse(text)
        if move and (self.confirmed & {move.target, *move.removals} or move.target in self.overtaken):
            return
        for turn in self._unrecorded(account) if move and self.removed.issuperset(move.removals) else ():
            if turn.move == move.removing():
                if not turn.witnessed:
                    raise BrokenError("played or confirmed", f"{text} had no witness, and nobody was asked")
                account.recorded.append(turn)
                return
        raise BrokenError("played or confirmed", f"nobody played {text}")

    def _follow_choices(self, old, new):
        for key in ("brightness", "beginner"):
            if old[key] != new[key] and not self._may(key):
                raise BrokenError("in force", f"{key} went from {old[key]} to {new[key]}")
        before, after = ((state["next_game"] or state)["players"] for state in (old, new))
        same_game = (old["game"], old["result"]) == (new["game"], new["result"])
        seats = [[(it["name"], it.get("computer")) for it in players.values()] for players in (before, after)]
        # What was chosen for the next game waits while undo has reopened the last.
        if seats[0] != seats[1] and self._may("undo", "carry-on"):
            self._waiting.update(seats[0])
        self.benched.update(name for (name, was), (_, now) in zip(*seats, strict=True) if now and not was)
        if old["next_game"] and any(level for _, level in seats[0]) and self._may("undo", "carry-on"):
            self._waiting.update((name, None) for name in self.benched)
        swapped = {"swap", "series"} & self._ever
        waited = not same_game and all(
            new in self._waiting or new in (seats[0] if swapped else [old])
            for old, new in zip(*seats, strict=True)
        )
        if seats[0] != seats[1] and not (self._may(*_SEATS) or waited):
            raise BrokenError("nothing lost", f"the players {before} became {after}")
        points = [{it["name"]: it["points"] for it in players.values()} for players in (before, after)]
        if same_game or (new["game"] > old["game"] and not new["result"]):
            may_change = self._may("players", "undo", "redo", "new-series", "carry-on", "amend")
            for name in points[0].keys() & points[1].keys() - {""}:
                reset = points[1][name] == 0 and not same_game and {"new-series", "series"} & self._ever
                stands = not same_game and not old["result"] and {"undo", "carry-on"} & self._ever
                if points[0][name] != points[1][name] and not (may_change or reset or stands):
                    raise BrokenError("nothing lost", f"the points {points[0]} became {points[1]}")

    def _compare(self, account, choices, history):
        if choices != account.choices:
            raise BrokenError("in force", f"the settings are {choices}, and should be {account.choices}")
        for number, told in () if self._hidden else account.games.items():
            if told.moves and (told.result or number < account.state["game"]):
                kept = history.get(number, {"turns": 0, "result": None})
                fair = [(told.moves, told.result), *(() if told.result else told.endings)]
                if (kept["turns"], kept["result"]) not in [(len(moves), result) for moves, result in fair]:
                    raise BrokenError("nothing lost", f"game {number} was {told}, and History has {kept}")
                if (
                    told.result
                    and told.winner
                    and kept["players"][told.result["winner"]]["name"] != told.winner
                ):
                    raise BrokenError(
                        "nothing lost", f"{told.winner} won game {number}, but History has {kept}"
                    )
