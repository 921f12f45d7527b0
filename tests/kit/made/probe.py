"""Prints what KiCad sees in a board, as JSON: python3 -m tests.kit.made.probe BOARD [open|short]

Millimetres count from the lower left corner, with y up, as in the Gerbers and the cutting files.
"""

import json
import sys
from pathlib import Path

import pcbnew

from hw.kit.fabrication import errors


def spoil(path, how):
    board = pcbnew.LoadBoard(str(path))
    tracks = [track for track in board.GetTracks() if track.GetNetname() == "HALL_c3"]
    longest = max(tracks, key=lambda track: track.GetLength())
    if how == "open":
        board.Delete(longest)
    else:
        longest.SetEnd(board.FindFootprintByReference("U101").FindPadByNumber("2").GetPosition())
    pcbnew.SaveBoard(str(path), board, True)


def describe(path):
    board = pcbnew.LoadBoard(str(path))
    design = board.GetDesignSettings()
    origin = design.GetAuxOrigin()

    def at(point):
        return (point.x - origin.x) / 1e6, (origin.y - point.y) / 1e6

    def bounds(box):
        (left, top), (right, bottom) = at(box.GetOrigin()), at(box.GetEnd())
        return left, bottom, right, top

    def pad(item):
        place = {"at": at(item.GetPosition()), "box": bounds(item.GetBoundingBox())}
        return place | {
            "number": item.GetNumber(),
            "net": item.GetNetname(),
            "drill": item.GetDrillSize().x / 1e6,
        }

    def part(item):
        return {
            "reference": item.GetReference(),
            "value": item.GetValue(),
            "footprint": item.GetFPID().GetUniStringLibId(),
            "at": at(item.GetPosition()),
            "turn": item.GetOrientationDegrees() % 360,
            "below": item.IsFlipped(),
            "box": bounds(item.GetBoundingBox(False, False)),
            "pads": [pad(each) for each in item.Pads()],
        }

    def track(item):
        ends = {"start": at(item.GetStart()), "end": at(item.GetEnd())}
        layer = "via" if item.GetClass() == "PCB_VIA" else item.GetLayerName()
        width = 0 if layer == "via" else item.GetWidth() / 1e6
        return ends | {"net": item.GetNetname(), "width": width, "layer": layer}

    def plane(zone):
        fill = zone.GetFilledPolysList(zone.GetLayer())
        chains = [fill.Outline(n) for n in range(fill.OutlineCount())]
        islands = [[at(chain.CPoint(n)) for n in range(chain.PointCount())] for chain in chains]
        return {"net": zone.GetNetname(), "layer": board.GetLayerName(zone.GetLayer()), "islands": islands}

    drawings = list(board.GetDrawings())
    return {
        "errors": errors(path),
        "limits": [
            limit / 1e6 for limit in (design.m_MinClearance, design.m_TrackMinWidth, design.m_MinThroughDrill)
        ],
        "parts": [part(each) for each in board.GetFootprints()],
        "tracks": [track(each) for each in board.GetTracks()],
        "planes": [plane(each) for each in board.Zones()],
        "corners": [at(each.GetStart()) for each in drawings if each.GetLayer() == pcbnew.Edge_Cuts],
        "texts": [
            {"text": each.GetText(), "at": at(each.GetPosition())}
            for each in drawings
            if isinstance(each, pcbnew.PCB_TEXT)
        ],
    }


if __name__ == "__main__":
    if sys.argv[2:]:
        spoil(Path(sys.argv[1]), sys.argv[2])
    json.dump(describe(Path(sys.argv[1])), sys.stdout)
