"""Finds tracks on the two outer layers, by A* on a grid. KiCad's own check judges the result."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from hw.kit.geometry import Box, Point

TOP, BOTTOM = 0, 1
THIN, WIDE = 0.25, 0.5
VIA, VIA_DRILL = 0.6, 0.3
CLEARANCE = 0.2
_STEP = 0.5
_NOBODY = "-"
"""Owns the places that no net may use."""
_HEADINGS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
_BEND_COST, _VIA_COST, _OTHER_LAYER_COST = 2, 8, 1.8
_DETOUR = 25
_HASTE = 1.5
"""Overrating the distance left gives slightly longer tracks, many times sooner."""

Node = tuple[int, int, int]
"""Column, row and layer."""


class Pad(NamedTuple):
    net: str
    box: Box
    layers: tuple[int, ...]


class Track(NamedTuple):
    net: str
    start: Point
    end: Point
    layer: int
    width: float


class Via(NamedTuple):
    net: str
    at: Point


class BlockedError(Exception):
    """There is no way left for this net."""


class Router:
    def __init__(self, width: float, depth: float, pads: Sequence[Pad], holes: Sequence[Box]) -> None:
        self.tracks: list[Track] = []
        self.vias: list[Via] = []
        self._inside = Box(0, 0, width / _STEP, depth / _STEP).grown(-1.5 / _STEP)
        self._owners: dict[float, dict[Node, str]] = {THIN: {}, WIDE: {}, VIA: {}}
        """For each size of copper, the places where only one net may put it."""
        self._pads: dict[str, list[Pad]] = defaultdict(list)
        for hole in holes:
            self._claim(_NOBODY, hole, 0.6, (TOP, BOTTOM))
        for pad in pads:
            self._pads[pad.net].append(pad)
            self._claim(pad.net or _NOBODY, pad.box, 0, pad.layers)
            # A via in a pad would drink its solder.
            self._claim(_NOBODY, pad.box, 0, pad.layers, sizes=(VIA,))

    def lay(self, track: Track) -> None:
        self.tracks.append(track)
        (x0, y0), (x1, y1) = track.start, track.end
        steps = max(1, round(max(abs(x1 - x0), abs(y1 - y0)) / _STEP))
        for n in range(steps + 1):
            point = x0 + (x1 - x0) * n / steps, y0 + (y1 - y0) * n / steps
            self._claim(track.net, Box.square(point, 0), track.width / 2, (track.layer,))

    def sink(self, pad: Pad, vias: int = 1) -> None:
        """Joins a pad on the top to its net's plane, through the nearest free places for vias."""
        for _ in range(vias):
            path = self._search(pad, WIDE, TOP, lambda node: self._takes_a_via(node, pad.net), lambda _: 0)
            self._follow(pad.net, path, WIDE)
            self._drill(pad.net, path[-1])
            # Other tracks keep further off, so that they cannot cut the via from a plane on the bottom.
            self._claim(pad.net, Box.square(_point(path[-1]), 0), 0.9, (BOTTOM,))

    def keep_a_way_out(self, pad: Pad) -> None:
        """Keeps other nets off both ends of a long pad."""
        left, top, right, bottom = pad.box
        x, y = pad.box.centre
        way = (
            Box(x, top - 1.5, x, bottom + 1.5)
            if bottom - top > right - left
            else Box(left - 1.5, y, right + 1.5, y)
        )
        for node in _nodes_near(way, 0.4, pad.layers):
            for owners in self._owners.values():
                owners.setdefault(node, pad.net)

    def join(self, net: str, width: float, layer: int, avoiding: Container[Node] = frozenset()) -> None:
        """Grows a tree from the net's first pad. It favours short ways back, which lose the least voltage."""
        root, *others = self._pads[net]
        way_back = dict.fromkeys(self._entries(root, width), 0.0)
        if not way_back:
            raise BlockedError(net)
        offers = {pad: _best_offer(pad, way_back) for pad in others}
        while offers:
            pad = min(offers, key=offers.__getitem__)
            _, goal = offers.pop(pad)
            near_enough = {node for node, length in way_back.items() if length < way_back[goal] + _DETOUR}
            path = self._search(pad, width, layer, near_enough.__contains__, _distance_to(goal), avoiding)
            self._follow(net, path, width)
            branch = {node: way_back[path[-1]] + n * _STEP for n, node in enumerate(reversed(path))}
            way_back |= branch
            offers = {other: min(offer, _best_offer(other, branch)) for other, offer in offers.items()}

    def _entries(self, pad: Pad, width: float) -> list[Node]:
        """The grid's places along the middle of a pad."""
        left, top, right, bottom = pad.box
        spine = pad.box.grown(-min(right - left, bottom - top) / 2)
        reach = _STEP / 2 if pad.layers == (TOP,) else _STEP * 0.75
        nodes = _nodes_near(spine.grown(0.01 if pad.layers != (TOP,) else 0.04), reach, pad.layers)
        return [node for node in nodes if self._owners[width].get(node) == pad.net]

    def _search(
        self,
        pad: Pad,
        width: float,
        home: int,
        arrived: Callable[[Node], bool],
        estimate: Callable[[Node], float],
        avoiding: Container[Node] = frozenset(),
    ) -> list[Node]:
        net, owners, (left, top, right, bottom) = pad.net, self._owners[width], self._inside
        frontier: list[tuple[float, float, Node, int, Node]]
        frontier = sorted((estimate(node), 0, node, -1, node) for node in self._entries(pad, width))
        came_from: dict[Node, Node] = {}
        cheapest: dict[Node, float] = {}
        while frontier:
            _, cost, node, heading, before = heapq.heappop(frontier)
            if node in came_from:
                continue
            came_from[node] = before
            if arrived(node):
                path = [node]
                while came_from[path[-1]] != path[-1]:
                    path.append(came_from[path[-1]])
                return path[::-1]
            x, y, layer = node
            toll = 1 if layer == home else _OTHER_LAYER_COST
            moves = [((x, y, 1 - layer), -1, float(_VIA_COST))] if self._takes_a_via(node, net) else []
            for turned in range(8) if heading < 0 else ((heading - 1) % 8, heading, (heading + 1) % 8):
                dx, dy = _HEADINGS[turned]
                bend = _BEND_COST if 0 <= heading != turned else 0
                moves.append(((x + dx, y + dy, layer), turned, toll * (1.5 if dx and dy else 1) + bend))
            for step, turned, price in moves:
                if cost + price >= cheapest.get(step, math.inf) or owners.get(step, net) != net:
                    continue
                if step not in avoiding and left <= step[0] <= right and top <= step[1] <= bottom:
                    cheapest[step] = cost + price
                    heapq.heappush(
                        frontier, (cost + price + estimate(step), cost + price, step, turned, node)
                    )
        raise BlockedError(net)

    def _takes_a_via(self, node: Node, net: str) -> bool:
        (x, y, _), owners = node, self._owners[VIA]
        return owners.get((x, y, TOP), net) == net == owners.get((x, y, BOTTOM), net)

    def _follow(self, net: str, path: list[Node], width: float) -> None:
        headings = [tuple(b - a for a, b in zip(*step, strict=True)) for step in pairwise(path)]
        bends = [path[n + 1] for n, (before, after) in enumerate(pairwise(headings)) if before != after]
        for start, end in pairwise([path[0], *bends, path[-1]]):
            if start[2] != end[2]:
                self._drill(net, start)
            elif start != end:
                self.lay(Track(net, _point(start), _point(end), start[2], width))

    def _drill(self, net: str, node: Node) -> None:
        self.vias.append(Via(net, _point(node)))
        spot = Box.square(_point(node), 0)
        self._claim(net, spot, VIA / 2, (TOP, BOTTOM))
        self._claim(_NOBODY, spot, VIA / 2, (TOP,), sizes=(VIA,))

    def _claim(
        self,
        net: str,
        box: Box,
        rim: float,
        layers: Sequence[int],
        sizes: Sequence[float] = (THIN, WIDE, VIA),
    ) -> None:
        for size in sizes:
            # A diagonal track passes nearer to a corner than either of its ends is.
            reach = math.hypot(rim + CLEARANCE + size / 2, 0 if size == VIA else _STEP / math.sqrt(2))
            owners = self._owners[size]
            for node in _nodes_near(box, reach, layers):
                owners[node] = net if owners.get(node, net) == net else _NOBODY


