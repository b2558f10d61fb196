"""The joint odds of some terms, worked out once for all the actions that come to the same sums."""

from collections import defaultdict
from functools import lru_cache
from itertools import chain
from typing import Any

from rules.randomness import RandomDice
from rules.rulebooks.odds import TOGETHER, Chances, Solver, TooCostly
from rules.rulebooks.rolling import Program, Roller
from rules.rulebooks.sheet import Track
from rules.rulebooks.terms import Graph, Term, inside, limited_depth

_STEPS = 40_000
_SAMPLES = 300


class Reckoning:
    """An action's tests, and the terms of each outcome. Two of the same shape are equal.

    Most conditions change nothing about most actions, so many profiles share one.
    """

    def __init__(self, graph: Graph, tests: list[Term], parts: list[list[Term]]) -> None:
        self._graph, self._tests, self._parts = graph, tests, parts
        roots = [tests, *parts]
        places = {term: place for place, term in enumerate(inside(*chain(*roots)))}
        self.variables = [term for term in places if term.operation == "variable"]
        self._shape = (
            tuple((term.operation, term.data, *map(places.get, term.arguments)) for term in places),
            tuple(tuple(map(places.get, terms)) for terms in roots),
        )
        self._hash = hash(self._shape)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reckoning) and self._shape == other._shape

    @limited_depth()
    def chances(self, values: tuple[int, ...]) -> Chances:
        """Return the chance of each outcome's index with the values of its terms."""
        graph, variables = self._graph, dict(zip(self.variables, values, strict=True))
        measures = [
            graph.apply(TOGETHER, graph.number(0), graph.number(index), *parts)
            for index, parts in enumerate(self._parts)
        ]
        try:
            return Solver(self._tests, _STEPS, variables).over_outcomes(measures)
        except TooCostly:
            return self._sampled(variables)

    def _sampled(self, variables: dict[Term, int]) -> Chances:
        """Estimate the odds of an action that has too many dice for exact ones."""
        chances: Chances = defaultdict(float)
        program, dice = Program(), RandomDice.seeded(0)
        read: dict[str, Any] = {"this": {}, "actor": {}, "target": {}}
        for term, value in variables.items():
            owner, name = term.data.owner, term.data.name
            read[owner][name] = value if owner == "this" else Track(value, value)
        for _ in range(_SAMPLES):
            roller = Roller(dice, read["actor"], read["target"], read["this"])
            passed = (n for n, test in enumerate(self._tests) if program.value(test, roller))
            index = next(passed, len(self._tests))
            values = [program.value(term, roller) for term in self._parts[index]]
            chances[index, *values] += 1 / _SAMPLES
        return chances


@lru_cache(maxsize=2048)
def shared(reckoning: Reckoning) -> Reckoning:
    """Return the first that was seen of this shape."""
    return reckoning


chances_of = lru_cache(maxsize=2048)(Reckoning.chances)
