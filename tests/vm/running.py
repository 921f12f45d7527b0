"""What `make test-vm` and `make test-pi` share: choosing steps, and running them on a guest."""

import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

from tests.vm.disks import CHECKOUT


def prepare(steps, programs, packages, place):
    """The names of the steps that were asked for, and the directory that keeps the disks between runs."""
    names = sys.argv[1:] or list(steps)
    if unknown := set(names) - set(steps):
        sys.exit(f"There is no step {unknown.pop()}. The steps are {', '.join(steps)}.")
    if not all(map(shutil.which, programs.split())):
        sys.exit(f"This needs root on Debian, and: apt install {packages}")
    directory = (Path(os.environ.get("MAYA_VM_CACHE") or CHECKOUT / ".vm") / place).resolve()
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "commands.log").unlink(missing_ok=True)
    return names, directory


def run_steps(steps, names, guest, board, **boot_options):
    try:
        guest.boot(**boot_options)
        for name in names:
            began = time.monotonic()
            seen = steps[name](guest, board)
            guest.run("sync")
            print(f"{name} ({time.monotonic() - began:.0f} s): {seen}", flush=True)
    except AssertionError:
        with suppress(OSError, ValueError):
            print(guest.attempt("journalctl -b -n 80 --no-pager; sync")[1], file=sys.stderr)
        raise
    finally:
        guest.cut_power()
