"""Rolls terms, and keeps the arithmetic so that it can be shown."""

from dataclasses import dataclass
from typing import Any

from rules.dice.parser import MAX_THROWS
from rules.dice.pool import Dropped
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.terms import Role, Term, Throw, applied, inside, picked

_LONGEST_WORKING = 200


@dataclass(frozen=True, slots=True)
class Step:
    """One named value of an action: `total 14 + 5 = 19`."""

    name: str
    working: str
    value: int
    roles: frozenset[Role]
    """Whose stats went into it, so that it can be kept from those who may not know them."""

    def __str__(self) -> str:
        plain = self.working in (str(self.value), "") or self.working.endswith(f" [{self.value}]")
        lone = plain and self.working.count(" ") <= 1
        working = self.working if lone else f"{self.working} = {self.value}"
        return f"{self.name.replace('_', ' ')} {working or self.value}"


class Roller:
    """Rolls each term once, when it is first needed."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self._values: dict[Term, Any] = {}
        self._thrown: dict[tuple[int, int], tuple[int, str]] = {}
        self._throws = 0.0
        self._shown: set[Term] = set()

    def value(self, term: Term) -> Any:
        if term.operation == "number":
            return term.data
        if term not in self._values:
            value = self.value(term.arguments[0])
            if term.operation == "apply":
                value = applied(term.data, [value, *map(self.value, term.arguments[1:])])
            elif term.operation == "pick":
                value = self.value(picked(term, value))
            elif term.operation == "dice":
                value = self._throw(term.data, value)[0]
            self._values[term] = value
        return self._values[term]

    def steps(self, term: Term, *, fixed: bool = False) -> list[Step]:
        """The rolled values behind a term, once each. `fixed` adds what they are compared with."""
        if term not in self._values:
            return []
        is_named = term.operation == "named"
        if not term.throws and is_named:
            is_wanted = fixed and term.data.role != "actor" and self._values[term]
            if not is_wanted or term in self._shown:
                return []
            self._shown.add(term)
            return [Step(term.data.name, "", self._values[term], self._roles(term, set()))]
        if term in self._shown:
            return []
        self._shown.add(term)
        steps = [
            it for each in term.arguments for it in self.steps(each, fixed=fixed and not is_named)
        ]
        if is_named and term.data.role == "action":
            step = self.step(term.data.name, term.arguments[0])
            if step.working != str(step.value):
                steps.append(step)
        return steps

    def step(self, name: str, term: Term) -> Step:
        return Step(name, self._working(term), self.value(term), self._roles(term, set()))

    def _roles(self, term: Term, seen: set[Term]) -> frozenset[Role]:
        """A choice shows what was chosen, and so gives away any sheet's stat that chose it."""
        if term in seen:
            return frozenset()
        seen.add(term)
        shown = term.arguments
        own = [term.data.role] if term.operation == "named" else []
        if term.operation == "pick":
            labels = (it.data for it in inside(shown[0]) if it.operation == "named")
            own = [it.role for it in labels if it.on_sheet]
            shown = (picked(term, self.value(shown[0])),)
        return frozenset(own).union(*(self._roles(it, seen) for it in shown))

    def _throw(self, throw: Throw, count: int) -> tuple[int, str]:
        if (throw.bit, count) not in self._thrown:
            pool = throw.pool(count)
            self._throws += pool.count * pool.die.mean_throws
            if self._throws > MAX_THROWS:
                raise Refusal(f"That would take more than the limit of {MAX_THROWS:,} throws.")
            pieces: list[str] = []
            total = pool.roll(self._dice, pieces)
            shown = "".join(f"({it})" if isinstance(it, Dropped) else it for it in pieces)
            self._thrown[throw.bit, count] = total, shown
        return self._thrown[throw.bit, count]

    def _working(self, term: Term, depth: int = 0) -> str:
        value = self.value(term)
        if term.operation == "number" or depth > 12:
            return str(value)
        first = term.arguments[0]
        if term.operation == "dice":
            working = self._throw(term.data, self.value(first))[1]
        elif term.operation == "pick":
            working = self._working(picked(term, self.value(first)), depth + 1)
        elif term.operation == "apply":
            working = self._arithmetic(term, depth + 1)
        elif term.operation == "named" and (term.data.role == "action" or not term.throws):
            working = str(value)
        else:
            working = self._working(first, depth + 1)
        return working if len(working) <= _LONGEST_WORKING else str(value)

    def _arithmetic(self, term: Term, depth: int) -> str:
        sign: Any = term.data
        parts = [self._working(it, depth) for it in term.arguments]
        first, last = parts[0], parts[-1]
        if sign in ("+", "-") and last == "0":
            return first
        if sign == "+" and last[0] == "-" and last[1:].isdigit():
            return f"{first} - {last[1:]}"
        if sign == "max" and first == "0" and self.value(term) == self.value(term.arguments[1]):
            return last
        if sign == "*" and first == "1":
            return last
        if sign in ("negative", "brackets"):
            return ("-" if sign == "negative" else "") + (f"({first})" if " " in first else first)
        if isinstance(sign, str) and not sign.isalpha():
            return f"{first} {sign} {last}"
        if not term.throws:
            return str(self.value(term))
        return f"{sign if isinstance(sign, str) else 'of '}({', '.join(parts)})"
