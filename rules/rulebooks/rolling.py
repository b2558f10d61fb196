"""Rolls terms. Each is compiled once into a closure, with whatever cannot vary worked out."""

import operator
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Protocol

from rules.dice.parser import MAX_THROWS
from rules.dice.pool import Dropped, Pool
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.sheet import Track
from rules.rulebooks.terms import Term, Throw, Variable, applied, is_either, picked

Tracks = Mapping[str, Track]
Closure = Callable[["Roller"], Any]


class Facts(Protocol):
    def get(self, name: str, default: int, /) -> int: ...


NO_FACTS: Mapping[str, int] = {}
# These cannot fail, and cannot make a number grow quickly, so they need no check.
_UNCHECKED: dict[Any, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
    "!=": operator.ne,
    "min": lambda left, right: right if right < left else left,  # Quicker than the built-ins.
    "max": lambda left, right: right if right > left else left,
}


class Roller:
    """One use of some compiled terms: their dice, their variables, and what has been rolled."""

    __slots__ = ("actor", "dice", "facts", "known", "shown", "target", "throws")

    def __init__(self, dice: Dice, actor: Tracks, target: Tracks, facts: Facts = NO_FACTS) -> None:
        self.dice = dice
        self.actor = actor
        self.target = target
        self.facts = facts
        self.known: dict[Hashable, Any] = {}
        self.shown: dict[Hashable, str] | None = None
        """Each throw's faces, which are written out only if this is a dictionary."""
        self.throws = 0.0

    def read(self, variable: Variable) -> int:
        if variable.owner == "this":
            return self.facts.get(variable.name, 0)
        track = (self.actor if variable.owner == "actor" else self.target)[variable.name]
        return track.maximum if variable.is_maximum else track.current

    def throw(self, key: Hashable, pool: Pool, *, keeps_faces: bool = False) -> Any:
        self.throws += pool.count * pool.die.mean_throws
        if self.throws > MAX_THROWS:
            raise Refusal(f"That would take more than the limit of {MAX_THROWS:,} throws.")
        pieces: list[str] | None = None if self.shown is None else []
        total = self.known[key] = (
            pool.kept(pool.values(self.dice, pieces))
            if keeps_faces
            else pool.roll(self.dice, pieces)
        )
        if self.shown is not None:
            self.shown[key] = "".join(
                f"({piece})" if isinstance(piece, Dropped) else piece for piece in pieces or ()
            )
        return total


class Program:
    """The closures for one graph's terms."""

    def __init__(self, throw_keys: Mapping[int, Hashable] | None = None) -> None:
        """`throw_keys` name the throws, by bit, that other programs may share."""
        self._throw_keys = throw_keys or {}
        self._compiled: dict[Term, Any] = {}
        """A closure, or a number for a term that cannot vary."""
        self._quick: set[Closure] = set()
        """Those that cost nothing when they are called again."""

    def closure(self, term: Term) -> Closure:
        return _called(self._compile(term))

    def value(self, term: Term, roller: Roller) -> Any:
        compiled = self._compile(term)
        value = compiled(roller) if callable(compiled) else compiled
        return int(value) if type(value) is bool else value

    def constant(self, term: Term) -> int | None:
        compiled = self._compile(term)
        return None if callable(compiled) else int(compiled)

    def throw_key(self, throw: Throw, count: int) -> Hashable:
        key = self._throw_keys.get(throw.bit, throw.bit)
        return key if isinstance(throw.dice, Pool) else (key, count)

    def _compile(self, term: Term) -> Any:
        if term not in self._compiled:
            self._compiled[term] = self._translated(term)
            if term.operation in ("dice", "variable"):
                self._quick.add(self._compiled[term])
        return self._compiled[term]

    def _argument(self, term: Term) -> Any:
        """Compile a term so that it is worked out once, however many others use it."""
        compiled = self._compile(term)
        if term.uses < 2 or not callable(compiled) or compiled in self._quick:
            return compiled
        self._compiled[term] = remembering = _remembering(term, compiled)
        self._quick.add(remembering)
        return remembering

    def _translated(self, term: Term) -> Any:
        if term.operation == "number":
            return term.data
        if term.operation == "variable":
            return _reading(term.data)
        first = self._argument(term.arguments[0])
        if term.operation == "dice":
            return self._throwing(term.data, first)
        if term.operation == "apply":
            return _applying(term.data, [first, *map(self._argument, term.arguments[1:])])
        if term.operation != "pick":
            return first
        if not callable(first):
            return self._argument(picked(term, first))
        choices = {choice: _called(self._argument(choice)) for choice in term.arguments[1:]}
        if is_either(term):
            if_false, if_true = (choices[choice] for choice in term.arguments[1:])
            return lambda roller: if_true(roller) if first(roller) else if_false(roller)
        return lambda roller: choices[picked(term, first(roller))](roller)

    def _throwing(self, throw: Throw, count: Any) -> Closure:
        if isinstance(throw.dice, Pool) and not throw.keeps_faces:
            return _throwing_pool(self.throw_key(throw, 0), throw.dice)
        counting = _called(count)

        def counted(roller: Roller) -> Any:
            key = self.throw_key(throw, number := +counting(roller))
            if (known := roller.known.get(key)) is not None:
                return known
            return roller.throw(key, throw.pool(number), keeps_faces=throw.keeps_faces)

        return counted


def _called(compiled: Any) -> Closure:
    closure: Closure = compiled if callable(compiled) else lambda _: compiled
    return closure


def _remembering(term: Term, closure: Closure) -> Closure:
    def remembered(roller: Roller) -> Any:
        known = roller.known
        if term not in known:
            known[term] = closure(roller)
        return known[term]

    return remembered


def _reading(variable: Variable) -> Closure:
    if variable.owner == "actor" and not variable.is_maximum:  # As `down` does after every blow.
        name = variable.name
        return lambda roller: roller.actor[name].current
    return lambda roller: roller.read(variable)


def _throwing_pool(key: Hashable, pool: Pool) -> Closure:
    sides, count = pool.die.sides, pool.count
    is_plain = pool.die.is_plain and not any(pool.scoring) and 0 < count <= 20
    plain_sides = sides if is_plain and isinstance(sides, int) else 0
    others = range(count - 1)

    def thrown(roller: Roller) -> Any:
        known = roller.known
        if key in known:
            return known[key]
        if not plain_sides or roller.shown is not None:
            return roller.throw(key, pool)
        total = roller.dice.roll(plain_sides)
        for _ in others:
            total += roller.dice.roll(plain_sides)
        known[key] = total
        return total

    return thrown


def _applying(sign: Any, arguments: list[Any]) -> Any:
    if not any(map(callable, arguments)):
        try:
            return applied(sign, arguments)
        except Refusal:  # It fails in play, and only if it is needed.
            return lambda _: applied(sign, arguments)
    left, right = arguments[0], arguments[-1]
    if sign == "brackets" or (sign in ("+", "-") and right == 0):
        return left
    if (operation := _UNCHECKED.get(sign)) is None:
        closures = list(map(_called, arguments))
        return lambda roller: applied(sign, [closure(roller) for closure in closures])
    if not callable(right):
        return lambda roller: operation(left(roller), right)
    if not callable(left):
        return lambda roller: operation(left, right(roller))
    return lambda roller: operation(left(roller), right(roller))
