"""Makes a kit for your set: the circuit board, the parts to cut and print, and the parts list."""

import argparse
import sys
from dataclasses import fields
from pathlib import Path

from hw.kit.circuit import Circuit
from hw.kit.files import board_files, plain_files
from hw.kit.layout import Layout
from hw.kit.measures import KitError, Measures

_HELP = {
    "platform": "COLUMNSxROWS, or a map with the far row first, like ooo/o.o/ooo",
    "pitch": "millimetres from one cell's centre to the next, which need not be as on the old platform",
    "stone": "a stone's width in millimetres",
    "stone_height": "a stone's height in millimetres",
    "gap": "millimetres from a magnet's underside to its sensor",
    "hole": "where stones drop into the chamber, as East sees it: left, right, near, far, a missing cell "
    "like c3, millimetres right of and beyond the platform's centre like --hole=95,-20, or none",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="/usr/bin/python3 -m hw.kit", description=__doc__)
    parser.add_argument("folder", type=Path, help="a new or empty folder for the files")
    parser.add_argument("--replace", action="store_true", help="write over a kit that is in the folder")
    for field in fields(Measures):
        parser.add_argument(
            f"--{field.name.replace('_', '-')}",
            type=str if field.type is str else float,
            default=field.default,
            help=f"{_HELP[field.name]} (%(default)s)",
        )
    given = vars(parser.parse_args())
    folder, replace = given.pop("folder"), given.pop("replace")
    try:
        measures = Measures(**given)
        circuit = Circuit(Layout(measures))
        if not replace and folder.exists() and any(folder.iterdir()):
            raise KitError(f"{folder} is not empty: name another folder, or add --replace")
        files = plain_files(circuit) | board_files(circuit)
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
    except (KitError, OSError) as error:
        parser.exit(1, f"Error: {error}\n")
    size = f"{circuit.layout.width} x {circuit.layout.depth} mm"
    print(f"Wrote {len(files)} files to {folder}. The board is {size}, and passes KiCad's design-rule check.")
    print(
        "Two stones push or pull with up to {:.1f} g if they touch, and {:.1f} g if stacked.".format(
            *measures.forces
        )
    )
    for warning in measures.warnings():
        print(f"Warning: {warning}", file=sys.stderr)


if __name__ == "__main__":
    main()
