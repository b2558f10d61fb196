"""Foresees how long exact odds would take, by following their steps with sizes alone."""

from collections.abc import Sequence
from math import inf, log2, prod
from typing import NamedTuple

from rules.dice.pool import Pool
from rules.dice.scoring import Scoring
from rules.dice.tree import Bounds, Chain, Group, Node, Number, Wrapped, walk

# The unit of work is one pair of results combined, which takes about a quarter of a microsecond.
MAX_WORK = 3_000_000
_PER_DISTRIBUTION = 100
_PER_RESULT = 10
_PER_FRACTION = 15
_PER_POOL_STEP = 60
# icepool recurses once for each result of a pool that drops dice.
_MAX_POOL_RESULTS = 500
# It also keeps such a pool's binomials for good: about 1 MB for 200 dice, but 40 MB for 1,000.
_MAX_POOL_DICE = 200


class _Size(NamedTuple):
    results: float
    bits: float
    """The length of the whole numbers that weigh the results."""


class _TooCostly(Exception):
    pass


def is_affordable(node: Node) -> bool:
    return work(node) <= MAX_WORK


def is_quick(node: Node) -> bool:
    return work(node) <= MAX_WORK / 30


def work(node: Node) -> float:
    """Infinite as soon as it passes `MAX_WORK`."""
    meter = _Meter()
    try:
        size = meter.measure(node)
        meter.spend(size.results * (_PER_FRACTION + size.bits / 20 + size.bits**2 / 100_000))
    except _TooCostly:
        return inf
    return meter.spent


def _width(bounds: Bounds) -> float:
    return bounds[1] - bounds[0] + 1


def _weighing(left_bits: float, right_bits: float) -> float:
    return 1 + (left_bits + right_bits) / 3_000 + left_bits * right_bits / 150_000


class _Meter:
    def __init__(self) -> None:
        self.spent = 0.0

    def spend(self, work: float) -> None:
        self.spent += work
        if self.spent > MAX_WORK:
            raise _TooCostly

    def measure(self, node: Node) -> _Size:
        match node:
            case Number():
                return self._made(1, 0)
            case Pool():
                return self._pool(node)
            case Wrapped():
                size = self.measure(node.inner)
                self.spend(size.results * _PER_FRACTION)
                return self._made(*size)
            case Chain():
                return self._chain(node)
            case Group():
                return self._group(node)

    def _made(self, results: float, bits: float) -> _Size:
        self.spend(_PER_DISTRIBUTION + results * _PER_RESULT)
        return _Size(results, bits)

    def _combined(self, left: _Size, right: _Size, width: float, each: float = 1) -> _Size:
        pairs = left.results * right.results
        self.spend(pairs * each * _weighing(left.bits, right.bits))
        return self._made(min(pairs, width), left.bits + right.bits)

    def _chain(self, chain: Chain) -> _Size:
        size, bounds = self.measure(chain.first), chain.first.bounds(True)
        for sign, part in chain.steps:
            bounds = chain.step_bounds(sign, bounds, part.bounds(True))
            width, each = (inf, 3 * _PER_FRACTION) if chain.exact else (_width(bounds), 1)
            size = self._combined(size, self.measure(part), width, each)
        return size

    def _pool(self, pool: Pool) -> _Size:
        die, scoring = pool.die, pool.scoring
        faces = len(die.faces)
        width = _width(die.bounds(True))
        bits = log2(faces) * (2 if die.rerolls else 1)
        one = throw = self._made(faces * 3, bits)._replace(results=faces)
        exploding = sum(map(die.explodes_on, die.faces)) if die.explodes else 0
        for link in range(1, die.depth + 1):
            reached = 2 * link + 3 if pool.counts_each_throw else width * (link + 1) / die.depth
            self.spend((exploding + 2) * (_PER_DISTRIBUTION + one.results * _PER_RESULT))
            self.spend(exploding * one.results * one.bits / 500)
            one = self._combined(one, throw._replace(results=exploding + 1), inf)
            one = one._replace(results=min(one.results + faces, reached, width))
        if pool.counts_each_throw:
            points = one.results
        else:
            points = width if scoring.success is None else 2 + (scoring.failure is not None)
        if scoring.dropped:
            return self._kept([one], pool.count, scoring, points)
        self.spend(pool.count * (_PER_DISTRIBUTION + one.results * _PER_RESULT))
        total, one = _Size(1, 0), one._replace(results=min(one.results, points))
        for added in range(1, pool.count + 1):
            total = self._combined(total, one, added * (points - 1) + 1)
        return total

    def _group(self, group: Group) -> _Size:
        sizes = [self.measure(member) for member in group.members]
        if not group.scoring.dropped:
            total = _Size(1, 0)
            for size in sizes:
                total = self._combined(total, size, inf)
            return total
        if any(isinstance(node, Chain) and node.exact for node in walk(group)):
            return self._kept(sizes, 1, group.scoring, inf)
        ends = [end for member in group.members for end in member.bounds(True)]
        return self._kept(sizes, 1, group.scoring, _width((min(ends), max(ends))))

    def _kept(self, kinds: Sequence[_Size], copies: int, scoring: Scoring, points: float) -> _Size:
        """icepool tries, for each result, every number of dice of each kind that might show it."""
        count = len(kinds) * copies
        kept = count - scoring.dropped
        results = sum(kind.results for kind in kinds)
        bits = copies * sum(kind.bits for kind in kinds)
        if scoring.keeps_one_end(count):
            self.spend(count * (_PER_DISTRIBUTION + results * (30 + bits / 100)))
            return self._made(results, bits)
        if scoring.success is None:
            results = min(results, points)
        if results > _MAX_POOL_RESULTS or copies > _MAX_POOL_DICE:
            raise _TooCostly
        totals = min(kept * (points - 1) + 1, prod(float(results) for _ in range(kept)))
        self.spend(results * copies**2 * _weighing(bits, 0) / 4)  # binomials
        undecided = count - max(scoring.drop_lowest, scoring.drop_highest)
        steps = results * (copies + 1) * undecided * 3.0 ** (len(kinds) - 1)
        self.spend(steps * (_PER_POOL_STEP + results / 4 + totals * _weighing(bits, bits / 4) / 3))
        return self._made(totals, bits)
