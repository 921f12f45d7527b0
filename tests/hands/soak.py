"""Simulated players play whole games at the production table, and its words are compared with their deeds.

Each count is given for 1,000 turns.

wrong turns       The board's game has a turn that was not played, or lacks one that was, and this still
                  holds 6 turns later, or 15 s after the game's end, or when players who obey the lights are
                  told to change a platform that is right. Players who answer then say that the stones are
                  right, and for the others the table is set up afresh from the true game. So a mishap counts
                  once, and the turns after it are still judged. A second mishap within those 6 turns is not
                  told apart from the first.
nobody played     Those of the wrong turns in which a turn stands on a cell where no hand had put a stone
                  down, from the last turn that was read rightly until that turn was announced.
misread           Those in which the board has other turns than were played, but of stones that were put down.
lost              Those in which the board only lacks turns.
left in question  Like a wrong turn, but the board has recorded nothing wrong and is still asking, 12 turns
                  later or at the end.
false faults      A fault while play was legal, or later than 1 s after an upset was put right. Further
                  faults count only once the board has agreed with the players again.
missed faults     Something that no legal turn explains stood for 2 s, and no fault had come by then. A
                  question will do where the manual allows one. An opposing stone may be held for 1.5 or
                  6 s before the 2 s begin. What happens on a failed sensor is left out.
asked instead     Those of the missed faults for which a question had come by then.
carried on        Players who answer said that the stones are right. They gave the side to play, and the kinds
                  that the page asked for. The next three counts are of those times.
set positions     No live reading led to the stones, so the position was recorded.
stones corrected  The page showed a stone otherwise than it stood, and had not asked about it.
reserves corrected  The reserves that the page assumed were wrong.
not put right     Afterwards the board did not have the true position, or was still objecting.
stopped           They could not carry on, since the board had stopped. The game is judged no further.
questions         Every `question` event, whether it was needed or not.
corrections       Every `undo` event that no player asked for.

The delay is from a stone's reaching its place to the `move` event, for turns that remove nothing and whose
stone is known by then. A habit's chance applies in the turns that give the occasion for it, and --habits
prints how often each came up. A reading has noise, but a board on which nothing moves is not scanned.
With --electrics it is, and has the troubles that tests/hands/electrics.py describes.

--compare plays each game again with sound electronics. The hands and the magnets are the same, move for
move, until players who answer see the two boards differ. Players who ignore the board never do.
"""

import argparse
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from firmware_bridge.simulation.hands.habits import HARSH
from firmware_bridge.simulation.magnets import KIT, STRONG
from tests.hands.bench import Bench
from tests.hands.electrics import SIZES, TROUBLES
from tests.hands.judge import Judge

MAGNETS = {"kit": KIT, "strong": STRONG}
MISHAPS = (
    "wrong turns",
    "nobody played",
    "misread",
    "lost",
    "left in question",
    "false faults",
    "missed faults",
    "asked instead",
    "carried on",
    "set positions",
    "stones corrected",
    "reserves corrected",
    "not put right",
    "stopped",
)


