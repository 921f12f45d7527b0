"""The base, put together from the outlines in its cutting file, under the board as KiCad reads it."""

import math
from functools import cache
from itertools import product

import numpy as np
import pytest
from matplotlib.path import Path as Polygon
from scipy import ndimage

from hw.kit.base import Base
from hw.kit.circuit import Circuit
from hw.kit.layout import Layout
from hw.kit.measures import Measures
from tests.kit.made.test_mechanics import cuts, solid, thickness

STEP = 0.5
SHEET = 3


class Assembled:
    """Counts the pieces at each half millimetre. Only where each piece stands is taken from the generator."""

    def __init__(self, measures, path):
        circuit = Circuit(Layout(measures))
        base, (circles, outlines) = Base(circuit), cuts(path)
        self.size = circuit.layout.width, circuit.layout.depth, base.height
        self.box, self.drawer = (
            np.zeros([round(side / STEP) for side in self.size], "uint8") for _ in range(2)
        )
        self.holes, self.on_the_sheet = {}, []
        for piece in base.pieces:
            loops = [outlines.pop(0) * (1, -1) for cut in piece.cuts if isinstance(cut, list)]
            self.on_the_sheet.append((loops[-1].min(axis=0), loops[-1].max(axis=0)))
            shift = np.min(piece.cuts[-1], axis=0) - loops[-1].min(axis=0)
            self.holes[piece.name] = [
                (x + shift[0], shift[1] - y, across) for x, y, across in (circles.pop(0) for _ in piece.holes)
            ]
            grid = np.meshgrid(
                *(np.arange(*piece.slab[axis], STEP) + STEP / 2 for axis in piece.axes), indexing="ij"
            )
            points = np.stack(grid, axis=-1).reshape(-1, 2) - shift
            *slots, outline = (Polygon(loop).contains_points(points).reshape(grid[0].shape) for loop in loops)
            (thin,) = {0, 1, 2} - set(piece.axes)
            assert piece.slab[thin][1] - piece.slab[thin][0] == SHEET
            wood = self.drawer if piece in base.drawer else self.box
            wood[cells(*piece.slab)] += np.expand_dims(outline & ~np.any(slots, axis=0), thin)
        assert not outlines

    def bounds_of_drawer(self):
        found = (np.flatnonzero(self.drawer.any(axis=others)) for others in ((1, 2), (0, 2), (0, 1)))
        return [(along[0] * STEP, (along[-1] + 1) * STEP) for along in found]

    def is_clear(self, *spans):
        return not (self.box[cells(*spans)].any() or self.drawer[cells(*spans)].any())


def cells(*spans):
    return tuple(slice(max(0, math.floor(low / STEP)), math.ceil(high / STEP)) for low, high in spans)


@cache
def assembled(measures, path):
    return Assembled(measures, path)


def base_of(kit):
    options = {name: value for name, value in vars(kit).items() if name not in ("folder", "carrier")}
    assert thickness(kit, "base") == SHEET
    return assembled(Measures(**options), kit.folder / "base.dxf")


@pytest.fixture
def base(kit):
    return base_of(kit)


def from_above(base, box):
    """KiCad's box, whose y runs away from East, as spans of the base's x and y."""
    left, near, right, far = box
    return (left, right), (base.size[1] - far, base.size[1] - near)


def shell(wood):
    """Where a tray of this size has its floor and four walls."""
    wall, tray = round(SHEET / STEP), np.ones(wood.shape, bool)
    tray[wall:-wall, wall:-wall, wall:] = False
    return tray


def test_no_two_pieces_overlap_on_the_sheet_or_put_together(base):
    assert (base.box + base.drawer).max() == 1
    for n, (low, high) in enumerate(base.on_the_sheet):
        assert all(any(high < other[0]) or any(low > other[1]) for other in base.on_the_sheet[:n])


def test_the_pieces_close_up_but_for_the_drawers_way_and_three_openings_for_cables(base):
    drawer = base.drawer[cells(*base.bounds_of_drawer())]
    assert (drawer == shell(drawer)).all()
    gaps, _ = ndimage.label(shell(base.box) & (base.box == 0))
    openings = [[(part.start * STEP, part.stop * STEP) for part in box] for box in ndimage.find_objects(gaps)]
    assert sorted(x for x, _, _ in openings) == [(0, SHEET)] * 3 + [(base.size[0] - SHEET, base.size[0])]
    assert all((gaps[cells(*opening)] > 0).all() for opening in openings), "each is a plain rectangle"
    (_, way, height), (_, wide, high) = max(openings), base.bounds_of_drawer()
    assert (wide[0] - way[0], way[1] - wide[1], high[0] - height[0], height[1] - high[1]) == (0.5, 0.5, 0, 1)
    assert ndimage.label(base.box)[1] == 1


