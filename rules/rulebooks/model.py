"""A rulebook that has been read and checked. Its tables are keyed by `stat_key`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal, NamedTuple

from rules.dice.formulas import Formula, names_in, parse_formula
from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.sheet import Action, Condition, Sheet, condition_key, stat_key

Grade = Literal["miss", "hit", "critical"]

CHECK = "check"
"""The kind that a plain check uses, by filling in the first value that it takes."""
LOSES_TURN = "loses_turn"
"""The stat that costs a character their turn while it is above 0."""


PLAYER = "player"
"""A stat that is 1 for a player's character, unless the rulebook or the sheet has its own."""
REACTION = "reaction"
"""The part of a turn's budget that is spent between its owner's turns."""
FACTS = ("value", "harm", "excess", "critical", "round", "attacks", "allies", "fallen")
"""What may follow `this.`, beside the harm of one type, as in `this.fire_harm`."""
_VALUED = re.compile(r"(.+) ([0-9]{1,3})")
_STAT_CHANGE = re.compile(r"(\w[\w ]*?) ?([-+−]) ?([0-9]*d?[0-9]{1,4})")


class Value(NamedTuple):
    name: str
    formula: Formula


class Change(NamedTuple):
    of_target: bool
    track: str
    formula: Formula


@dataclass(frozen=True, slots=True)
class Outcome:
    name: str
    grade: Grade
    when: Formula | None = None
    harm: Formula | None = None
    heal: Formula | None = None
    changes: tuple[Change, ...] = ()
    condition: str = ""
    clears: tuple[str, ...] = ()
    detail: tuple[Formula, tuple[str, ...]] | None = None
    """Picks a word to show beside the name, such as where a blow landed."""
    lowers: tuple[str, ...] = ()
    """Conditions whose value falls by 1."""


@dataclass(frozen=True, slots=True, eq=False)
class Kind:
    name: str
    takes: dict[str, Value]
    rolls: dict[str, Value]
    outcomes: tuple[Outcome, ...]
    uses: frozenset[str] = frozenset()
    """Which of `modifier` and `edge` it reads."""
    reads_target: bool = False
    """Whether any of its formulas uses a stat of the target's."""
    rolls_apart: bool = False
    """Whether what it takes is rolled for each target of an area, and not once for all."""
    reads_facts: bool = False

    @property
    def harms(self) -> bool:
        return any(it.harm is not None for it in self.outcomes)

    @property
    def is_hostile(self) -> bool:
        """Whether it is usually aimed at the other side."""
        if self.harms:
            return True
        if any(it.heal is not None for it in self.outcomes):
            return False
        is_contest = self.reads_target and stat_key(self.name) != CHECK
        return is_contest or any(
            it.condition or any(change.of_target for change in it.changes) for it in self.outcomes
        )


GIVING = Kind("", {}, {}, (Outcome("Done", "hit"),))
"""The kind of an action that only gives a condition."""


@dataclass(frozen=True, slots=True)
class ConditionRule:
    """What a condition does to whoever has it."""

    name: str
    stats: dict[str, Formula] = field(default_factory=dict)
    includes: tuple[str, ...] = ()
    resists: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    vulnerable: tuple[str, ...] = ()
    triggers: tuple[Action, ...] = ()
    ends_with_fight: bool = False
    harmful: bool = False
    """Whether an action that only gives it is aimed at a foe."""
    gone: bool = False
    """Whether its bearer has left the fight."""


FLED = ConditionRule("Fled", ends_with_fight=True, harmful=True, gone=True)
"""Every rulebook knows this one, unless it has its own."""


@dataclass(frozen=True, slots=True)
class Rest:
    name: str
    tracks: dict[str, Formula]
    refills: bool = False
    """Whether it fills the tracks that a sheet has and the rulebook does not."""
    clears: tuple[str, ...] | bool = False


