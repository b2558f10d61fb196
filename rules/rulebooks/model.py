"""A rulebook that has been read and checked. Its tables are keyed by `stat_key`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Literal, NamedTuple

from rules.dice.formulas import Formula, names_in, parse_formula
from rules.encounters.game_time import Span
from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.sheet import MAX_NUMBER, Action, Condition, Sheet, condition_key, stat_key

Grade = Literal["miss", "hit", "critical"]
GRADES: tuple[Grade, ...] = ("miss", "hit", "critical")
OrderOfPlay = Literal[
    "speed",
    "rolled",
    "rolled each round",
    "sides",
    "sides each round",
    "party first",
    "cards each round",
]
ConditionEnd = Literal["attacks", "is attacked", "saves", "harmed"]

CHECK = "check"
"""The kind that a plain check uses, by filling in the first value that it takes."""
SAVE = "save"
"""The kind that a plain saving throw uses, in the same way."""
DIFFICULTY = "DC"
"""The value that a check or a save is made against, where its kind takes one."""
LOSES_TURN = "loses_turn"
"""The stat that costs a character their turn while it is above 0."""


PLAYER = "player"
"""A stat that is 1 for a player's character, unless the rulebook or the sheet has its own."""
REGENERATES = "regenerates"
"""A stat that is 1 for a sheet with a trigger that heals it even when it is down."""
FLIES, IMMOBILE, EXTRA_LINKS = "Fly", "immobile", "extra_links"
"""Stats that, above 0, make a flier, forbid moving, and add to the links crossed in a turn."""
IN_A_ZONE = "In a zone"
"""A condition that everyone has while a fight has zones, if the rulebook knows it."""
REACTION = "reaction"
"""The part of a turn's budget that is spent between its owner's turns."""
FACTS = (
    *("value", "slot", "giver", "foe", "moved", "initiative", "my_turn"),
    *("harm", "lost", "excess", "critical", "grade", "failed", "joined"),
    *("round", "attacks", "allies", "fallen", "helpers", "players"),
    *("distance", "apart", "near", "engaged", "climbed", "caught"),
)
"""What may follow `this.`, beside the harm of one type and what describes an action."""
A_SLIP = 0.75
"""The likeness at which a word is taken for a misspelling, even where any word would do."""

_VALUED = re.compile(r"(.+) ([0-9]{1,3})")
_STAT_CHANGE = re.compile(r"(\w[\w ]*?) ?([-+−]) ?([0-9]*d?[0-9]{1,4})")


class Value(NamedTuple):
    name: str
    formula: Formula
    text: str = ""
    """The formula as the rulebook writes it."""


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
    conditions: tuple[str, ...] = ()
    clears: tuple[str, ...] = ()
    detail: tuple[Formula, tuple[str, ...]] | None = None
    """Picks a word to show beside the name, such as where a blow landed."""
    lowers: tuple[str, ...] = ()
    """Conditions whose value falls by 1."""
    temporary: Formula | None = None
    table: str = ""
    """The name of one of the GM's random tables, to be rolled on."""
    adds: Formula | None = None
    """This and the rest change the roll that set a trigger off."""
    blocks: Formula | None = None
    becomes: Grade | Literal["", "success"] = ""
    rerolls: tuple[int, int] | None = None
    """The lowest and the highest face that are thrown again."""

    @property
    def turns_roll(self) -> bool:
        return any((self.adds, self.blocks, self.becomes, self.rerolls))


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
    facts: frozenset[str] = frozenset()
    """The words that its formulas have after `this.`."""
    is_attack: bool = False
    roller: Literal["actor", "target"] = "actor"
    together: bool = False
    """Whether only the highest harm counts, of those who attack one target together."""
    highest: frozenset[str] = frozenset()
    """The values in which `d8+d8` means the higher die."""
    pools: frozenset[str] = frozenset()
    """The values whose dice are also read one by one."""
    answers: bool = False
    """Whether it is a trigger's own, so that `this.` describes the action that set it off."""

    @property
    def harms(self) -> bool:
        return any(it.harm is not None for it in self.outcomes)

    @property
    def is_hostile(self) -> bool:
        """Whether it is usually aimed at the other side."""
        if self.harms:
            return True
        if any(each.heal or each.temporary or each.turns_roll for each in self.outcomes):
            return False
        is_contest = self.reads_target and stat_key(self.name) != CHECK
        return is_contest or any(
            it.conditions or any(change.of_target for change in it.changes) for it in self.outcomes
        )


GIVING = Kind("", {}, {}, (Outcome("Done", "hit"),))
"""The kind of an action that only gives or clears conditions."""


def _built_in(name: str, outcome: Outcome, *, takes_amount: bool = False) -> Kind:
    takes = {"amount": Value("amount", parse_formula("0"))} if takes_amount else {}
    return Kind(name, takes, {}, (outcome,), facts=frozenset(["harm"]), answers=True)


_AMOUNT = parse_formula("amount")
TURNING_KINDS = {
    kind.name: kind
    for kind in (
        _built_in("adds", Outcome("", "hit", adds=_AMOUNT), takes_amount=True),
        _built_in("blocks", Outcome("", "hit", blocks=_AMOUNT), takes_amount=True),
        _built_in("halves", Outcome("", "hit", blocks=parse_formula("(this.harm + 1) / 2"))),
        _built_in("rerolls", Outcome("", "hit", rerolls=(1, MAX_NUMBER))),
        _built_in("succeeds", Outcome("", "hit", becomes="success")),
    )
}
"""Every rulebook has these, for triggers that change a roll before it lands."""


