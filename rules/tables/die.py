"""A table's die, as a row of equally likely outcomes sorted by their totals."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from math import lcm

from rules.dice import parse
from rules.dice.cost import work
from rules.refusal import Refusal

MAX_TOTAL = 10**12
# Far less than /odds allows itself, since one file may name hundreds of dice.
_MAX_WORK = 200_000
_EVEN = re.compile(r"1?d(?!6{2,4}(?![\d ]))([1-9]\d{0,12})(?: \(even\))?([-+]\d{1,13})?")


@dataclass(frozen=True, slots=True)
class TableDie:
    text: str
    totals: Sequence[int]
    outcomes_below: Sequence[int]
    """For each total, how many outcomes are lower; and lastly how many there are in all."""

    @property
    def lowest(self) -> int:
        return self.totals[0]

    @property
    def highest(self) -> int:
        return self.totals[-1]

    @property
    def is_even(self) -> bool:
        """Whether it is one die with an unbroken run of faces."""
        return isinstance(self.totals, range)

    def outcomes(self, low: int, high: int) -> range:
        """The outcomes whose total is from `low` to `high`."""
        return range(
            self.outcomes_below[bisect_left(self.totals, low)],
            self.outcomes_below[bisect_right(self.totals, high)],
        )

    def ways(self, low: int, high: int) -> int:
        return len(self.outcomes(low, high))

    def total_of(self, outcome: int) -> int:
        return self.totals[bisect_right(self.outcomes_below, outcome) - 1]


@lru_cache(maxsize=256)
def table_die(text: str) -> TableDie:
    # Weights can add up to more sides than the dice parser allows, and need no list of faces.
    even = _EVEN.fullmatch(text)
    if not even:
        return _uneven(text)
    sides, shift = int(even[1]), int(even[2] or 0)
    return TableDie(text, range(1 + shift, sides + shift + 1), range(sides + 1))


def _uneven(text: str) -> TableDie:
    expression = parse(text)
    if work(expression.root) <= _MAX_WORK:
        chances = expression.distribution()
        outcomes = lcm(*(chance.denominator for chance in chances.values()))
        if outcomes < 2**63:
            ways = (int(chance * outcomes) for chance in chances.values())
            return TableDie(text, tuple(chances), tuple(accumulate(ways, initial=0)))
    raise Refusal(f"{text} has too many outcomes to be a table's die.")


def even_die(low: int, high: int) -> TableDie:
    """One die with these faces. One of 66 sides is marked, as d66 means two d6 read as digits."""
    sides = high - low + 1
    mark = " (even)" if sides in (66, 666, 6666) else ""
    return table_die(f"d{sides}{mark}{low - 1:+}" if low != 1 else f"d{sides}{mark}")


def face_count(text: str) -> int:
    """How many different totals the die has, or 0 if it cannot be a table's die."""
    try:
        return len(table_die(text).totals)
    except Refusal:
        return 0
