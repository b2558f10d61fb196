"""Writes out the arithmetic of terms as they are rolled, for a result that someone will read."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from rules.dice.tree import COMPARISONS
from rules.randomness import Dice
from rules.rulebooks.readings import Reading
from rules.rulebooks.rolling import Program, Roller
from rules.rulebooks.terms import Term, inside, picked

Secret = Literal["actor", "target", "actor track", "target track"]

_LONGEST = 200
_HAS_SIGN = re.compile(r"^-| [-+*/÷%<>=!]+ ")
_INTRICATE = re.compile(r"[%<>=(]|\*.*[*/]|\b0 [*/]|\* 0\b")


@dataclass(frozen=True, slots=True)
class WorkingStep:
    """One named value of an action: `total 14 + 5 = 19`."""

    name: str
    working: str
    value: int
    reveals: tuple[Secret, ...] = ()
    """Whose numbers went into it, so that it can be kept from those who may not know them."""

    @property
    def has_dice(self) -> bool:
        return "[" in self.working

    @property
    def is_worth_telling(self) -> bool:
        """Whether it shows dice, or arithmetic that a person would do in their head."""
        if self.has_dice:
            return True
        is_simple = not _INTRICATE.search(self.working) and self.working.count("/") < 2
        return is_simple and self.working != str(self.value)

    def __str__(self) -> str:
        plain = self.working in (str(self.value), "") or self.working.endswith(f" [{self.value}]")
        lone = plain and self.working.count(" ") <= 1
        working = self.working if lone else f"{self.working} = {self.value}"
        return f"{self.name.replace('_', ' ')} {working or self.value}"


class Working:
    """Gives values as a program does, and the steps behind them. Each step is given once."""

    def __init__(self, program: Program, roller: Roller) -> None:
        self._program, self._roller = program, roller
        self._given: set[Term] = set()
        self._written: dict[Term, str] = {}

    @classmethod
    def of_fixed(cls, dice: Dice) -> "Working":
        """Return one for terms that were linked with no variable tracks."""
        roller = Roller(dice, {}, {})
        roller.shown = {}
        return cls(Program(), roller)

    def value(self, term: Term) -> Any:
        return self._program.value(term, self._roller)

    def steps(
        self, term: Term, *, fixed: bool = False, is_compared: bool = False
    ) -> list[WorkingStep]:
        """Return the rolled values behind a term. `fixed` adds what they are compared with."""
        if term in self._given:
            return []
        is_named = term.operation == "named"
        if is_named and not term.throws:
            if not (fixed and is_compared and term.data.role != "actor" and self.value(term)):
                return []
            self._given.add(term)
            return [WorkingStep(term.data.name, "", self.value(term), self._reveals(term))]
        self._given.add(term)
        is_compared = is_compared or bool(
            term.throws and term.operation == "apply" and term.data in COMPARISONS
        )
        steps = [
            step
            for argument in self._used_by(term)
            for step in self.steps(argument, fixed=fixed and not is_named, is_compared=is_compared)
        ]
        if is_named and term.data.role == "action":
            step = self.step(term.data.name, term.arguments[0])
            if step.is_worth_telling:
                steps.append(step)
        return steps

    def step(self, name: str, term: Term) -> WorkingStep:
        return WorkingStep(name, self._working(term), int(self.value(term)), self._reveals(term))

    def _used_by(self, term: Term) -> tuple[Term, ...]:
        if term.operation == "pick":
            return term.arguments[0], picked(term, self.value(term.arguments[0]))
        return term.arguments

    def _reveals(self, term: Term) -> tuple[Secret, ...]:
        """A choice shows what was chosen, and so gives away any sheet's stat that chose it."""
        found: set[Any] = set()
        waiting, seen = [term], {term}
        while waiting:
            each = waiting.pop()
            shown = self._used_by(each)
            if each.operation == "pick":
                choosers = (part for part in inside(shown[0]) if part.operation == "named")
                found.update(part.data.role for part in choosers if part.data.on_sheet)
                shown = shown[1:]
            elif each.operation == "named":
                found.add(each.data.role)
            elif each.operation == "variable" and each.data.owner != "this":
                found.add(f"{each.data.owner} track")
            elif each.operation == "variable" and each.data.name in ("excess", "lost"):
                found.add("actor track")
            waiting += set(shown) - seen
            seen.update(shown)
        return tuple(sorted(found - {"action"}))

    def _working(self, term: Term, depth: int = 0) -> str:
        if term not in self._written:
            is_told = term.arguments and depth <= 12
            working = self._spelt_out(term, depth + 1) if is_told else ""
            fits = working and len(working) <= _LONGEST
            self._written[term] = working if fits else str(self.value(term))
        return self._written[term]

    def _spelt_out(self, term: Term, depth: int) -> str:
        value, first = self.value(term), term.arguments[0]
        if term.operation == "dice":
            key = self._program.throw_key(term.data, self.value(first))
            return (self._roller.shown or {}).get(key, "")
        if term.operation == "pick":
            return self._working(picked(term, self.value(first)), depth)
        if term.operation == "apply" and (term.throws or depth <= 2 or term.data in ("+", "-")):
            return self._arithmetic(term, depth)
        if term.operation == "apply":
            return str(value)
        if term.operation == "named" and (term.data.role == "action" or not term.throws):
            return str(value)
        return self._working(first, depth)

    def _arithmetic(self, term: Term, depth: int) -> str:
        sign: Any = term.data
        parts = [self._working(argument, depth) for argument in term.arguments]
        first, last = parts[0], parts[-1]
        if isinstance(sign, Reading):
            counted = f"{' to '.join(f'{part}s' for part in parts[1:])} in "
            return {"total": "", "highest": "highest of ", "count": counted}[sign.way] + first
        if sign in ("+", "-") and last == "0":
            return first
        if sign == "+" and first == "0":
            return last
        if sign == "+" and last[0] == "-":
            return f"{first} - {last[1:]}"
        if sign == "max" and first == "0" and self.value(term) == self.value(term.arguments[1]):
            return last
        if sign == "*" and first == "1":
            return last
        if sign in ("*", "/") and first == "0" and not self.value(term):
            return first
        if sign in ("negative", "brackets"):
            return ("-" if sign == "negative" else "") + (
                f"({first})" if _HAS_SIGN.search(first) else first
            )
        if isinstance(sign, str) and not sign.isalpha():
            return f"{first} {sign} {last}"
        if not term.throws:
            return str(self.value(term))
        return f"{sign if isinstance(sign, str) else 'of '}({', '.join(parts)})"
