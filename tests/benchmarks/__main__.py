"""Each figure beside its baseline, for docs/performance.md: python -m tests.benchmarks [NAME]..."""

import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

import click

BENCHMARKS = (
    "lights",
    "landing",
    "pico",
    "scans",
    "reader",
    "idle",
    "footprint",
    "phones",
    "moves",
    "commands",
    "routes",
    "ageing",
)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(BENCHMARKS))
def main(names):
    # An installed program has its byte code, so the processes that are measured must have theirs.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"Python {platform.python_version()} on {platform.machine()}\n")
    print("| Figure | Ours | Baseline | Ratio | Target |\n|---|---|---|---|---|")
    for name in names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as scratch:
            for figure in import_module(f"{__package__}.{name}").measure(Path(scratch)):
                print(figure.row(), flush=True)


main()
