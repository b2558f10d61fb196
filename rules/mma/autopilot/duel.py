"""Best play between two fighters, by backward induction from the last round."""

from collections.abc import Callable
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from rules.mma.autopilot.duel_model import SCENES, Turn, Values, damage_levels
from rules.mma.autopilot.foresight import Matchup, Scene, aftermath, with_stunned
from rules.mma.decisions import Decision
from rules.mma.odds import branches, chance_of_lead, harms
from rules.mma.state import Fight, Fighter
from rules.mma.turns import points_against, speed_order

# Up to this many rounds from the limit, each has its own table; before that, all share one.
_COUNTED_ROUNDS = 5
_FAR_OFF = 16
_BYTES_KEPT = 24_000_000
"""About 240 usual tables. A table for two giants is several times the size."""
_CERTAIN = 2**16 - 2
"""Chances are kept in two bytes, as shares of this. It is even, so that a half is exact."""


class _Table:
    """The first corner's chances once a move has been made in the present round."""

    def __init__(self, by_next_mover: dict[int | None, Values]) -> None:
        """The key is the corner that is still to move, or None if the round is over."""
        # Three scenes in four come to the same as another, so each grid is kept only once.
        numbers: dict[bytes, int] = {}
        self._numbers = {
            mover: [
                numbers.setdefault(grid.tobytes(), len(numbers))
                for grid in np.rint(values.clip(0, 1) * _CERTAIN).astype(np.uint16)
            ]
            for mover, values in by_next_mover.items()
        }
        grids = np.frombuffer(b"".join(numbers), np.uint16)
        self._grids = grids.reshape(-1, *by_next_mover[None].shape[1:])
        self.size = grids.nbytes

    def grid(self, scene: Scene, next_mover: int | None) -> Values:
        """By the first corner's damage, then the second's."""
        numbers = self._numbers.get(next_mover, self._numbers[None])
        grid: Values = self._grids[numbers[SCENES[scene]]] / np.float32(_CERTAIN)
        return grid


def is_duel(fight: Fight) -> bool:
    """Whether only two are left, and neither is still choking someone else."""
    return sum(each.in_fight or each.partner is not None for each in fight.fighters) == 2


def chance_after(fight: Fight, decision: Decision) -> float:
    """The mover's chance of winning a duel with this sensible move, if both then play their best.

    A draw counts as half a win.
    """
    (opponent,) = fight.opponents_of(fight.actor)
    total = 0.0
    for branch in branches(fight, decision):
        if branch.finishes:
            total += branch.chance
            continue
        after = aftermath(fight, decision, branch)
        if branch.blow is None:
            total += branch.chance * _chances(after)(0)
            continue
        if_steady, if_stunned = _chances(after), _chances(with_stunned(after, opponent.seat))
        total += branch.chance * sum(
            harm.finished
            + harm.shrugged * if_steady(harm.amount)
            + harm.stunned * if_stunned(harm.amount)
            for harm in harms(fight.rules, opponent, branch.blow)
        )
    return total


def _chances(fight: Fight) -> Callable[[int], float]:
    """The chances of whoever has just moved, by how much more damage the opponent has taken."""
    mover = fight.actor
    (opponent,) = fight.opponents_of(mover)
    if opponent.hold:
        forced = fight.copy()
        forced.turn, forced.waiting = opponent.seat, [] if fight.waiting else [mover.seat]
        chance = 1 - chance_after(forced, Decision("force"))
        return lambda _: chance

    first, second = sorted((mover, opponent), key=speed_order)
    table = _solve(Matchup.of(fight, first, second), *_endgame(fight, first, second))
    next_mover = int(opponent is second) if opponent.seat in fight.waiting else None
    grid = table.grid(Scene.of(first, second), next_mover)
    grid = grid if mover is first else 1 - grid.T
    row: list[float] = grid[min(mover.damage, len(grid) - 1)].tolist()
    return lambda more: row[min(opponent.damage + more, len(row) - 1)]


def _endgame(fight: Fight, first: Fighter, second: Fighter) -> tuple[int, int | None]:
    """The rounds to come after this one, and the first corner's head start on points."""
    if fight.rules.round_limit is None:
        return _FAR_OFF, None
    to_come = fight.rules.round_limit - fight.round
    taken = points_against(fight)
    head_start = (taken[second.side] - second.damage) - (taken[first.side] - first.damage)
    return to_come if to_come <= _COUNTED_ROUNDS else _FAR_OFF, head_start


@cached(LRUCache(_BYTES_KEPT, getsizeof=lambda table: table.size), lock=Lock())
def _solve(matchup: Matchup, rounds_to_come: int, head_start: int | None) -> _Table:
    turns = Turn(matchup, 0), Turn(matchup, 1)
    leading = _chances_to_lead(matchup)
    values = _at_the_bell(matchup, head_start)
    for _ in range(rounds_to_come):
        values = np.add.reduce(
            [
                np.float32(chance) * turns[leader].before(turns[1 - leader].before(values))
                for leader, chance in leading.items()
            ]
        )
    followers = [1 - leader for leader in leading]
    return _Table({None: values} | {corner: turns[corner].before(values) for corner in followers})


def _chances_to_lead(matchup: Matchup) -> dict[int, float]:
    """How often each corner moves first in a round. The first corner wins ties."""
    if matchup.rules.initiative == "speed":
        return {0: 1}
    first, second = (corner.sheet.ref for corner in matchup.corners)
    chance = chance_of_lead(second - first)
    return {0: chance, 1: 1 - chance}


def _at_the_bell(matchup: Matchup, head_start: int | None) -> Values:
    first, second = (np.arange(damage_levels(matchup, corner)) for corner in (0, 1))
    values = np.full((len(SCENES), len(first), len(second)), 0.5, np.float32)
    if head_start is not None:
        values += np.sign(head_start + second - first[:, None]) / 2
    return values
