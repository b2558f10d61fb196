"""Finds how many of a creature make an easy, a fair and a deadly fight, from noisy trials."""

from dataclasses import dataclass, field
from functools import partial
from math import sqrt
from typing import NamedTuple

LEVELS = {"easy": 0.95, "fair": 0.75, "deadly": 0.40}
"""The party's chance that each stands for."""
_BANDS = {"easy": (0.86, 1.0), "fair": (0.575, 0.86), "deadly": (0.15, 0.575)}
_FEWEST_FIGHTS = 10
"""For a number, before the search goes by it."""


class Size(NamedTuple):
    number: int
    chance: float


@dataclass(slots=True)
class Sizing:
    start: int
    most: int
    trials: dict[int, tuple[int, int]] = field(default_factory=dict)
    """The party's wins, and the fights, against each number."""

    def note(self, count: int, *, won: bool) -> None:
        wins, fights = self.trials.get(count, (0, 0))
        self.trials[count] = wins + won, fights + 1

    def fights_against(self, count: int) -> int:
        return self.trials.get(count, (0, 0))[1]

    def next_count(self) -> int:
        """Return the number about which most remains to be learnt."""
        if not (curve := self.curve()):
            return self.start
        wanted = (count for target in LEVELS.values() for count in self._around(curve, target))
        return min(wanted, key=self.fights_against)

    def curve(self) -> list[Size]:
        """Return the chance against each number. More foes never help, so a rise is pooled."""
        pools: list[tuple[list[int], int, int]] = []
        for count, (wins, fights) in sorted(self.trials.items()):
            if fights < _FEWEST_FIGHTS:
                continue
            pools.append(([count], wins, fights))
            while len(pools) > 1 and pools[-1][1] * pools[-2][2] > pools[-2][1] * pools[-1][2]:
                last, before = pools.pop(), pools.pop()
                pools.append((before[0] + last[0], before[1] + last[1], before[2] + last[2]))
        return [Size(count, wins / fights) for counts, wins, fights in pools for count in counts]

    def sizes(self) -> dict[str, Size]:
        """Return the nearest number for each level, unless even that is far from it."""
        found, curve = {}, self.curve()
        for level, (least, most) in _BANDS.items():
            if fitting := [size for size in reversed(curve) if least < size.chance <= most]:
                found[level] = min(fitting, key=partial(self._likely_miss, LEVELS[level]))
        return found

    def _likely_miss(self, target: float, size: Size) -> float:
        """A number that seems right after a few fights may only have been lucky."""
        return abs(size.chance - target) + 0.5 / sqrt(self.fights_against(size.number))

    def _around(self, curve: list[Size], target: float) -> list[int]:
        low = max((size.number for size in curve if size.chance >= target), default=0)
        high = min((size.number for size in curve if size.chance < target), default=0)
        if not high:
            return [min(2 * low, self.most)]
        if not low:
            return [max(high // 2, 1)]
        return [(low + high) // 2] if high - low > max(low // 12, 1) else [low, high]
