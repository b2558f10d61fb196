"""Chances over a run of whole numbers, in floats, for odds that are needed at once."""

from array import array
from collections.abc import Mapping, Sequence
from itertools import accumulate
from operator import mul

# Tails this thin are cut, which keeps a pool of hundreds of dice narrow.
_NEGLIGIBLE = 1e-13


class Spread:
    """The weights add up to 1, or to less for one case among several."""

    __slots__ = ("lowest", "tails", "weights")

    def __init__(self, lowest: int, weights: Sequence[float]) -> None:
        kept = [place for place, weight in enumerate(weights) if weight > _NEGLIGIBLE] or [0]
        self.lowest = lowest + kept[0]
        # Thousands are kept, and an array takes a quarter of the room of a list.
        self.weights = array("d", weights[kept[0] : kept[-1] + 1])
        self.tails = array("d", accumulate(reversed(self.weights)))

    @classmethod
    def of(cls, chances: Mapping[int, float]) -> "Spread":
        values = range(min(chances, default=0), max(chances, default=0) + 1)
        return cls(values.start, [chances.get(value, 0.0) for value in values])

    @property
    def highest(self) -> int:
        return self.lowest + len(self.weights) - 1

    @property
    def total(self) -> float:
        return self.tails[-1]

    @property
    def mean(self) -> float:
        return sum(value * weight for value, weight in self.items())

    def items(self) -> list[tuple[int, float]]:
        return list(enumerate(self.weights, self.lowest))

    def plus_die(self, sides: int) -> "Spread":
        padding = [0.0] * sides
        sums = list(accumulate([*padding, *self.weights, *padding[1:]]))
        windows = zip(sums, sums[sides:], strict=False)
        return Spread(self.lowest + 1, [(end - start) / sides for start, end in windows])

    def plus(self, other: "Spread") -> "Spread":
        weights = [0.0] * (len(self.weights) + len(other.weights) - 1)
        for offset, chance in enumerate(other.weights):
            for place, weight in enumerate(self.weights, offset):
                weights[place] += chance * weight
        return Spread(self.lowest + other.lowest, weights)

    def reaches(self, other: "Spread", needed: int) -> float:
        """The chance that this and `other` add up to at least `needed`, without adding them."""
        # Our weight number `first` needs the other's highest value; each next one needs 1 less.
        beyond = needed - other.lowest - self.lowest + 1
        if beyond <= 0:
            return self.tails[-1] * other.tails[-1]
        first = beyond - len(other.weights)
        if first >= len(self.weights):
            return 0.0
        tails = other.tails[max(0, -first) :]
        uncertain = sum(map(mul, self.weights[max(0, first) : beyond], tails))
        certain = self.tails[-1 - beyond] if beyond < len(self.weights) else 0.0
        return float(uncertain + certain * other.tails[-1])
