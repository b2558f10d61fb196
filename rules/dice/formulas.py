"""The notation of a rulebook's formulas: dice, with names, logic and choices added."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, cast

from rules.dice.die import Die
from rules.dice.modifiers import DICE_WORD, SIGNS, Modifiers
from rules.dice.parser import MAX_DICE, Parser
from rules.dice.scanner import Scanner
from rules.dice.tree import Chain, Group, Node, Wrapped
from rules.refusal import Refusal

_WORD = re.compile(r" *(?:(target|this) *\. *)?(\w+)")
_NOT_A_NAME = re.compile(r" *(?:[0-9]*d *[%(]|[0-9]+d |[0-9]+(?:x[0-9]*)?\b)")
_FUNCTION = re.compile(r" *(?:ceil|floor|round|abs|min|max) *\(")
_CALL = re.compile(r" *(\w+) *\(")
_COUNT = re.compile(r" *\(")
_DIE = re.compile(r" *d(?=[0-9%f])")
_COMMA = re.compile(r" *,")
_CLOSING = re.compile(r" *\)")
_COMPARISON = re.compile(r" *(!=|[<>=]=?|[≤≥≠])")
_WAYS_TO_CALL = {
    "pick": "pick(n, d4, d6)",
    "dice_of": "dice_of(damage)",
    "highest_possible": "highest_possible(damage)",
    "highest_die": "highest_die(pool)",
    "count_dice": "count_dice(pool, 6) or count_dice(pool, 5, 6)",
}
POOL_READERS = ("highest_die", "count_dice")
CallName = Literal[
    "pick",
    "dice_of",
    "highest_possible",
    "highest_die",
    "count_dice",
    "not",
    "and",
    "or",
    "!=",
    "dice",
]
_LOGIC = {word: re.compile(rf" *{word}\b") for word in ("not", "and", "or")}


@dataclass(frozen=True, slots=True)
class Name:
    typed: str
    of_target: bool = False
    of_moment: bool = False
    """Written `this.harm`: a fact that the engine gives, which no sheet's stat can clash with."""


@dataclass(frozen=True, slots=True)
class Call:
    function: CallName
    arguments: tuple["Formula", ...]
    dice: str = ""
    """For "dice", what follows the count: `d6!` in `(level)d6!`."""


Formula = Node | Name | Call


@lru_cache(maxsize=4096)
def parse_formula(text: str) -> Formula:
    scanner = Scanner(text)
    scanner.tests_totals = True
    root = _FormulaParser(scanner, round_up=False, tags=False).formula()
    if scanner.rest:
        raise scanner.refusal("A sign such as + should come here. A formula takes no label or adv.")
    return root


def is_name(word: str) -> bool:
    try:
        return parse_formula(word) == Name(word)
    except Refusal:
        return False


def parts_of(formula: Formula) -> Iterator[Formula]:
    """The formula and everything inside it."""
    yield formula
    inside: tuple[Formula, ...] = ()
    match formula:
        case Call():
            inside = formula.arguments
        case Wrapped():
            inside = (formula.inner,)
        case Chain():
            inside = (formula.first, *(part for _, part in formula.steps))
        case Group():
            inside = formula.members
    for part in inside:
        yield from parts_of(part)


def names_in(formula: Formula) -> list[Name]:
    return [part for part in parts_of(formula) if isinstance(part, Name)]


def _is_open(formula: Formula) -> bool:
    return any(isinstance(part, Name | Call) for part in parts_of(formula))


class _FormulaParser(Parser):
    """Names and calls stand where nodes do, but only a rulebook can roll or bound them."""

    _times = re.compile(r" *(//|[*/%]|x(?=[ 0-9(]))")

    def formula(self) -> Formula:
        return self._comparison()

    def _comparison(self) -> Node:
        return cast(Node, self._joined("or"))

    def _joined(self, word: Literal["and", "or"]) -> Formula:
        read = self._negation if word == "and" else lambda: self._joined("and")
        left = read()
        while self._scanner.take(_LOGIC[word]):
            left = Call(word, (left, read()))
        return left

    def _negation(self) -> Formula:
        if self._scanner.take(_LOGIC["not"]):
            return Call("not", (self._negation(),))
        left = self._sum()
        if not (found := self._scanner.take(_COMPARISON)):
            return left
        sign, right = SIGNS.get(found[1], found[1]), self._sum()
        if self._scanner.peek(_COMPARISON):
            raise self._scanner.refusal("Comparisons do not chain. Join them with “and”.")
        return Call("!=", (left, right)) if sign in ("!=", "≠") else Chain(left, ((sign, right),))

    def _trailers(self, node: Node) -> Node:
        return node

    def _operand(self) -> Node:
        return cast(Node, self._value())

    def _value(self) -> Formula:
        scanner, start = self._scanner, self._scanner.place
        if scanner.take(_COUNT):
            [inner] = members = self._arguments(most=1)
            if not scanner.take(_DIE):
                return Wrapped(cast(Node, inner), "(", ")")
            if not _is_open(inner):
                return self._pool(self._fixed(cast(Node, inner), start), start)
            start = scanner.place - 1
            Modifiers(scanner, MAX_DICE, Die(self._sides(start)))
            return Call("dice", tuple(members), scanner.text[start : scanner.place])
        word = scanner.peek(_WORD)
        if not word or scanner.peek(_NOT_A_NAME) or scanner.peek(_FUNCTION):
            return super()._operand()
        if not word[1] and DICE_WORD.fullmatch(word[2]):
            return super()._operand()
        if word[2] in _LOGIC:
            raise scanner.refusal("A number, a name or dice should come here.")
        if call := scanner.take(_CALL):
            return self._call(call[1], start)
        scanner.place = word.end()
        return Name(
            scanner.typed[word.start(2) : word.end(2)], word[1] == "target", word[1] == "this"
        )

    def _call(self, function: str, start: int) -> Call:
        if function not in _WAYS_TO_CALL:
            names = ", ".join(_WAYS_TO_CALL)
            raise self._scanner.refusal(
                f"The functions are {names}, min, max, abs, ceil, floor and round.", start
            )
        first, *others = self._arguments()
        is_value = isinstance(first, Name) and not first.of_target
        is_well_formed = {
            "pick": bool(others),
            "highest_possible": not others,
            "count_dice": is_value and len(others) in (1, 2),
        }.get(function, is_value and not others)
        if not is_well_formed:
            raise self._scanner.refusal(f"Write it as in {_WAYS_TO_CALL[function]}.", start)
        return Call(cast(CallName, function), (first, *others))

    def _arguments(self, most: int = MAX_DICE) -> list[Formula]:
        self._depth += 1
        self._check_depth(self._depth)
        members = [self.formula()]
        while len(members) < most and self._scanner.take(_COMMA):
            members.append(self.formula())
        if not self._scanner.take(_CLOSING):
            raise self._scanner.refusal("A closing bracket or a sign should come here.")
        self._depth -= 1
        return members

    def _fixed(self, node: Node, start: int) -> int:
        if _is_open(node):
            raise self._scanner.refusal("Choose a die's size as in pick(n, d4, d6, d8).", start)
        return super()._fixed(self._sized(node), start)

    # Sizes and divisors that hold names are known only in play, and are checked then.
    def _sized(self, node: Node) -> Node:
        return node if _is_open(node) else super()._sized(node)

    def _check_divisor(self, node: Node, place: int, whole: bool) -> None:
        if not (whole and _is_open(node)):
            super()._check_divisor(node, place, whole)
