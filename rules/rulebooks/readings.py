"""Other ways to read dice than adding them up: one by one, or as the most that they could show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from typing import Any, Literal

from rules.dice.scoring import Scoring
from rules.refusal import Refusal
from rules.rulebooks.terms import Graph, Term, Throw

_RISING = ("+", "min", "max", "brackets", "ceil", "floor", "round")


@dataclass(frozen=True, slots=True)
class Reading:
    """Takes a throw's faces. A count also takes the ends of its range, and a total their number."""

    way: Literal["total", "highest", "count"]
    throw: Throw | None = None

    def total(self, values: Sequence[Any], /) -> int:
        faces, *ends = values
        if self.way == "count":
            return sum(ends[0] <= face <= ends[-1] for face in faces)
        if self.way == "highest":
            return int(max(faces, default=0))
        assert self.throw
        return sum(map(self.throw.pool(ends[0]).scoring.points, faces))


@dataclass(frozen=True, slots=True)
class _Bound:
    """Takes how many dice there are. None of them explodes."""

    throw: Throw
    is_high: bool

    def total(self, values: Sequence[Any], /) -> int:
        pool = self.throw.pool(values[0])
        return int(replace(pool, die=pool.die._replace(explodes=())).bounds(False)[self.is_high])


def as_pool(graph: Graph, term: Term) -> Term:
    """Return the same total, from dice whose faces are kept so that `read_pool` can read them."""

    def kept(throw: Term) -> Term:
        faces = graph.throw(throw.data.dice, *throw.arguments, keeps_faces=True)
        return graph.apply(Reading("total", throw.data), faces, *throw.arguments)

    return _at_throws(graph, term, kept)


def read_pool(graph: Graph, term: Term, reading: Reading, *faces: Term) -> Term:
    def read(throw: Term) -> Term:
        if not throw.data.keeps_faces:
            raise Refusal("Only a value that its kind of action reads as a pool can be read so.")
        return graph.apply(reading, throw, *faces)

    return _at_throws(graph, term, read)


def highest_possible(graph: Graph, whole: Term) -> Term:
    @cache
    def bound(term: Term, is_high: bool) -> Term:
        if not term.throws:
            return term
        sign, (first, *others) = term.data, term.arguments
        if term.operation == "named" or _is_total(term):
            return bound(first, is_high)
        if term.operation == "dice":
            return graph.apply(_Bound(sign, is_high), bound(first, is_high))
        if term.operation == "pick" and not first.throws:
            return graph.term("pick", sign, first, *(bound(each, is_high) for each in others))
        is_sum = isinstance(sign, Scoring) and sign.success is None
        if term.operation == "typed" or sign in _RISING or is_sum:
            parts = (bound(each, is_high) for each in term.arguments)
            return graph.term(term.operation, sign, *parts)
        if sign == "negative":
            return graph.apply(sign, bound(first, not is_high))
        if sign == "-":
            return graph.apply(sign, bound(first, is_high), bound(others[0], not is_high))
        if sign in ("*", "/", "÷"):
            corners = [
                graph.apply(sign, bound(first, left), bound(others[0], right))
                for left in (False, True)
                for right in (False, True)
            ]
            return reduce(lambda *pair: graph.apply("max" if is_high else "min", *pair), corners)
        raise Refusal("highest_possible takes sums and products of dice, with no test on a roll.")

    return bound(whole, True)


def _at_throws(graph: Graph, whole: Term, changed: Callable[[Term], Term]) -> Term:
    """Change the one throw that a term is, or each of those that it picks from."""

    @cache
    def visit(term: Term) -> Term:
        if term.operation == "dice":
            return changed(term)
        if term.operation == "pick":
            return graph.term("pick", term.data, term.arguments[0], *map(visit, term.arguments[1:]))
        if term.operation == "typed":
            return graph.term("typed", term.data, visit(term.arguments[0]))
        if term.operation == "named" or term.data == "brackets" or _is_total(term):
            return visit(term.arguments[0])
        raise Refusal("A pool is dice of one size with nothing added, as in (skill + 1)d6.")

    return visit(whole)


def _is_total(term: Term) -> bool:
    return isinstance(term.data, Reading) and term.data.way == "total"
