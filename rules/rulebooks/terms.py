"""Formulas with their names filled in, as one graph that is either rolled or given odds.

A term that is used twice is the same object, and so has one value.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Protocol

from rules.dice.formulas import parse_formula
from rules.dice.parser import MAX_RESULT
from rules.dice.pool import Pool
from rules.dice.tree import COMPARISONS, FUNCTIONS
from rules.refusal import Refusal

Operation = Literal["number", "dice", "apply", "pick", "named", "typed", "variable"]
Role = Literal["action", "actor", "target"]

_MOST_TERMS = 20_000
_EITHER = "either"

OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: function for name, function in FUNCTIONS.items() if name.isalpha()},
    **COMPARISONS,
    "!=": lambda left, right: int(left != right),
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "÷": Fraction,
    "%": operator.mod,
    "min": min,
    "max": max,
    "negative": operator.neg,
    "brackets": operator.pos,
}


class Label(NamedTuple):
    name: str
    role: Role
    on_sheet: bool = False
    """Whether the sheet gives this stat. Anyone can look up one that the rulebook gives."""


class Variable(NamedTuple):
    """What may differ each time that a compiled formula is used: a track, or a fact."""

    owner: Literal["actor", "target", "this"]
    name: str
    is_maximum: bool = False


class Throw(NamedTuple):
    """One place where dice are picked up. Its term's only argument is how many."""

    bit: int
    dice: Pool | str
    """A pool, or the notation after a count that is worked out."""
    keeps_faces: bool = False
    """Whether its value is a tuple of the dice that count, and not their total."""

    def pool(self, count: int) -> Pool:
        if isinstance(self.dice, Pool):
            return self.dice
        if count < 0 or count != int(count):
            raise Refusal(f"A formula asks for {count} dice.")
        pool = parse_formula(f"{int(count)}{self.dice}")
        assert isinstance(pool, Pool)
        return pool


class Reckoner(Protocol):
    """An operation that is more than a sign, such as a group's scoring."""

    def total(self, values: Sequence[Any], /) -> int: ...


class Term:
    __slots__ = ("arguments", "data", "operation", "throws", "uses")

    def __init__(self, operation: Operation, data: Any, arguments: tuple["Term", ...]) -> None:
        self.operation = operation
        self.data = data
        self.arguments = arguments
        self.throws: int = data.bit if operation == "dice" else 0
        """A bit for each throw that its value may depend on."""
        self.uses = 0
        """How often it is an argument of another."""
        for argument in arguments:
            self.throws |= argument.throws
            argument.uses += 1


class Graph:
    """Makes terms, and gives the same object for the same term."""

    def __init__(self, *, bounded: bool = True) -> None:
        self._bounded = bounded
        self._terms: dict[tuple[Any, ...], Term] = {}
        self._throws = 0

    def term(self, operation: Operation, data: Any, *arguments: Term) -> Term:
        key = (operation, data, arguments)
        if (found := self._terms.get(key)) is None:
            if self._bounded and len(self._terms) > _MOST_TERMS:
                raise Refusal("The formulas are too long to work out. Shorten them.")
            found = self._terms[key] = Term(operation, data, arguments)
        return found

    def number(self, value: int) -> Term:
        return self.term("number", value)

    def apply(self, sign: str | Reckoner, *arguments: Term) -> Term:
        return self.term("apply", sign, *arguments)

    def total(self, terms: Iterable[Term]) -> Term:
        first, *others = list(terms) or [self.number(0)]
        for other in others:
            first = self.apply("+", first, other)
        return first

    def either(self, test: Term, if_true: Term, if_false: Term) -> Term:
        return self.term("pick", _EITHER, test, if_false, if_true)

    def truth(self, term: Term) -> Term:
        """Return a term that is 1 where this one is anything but 0."""
        is_truth = term.data in (_EITHER, "!=", *COMPARISONS) and term.operation != "typed"
        return term if is_truth else self.apply("!=", term, self.number(0))

    def variable(self, variable: Variable) -> Term:
        return self.term("variable", variable)

    def held(self, term: Term, most: Term | None = None) -> Term:
        """Between 0 and `most`."""
        return self.apply("max", self.number(0), self.apply("min", term, most) if most else term)

    def throw(self, dice: Pool | str, count: Term, *, keeps_faces: bool = False) -> Term:
        self._throws += 1
        if self._throws > 2_000:
            raise Refusal("The formulas hold too many dice.")
        return self.term("dice", Throw(1 << self._throws, dice, keeps_faces), count)

    def rebuilt(self, term: Term, replace: Callable[[Term], Term | None]) -> Term:
        """With each term that `replace` answers for put in its place."""
        done: dict[Term, Term] = {}

        def visit(it: Term) -> Term:
            if it not in done:
                done[it] = replace(it) or self.term(
                    it.operation, it.data, *map(visit, it.arguments)
                )
            return done[it]

        return visit(term)

    def dice_of(self, term: Term, done: dict[Term, Term]) -> Term:
        """A sum rolled afresh, without its terms that hold no dice."""
        if not term.throws:
            return self.number(0)
        if term not in done:
            if term.operation == "named":
                done[term] = self.dice_of(term.arguments[0], done)
            elif term.operation == "typed" or term.data in ("+", "-", "negative", "brackets"):
                inner = (self.dice_of(it, done) for it in term.arguments)
                done[term] = self.term(term.operation, term.data, *inner)
            else:
                done[term] = self.rebuilt(term, self._thrown_again)
        return done[term]

    def _thrown_again(self, term: Term) -> Term | None:
        if term.operation != "dice":
            return None
        return self.throw(term.data.dice, *term.arguments, keeps_faces=term.data.keeps_faces)


def applied(sign: str | Reckoner, values: Iterable[Any]) -> Any:
    try:
        value = OPERATIONS[sign](*values) if isinstance(sign, str) else sign.total(list(values))
    except ZeroDivisionError:
        raise Refusal("A formula divides by zero.") from None
    if abs(value.numerator) > MAX_RESULT or value.denominator > MAX_RESULT:
        raise Refusal(f"A formula passes the limit of {MAX_RESULT:,} on a result.")
    return value


def is_either(term: Term) -> bool:
    return term.operation == "pick" and term.data == _EITHER


def picked(term: Term, number: int) -> Term:
    if is_either(term):
        return term.arguments[2 if number else 1]
    return term.arguments[min(max(int(number), 1), len(term.arguments) - 1)]


def inside(*terms: Term) -> Iterator[Term]:
    """Yield the terms and everything that they depend on, once each."""
    waiting = list(dict.fromkeys(terms))
    seen = set(waiting)
    while waiting:
        yield (term := waiting.pop())
        for argument in term.arguments:
            if argument not in seen:
                seen.add(argument)
                waiting.append(argument)


@contextmanager
def limited_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise Refusal("The formulas lead through too many others. Shorten the chain.") from None