def test_the_drawer_slides_out_between_its_guides_and_stops_flush(base):
    (back, front), (far, near), height = base.bounds_of_drawer()
    assert front == base.size[0]
    assert not base.box[cells((back, front), (far, near), height)].any()
    low = SHEET, 10
    for beside in (
        ((back - 1, back - 0.5), (far, near)),
        ((back, front), (far - 1, far - 0.5)),
        ((back, front), (near + 0.5, near + 1)),
    ):
        assert base.box[cells(*beside, low)].all()


def test_the_drawer_takes_24_stones_packed_or_in_a_heap_and_lets_none_out(kit, base):
    (back, front), (far, near), (bottom, top) = base.bounds_of_drawer()
    inside = np.array([front - back - 2 * SHEET, near - far - 2 * SHEET, top - bottom - SHEET])
    stone = np.array([kit.stone, kit.stone, kit.stone_height + solid(kit, "shoe-gold").extents[2]])
    assert np.prod(inside // (stone + 0.5)) >= 24
    assert inside[2] > np.linalg.norm(stone)
    if kit.hole != "none":
        x, y = cuts(kit.folder / "deck.dxf")[1][-2].mean(axis=0)
        along, across = np.mgrid[back + SHEET : front - SHEET, far + SHEET : near - SHEET] + 0.5
        heap = inside[2] - np.tan(np.radians(35)) * np.hypot(along - x, across - (base.size[1] - y))
        assert 0.55 * heap.clip(0).sum() > 24 * np.prod(stone)
    ((_, _, grip),) = base.holes["drawer's right wall"]
    assert 10 <= grip < kit.stone


def test_the_chute_hangs_just_above_the_drawer_and_drops_stones_into_it(kit_with_hole):
    kit = kit_with_hole
    base = base_of(kit)
    x, y = cuts(kit.folder / "deck.dxf")[1][-2].mean(axis=0)
    _, (_, lid, wall, *_) = cuts(kit.folder / "chute.dxf")
    half, hangs = np.ptp(lid, axis=0)[0] / 2, np.ptp(wall[:, 1])
    _, _, (_, rim) = drawer = base.bounds_of_drawer()
    assert 1 < base.size[2] - hangs - rim < 3
    barrier = 8  # On the chute's near and far walls.
    assert base.is_clear(
        *from_above(base, (x - half, y - half - barrier, x + half, y + half + barrier)),
        (rim + 1, base.size[2]),
    )
    bore = from_above(base, (x - half + SHEET, y - half + SHEET, x + half - SHEET, y + half - SHEET))
    assert base.is_clear(*bore, (2 * SHEET, base.size[2]))
    assert all(wall[0] < span[0] and span[1] < wall[1] for wall, span in zip(drawer, bore, strict=False))


def test_the_stack_rests_on_the_walls_and_its_nuts_keep_it_there(base, carrier):
    width, depth, top = base.size
    assert (width, depth) == tuple(np.max(carrier.corners, axis=0))
    nuts = np.array([hole.at for hole in carrier.all("M3")])
    across_corners, across_flats = 6.35, 5.5
    for x, y in nuts:
        nut = np.add((x, y, x, y), np.array([-1, -1, 1, 1]) * across_corners / 2)
        assert base.is_clear(*from_above(base, nut), (top - 6, top))
    play = [*nuts.min(axis=0), *((width, depth) - nuts.max(axis=0))]
    assert max(play) - SHEET - across_flats / 2 < 1


def test_all_that_hangs_below_the_carrier_has_room_and_both_plugs_reach_it(base, carrier):
    top = base.size[2]
    for part in carrier.parts:
        if part.below:
            assert base.is_clear(*from_above(base, part.box), (top - (12 if "PJ" in part.value else 22), top))
    pico, jack = carrier.one("Pico"), carrier.one("PJ-102")
    (centre_pin,) = (pad for pad in jack.pads if pad.number == "1")
    for y, wide, deep in ((pico.at[1], 12, 20), (centre_pin.at[1], 12, 13)):
        assert base.is_clear(*from_above(base, (0, y - wide / 2, 8, y + wide / 2)), (top - deep, top))


@pytest.mark.parametrize(
    ("long", "wide", "high", "holes_apart"), [(65, 30, 6, 23), (88, 56, 18, 49)], ids=["Zero", "B"]
)
def test_a_pi_fits_on_the_floor_with_its_power_socket_at_the_window(base, long, wide, high, holes_apart):
    holes = {(round(x, 2), round(y, 2)) for x, y, across in base.holes["floor"] if 2.6 < across < 3}
    x, y = min(holes)
    assert set(product((x, x + holes_apart), (y, y + 58))) <= holes
    left, end, board = x - 3.5, y - 3.5, SHEET + 5 + 1.5
    card, usb_plug = 4, 45
    assert base.is_clear((left, left + wide), (end - card, end + long + usb_plug), (SHEET, board + high))
    assert board + high < base.size[2] - 22, "under the Pico"
    # From the card's end: a B's power socket, and a Zero's USB and power sockets.
    for socket in (11, 41.4, 54):
        assert base.is_clear((0, left), (end + socket - 6.5, end + socket + 6.5), (board - 3, board + 6))
