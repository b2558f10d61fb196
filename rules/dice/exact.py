"""Exact distributions, worked out by icepool."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from threading import Lock
from typing import Any, TypeAlias, cast

import icepool

from rules.dice.die import Die
from rules.dice.pool import Pool
from rules.dice.scoring import Scoring, among
from rules.dice.tree import FUNCTIONS, Chain, Group, Node, Number, Wrapped

_Results: TypeAlias = "icepool.Die[Any]"
_BINOMIALS_IN_USE = Lock()


def distribution(node: Node) -> dict[int, Fraction]:
    results = _results(node)
    whole = results.denominator()
    return {int(result): Fraction(ways, whole) for result, ways in results.items() if ways}


def _results(node: Node) -> _Results:
    match node:
        case Number():
            return icepool.Die([node.value])
        case Pool():
            return _pool(node)
        case Wrapped():
            return _results(node.inner).unary_operator(FUNCTIONS[node.function])
        case Chain():
            results = _results(node.first)
            for sign, part in node.steps:
                results = results.binary_operator(_results(part), node.operation(sign))
            return results
        case Group():
            return _scored([_results(member) for member in node.members], node.scoring)


def _pool(pool: Pool) -> _Results:
    if pool.counts_each_throw:
        return _added([_chain(pool.die, pool.scoring.points)] * pool.count)
    die = _chain(pool.die, int).unary_operator(pool.die.clamped)
    return _scored([die] * pool.count, pool.scoring)


def _chain(die: Die, score: Callable[[int], int]) -> _Results:
    """What the throws of one die score together."""
    throw: _Results = icepool.Die(die.faces)
    again = {face for face in throw if among(face, die.rerolls)}
    if 0 < len(again) < len(throw):  # rerolling every face once changes nothing
        throw = throw.reroll(again, depth="inf" if die.until_clear else 1)
    chain = throw.unary_operator(score)
    for _ in range(die.depth):
        extra = chain - die.penalty
        follow_ups = [score(face) + (extra if die.explodes_on(face) else 0) for face in throw]
        chain = icepool.Die(follow_ups, times=throw.quantities())
    return chain


def _scored(dice: Sequence[_Results], scoring: Scoring) -> _Results:
    if not scoring.dropped:
        return _added([die.unary_operator(scoring.points) for die in dice])
    if scoring.keeps_one_end(len(dice)):
        best: _Results = icepool.highest(dice) if scoring.drop_lowest else icepool.lowest(dice)
        return best.unary_operator(scoring.points)
    kept = icepool.Pool(dice)[scoring.drop_lowest : len(dice) - scoring.drop_highest]
    # icepool fills one table of binomials for all threads, with no lock of its own.
    with _BINOMIALS_IN_USE:
        return cast(_Results, _Score(scoring).evaluate(kept))


def _added(dice: Sequence[_Results]) -> _Results:
    # icepool's own `@` recurses once per die, which a thousand dice would overflow.
    return sum(dice, start=icepool.Die([0]))


class _Score(icepool.MultisetEvaluator[int, int]):
    """Made afresh for each question, as icepool's shared evaluators cache every one for ever."""

    def __init__(self, scoring: Scoring) -> None:
        self._points = scoring.points

    def next_state(self, state: Any, order: icepool.Order, outcome: int, /, *counts: int) -> int:
        return (state or 0) + self._points(outcome) * counts[0]
