"""These tests need KiCad 6, so only `make test-kit` runs them."""

import fcntl
import os
import subprocess
from contextlib import suppress
from functools import cache
from types import SimpleNamespace

import pytest

from tests.kit.made.carrier import KICADS_PYTHON, Carrier, run

KITS = {
    "5x5": {},
    "6x6": {"platform": "6x6", "pitch": 26, "stone": 18, "stone_height": 5, "gap": 8.5, "hole": "far"},
    "holed": {"platform": "ooooo/ooooo/oo.oo/ooooo/ooooo", "hole": "c3"},
    "7x7": {"platform": "7x7"},
    "no hole": {"platform": "3x2", "pitch": 34, "stone": 26, "hole": "none"},
}
DEFAULTS = {"pitch": 30, "stone": 20, "stone_height": 10, "gap": 6, "hole": "right"}


@pytest.fixture(scope="session")
def make_kit(tmp_path_factory):
    if subprocess.run([KICADS_PYTHON, "-c", "import pcbnew"]).returncode:
        pytest.fail("install Debian 12's kicad, kicad-footprints and kicad-symbols")
    parallel = "PYTEST_XDIST_WORKER" in os.environ
    shared = tmp_path_factory.getbasetemp().parent if parallel else tmp_path_factory.getbasetemp()

    def generate(name, locking=fcntl.LOCK_EX):
        folder = shared / f"kit {name}"
        with (shared / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, locking)
            if not folder.exists():
                run("hw.kit", folder, *(f"--{key.replace('_', '-')}={n}" for key, n in KITS[name].items()))
        return folder

    # Routing is slow, so parallel workers share the kits out: each makes those that no other has begun.
    for name in KITS if parallel else ():
        with suppress(BlockingIOError):
            generate(name, fcntl.LOCK_EX | fcntl.LOCK_NB)

    @cache
    def make(name):
        folder = generate(name)
        return SimpleNamespace(
            folder=folder, carrier=Carrier(folder / "carrier.kicad_pcb"), **DEFAULTS | KITS[name]
        )

    return make


@pytest.fixture(params=KITS)
def kit(request, make_kit):
    return make_kit(request.param)


@pytest.fixture(params=[name for name, options in KITS.items() if options.get("hole") != "none"])
def kit_with_hole(request, make_kit):
    return make_kit(request.param)


@pytest.fixture
def carrier(kit):
    return kit.carrier