def parse(arguments):
    parser = argparse.ArgumentParser(
        prog="python -m tests.hands.soak", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("--sensors", choices=("linear", "presence"), default="linear")
    add("--players", choices=("answering", "ignoring"), default="answering")
    add("--turns", type=int, default=2000, help="play whole games until there are so many turns")
    add("--first-seed", type=int, default=0)
    add("--seed", type=int, help="play this one game")
    add("--story", action="store_true", help="print what the hands did and the board said")
    add("--trace", type=Path, metavar="FILE", help="save the game's trace, up to its first fresh start")
    add("--platform", help="such as 9x9; the default is a mix, mostly 5x5")
    add("--magnets", choices=MAGNETS, default="kit", help="the kit's, or the stronger ones of other boards")
    add("--only", nargs="*", choices=HARSH, metavar="HABIT", help="leave out all other habits")
    add("--chance", nargs="+", default=[], metavar="HABIT=CHANCE", help="such as retake=0.6")
    add("--electrics", nargs="*", choices=TROUBLES, help="electrical trouble: these kinds, or else all")
    add("--sizes", choices=SIZES, default="harsh", help="of the electrical trouble")
    add("--sound", action="store_true", help="the games of --electrics, without the trouble")
    add("--compare", action="store_true", help="play each game with the trouble and without it")
    add("--habits", action="store_true", help="print how often each habit came up")
    add("--list", type=int, default=20, metavar="N", help="list so many failing seeds")
    options = parser.parse_args(arguments)
    if (options.story or options.trace) and options.seed is None:
        parser.error("--story and --trace need --seed")
    if (options.sound or options.compare) and options.electrics is None:
        parser.error("--sound and --compare need --electrics")
    options.troubles = () if options.electrics is None else options.electrics or TROUBLES
    options.chances = {name: HARSH[name] for name in (HARSH if options.only is None else options.only)}
    for name, _, chance in (given.partition("=") for given in options.chance):
        if name not in HARSH:
            parser.error(f"there is no habit {name}")
        options.chances[name] = float(chance)
    return options


def judged(options, seed, *, sound=False):
    answering = options.players == "answering"
    bench = Bench(
        options.sensors,
        seed,
        answering=answering,
        habits=options.chances,
        platform=options.platform,
        magnets=MAGNETS[options.magnets],
        troubles=options.troubles,
        sizes=options.sizes,
        sound=sound or options.sound,
    )
    return Judge(bench).watch()


def blame(judge, twin):
    """What the same game with sound electronics says of the first mishap."""
    first = min(judge.mishaps)
    if any(abs(mishap.turn - first.turn) <= 1 for mishap in twin.mishaps):
        return "the hands"
    deeds, others = (
        [deed for deed in each.diary.deeds if deed[0] <= first.t and not deed[1].startswith("ELECTRICS")]
        for each in (judge, twin)
    )
    return "the electronics" if deeds == others else "the games had parted"


def main(arguments=None):
    options = parse(arguments)
    counts, seen, delays, failing = Counter(), Counter(), [], []
    sound, blamed = Counter(), Counter()
    first = seed = options.first_seed if options.seed is None else options.seed
    began = time.process_time()
    while seed == first or (options.seed is None and counts["turns"] < options.turns):
        try:
            judge = judged(options, seed)
            twin = judged(options, seed, sound=True) if options.compare else None
        except Exception as error:
            error.add_note(f"in the game of seed {seed}")
            raise
        counts.update(judge.counts)
        seen.update(judge.diary.seen)
        delays += judge.delays
        if judge.mishaps:
            failing.append(f"seed {seed}: {min(judge.mishaps)}")
        if twin:
            sound.update(twin.counts)
            if judge.mishaps:
                blamed[cause := blame(judge, twin)] += 1
                failing[-1] += f" [{cause}]"
            elif twin.mishaps:
                blamed["only when sound"] += 1
        seed += 1
    if options.story:
        print(*judge.story(), sep="\n")
    if options.trace:
        options.trace.write_text(judge.first_trace or "".join(judge.bench.table.recording()))

    turns = counts["turns"]
    print(f"{options.sensors} sensors, {options.players} players, seeds {first} to {seed - 1}: {turns} turns")
    for name in (*MISHAPS, "questions", "corrections"):
        line = f"  {name:18}{1000 * counts[name] / turns:8.2f} in 1,000  ({counts[name]})"
        if sound:
            line = f"{line:46} sound {1000 * sound[name] / sound['turns']:8.2f}  ({sound[name]})"
        print(line)
    if sound:
        causes = "".join(f"; {cause}: {count}" for cause, count in sorted(blamed.items()))
        print(f"  sound turns: {sound['turns']}; games by their first mishap{causes}")
    print(f"  faults due: {counts['faults due']}; questions with no true option: {seen['no true option']}")
    if len(delays) > 1:
        late = statistics.quantiles(delays, n=100)[94]
        print(f"  landing to announcement: median {statistics.median(delays):.2f} s, 95% within {late:.2f} s")
    print(f"  CPU: {1000 * (time.process_time() - began) / turns:.1f} ms a turn")
    if options.habits:
        print("  in 1,000 turns: " + ", ".join(f"{name} {1000 * seen[name] / turns:.1f}" for name in HARSH))
    print(f"{len(failing)} of {seed - first} games had a mishap", *failing[: options.list], sep="\n  ")
    return 1 if failing else 0


if __name__ == "__main__":
    sys.exit(main())