def nodes_in(boxes: Sequence[Box]) -> Set[Node]:
    return {node for box in boxes for node in _nodes_near(box, 0, (TOP, BOTTOM))}


class Outside:
    """All places but those in these boxes, which would be too many to list."""

    def __init__(self, *boxes: Box) -> None:
        self._allowed = nodes_in(boxes)

    def __contains__(self, node: object) -> bool:
        return node not in self._allowed


def _point(node: Node) -> Point:
    return node[0] * _STEP, node[1] * _STEP


def _best_offer(pad: Pad, way_back: dict[Node, float]) -> tuple[float, Node]:
    centre = pad.box.centre
    return min((math.dist(_point(node), centre) + length / 2, node) for node, length in way_back.items())


def _distance_to(goal: Node) -> Callable[[Node], float]:
    def estimate(node: Node) -> float:
        across, down = abs(node[0] - goal[0]), abs(node[1] - goal[1])
        return _HASTE * (max(across, down) + min(across, down) / 2)

    return estimate


def _nodes_near(box: Box, reach: float, layers: Sequence[int]) -> Iterator[Node]:
    left, top, right, bottom = (edge / _STEP for edge in box.grown(reach))
    for column in range(math.ceil(left), math.floor(right) + 1):
        across = max(box.left - column * _STEP, column * _STEP - box.right, 0)
        for row in range(math.ceil(top), math.floor(bottom) + 1):
            if math.hypot(across, max(box.top - row * _STEP, row * _STEP - box.bottom, 0)) <= reach:
                yield from ((column, row, layer) for layer in layers)
