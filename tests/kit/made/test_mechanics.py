"""The cut and printed parts, read back by other people's libraries, against the board as KiCad reads it."""

import math
import re
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
import trimesh

from hw.kit.lettering import lettering
from hw.kit.measures import Measures

SENSING_HEIGHT, BOARD, TALLEST_PART, PIXEL = 0.65, 1.6, 2.65, 1.7
SWITCH, TRAVEL = 1.5, 0.45
"""Its height, and the most that it gives."""


def cuts(path, layer="CUT"):
    """The circles as (x, y, diameter), and each outline's corners."""
    drawing = ezdxf.readfile(path)
    assert not drawing.audit().has_errors
    space = drawing.modelspace()
    circles = [(*c.dxf.center.vec2, 2 * c.dxf.radius) for c in space.query(f'CIRCLE[layer=="{layer}"]')]
    outlines = space.query(f'POLYLINE[layer=="{layer}"]')
    assert layer == "ENGRAVE" or all(outline.is_closed for outline in outlines)
    assert {entity.dxftype() for entity in space} <= {"CIRCLE", "POLYLINE"}, (
        "a cutter may lack the font of a text"
    )
    return circles, [np.array([tuple(point.vec2) for point in outline.points()]) for outline in outlines]


def rounded(points):
    return {tuple(round(float(n), 2) for n in point) for point in points}


def thickness(kit, name):
    return int(re.search(rf"from (\d) mm.*{name}\.dxf", (kit.folder / "parts.csv").read_text())[1])


def solid(kit, name):
    return trimesh.load_mesh(kit.folder / f"{name}.stl")


def holds(outline, box):
    return all(outline.min(axis=0) <= box[:2]) and all(outline.max(axis=0) >= box[2:])


def test_the_deck_and_the_spacer_have_the_boards_edges_and_screw_holes(kit, carrier):
    screws = rounded((*hole.at, hole.pads[0].drill) for hole in carrier.all("M3"))
    windows = rounded((*pixel.at, 3) for pixel in carrier.all("WS2812B"))
    buttons = rounded((*switch.at, 9) for switch in carrier.all("SKQG"))
    for name, wanted in (("deck", screws | windows | buttons), ("spacer", screws)):
        circles, outlines = cuts(kit.folder / f"{name}.dxf")
        assert rounded(circles) == wanted
        assert rounded(outlines[-1]) <= rounded(carrier.corners)
        milled = np.array(list(rounded(carrier.corners) - rounded(outlines[-1])))
        if kit.hole == "none":
            assert (milled.size, len(cuts(kit.folder / "deck.dxf")[1])) == (0, 1)
        else:
            assert milled.mean(axis=0) == pytest.approx(outlines[-2].mean(axis=0), abs=0.01)


def test_the_funnel_passes_the_round_corners_that_milling_leaves_in_the_carrier(kit_with_hole):
    kit, carrier = kit_with_hole, kit_with_hole.carrier
    milled = rounded(carrier.corners) - rounded(cuts(kit.folder / "deck.dxf")[1][-1])
    funnel = solid(kit, "funnel").vertices
    play = np.ptp(list(milled), axis=0).min() / 2 - funnel[funnel[:, 2] == 0, 0].max()
    tool_radius, tolerance = 1.2, 0.2
    assert play > tool_radius * (1 - math.sqrt(0.5)) + tolerance


def test_the_key_lets_the_sheets_match_in_one_way_only(carrier):
    screws, size = np.array([hole.at for hole in carrier.all("M3")]), np.max(carrier.corners, axis=0)
    for flipped in ((1, 0), (0, 1), (1, 1)):
        assert rounded(np.abs(size * flipped - screws)) != rounded(screws)


def test_a_stone_stands_over_its_sensor_and_leaves_its_own_light_in_sight(kit, carrier):
    rings, _ = cuts(kit.folder / "deck.dxf", "ENGRAVE")
    assert rounded(rings) == rounded((*sensor.at, kit.stone) for sensor in carrier.all("DRV5055"))
    for pixel in carrier.all("WS2812B"):
        own, next_one = sorted(math.dist(pixel.at, ring[:2]) - kit.stone / 2 for ring in rings)[:2]
        assert 1.5 < own < next_one / 2


