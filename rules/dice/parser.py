"""Reads one expression from a scanner, stopping at the first text that is not part of it."""

import re
from dataclasses import replace
from fractions import Fraction
from math import inf

from rules.dice.die import Die, Sides
from rules.dice.modifiers import SIGNS, Modifiers
from rules.dice.pool import Pool
from rules.dice.scanner import Scanner
from rules.dice.scoring import Scoring
from rules.dice.tree import Chain, Group, Node, Number, Wrapped
from rules.names import clean_name
from rules.refusal import Refusal

MAX_DICE = 1_000
MAX_SIDES = 1_000_000
MAX_DEPTH = 20
MAX_THROWS = 10_000
MAX_RESULT = 10**15

_COMPARISON = re.compile(r" *(?!<[@#:]|<a:)([<>=]=?|[≤≥])")  # a mention or an emoji is a label
_PLUS_OR_MINUS = re.compile(r" *([-+])")
_TIMES = re.compile(r" *(//|[*/%]|x(?= *(?:-?[0-9.({]|d[0-9%]))|x(?= *$))")
_SIGNS = re.compile(r"(?: *[-+])+")
_DECIMAL = re.compile(r" *([0-9]*\.[0-9]+)")
_NUMBER = re.compile(r" *([0-9]+)")
_D = re.compile(r" *d(?= *[0-9%(]|f|\[\[| *$)")
_DROP = re.compile(r" +d([0-9]+)")
_SIDES = re.compile(r" *([0-9]+|%|f)")
_OPENING = re.compile(r" *(?:(ceil|floor|round|abs|min|max) *\(|\(|\{|\[\[)")
_CLOSINGS = {"(": re.compile(r" *\)"), "{": re.compile(r" *\}"), "[": re.compile(r" *\]\]")}
_COMMA = re.compile(r" *,")
_TRAILER = re.compile(r" *[\[adw]")
_TAG = re.compile(r" *\[(?!\[)([^\]]*[^\] ][^\]]*)\]")
_ADVANTAGE = re.compile(r" *(?:(?:with|at) +)?(adv|dis|disadv)(?:antage)?\b(?!-[a-z]{2})")
_CRITICAL_RANGE = re.compile(r"c[sf][<>]?[0-9]")
_NAMED_SIDES: dict[str, Sides] = {"%": 100, "00": 100, "f": "F", "66": "66", "666": "666"}


def read_expression(scanner: Scanner, *, round_up: bool = False, tags: bool = False) -> Node:
    start = scanner.place
    parser = Parser(scanner, round_up, tags)
    node = parser.read()
    if parser.advantage:
        # Only now is it known which die `adv` is about, so read again with that die doubled.
        doubled = parser.die_with_advantage()
        scanner.place = start
        node = Parser(scanner, round_up, tags, doubled).read()
    return node


