"""Puts a kit's files together."""

from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from hw.kit import lists, sheets
from hw.kit.base import Base
from hw.kit.circuit import Circuit
from hw.kit.measures import KitError, SizeError
from hw.kit.schematic import schematic
from hw.kit.solids import printed_parts, stl

_VARIANTS = 5


def plain_files(circuit: Circuit) -> dict[str, bytes]:
    """All that can be made without KiCad, by name."""
    layout = circuit.layout
    cut = [
        sheets.deck(layout),
        sheets.spacer(layout),
        *([sheets.chute(layout)] if layout.hole else []),
        Base(circuit).sheet(),
    ]
    texts = {
        "schematic.svg": schematic(circuit),
        "parts.csv": lists.parts_list(circuit, cut),
        "assembly-parts.csv": lists.assembly_parts(circuit),
        "assembly-placement.csv": lists.assembly_placement(circuit),
        "assembly-placement-jlcpcb.csv": lists.assembly_placement(circuit, for_jlcpcb=True),
        "settings.toml": lists.settings(circuit),
    }
    for sheet in cut:
        texts |= {f"{sheet.name}.dxf": sheet.dxf(), f"{sheet.name}.svg": sheet.svg()}
    solids = {f"{name}.stl": stl(name, triangles) for name, triangles in printed_parts(layout).items()}
    return {name: text.encode() for name, text in texts.items()} | solids


def board_files(circuit: Circuit) -> dict[str, bytes]:
    """Raises KitError rather than hand out a board that fails KiCad's check."""
    if not find_spec("pcbnew"):
        raise KitError(
            "this Python has no KiCad: install Debian's kicad and kicad-footprints, and use its python3"
        )
    from hw.kit.board import write_board
    from hw.kit.fabrication import errors, write_gerbers

    with TemporaryDirectory() as folder:
        board, gerbers = Path(folder, "carrier.kicad_pcb"), Path(folder, "gerbers.zip")
        # On a crowded board, tracks can happen to cut a piece off a plane.
        for variant in range(_VARIANTS):
            write_board(circuit, board, variant)
            if not (found := errors(board)):
                break
        else:
            raise SizeError(f"the board fails KiCad's check, so move the hole or widen the pitch: {found[0]}")
        write_gerbers(board, gerbers)
        return {path.name: path.read_bytes() for path in (board, board.with_suffix(".kicad_pro"), gerbers)}
