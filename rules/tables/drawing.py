"""Draws from a table, rolling the dice in its entries and following their links."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.randomness import Dice
from rules.refusal import Refusal
from rules.tables.die import table_die
from rules.tables.inline import DICE, expression_in, is_rating
from rules.tables.links import BRACKETS, PHRASE, link_key, linked_key
from rules.tables.model import Table, covered

MAX_DEPTH = 20
MAX_DRAWS = 100
MAX_INLINE_ROLLS = 200
MAX_LENGTH = 50_000
_TIMES = {"twice": 2, "two times": 2, "2 times": 2, "thrice": 3, "three times": 3, "3 times": 3}
# "Roll twice" is about its own table if it says so, opens the entry, or is "and roll again".
_HOW_OFTEN = rf"roll (?:again )?(?:{'|'.join(_TIMES)}|again|once)(?: more)?"
_AGAIN = (
    rf"(?P<again>(?i:\b{_HOW_OFTEN} on this (?:table|chart|list)\b"
    rf"|^(?:{_HOW_OFTEN}|re-?roll(?: twice)?)(?=$|[.,;:!)]| \(| and | ignor| re-?roll)"
    r"|\b(?:and|then) roll again(?=[.!]?$)))"
)
_PART = re.compile(f"{BRACKETS}|{_AGAIN}|{PHRASE}|{DICE}")

FindTable = Callable[[str], Table | None]
"""Given a `link_key`."""


class Pick(NamedTuple):
    table: str
    die: str
    total: int
    modifier: int = 0
    """Already counted in the total."""


@dataclass(slots=True)
class Draw:
    text: str = ""
    """The result with its dice rolled and its links followed: "5 wolves"."""
    picks: list[Pick] = field(default_factory=list)
    """The roll on the first table, then those on the tables that it sent on to."""
    rolls: list[tuple[str, int]] = field(default_factory=list)
    """The dice in the entries, as ("2d4", 5)."""
    notes: list[str] = field(default_factory=list)
    """What the roller should know besides. They name no table."""
    drawn: dict[str, set[int]] = field(default_factory=dict)
    """For each deck that was drawn from, by name, the indexes of the entries now out of it."""


def draw(
    table: Table,
    dice: Dice,
    find: FindTable = lambda key: None,
    drawn: Mapping[str, Set[int]] | None = None,
    modifier: int = 0,
) -> Draw:
    """A link to no table stays as a name. `drawn` is what was already out of each deck.

    `modifier` is added to the first roll. Past either end of the table, that end comes up.
    """
    drawer = _Drawer(dice, lambda key: table if key == link_key(table.name) else find(key), drawn)
    result = drawer.result
    result.text = drawer.draw(table, 0, modifier)
    if len(result.text) > MAX_LENGTH:
        result.text = result.text[:MAX_LENGTH]
        result.notes.append(f"The result is cut short at {MAX_LENGTH:,} characters.")
    result.notes = list(dict.fromkeys(result.notes))
    return result


class _Drawer:
    def __init__(self, dice: Dice, find: FindTable, drawn: Mapping[str, Set[int]] | None) -> None:
        self.result = Draw()
        self._dice = dice
        self._find = find
        self._drawn = defaultdict(set, {name: set(out) for name, out in (drawn or {}).items()})

    def draw(self, table: Table, depth: int, modifier: int = 0, skip: str = "") -> str:
        texts = [table.entries[index].text for index in self._pick(table, modifier, skip)]
        text = "\n".join(texts)[: MAX_LENGTH + 1]
        return _PART.sub(lambda part: self._filled(part, table, depth), text)

    def _pick(self, table: Table, modifier: int, skip: str) -> list[int]:
        """An entry whose text is `skip` is passed over, if any other can come up."""
        die, out = table_die(table.die), self._drawn[table.name]
        left = {index: entry for index, entry in enumerate(table.entries) if index not in out}
        if skip:
            possible = ((i, it) for i, it in left.items() if die.ways(it.low, it.high))
            left = {index: entry for index, entry in possible if entry.text != skip} or left
        bottom, top = die.lowest, die.highest
        if modifier:
            bottom, top = min(it.low for it in table.entries), max(it.high for it in table.entries)
        # Choosing among the outcomes that have an entry is rolling again on a gap, in one step.
        stretches = [
            die.outcomes(
                die.lowest if modifier < 0 and low == bottom else low - modifier,
                die.highest if modifier > 0 and high == top else high - modifier,
            )
            for low, high in covered(left.values())
        ]
        if not any(stretches):
            if not out and modifier:
                raise Refusal(f"No entry of that table can come up with {modifier:+}.")
            if not out:
                raise Refusal("No entry of that table can come up. Import it again.")
            out.clear()
            self.result.notes.append("Every entry had been drawn, so all were put back.")
            return self._pick(table, modifier, skip)
        choice = self._dice.roll(sum(map(len, stretches))) - 1
        for stretch in stretches:
            if choice < len(stretch):
                break
            choice -= len(stretch)
        total = die.total_of(stretch[choice]) + modifier
        row = min(max(total, bottom), top)
        picked = [index for index, entry in left.items() if entry.low <= row <= entry.high]
        self.result.picks.append(Pick(table.name, table.die, total, modifier))
        if not table.repeats:
            out.update(picked)
            self.result.drawn[table.name] = out
        return picked

    def _filled(self, part: re.Match[str], own: Table, depth: int) -> str:
        if part["dice"]:
            return part[0] if is_rating(part) else self._rolled(part["dice"])
        if again := (part["again"] or "").lower():
            times = next((count for words, count in _TIMES.items() if words in again), 1)
            skip = part.string if re.search(r"(?i)ignor|re-?roll", part.string) else ""
            results = "; ".join(self._sent_on(own, depth + 1, skip) for _ in range(times))
            return f"{part[0]} → {results}"
        if table := self._find(linked_key(part)):
            times = _TIMES.get((part["times"] or "").lower(), 1)
            results = "; ".join(self._sent_on(table, depth + 1) for _ in range(times))
            return results if part["inside"] else f"{part[0]} → {results}"
        if part["inside"]:
            return self._rolled(part["inside"])
        return re.sub(DICE, lambda dice: self._rolled(dice[0]), part[0])

    def _sent_on(self, table: Table, depth: int, skip: str = "") -> str:
        if depth > MAX_DEPTH:
            self.result.notes.append(f"Stopped: the tables send on more than {MAX_DEPTH} deep.")
        elif len(self.result.picks) >= MAX_DRAWS:
            self.result.notes.append(f"Stopped: one roll can draw at most {MAX_DRAWS} times.")
        else:
            return self.draw(table, depth, skip=skip)
        return "…"

    def _rolled(self, formula: str) -> str:
        if len(self.result.rolls) >= MAX_INLINE_ROLLS:
            self.result.notes.append(f"Only the first {MAX_INLINE_ROLLS} dice rolls were made.")
            return formula
        expression = expression_in(formula)
        if expression is None:
            return formula
        total = expression.total(self._dice)
        self.result.rolls.append((formula, total))
        return str(total)
