"""Where the zones of a map go, and which of their links can be drawn.

Zones fill the picture in rows of one to three plots. A link is drawn only across the gap between
two plots that face each other, so it never passes a third zone or meets another link. A search
finds the arrangement that leaves the fewest links out, and the map writes those out instead.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from bot.pictures.canvas import Point
from bot.pictures.frame import BOARD_WIDTH, EDGE
from rules.combat.zones import Ground

GUTTER = 12
TOP = 30

_HEIGHTS = {1: 170, 2: 250, 3: 306, 4: 384}
"""Of the whole plan, by its number of rows."""
_ROW_WEIGHTS = {1: 0.75, 2: 1.1, 3: 1.15}
"""By the number of plots in the row: narrow plots need more lines for the same people."""
_BEAM = 300
_CORNER_INSET = 3

# What the search tries to avoid, worst first.
_UNDRAWN = 100
_FOURTH_ROW = 14
_DIAGONAL = 8
_CRAMPED = {1: 0, 2: 1, 3: 5}
_OUT_OF_ORDER = 0.05

Link = tuple[int, int]
Road = tuple[Point, Point]


class Plot(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height


@dataclass(frozen=True, slots=True)
class SitePlan:
    plots: tuple[Plot, ...]
    """One for each zone, in the ground's order."""
    roads: tuple[tuple[Link, Road], ...]
    undrawn: tuple[Link, ...]

    @property
    def bottom(self) -> float:
        return max(plot.bottom for plot in self.plots)


@lru_cache(maxsize=256)
def plan_of(ground: Ground) -> SitePlan:
    """Arrange a ground's zones. The same ground always gets the same plan."""
    best: list[Plot] = []
    lowest = float("inf")
    for rows in _row_patterns(len(ground.zones)):
        if _pattern_cost(rows) >= lowest:
            break
        cost, plots = _assign(ground, _plots(rows))
        if cost + _pattern_cost(rows) < lowest:
            lowest, best = cost + _pattern_cost(rows), plots
    roads: dict[Link, Road] = {}
    undrawn = []
    for first, last in ground.links:
        road = _road(best[first], best[last])
        # Two diagonals that crossed would look like a junction of four zones.
        if road and _middle(road) not in map(_middle, roads.values()):
            roads[first, last] = road
        else:
            undrawn.append((first, last))
    return SitePlan(tuple(best), tuple(roads.items()), tuple(undrawn))


def _row_patterns(count: int) -> list[tuple[int, ...]]:
    """List the ways to share this many plots among rows, the roomiest first."""
    patterns = (rows for depth in _HEIGHTS for rows in product(_ROW_WEIGHTS, repeat=depth))
    return sorted((rows for rows in patterns if sum(rows) == count), key=_pattern_cost)


def _pattern_cost(rows: tuple[int, ...]) -> float:
    return sum(_CRAMPED[count] * count for count in rows) + _FOURTH_ROW * (len(rows) > 3)


def _plots(rows: tuple[int, ...]) -> list[Plot]:
    room = _HEIGHTS[len(rows)] - GUTTER * (len(rows) - 1)
    unit = room / sum(_ROW_WEIGHTS[count] for count in rows)
    plots, y = list[Plot](), TOP
    for count in rows:
        pitch, height = (BOARD_WIDTH + GUTTER) / count, round(unit * _ROW_WEIGHTS[count])
        plots += [Plot(EDGE + column * pitch, y, pitch - GUTTER, height) for column in range(count)]
        y += height + GUTTER
    return plots


def _assign(ground: Ground, plots: list[Plot]) -> tuple[float, list[Plot]]:
    """Give each zone one of the plots by a beam search. Return the cost, and the zones' plots."""
    count = len(plots)
    link_costs = np.zeros((count, count))
    for first, last in combinations(range(count), 2):
        link_costs[first, last] = link_costs[last, first] = _link_cost(plots[first], plots[last])
    smallness = np.array([1 - plot.width / BOARD_WIDTH for plot in plots])
    order = _search_order(ground)
    chosen, costs = np.zeros((1, 0), dtype=np.intp), np.zeros(1)
    for step, zone in enumerate(order):
        # Crowds gather where ways meet, and cannot gather in a narrow zone.
        crowd = 0 if ground.zones[zone].narrow else 1 + min(len(ground.neighbours[zone]), 4) / 4
        totals = costs[:, None] + crowd * smallness + _OUT_OF_ORDER * (np.arange(count) - zone) ** 2
        for earlier, other in enumerate(order[:step]):
            if other in ground.neighbours[zone]:
                totals += link_costs[chosen[:, earlier]]
        np.put_along_axis(totals, chosen, np.inf, axis=1)
        kept = totals.argsort(axis=None, kind="stable")[: min(_BEAM, len(costs) * (count - step))]
        chosen = np.column_stack([chosen[kept // count], kept % count])
        costs = totals.ravel()[kept]
    return float(costs[0]), [plots[chosen[0, order.index(zone)]] for zone in range(count)]


def _search_order(ground: Ground) -> list[int]:
    """Put next whichever zone has most links to those before it, so that a bad start shows soon."""
    waiting = dict(enumerate(map(set, ground.neighbours)))
    order: list[int] = []
    while waiting:
        ties = {zone: (len(near.intersection(order)), len(near)) for zone, near in waiting.items()}
        order.append(max(ties, key=ties.__getitem__))
        del waiting[order[-1]]
    return order


def _link_cost(first: Plot, last: Plot) -> float:
    road = _road(first, last)
    if road is None:
        return _UNDRAWN
    (x, y), (end_x, end_y) = road
    return _DIAGONAL if x != end_x and y != end_y else 0


def _road(one: Plot, other: Plot) -> Road | None:
    """Return a line from one plot's edge to the other's, if they face each other across a gap."""
    first, last = sorted((one, other), key=lambda plot: (plot.y, plot.x))
    left, right = max(first.x, last.x), min(first.right, last.right)
    is_beside = round(left - right) == GUTTER
    if first.y == last.y:
        y = first.y + first.height / 2
        return ((right, y), (left, y)) if is_beside else None
    if last.y - first.bottom != GUTTER:
        return None
    if left < right:
        return ((left + right) / 2, first.bottom), ((left + right) / 2, last.y)
    if not is_beside:
        return None
    ends = (right - _CORNER_INSET, left + _CORNER_INSET)
    start, end = ends if first.x < last.x else reversed(ends)
    return (start, first.bottom - _CORNER_INSET), (end, last.y + _CORNER_INSET)


def _middle(road: Road) -> Point:
    (x, y), (end_x, end_y) = road
    return round((x + end_x) / 2), round((y + end_y) / 2)