def test_the_deck_names_the_sides_the_buttons_and_every_row_and_column_for_both_players(kit, carrier):
    _, lines = cuts(kit.folder / "deck.dxf", "ENGRAVE")

    def found(text, height, upside_down):
        """The middle of each place where the deck has these strokes."""
        strokes = [
            np.array(stroke) * (1, -1) for stroke in lettering(text, (0, 0), height, for_west=upside_down)
        ]
        places = [line[0] - strokes[0][0] for line in lines if line.shape == strokes[0].shape]
        return [
            place
            for place in places
            if all(
                any(
                    line.shape == stroke.shape and np.abs(line - stroke - place).max() < 0.01
                    for line in lines
                )
                for stroke in strokes
            )
        ]

    sensors = {carrier.cell_at(sensor.at): np.array(sensor.at) for sensor in carrier.all("DRV5055")}
    middle = np.mean(list(sensors.values()), axis=0)
    for west, towards in ((False, -1), (True, 1)):
        side = "west" if west else "east"
        ((_, y),) = found(side.upper(), 8, west)
        assert towards * (y - middle[1]) > 50
        for name, along in {(cell[along], along) for cell in sensors for along in (0, 1)}:
            (line,) = {at[along] for cell, at in sensors.items() if name in cell}
            (place,) = (place for place in found(name, 5, west) if abs(place[along] - line) < 0.01)
            assert all(towards * (place - at)[1 - along] > kit.pitch / 2 for at in sensors.values())
        for name, switch in carrier.switches().items():
            if name.startswith((side, "undo")):
                (place,) = found(name.rpartition("-")[2].upper(), 3.5, west)
                assert math.dist(place, switch.at) < 10


def test_nothing_is_engraved_where_the_deck_is_cut_or_covered(kit):
    circles, (*holes, outline) = cuts(kit.folder / "deck.dxf")
    points = np.concatenate(cuts(kit.folder / "deck.dxf", "ENGRAVE")[1])
    assert holds(outline, [*points.min(axis=0) - 1, *points.max(axis=0) + 1])
    for x, y, across in circles:
        assert np.hypot(*(points - (x, y)).T).min() > (3 if across == 3.2 else across / 2), "a screw's head"
    for hole in holes if kit.hole in ("right", "far") else ():
        assert np.abs(points - hole.mean(axis=0)).max(axis=1).min() > solid(kit, "funnel").extents[0] / 2


def test_each_side_has_its_buttons_at_its_own_edge_and_undo_is_halfway(carrier):
    depth = np.max(carrier.corners, axis=0)[1]
    for name, switch in carrier.switches().items():
        assert switch.at[1] == pytest.approx({"east": 0, "undo": depth / 2, "west": depth}[name[:4]], abs=15)


def test_a_button_rests_on_its_switch_moves_freely_and_cannot_fall_out(kit, carrier):
    corners = solid(kit, "button").vertices
    # It is printed face down. These are heights above the carrier.
    radii, heights = np.hypot(*corners[:, :2].T), SWITCH + corners[:, 2].max() - corners[:, 2]
    deck, spacer = thickness(kit, "deck"), thickness(kit, "spacer")
    assert heights.max() - deck - spacer > 2 * TRAVEL
    assert 4.2 < radii[heights > spacer - 0.25].max() < 4.4
    assert radii.max() > 4.5 + 0.3
    assert heights[radii > 1.5].min() > SWITCH + TRAVEL, "only its pip touches the switch"
    pockets = cuts(kit.folder / "spacer.dxf")[1][:-1]
    for switch in carrier.all("SKQG"):
        rim = [*np.subtract(switch.at, radii.max() + 0.5), *np.add(switch.at, radii.max() + 0.5)]
        assert any(holds(pocket, rim) for pocket in pockets)
        others = [part for part in carrier.parts if part is not switch]
        assert all(math.dist(pad.at, switch.at) > radii.max() + 2 for part in others for pad in part.pads)


def test_the_spacer_has_room_for_every_part_and_pin_on_top_of_the_board(kit, carrier):
    _, outlines = cuts(kit.folder / "spacer.dxf")
    assert thickness(kit, "spacer") > TALLEST_PART
    for part in carrier.parts:
        if part.value not in ("M3", "Fiducial"):
            for box in [pad.box for pad in part.pads] if part.below else [part.box]:
                assert any(holds(pocket, box) for pocket in outlines[:-1]), part.reference


