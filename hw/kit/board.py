"""Builds the carrier in KiCad."""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import pcbnew

from hw.kit import kicad, router
from hw.kit.circuit import Circuit, Part
from hw.kit.components import FIDUCIAL
from hw.kit.copper import Pads, Plane, planes, route
from hw.kit.geometry import Box, Point
from hw.kit.measures import BOARD, KitError
from hw.kit.silk import Label, labels

LIBRARY = Path("/usr/share/kicad/footprints")
LIMITS = {
    "min_clearance": 0.16,
    "min_track_width": 0.16,
    "min_via_diameter": 0.6,
    "min_via_annular_width": 0.15,
    "min_through_hole_diameter": 0.3,
    "min_hole_to_hole": 0.5,
    "min_hole_clearance": 0.3,
    "min_copper_edge_clearance": 0.5,
}
"""Millimetres: the 6 mil tracks and 0.3 mm holes that fabricators make without a surcharge."""
_ROUNDNESS = 0.03
"""How far a plane's curves may be from round. KiCad's own figure makes files twice as large."""
_THINNEST_SILK = 0.16
_AROUND_A_FIDUCIAL = 0.6
"""KiCad 9's footprint sets none, and the plane would show in the opening of the solder mask."""
_PAGE_MARGIN = 20
_OUTER = {router.TOP: pcbnew.F_Cu, router.BOTTOM: pcbnew.B_Cu}


def write_board(circuit: Circuit, path: Path, variant: int = 0) -> None:
    """Also writes the project file beside it, which holds the design rules."""
    pcbnew.KIID.SeedGenerator(1)
    board = pcbnew.BOARD()
    _Builder(board, circuit).build(variant)
    pcbnew.SaveBoard(str(path), board, True)
    default = {"name": "Default", "clearance": 0.18, "track_width": router.THIN}
    default |= {"via_diameter": router.VIA, "via_drill": router.VIA_DRILL}
    # A thin join to a plane does no harm, since each pad reaches its net through a via or an inner plane too.
    design = {"rules": LIMITS | {"max_error": _ROUNDNESS}, "rule_severities": {"starved_thermal": "warning"}}
    project = {
        "meta": {"filename": path.with_suffix(".kicad_pro").name, "version": 1},
        "board": {"design_settings": {"meta": {"version": 2}, **design}},
        "net_settings": {"meta": {"version": 2}, "classes": [default]},
    }
    path.with_suffix(".kicad_pro").write_text(json.dumps(project, indent=2) + "\n")
    # Planes are filled by the project's rules, which KiCad reads only with a saved board.
    board = pcbnew.LoadBoard(str(path))
    pcbnew.ZONE_FILLER(board).Fill(board.Zones())
    pcbnew.SaveBoard(str(path), board, True)


def _nanometres(millimetres: float) -> int:
    return round(millimetres * 1e6)


def _on_page(point: Point) -> Any:
    return kicad.point(*(_nanometres(along + _PAGE_MARGIN) for along in point))


def _size(side: float) -> Any:
    return kicad.size(_nanometres(side), _nanometres(side))


def _box(item: Any) -> Box:
    bounds = item.GetBoundingBox()
    edges = bounds.GetLeft(), bounds.GetTop(), bounds.GetRight(), bounds.GetBottom()
    return Box(*(round(edge / 1e6 - _PAGE_MARGIN, 4) for edge in edges))


