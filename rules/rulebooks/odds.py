"""The exact odds of an action.

Terms that share no dice are independent, and are combined directly. Where they do share a term,
each of its values is tried in turn. What is left then simplifies, and equal remainders are the
same object, so each is worked out once.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import combinations_with_replacement, product
from math import comb, factorial, inf, prod
from typing import Any

from rules.dice.cost import work
from rules.dice.expression import Expression
from rules.dice.pool import Pool
from rules.dice.scoring import Scoring
from rules.refusal import Refusal
from rules.rulebooks.terms import Graph, Term, applied, inside, picked

# A step takes about a microsecond.
QUICK = 15_000
PATIENT = 20_000_000
TOGETHER = "together"
"""An operation that gives its arguments, after the first, as a tuple."""
_NEGLIGIBLE = 1e-15

Chances = dict[Any, float]
"""By value. A formula that fails has its refusal's text as its value."""


class TooCostly(Refusal):
    def __init__(self) -> None:
        super().__init__("The exact odds would take too long to work out. Use fewer dice.")


def mean(chances: Chances) -> float:
    return float(sum(value * chance for value, chance in chances.items()))


@lru_cache(maxsize=256)
def _pool_chances(pool: Pool) -> Chances:
    return {value: float(chance) for value, chance in Expression(pool).distribution().items()}


@lru_cache(maxsize=256)
def _pool_steps(pool: Pool) -> float:
    return work(pool) / 4


def _faces_steps(pool: Pool) -> float:
    die = pool.die
    if pool.counts_each_throw or pool.count > 100:
        return inf
    sets = comb(len(die.faces) * (1 + die.depth) + pool.count - 1, pool.count)
    return 5 * min(sets, PATIENT) + _pool_steps(pool)


@lru_cache(maxsize=32)
def _faces_chances(pool: Pool) -> Chances:
    """Return the chance of each set of faces that may count."""
    one = _pool_chances(Pool(1, pool.die, Scoring()))
    chances: Chances = defaultdict(float)
    for faces in combinations_with_replacement(one, pool.count):
        ways = factorial(pool.count) // prod(map(factorial, Counter(faces).values()))
        chances[pool.kept(faces)] += ways * prod(one[face] for face in faces)
    return chances


class Solver:
    def __init__(self, tests: list[Term], steps: float, variables: Mapping[Term, int]) -> None:
        """`tests` are those of each outcome but the last."""
        self._tests, self._graph, self._steps = tests, Graph(bounded=False), steps
        self._variables = {term: self._graph.number(value) for term, value in variables.items()}
        self._known: dict[Term, Chances] = {}
        self._pools: set[Pool] = set()

    def over_outcomes(self, measures: list[Term]) -> Chances:
        """Return the chances of the term, among one for each outcome, whose outcome happens."""
        *others, term = measures
        for test, other in reversed(list(zip(self._tests, others, strict=True))):
            term = self._graph.either(test, other, term)
        chances = self._chances(self._simplified(term, dict(self._variables), -1))
        if failure := next((it for it in chances if isinstance(it, str)), None):
            raise Refusal(failure)
        return chances

    def _spend(self, steps: float) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise TooCostly

    def _simplified(self, term: Term, done: dict[Term, Term], throws: int) -> Term:
        """With what `done` holds filled in. Only terms with `throws` change; -1 is all terms."""
        if term in done:
            return done[term]
        if not term.arguments or not (term.throws & throws or throws < 0):
            return term
        self._spend(4)
        first = self._simplified(term.arguments[0], done, throws)
        if term.operation in ("named", "typed") or _has_failed(first):
            found = first
        elif term.operation == "pick" and first.operation == "number":
            found = self._simplified(picked(term, first.data), done, throws)
        else:
            arguments = [first, *(self._simplified(it, done, throws) for it in term.arguments[1:])]
            if term.operation == "apply" and all(it.operation == "number" for it in arguments):
                found = self._graph.number(_tried(term.data, [it.data for it in arguments]))
            else:
                found = self._graph.term(term.operation, term.data, *arguments)
        done[term] = found
        return found

    def _chances(self, term: Term) -> Chances:
        if term.operation == "number":
            return {term.data: 1.0}
        if term not in self._known:
            self._known[term] = self._worked_out(term)
        return self._known[term]

    def _worked_out(self, term: Term) -> Chances:
        if shared := self._shared(term):
            return self._mixed(
                shared,
                lambda value: self._chances(
                    self._simplified(term, {shared: self._graph.number(value)}, shared.throws)
                ),
            )
        first = term.arguments[0]
        if term.operation == "pick":
            return self._mixed(
                first,
                lambda it: {it: 1} if isinstance(it, str) else self._chances(picked(term, it)),
            )
        if term.operation == "dice":
            return self._mixed(first, lambda count: self._thrown(term, count))
        spreads = [self._chances(it) for it in term.arguments]
        self._spend(prod(map(len, spreads)) * 1.5)
        chances: Chances = defaultdict(float)
        every = zip(product(*spreads), product(*(it.values() for it in spreads)), strict=True)
        has_failures = any(isinstance(value, str) for spread in spreads for value in spread)
        combined = _tried if has_failures else _applied
        for values, shares in every:
            if (chance := prod(shares)) > _NEGLIGIBLE:
                chances[combined(term.data, values)] += chance
        return chances

    def _thrown(self, term: Term, count: Any) -> Chances:
        if isinstance(count, str):
            return {count: 1.0}
        try:
            pool = term.data.pool(count)
        except Refusal as failure:
            return {str(failure): 1.0}
        if term.data.keeps_faces:
            self._spend(_faces_steps(pool))
            return _faces_chances(pool)
        if pool not in self._pools:
            self._pools.add(pool)
            self._spend(_pool_steps(pool))
        return _pool_chances(pool)

    def _mixed(self, term: Term, then: Callable[[Any], Chances]) -> Chances:
        chances: Chances = defaultdict(float)
        for value, share in self._chances(term).items():
            following = then(value)
            self._spend(1 + len(following) / 4)
            for result, chance in following.items():
                chances[result] += share * chance
        return chances

    def _shared(self, term: Term) -> Term | None:
        """The largest term that ties the arguments together and alone holds its dice."""
        seen, common = term.arguments[0].throws, 0
        for argument in term.arguments[1:]:
            common |= seen & argument.throws
            if term.operation != "pick":  # Only one choice is ever taken.
                seen |= argument.throws
        if not common:
            return None
        return next(
            it
            for it in inside(term)
            if it.throws
            and it is not term
            and not it.throws & ~common
            and not it.throws & self._throws_around(term, it, set())
        )

    def _throws_around(self, term: Term, avoided: Term, seen: set[Term]) -> int:
        if term is avoided or term in seen or not term.throws & avoided.throws:
            return 0
        self._spend(1)
        seen.add(term)
        throws: int = term.data.bit if term.operation == "dice" else 0
        for argument in term.arguments:
            throws |= self._throws_around(argument, avoided, seen)
        return throws


def _has_failed(term: Term) -> bool:
    return term.operation == "number" and isinstance(term.data, str)


def _tried(sign: Any, values: Iterable[Any]) -> Any:
    for value in values:
        if isinstance(value, str):
            return value
    return _applied(sign, values)


def _applied(sign: Any, values: Iterable[Any]) -> Any:
    if sign == TOGETHER:
        return tuple(values)[1:]
    try:
        return applied(sign, values)
    except Refusal as failure:
        return str(failure)