@dataclass(frozen=True, slots=True)
class ConditionRule:
    """What a condition does to whoever has it."""

    name: str
    stats: dict[str, Formula] = field(default_factory=dict)
    includes: tuple[str, ...] = ()
    brings: tuple[str, ...] = ()
    """Conditions that are given along with it, and outlast it."""
    stopped_by: tuple[str, ...] = ()
    """Conditions, immunity to any of which is immunity to this one."""
    resists: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    vulnerable: tuple[str, ...] = ()
    triggers: tuple[Action, ...] = ()
    ends_with_fight: bool = False
    harmful: bool = False
    """Whether an action that only gives it is aimed at a foe."""
    gone: bool = False
    """Whether its bearer has left the fight."""
    stacks: bool = False
    """Whether giving it again adds to its value."""
    bound: bool = False
    """Whether it ends when its giver cannot act."""
    shuns_giver: bool = False
    """Whether the autopilot moves its bearer no nearer to its giver."""
    spares_giver: bool = False
    """Whether its bearer cannot aim a hostile action at its giver."""
    ends_when: Formula | None = None
    ends_on: tuple[ConditionEnd, ...] = ()
    tags: tuple[str, ...] = ()
    """Those that its bearer's attacks gain."""
    turn: dict[str, int] = field(default_factory=dict)
    """What it adds to a turn's budget."""
    actions: tuple[str, ...] = ()
    """The library's entries that its bearer can use."""
    shows_value: bool = True
    """False if its value is only for its formulas, as a spell's DC is."""

    @property
    def changes_maximums(self) -> bool:
        return any(key.endswith("_max") for key in self.stats)


FLED = ConditionRule("Fled", ends_with_fight=True, harmful=True, gone=True)
CONCENTRATING = ConditionRule("Concentrating")
_EVERY_BOOKS = {condition_key(rule.name): rule for rule in (FLED, CONCENTRATING)}
"""Every rulebook knows these, unless it has its own."""


@dataclass(frozen=True, slots=True)
class Rest:
    name: str
    tracks: dict[str, Formula]
    refills: bool = False
    """Whether it fills the tracks that a sheet has and the rulebook does not."""
    clears: tuple[str, ...] | bool = False
    lowers: tuple[str, ...] = ()
    length: Span = Span(8, "hour")  # noqa: RUF009
    needs: Formula | None = None
    """What must be true of someone who is to recover."""
    ends_temporary: bool = False
    spends: tuple[str, Formula] | None = None
    """A track that is spent point by point, and what each point heals."""


@dataclass(frozen=True, slots=True)
class Coin:
    name: str
    worth: int
    other_names: tuple[str, ...] = ()
    is_change: bool = True
    """Whether change is given in it."""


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
    dead: Formula | None = None
    order_of_play: OrderOfPlay = "speed"
    library: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Each entry's name and text, by `name_key`."""
    common: tuple[str, ...] = ()
    """The entries that everyone has."""
    coins: tuple[Coin, ...] = ()
    """From the most valuable to the least."""

    @property
    def first_track(self) -> str:
        return next(iter(self.tracks.values()), "HP")

    @cached_property
    def main_action(self) -> str:
        return next(iter(self.budget))

    @property
    def stat_names(self) -> list[str]:
        tracks = [name + end for name in self.tracks.values() for end in ("", "_max")]
        return [*tracks, *(it.name for it in self.stats.values())]

    def kind_of(self, action: Action) -> Kind:
        if not action.kind:
            return GIVING
        own = self.kinds.get(stat_key(action.kind)) or self.trigger_kinds.get(action.kind)
        if kind := own or TURNING_KINDS.get(action.kind):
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
        return _EVERY_BOOKS.get(key)

    def read_condition(self, typed: str) -> Condition:
        """Read “paralysed” or “Frightened 2”, giving a known name the rulebook's spelling."""
        if rule := self.condition_rule(typed):
            return Condition(rule.name)
        valued = _VALUED.fullmatch(typed)
        if valued and (rule := self.conditions.get(condition_key(valued[1]))):
            return Condition(rule.name, int(valued[2]))
        return Condition(typed)

    def as_shown(self, held: Condition) -> Condition:
        rule = self.condition_rule(held.name) if held.value else None
        return replace(held, value=0) if rule and not rule.shows_value else held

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
                waiting += (
                    replace(part, value=part.value or named.value)
                    for part in map(self.read_condition, included)
                )
            found[key] = rule, max(named.value, found.get(key, (rule, 1))[1])
        return list(found.values())

    @cached_property
    def target_stats(self) -> frozenset[str]:
        """The stats of its target's that a kind of action reads."""
        formulas = [
            formula
            for kind in self.kinds.values()
            for formula in (
                *(value.formula for value in (*kind.takes.values(), *kind.rolls.values())),
                *(each for outcome in kind.outcomes for each in (outcome.when, outcome.harm)),
            )
            if formula is not None
        ]
        names = (name for formula in formulas for name in names_in(formula))
        return frozenset(stat_key(name.typed) for name in names if name.of_target)

    @cached_property
    def action_words(self) -> frozenset[str]:
        """What can follow `this.` to describe an action: its kind, tags, values and stats."""
        kinds = self.kinds.values()
        values = (key for kind in kinds for key in (*kind.takes, *kind.rolls))
        words = (*self.kinds, *values, *self.tags, *self.stat_names, "attack", "spell", "area")
        return frozenset(map(stat_key, (*words, "always_hits", "cantrip")))


def is_fact(name: str) -> bool:
    return stat_key(name) in FACTS or stat_key(name).endswith("_harm")


def nearest(typed: str, known: Iterable[str], likeness: float = 0.5) -> str:
    """A sentence that suggests what was meant, with a space before it, or nothing."""
    names = {name_key(name): name for name in known}
    close = get_close_matches(name_key(typed)[:100], names, 1, likeness)
    return f" Did you mean {names[close[0]]}?" if close else ""