@pytest.mark.parametrize("name", ["deck", "spacer", "chute", "base"])
def test_the_svg_cuts_what_the_dxf_does_at_true_size(kit_with_hole, name):
    kit = kit_with_hole
    svg = ElementTree.parse(kit.folder / f"{name}.svg").getroot()
    assert svg.get("viewBox") == f"0 0 {svg.get('width')} {svg.get('height')}".replace("mm", "")
    depth, red = float(svg.get("height").removesuffix("mm")), [s for s in svg if s.get("stroke") == "#f00"]
    corners = [pair.split(",") for shape in red for pair in shape.get("points", "").split()]
    rings = [[float(shape.get(key)) for key in ("cx", "cy", "r")] for shape in red if shape.get("r")]
    circles, outlines = cuts(kit.folder / f"{name}.dxf")
    assert rounded((x, depth - float(y)) for x, y in corners) == rounded(np.concatenate(outlines))
    assert rounded((x, depth - y, 2 * radius) for x, y, radius in rings) == rounded(circles)


def test_the_printed_parts_are_closed_solids(kit):
    meshes = [trimesh.load_mesh(path) for path in kit.folder.glob("*.stl")]
    assert len(meshes) == (5 if kit.hole == "none" else 6)
    assert all(mesh.is_watertight and mesh.is_volume and mesh.body_count == 1 for mesh in meshes)


@pytest.mark.parametrize("owner", ["east", "west", "gold"])
def test_a_shoe_holds_the_listed_magnet_at_the_gap(kit, owner):
    listed = re.search(rf"Magnet, {owner}: .* ([\d.]+) x ([\d.]+) mm", (kit.folder / "parts.csv").read_text())
    corners = solid(kit, f"shoe-{owner}").vertices
    _, floor, top = np.unique(corners[:, 2])
    pocket = 2 * np.hypot(*corners[corners[:, 2] == floor, :2].T).max()
    assert 0.1 < pocket - float(listed[1]) < 0.5
    assert top - floor > float(listed[2])
    raised = Measures(pitch=kit.pitch, stone=kit.stone, gap=kit.gap).magnets.discs[owner].raised
    assert floor + thickness(kit, "deck") + thickness(kit, "spacer") - SENSING_HEIGHT == pytest.approx(
        kit.gap + raised
    )


def test_a_light_guide_fits_its_window_and_does_not_stand_proud(kit):
    across, _, length = solid(kit, "light-guide").extents
    assert 2.8 < across < 3
    assert -0.3 < PIXEL + length - thickness(kit, "deck") - thickness(kit, "spacer") <= 0


def test_a_stone_falls_through_the_funnel_and_the_chute_and_breaks_the_beam(kit_with_hole):
    kit = kit_with_hole
    funnel = solid(kit, "funnel").vertices
    widths = 2 * np.abs(funnel[:, :2]).max(axis=1)
    throat, neck, mouth = widths.min(), widths[funnel[:, 2] == 0].max(), widths.max()
    beams, (lid_hole, lid, *walls) = cuts(kit.folder / "chute.dxf")
    deck_hole = cuts(kit.folder / "deck.dxf")[1][-2]
    for hole in (deck_hole, lid_hole):
        assert neck < np.ptp(hole, axis=0).min() < mouth - 2
    shoe = solid(kit, "shoe-gold").extents
    assert max(kit.stone, *shoe[:2]) + 2 < throat
    assert min(kit.stone, kit.stone_height + shoe[2]) > throat / 2 + 1.4

    sheet = thickness(kit, "chute")
    bore = np.ptp(lid, axis=0).min() - 2 * sheet
    assert [np.ptp(wall[:, 0]) for wall in walls] == [bore + sheet] * 4
    assert bore > math.hypot(kit.stone, kit.stone, kit.stone_height + shoe[2])

    neck_length = funnel[np.isclose(widths, neck), 2].max()
    assert len(beams) == 2
    for (x, y, across), wall in zip(beams, walls, strict=False):
        assert x - wall[:, 0].min() == pytest.approx(bore / 2)
        below_deck = thickness(kit, "deck") + thickness(kit, "spacer") + BOARD + wall[:, 1].max() - y
        assert across / 2 < below_deck - neck_length < kit.stone_height + shoe[2]


def test_the_chute_clears_the_nuts_and_all_that_hangs_below_the_board(kit_with_hole):
    kit, carrier = kit_with_hole, kit_with_hole.carrier
    centre = cuts(kit.folder / "deck.dxf")[1][-2].mean(axis=0)
    half = np.ptp(cuts(kit.folder / "chute.dxf")[1][1], axis=0) / 2
    for part in carrier.parts:
        if part.below or part.value == "M3":
            assert any(centre + half < part.box[:2]) or any(centre - half > part.box[2:]), part.reference
