"""Lives evenings from seeds, and counts the invariants that break. `--story SEED` tells one of them."""

import argparse
import random
import sys
import time
from collections import Counter
from contextlib import nullcontext
from itertools import count

from tests.life.evening import live, told
from tests.life.page import open_page


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.life", description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--evenings", type=int, help="stop after so many")
    parser.add_argument("--first", type=int, help="the first seed: a fresh one unless told")
    parser.add_argument("--story", type=int, metavar="SEED")
    parser.add_argument("--no-page", action="store_true", help="leave out the page, which needs Chromium")
    options = parser.parse_args()
    with nullcontext() if options.no_page else open_page() as page:

        def judged(seed):
            return page.judge(live(seed)) if page else live(seed)

        if options.story is not None:
            print(told(outcome := judged(options.story)))
            return bool(outcome.broken)
        first = random.randrange(10**9) if options.first is None else options.first
        end, broken, done, states = time.monotonic() + 60 * options.minutes, Counter(), Counter(), 0
        for evenings, seed in enumerate(count(first), 1):
            outcome = judged(seed)
            done, states = done + outcome.done, states + len(outcome.shown)
            if outcome.broken:
                broken[outcome.broken.invariant] += 1
                print(f"Seed {seed}: {str(outcome.broken).splitlines()[0][:300]}", flush=True)
            if evenings == options.evenings or time.monotonic() > end:
                break
    print(f"Done: {', '.join(f'{name} {times}' for name, times in done.most_common())}")
    print(
        f"{evenings} evenings from seed {first}, with {states} states. {broken.total()} broke an invariant."
    )
    for invariant, times in broken.most_common():
        print(f"{times:6}  {invariant}")
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main())