@dataclass(frozen=True, slots=True)
class Example:
    name: str
    action: Action
    actor: Sheet
    target: Sheet
    modifier: int = 0
    edge: int = 0


@dataclass(frozen=True, eq=False)
class Rulebook:
    name: str
    text: str
    tracks: dict[str, str]
    down: Formula
    stats: dict[str, Value]
    conditions: dict[str, ConditionRule] = field(default_factory=dict)
    """By `condition_key`."""
    kinds: dict[str, Kind] = field(default_factory=dict)
    rests: tuple[Rest, ...] = ()
    checks: dict[str, str] = field(default_factory=dict)
    examples: tuple[Example, ...] = ()
    budget: dict[str, int] = field(default_factory=lambda: {"action": 1})
    """What a turn holds. An action takes one of the first, unless it says otherwise."""
    tags: tuple[str, ...] = ()
    triggers: tuple[Action, ...] = ()
    """Those that everyone has."""
    trigger_kinds: dict[str, Kind] = field(default_factory=dict)
    """The kinds that triggers have to themselves, by their place in the file."""

    @property
    def first_track(self) -> str:
        return next(iter(self.tracks.values()), "HP")

    @property
    def stat_names(self) -> list[str]:
        tracks = [name + end for name in self.tracks.values() for end in ("", "_max")]
        return [*tracks, *(it.name for it in self.stats.values())]

    def kind_of(self, action: Action) -> Kind:
        if not action.kind:
            return GIVING
        if kind := self.kinds.get(stat_key(action.kind)) or self.trigger_kinds.get(action.kind):
            return kind
        raise Refusal(
            f"{action.name} is of the kind “{action.kind}”, which the rulebook {self.name} "
            "lacks. Edit the sheet."
        )

    def condition_rule(self, name: str) -> ConditionRule | None:
        """Return what a condition does, or None if it is only a label. `AC +2` changes a stat."""
        key = condition_key(name)
        if rule := self.conditions.get(key):
            return rule
        if (change := _STAT_CHANGE.fullmatch(name)) and stat_key(change[1]) in self.stats:
            is_penalty = change[2] != "+"
            amount = parse_formula("-" * is_penalty + change[3])
            if not names_in(amount):
                return ConditionRule(name, {stat_key(change[1]): amount}, harmful=is_penalty)
        return FLED if key == condition_key(FLED.name) else None

    def read_condition(self, typed: str) -> Condition:
        """Read “paralysed” or “Frightened 2”, giving a known name the rulebook's spelling."""
        if rule := self.condition_rule(typed):
            return Condition(rule.name)
        valued = _VALUED.fullmatch(typed)
        if valued and (rule := self.conditions.get(condition_key(valued[1]))):
            return Condition(rule.name, int(valued[2]))
        return Condition(typed)

    def rules_on(self, sheet: Sheet) -> list[tuple[ConditionRule, int]]:
        """Return each trait and condition at work, once, with its highest value."""
        found: dict[str, tuple[ConditionRule, int]] = {}
        immune = set(map(condition_key, sheet.immune))
        waiting = [*map(self.read_condition, sheet.traits), *sheet.conditions]
        for held in waiting:
            named = held if held.value else self.read_condition(held.name)
            if (rule := self.condition_rule(named.name)) is None:
                continue
            if (key := condition_key(rule.name)) not in found:
                included = (name for name in rule.includes if condition_key(name) not in immune)
                waiting += map(self.read_condition, included)
            found[key] = rule, max(named.value, found.get(key, (rule, 1))[1])
        return list(found.values())


def is_fact(name: str) -> bool:
    return stat_key(name) in FACTS or stat_key(name).endswith("_harm")


def nearest(typed: str, known: Iterable[str]) -> str:
    """A sentence that suggests what was meant, with a space before it, or nothing."""
    names = {name_key(name): name for name in known}
    close = get_close_matches(name_key(typed)[:100], names, 1, 0.5)
    return f" Did you mean {names[close[0]]}?" if close else ""
