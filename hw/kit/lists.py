"""What to order, what an assembly service needs, and the settings that match the copper."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hw.kit.circuit import BUTTON_PINS, BUZZER_PIN, CHAMBER_PIN, LED_PIN, SELECT_PINS, Circuit, Part
from hw.kit.measures import BOARD
from hw.kit.sheets import Sheet

MAX_MILLIAMPS = 900
_STONES = {"east": 14, "west": 14, "gold": 8}
_NUT_AND_MORE = 3.2
_JLCPCB_TURNS = {"SOT-23": 270, "SOT-223": 180, "SOIC-": 270}
"""How much further than KiCad's its library has these packages turned, by JLCKicadTools of September 2024.
Fabrication-Toolkit turns a SOT-23 by 180 instead, and sources disagree about the pixels too."""
_FOR_THE_CHAMBER = (
    (1, "Light barrier for the chamber, 3 mm", "Adafruit", "2167"),
    (1, "Jumper wires, male to female, to lengthen the barrier's", "Adafruit", "1954"),
)

Row = Sequence[str | int]


def _csv(heading: str, rows: Iterable[Row]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([heading.split(","), *rows])
    return text.getvalue()


def _in_order(parts: Iterable[Part], fitted: str) -> list[Part]:
    chosen = (part for part in parts if part.kind.fitted == fitted)
    return sorted(chosen, key=lambda part: re.sub(r"\d+", lambda n: n[0].zfill(3), part.reference))


def _alike(circuit: Circuit, fitted: str) -> list[list[Part]]:
    groups = defaultdict(list)
    for part in _in_order(circuit.parts, fitted):
        groups[part.kind.part_number].append(part)
    return list(groups.values())


def assembly_parts(circuit: Circuit) -> str:
    rows = []
    for parts in _alike(circuit, "by machine"):
        kind, references = parts[0].kind, ",".join(part.reference for part in parts)
        footprint = kind.footprint.split(":")[1]
        rows.append((kind.value, references, footprint, len(parts), kind.maker, kind.part_number, kind.lcsc))
    return _csv("Comment,Designator,Footprint,Quantity,Manufacturer,MPN,LCSC Part #", rows)


def assembly_placement(circuit: Circuit, *, for_jlcpcb: bool = False) -> str:
    """From the board's lower left corner, like the Gerbers."""
    depth, rows = circuit.layout.depth, []
    for part in _in_order(circuit.parts, "by machine"):
        more = sum(turn for package, turn in _JLCPCB_TURNS.items() if f":{package}" in part.kind.footprint)
        turn = (part.turn + more) % 360 if for_jlcpcb else part.turn
        rows.append((part.reference, f"{part.at[0]:.3f}mm", f"{depth - part.at[1]:.3f}mm", "Top", turn))
    return _csv("Designator,Mid X,Mid Y,Layer,Rotation", rows)


def parts_list(circuit: Circuit, sheets: Sequence[Sheet]) -> str:
    rows = [*_made(circuit, sheets), *_soldered(circuit), *_bought(circuit)]
    return _csv("group,quantity,description,maker,part_number,references", rows)


def _made(circuit: Circuit, sheets: Sequence[Sheet]) -> Iterator[Row]:
    size = f"{circuit.layout.width} x {circuit.layout.depth} mm"
    yield "board", 1, f"Carrier, {size}, 4 layers, {BOARD} mm thick", "made", "gerbers.zip", ""
    for sheet in sheets:
        size = f"{sheet.width:g} x {sheet.depth:g} mm"
        what = f"{sheet.name.capitalize()}, {size}, from {sheet.thickness} mm plywood or dark acrylic"
        yield "cut", 1, what, "made", f"{sheet.name}.dxf", ""
    for owner, count in _STONES.items():
        yield "print", count, f"Shoe, {owner}", "made", f"shoe-{owner}.stl", ""
    yield "print", len(circuit.cells), "Light guide, clear plastic", "made", "light-guide.stl", ""
    yield "print", len(BUTTON_PINS), "Button", "made", "button.stl", ""
    if circuit.layout.hole:
        yield "print", 1, "Funnel", "made", "funnel.stl", ""


def _soldered(circuit: Circuit) -> Iterator[Row]:
    for fitted in ("by machine", "by hand"):
        for parts in _alike(circuit, fitted):
            kind, references = parts[0].kind, " ".join(part.reference for part in parts)
            what = f"{kind.value}: {kind.description}"
            yield f"fitted {fitted}", len(parts), what, kind.maker, kind.part_number, references
    yield "fitted by hand", 2, "Socket strip for the Pico, 1 x 20, 2.54 mm", "Sullins", "PPTC201LFBN-RC", "A1"


def _bought(circuit: Circuit) -> Iterator[Row]:
    measures, screws = circuit.layout.measures, len(circuit.layout.screws)
    for owner, disc in measures.magnets.discs.items():
        what = f"Magnet, {owner}: N45 neodymium disc, {disc.size} mm, poles on its faces"
        yield "magnets", _STONES[owner], what, "supermagnete", disc.part_number, ""
    length = 12 if measures.deck + measures.spacer + BOARD + _NUT_AND_MORE <= 12 else 16
    for quantity, *rest in (
        (screws, f"Nylon screw, M3 x {length}", "Essentra", f"50M030050P0{length}"),
        (screws, "Nylon nut, M3", "Essentra", "04M030050HNDIN34814"),
        *(_FOR_THE_CHAMBER if circuit.layout.hole else ()),
        (1, "Supply, 5 V 2 A, 5.5 x 2.1 mm, centre positive. This one has US pins", "Adafruit", "276"),
        (1, "USB data cable, A to micro-B", "Adafruit", "592"),
        (1, "USB OTG adapter, micro-B to A, which only a Pi Zero needs", "Adafruit", "1099"),
        (4, "Rubber foot, self-adhesive", "3M", "SJ5303"),
        (4, "Spacer for the Pi, nylon, M2.5 x 5, with its screw and nut", "any", "M2.5 x 5"),
    ):
        yield "buy", quantity, *rest, ""


def settings(circuit: Circuit) -> str:
    lines = [
        "# Maya Bridge, for the kit that was made with this file. Pins are the Pico's GP numbers.",
        'build = "pico"',
        "\n[game]",
        f'platform = "{circuit.layout.measures.shape}"',
        "\n[sensors]",
        f"inputs = {list(circuit.inputs)}",
        f"enable = {list(circuit.enable)}",
        f"select = {list(SELECT_PINS)}",
        "\n[leds]",
        f"pin = {LED_PIN}",
        f"count = {len(circuit.chain)}",
        'order = "grb"',
        f"max_milliamps = {MAX_MILLIAMPS}",
        "\n[chamber]",
        f"pin = {CHAMBER_PIN}" if circuit.layout.hole else 'pin = "none"',
        'active = "low"',
        "\n[buttons]",
        *(f"{button.replace('-', '_')} = {pin}" for button, pin in BUTTON_PINS.items()),
        "\n[sound]",
        f"buzzer = {BUZZER_PIN}",
        "\n# Each cell's channel and pixel, counted from 0.",
        "[wiring]",
        *(f"{cell} = [{channel}, {circuit.chain.index(cell)}]" for cell, channel in circuit.channels.items()),
    ]
    return "\n".join(lines) + "\n"