class Parser:
    _times = _TIMES

    def __init__(
        self, scanner: Scanner, round_up: bool, tags: bool, doubled: tuple[int, Pool] | None = None
    ) -> None:
        self._scanner = scanner
        self._round_up = round_up
        self._tags = tags
        self._doubled = doubled
        self._pools: list[Pool] = []
        self._depth = 0
        self._exact = False
        self._operands = 0
        self._dice = 0
        self._throws = 0.0
        self._critical_range_at: int | None = None
        self.advantage: re.Match[str] | None = None

    def read(self) -> Node:
        node = self._comparison()
        if self._critical_range_at is not None and (self._operands > 1 or self._tags):
            raise self._scanner.refusal(
                "On one die, cs and cf mark criticals in Roll20 but count successes in Foundry. "
                "Leave it out, or type 1d20>=15 to count.",
                self._critical_range_at,
            )
        return node if isinstance(node, Pool) and node.die.is_plain else self._sized(node)

    def die_with_advantage(self) -> tuple[int, Pool]:
        assert self.advantage
        places = [i for i, pool in enumerate(self._pools) if pool.die.sides == 20]
        places = places or list(range(len(self._pools)))
        if len(places) != 1 or self._pools[places[0]].count != 1:
            raise self._scanner.refusal(
                "This needs exactly one d20, as in 1d20+5 adv. Or type 2d20kh1 or 2d20kl1.",
                self.advantage.start(),
            )
        pool, better = self._pools[places[0]], self.advantage[1] == "adv"
        scoring = pool.scoring._replace(drop_lowest=int(better), drop_highest=int(not better))
        return places[0], replace(pool, count=2, scoring=scoring)

    def _comparison(self) -> Node:
        left = self._sum()
        if not (found := self._scanner.take(_COMPARISON)):
            return left
        if not (isinstance(left, Wrapped) and left.after == ")"):
            left = Wrapped(left, "(", ")")  # or it would be shown as if it counted successes
        return Chain(left, ((SIGNS.get(found[1], found[1]), self._sum()),))

    def _sum(self) -> Node:
        first = self._product()
        steps = []
        while found := self._scanner.take(_PLUS_OR_MINUS):
            steps.append((found[1], self._product()))
        return Chain(first, tuple(steps)) if steps else first

    def _product(self) -> Node:
        start = self._scanner.place
        first, denominator = self._factor()
        steps: list[tuple[str, Node]] = []
        while found := self._scanner.take(self._times):
            sign = "*" if found[1] == "x" else found[1]
            node, scale = self._factor()
            if sign == "*":
                denominator *= scale
            else:
                self._check_divisor(node, found.start(), whole=scale == 1)
            steps.append((sign, node))
        if denominator > 1:
            if not steps:
                raise self._scanner.refusal("A decimal can only multiply, as in 2d6*1.5.", start)
            steps.append(("/", Number(denominator)))
        return self._rounded_product(first, steps) if steps else first

    def _rounded_product(self, first: Node, steps: list[tuple[str, Node]]) -> Node:
        """Spells out each rounding that differs from what `/` does at this place."""
        pending: list[tuple[str, Node]] = []
        roundings = 0
        for sign, node in steps:
            pending.append((sign[0], node))
            if (sign == "//" and self._exact) or (
                self._round_up and sign == "/" and not self._exact
            ):
                name = "floor" if sign == "//" else "ceil"
                first = Wrapped(Chain(first, tuple(pending), exact=True), f"{name}(", ")", name)
                pending = []
                roundings += 1
                self._check_depth(self._depth + roundings)
        return self._sized(Chain(first, tuple(pending), self._exact) if pending else first)

    def _check_divisor(self, node: Node, place: int, whole: bool) -> None:
        low, high = node.bounds(False)
        if low <= 0 <= high:
            raise self._scanner.refusal(
                "That could be a division by zero. Divide by 1 or more.", place
            )
        if not whole:
            raise self._scanner.refusal("Divide by a whole number, as in 2d6*2/3.", place)

    def _factor(self) -> tuple[Node, int]:
        """An operand, and what it has still to be divided by: 1.5 is read as 3, then /2."""
        signs = self._scanner.take(_SIGNS)
        node: Node
        if decimal := self._scanner.take(_DECIMAL):
            numerator, denominator = Fraction(decimal[1]).as_integer_ratio()
            node = self._sized(Number(numerator))
        else:
            node, denominator = self._operand(), 1
        if signs and signs[0].count("-") % 2:
            node = Wrapped(node, "-", "", "-")
        return self._trailers(node), denominator

    def _trailers(self, node: Node) -> Node:
        tags = ""
        while self._scanner.peek(_TRAILER):
            if self._tags and (tag := self._scanner.take(_TAG)):
                tags += (
                    f" [{clean_name(self._scanner.typed[tag.start(1) : tag.end(1)], limit=500)}]"
                )
            elif found := self._scanner.take(_ADVANTAGE):
                if self.advantage:
                    raise self._scanner.refusal("Give adv or dis once.", found.start())
                self.advantage = found
            else:
                break
        return Wrapped(node, "", tags) if tags else node

    def _operand(self) -> Node:
        scanner, start = self._scanner, self._scanner.place
        node: Node | None = None
        if found := scanner.take(_NUMBER):
            node = Number(int(found[1]))
        elif opening := scanner.take(_OPENING):
            node = self._brackets(opening)
        if self._tags and found and (drop := scanner.peek(_DROP)):
            self._check_not_a_drop(int(drop[1]))
        if scanner.take(_D):
            return self._pool(1 if node is None else self._fixed(node, start), start)
        if node is None:
            raise scanner.refusal("A number or dice should come here, as in 2d6+3.")
        self._operands += 1
        return node if found and len(found[1]) < 10 else self._sized(node)

    def _check_not_a_drop(self, number: int) -> None:
        """In Dice Maiden, `2d20+5 d1` drops a die."""
        if self._pools and (number == 1 or number < self._pools[-1].count):
            raise self._scanner.refusal(
                "That could drop dice or add more. Put a drop straight after its dice, "
                "or close the space to add dice."
            )

    def _fixed(self, node: Node, start: int) -> int:
        low, high = node.bounds(False)
        if low != high or low < 0 or low != int(low):
            raise self._scanner.refusal(
                "The number of dice and of sides must be fixed and whole. Roll that part first.",
                start,
            )
        return int(low)

    def _sides(self, start: int) -> Sides:
        if found := self._scanner.take(_SIDES):
            sides = _NAMED_SIDES.get(found[1]) or int(found[1])
        elif opening := self._scanner.take(_OPENING):
            sides = self._fixed(self._brackets(opening), start)
        else:
            raise self._scanner.refusal("Say how many sides the dice have, as in 2d6.", start)
        sides = _NAMED_SIDES.get(str(sides), sides)  # d066 and d(60+6) are shown as d66
        if isinstance(sides, int) and not 1 <= sides <= MAX_SIDES:
            raise self._scanner.refusal(f"A die has from 1 to {MAX_SIDES:,} sides.", start)
        return sides

    def _pool(self, count: int, start: int) -> Pool:
        self._dice += count
        if self._dice > MAX_DICE:
            raise self._scanner.refusal(f"One roll can have at most {MAX_DICE:,} dice.", start)
        modifiers = Modifiers(self._scanner, count, Die(self._sides(start)))
        pool = modifiers.pool
        if self._doubled and self._doubled[0] == len(self._pools):
            pool = self._doubled[1]
        self._count_throws(pool, start)
        if pool.scoring.success is not None:
            self._check_counting(pool, modifiers.names, start)
        self._pools.append(pool)
        self._operands += 1
        return pool

    def _count_throws(self, pool: Pool, start: int) -> None:
        if (throws := pool.die.mean_throws) == inf:
            raise self._scanner.refusal(
                "That roll could never end, as every face is rolled again. "
                "The limit is one face that stops it, as in 1d2! or d6rr<6.",
                start,
            )
        self._throws += pool.count * throws
        if self._throws > MAX_THROWS:
            raise self._scanner.refusal(
                f"That would take more than the limit of {MAX_THROWS:,} throws. "
                "Roll fewer faces again.",
                start,
            )

    def _check_counting(self, pool: Pool, names: list[str], start: int) -> None:
        kept = pool.count - pool.scoring.dropped
        typed = self._scanner.text[start : self._scanner.place]
        if kept == 1 and (pool.die.sides == 20 or self._tags) and _CRITICAL_RANGE.search(typed):
            self._critical_range_at = start
        if "" not in names:
            return
        low, high = pool.bounds(False)
        counting = any(each.scoring.success is not None for each in self._pools)
        follows_a_sign = self._scanner.text[:start].rstrip().endswith(("+", "-", "*", "/"))
        if (follows_a_sign and not counting) or (kept > 1 and low == high):
            raise self._scanner.refusal(
                "Is the target for the total or for each die? Type (2d6+1)>=7 for the total, "
                "or 8d10cs>=7 to count dice. Note that > and < are strict.",
                start,
            )

    def _sized(self, node: Node) -> Node:
        return _check_size(node)

    def _check_depth(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self._scanner.refusal(f"Brackets can go at most {MAX_DEPTH} levels deep.")

    def _brackets(self, opening: re.Match[str]) -> Node:
        name, bracket = opening[1] or "", opening[0][-1]
        was_exact = self._exact
        self._exact |= name in ("ceil", "floor", "round")
        self._depth += 1
        self._check_depth(self._depth)
        members = [self._comparison()]
        while self._scanner.take(_COMMA):
            members.append(self._comparison())
        if not self._scanner.take(_CLOSINGS[bracket]):
            raise self._scanner.refusal("A closing bracket or a sign should come here.")
        self._depth -= 1
        self._exact = was_exact
        if name in ("min", "max") or (len(members) > 1 and not name):
            return self._group(name, members, opening.start())
        if len(members) > 1:
            raise self._scanner.refusal(f"{name} takes one value.", opening.start())
        if bracket == "{" and self._scanner.peek(_COMPARISON):
            raise self._scanner.refusal("Type (3d6+1)>=4 for the total, or 3d6>=3 to count dice.")
        return Wrapped(members[0], f"{name}(", ")", name)

    def _group(self, name: str, members: list[Node], start: int) -> Group:
        others = len(members) - 1
        if not others:
            raise self._scanner.refusal(f"{name} takes several values: {name}(1d6, 3).", start)
        if name:
            return Group(
                tuple(members), Scoring(others, 0) if name == "max" else Scoring(0, others)
            )
        return Group(tuple(members), Modifiers(self._scanner, len(members), None).scoring)


def _check_size(node: Node) -> Node:
    low, high = node.bounds(True)
    if low < -MAX_RESULT or high > MAX_RESULT:
        raise Refusal(f"That could pass the limit of {MAX_RESULT:,} on a result.")
    return node