class _Builder:
    def __init__(self, board: Any, circuit: Circuit) -> None:
        self._board, self._circuit = board, circuit
        self._nets: dict[str, Any] = {}

    def build(self, variant: int) -> None:
        board, circuit, layout = self._board, self._circuit, self._circuit.layout
        board.SetCopperLayerCount(4)
        design = board.GetDesignSettings()
        design.SetBoardThickness(_nanometres(BOARD))
        design.SetAuxOrigin(_on_page((0, layout.depth)))
        self._cut(layout.outline)
        for hole in layout.milled_holes:
            self._cut(hole.corners)
        pads = self._place(circuit.parts)
        copper = route(circuit, pads, variant)
        for track in copper.tracks:
            self._lay(track)
        for via in copper.vias:
            self._drill(via)
        for plane in planes(circuit):
            self._pour(plane)
        for label in labels(circuit, pads):
            self._print(label)

    def _net(self, name: str) -> Any:
        if name not in self._nets:
            self._nets[name] = pcbnew.NETINFO_ITEM(self._board, name)
            self._board.Add(self._nets[name])
        return self._nets[name]

    def _cut(self, corners: list[Point]) -> None:
        for start, end in pairwise([*corners, corners[0]]):
            edge = pcbnew.PCB_SHAPE(self._board)
            edge.SetStart(_on_page(start))
            edge.SetEnd(_on_page(end))
            edge.SetLayer(pcbnew.Edge_Cuts)
            edge.SetWidth(_nanometres(0.1))
            self._board.Add(edge)

    def _place(self, parts: Sequence[Part]) -> Pads:
        pads = defaultdict(list)
        in_cells = {part.reference for group in self._circuit.by_cell.values() for part in group}
        for part in parts:
            footprint = _from_library(part.kind.footprint)
            self._board.Add(footprint)
            footprint.SetFPID(pcbnew.LIB_ID(*part.kind.footprint.split(":")))
            footprint.SetReference(part.reference)
            footprint.SetValue(part.kind.value)
            if part.reference in in_cells or part.kind.fitted == "never":
                footprint.Reference().SetLayer(pcbnew.F_Fab)
            for line in footprint.GraphicalItems():
                if isinstance(line, pcbnew.PCB_SHAPE) and line.GetLayer() == pcbnew.F_SilkS:
                    line.SetWidth(max(line.GetWidth(), _nanometres(_THINNEST_SILK)))
            if part.below:
                footprint.Flip(footprint.GetPosition(), kicad.LEFT_TO_RIGHT)
            footprint.SetPosition(_on_page(part.at))
            footprint.Rotate(footprint.GetPosition(), kicad.angle(part.turn))
            nets = {str(part.kind.pins[pin]): net for pin, net in part.nets.items()}
            for pad in footprint.Pads():
                if net := nets.get(pad.GetNumber(), ""):
                    pad.SetNet(self._net(net))
                if part.kind is FIDUCIAL:
                    pad.SetLocalClearance(_nanometres(_AROUND_A_FIDUCIAL))
                layers = tuple(side for side, layer in _OUTER.items() if pad.IsOnLayer(layer))
                pads[part.reference, int(pad.GetNumber() or 0)].append(router.Pad(net, _box(pad), layers))
            # A switch's footprint forbids copper under its metal.
            pads[part.reference, 0] += [
                router.Pad("", _box(zone), (router.TOP,)) for zone in footprint.Zones()
            ]
        return {pin: sorted(pads[pin]) for pin in sorted(pads)}

    def _lay(self, track: router.Track) -> None:
        item = pcbnew.PCB_TRACK(self._board)
        item.SetStart(_on_page(track.start))
        item.SetEnd(_on_page(track.end))
        item.SetWidth(_nanometres(track.width))
        item.SetLayer(_OUTER[track.layer])
        item.SetNet(self._net(track.net))
        self._board.Add(item)

    def _drill(self, via: router.Via) -> None:
        item = pcbnew.PCB_VIA(self._board)
        item.SetPosition(_on_page(via.at))
        kicad.set_width(item, _nanometres(router.VIA))
        item.SetDrill(_nanometres(router.VIA_DRILL))
        item.SetNet(self._net(via.net))
        self._board.Add(item)

    def _pour(self, plane: Plane) -> None:
        zone = pcbnew.ZONE(self._board)
        zone.SetLayer(self._board.GetLayerID(plane.layer))
        zone.SetNet(self._net(plane.net))
        zone.SetLocalClearance(_nanometres(0.3))
        zone.SetMinThickness(_nanometres(0.25))
        zone.SetThermalReliefGap(_nanometres(0.3))
        zone.SetThermalReliefSpokeWidth(_nanometres(0.5))
        zone.Outline().NewOutline()
        for corner in map(_on_page, plane.outline):
            zone.Outline().Append(corner.x, corner.y)
        self._board.Add(zone)

    def _print(self, label: Label) -> None:
        text = pcbnew.PCB_TEXT(self._board)
        text.SetText(label.text)
        text.SetPosition(_on_page(label.at))
        text.SetTextSize(_size(label.size))
        text.SetTextThickness(_nanometres(max(_THINNEST_SILK, label.size / 7)))
        text.SetTextAngle(kicad.angle(90 if label.upright else 0))
        text.SetLayer(pcbnew.B_SilkS if label.below else pcbnew.F_SilkS)
        text.SetMirrored(label.below)
        self._board.Add(text)


def _from_library(name: str) -> Any:
    library, footprint = name.split(":")
    folder = (Path(__file__).parent if library == "Kit" else LIBRARY) / f"{library}.pretty"
    if not (folder / f"{footprint}.kicad_mod").exists():
        raise KitError(f"KiCad's footprint {name} is missing: install the package kicad-footprints")
    return pcbnew.FootprintLoad(str(folder), footprint)
