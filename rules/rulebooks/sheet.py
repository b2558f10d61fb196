"""A character's sheet, in any rulebook. `sheet_text` reads and writes it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, TypeVar

from rules.dice.formulas import is_name
from rules.names import find_named, name_key
from rules.refusal import Refusal

T = TypeVar("T")

MAX_NUMBER = 999_999
MAX_STATS = 100
MAX_ACTIONS = 40
MAX_ITEMS = 60
MAX_TIMES = 10
MAX_LABEL = 60
MAX_NOTES = 20_000

MAX_ROUTINES = 10
MAX_ROUTINE_LENGTH = 20
MAX_ROUNDS = 100_000
MAX_TRAITS = 150
MAX_SLOT = 9
ROUNDS_A_MINUTE = 10
ROUNDS_AN_HOUR = 60 * ROUNDS_A_MINUTE
"""These two are a fight's. The game's clock can have longer rounds."""

Until = Literal["", "my start", "my end", "their start", "their end", "this turn", "saved"]
TimeUnit = Literal["round", "minute", "hour", "day"]
TriggerMoment = Literal[
    "fight starts",
    "fight ends",
    "round starts",
    "round ends",
    "turn starts",
    "turn ends",
    "other turn ends",
    "rolls",
    "hits",
    "is hit",
    "harmed",
    "goes down",
    "ally goes down",
    "morale",
    "foe leaves",
]
ROLL_MOMENTS: tuple[TriggerMoment, ...] = ("rolls", "is hit", "hits")
"""Those between a roll and its landing, in the order in which they come."""
TriggerAim = Literal["self", "other", "foe", "foes", "allies", "everyone"]
StandingAnswer = Literal["always", "never", "ask"]

RANGED = "ranged"
"""The value that is 1 for a shot, unless the action says otherwise."""
ARMS_LENGTH = 5
NEVER_REFILLED = "never"
PARTLY_REFILLED = re.compile(r"(.+ rest) or ([1-9][0-9]{0,2}) per (.+ rest)")
"""One of `Sheet.refills` for a track that one rest fills, and another adds to."""

MEASURED_THING = re.compile(
    r"[0-9]+(?:-|(?: ?(?:ft|feet|foot|yards?|yd|m|metres?|meters?)\.?|['’]) "
    r"| ?(?:lbs?|pounds?|kg|oz)\.? (?!of )| ?(?:[pgesc]p|gc) (?!(?:pieces?|coins?)\.?$))\S",
    re.I,
)
"""The start of a name such as “50 ft rope” or “50 gp gem”, whose number is no count."""

COUNT_LAST = re.compile(r"(.+?) ?(?: [x×] ?([0-9]{1,6})|\(x?([0-9]{1,6})x?\))", re.I)
"""“Rations x5” or “Arrows (20)”."""
# A word that follows a value with no operator before it, and ends a term of the sum.
_DAMAGE_TYPE = re.compile(r"([\w)%!}]+) +([^\W\d_]{2,})(?= *(?:\+|$))")


@dataclass(slots=True)
class Track:
    """Replaced and never changed. It is not frozen only because every blow makes one."""

    current: int
    maximum: int

    def __str__(self) -> str:
        return f"{self.current}/{self.maximum}"


@dataclass(frozen=True, slots=True)
class Gives:
    """A condition that an action puts on its targets, and when it ends."""

    condition: str
    length: str = ""
    """A number or dice, counted in `unit`."""
    until: Until = ""
    """The start or end of someone's turn, or a repeat of the save."""
    unit: TimeUnit = "round"
    value: str = ""
    """A formula for the condition's value."""
    test: str = ""
    """A formula that must be true before the blow lands, or the condition is not given."""


@dataclass(frozen=True, slots=True)
class Trigger:
    """When an action happens by itself, and to whom."""

    moment: TriggerMoment
    test: str = ""
    aim: TriggerAim = "self"
    """The "other" is whoever else the moment is about, such as the attacker."""
    even_down: bool = False
    offer: bool | None = None
    """Whether its owner is asked. With None they are asked if it costs them anything."""
    together: bool = False
    """Whether copies of a creature share one roll."""
    strikes: bool = False
    """Whether it is one of its owner's melee attacks."""


@dataclass(frozen=True, slots=True)
class Action:
    name: str
    kind: str = ""
    """Empty if it only gives a condition."""
    values: dict[str, str] = field(default_factory=dict)
    """Formulas for what the kind takes, with any types of damage: `1d6+2 piercing + 1d4 poison`."""
    area: bool = False
    costs: dict[str, int] = field(default_factory=dict)
    gives: Gives | None = None
    times: int = 1
    """More than 1 makes it a routine of its own."""
    budget: tuple[str, ...] | None = None
    """What it takes of a turn, if not one action."""
    tags: tuple[str, ...] = ()
    most_targets: int = 0
    """For an area: 0 if there is no limit."""
    always_hits: bool = False
    follow_up: "Action | None" = None
    trigger: Trigger | None = None
    gains: Gives | None = None
    """A condition for the actor, whatever the outcome."""
    clears: tuple[str, ...] = ()
    revives: bool = False
    """Whether its healing works on the dead."""
    aim: Literal["", "self", "foes", "allies"] = ""
    """Whom it is for, if its kind does not say. With "self" it can have no other target."""
    concentration: bool = False
    reach: int = 0
    """Its range in feet."""
    level: int | None = None
    """A spell's lowest slot, which is 0 for a cantrip."""
    at_will: bool = False
    """Whether a spell takes no slot."""
    value: int = 0
    """The slot that it is cast with, or the value of the condition or entry that brings it."""
    carrier: str = ""
    """The name of the condition that brings it."""
    darts: int = 1
    """How many rolls it makes for one price, each at a target of its own."""
    counts: dict[str, str] = field(default_factory=dict)
    """Formulas for any of `times`, `most_targets` and `darts`."""
    costs_healing: bool = False
    """Whether it costs as much as it heals."""
    note: str = ""
    """What it leaves to the GM."""
    wording: str = ""
    """What a card says of it, where its formulas would not say that plainly."""
    weapon: str = ""
    """The name of the attack that a trigger strikes with."""
    has_long_reach: bool = False
    """Whether it is a melee attack at the whole of its range, as a tentacle is."""

    @property
    def is_shot(self) -> bool:
        """Whether it is tagged as a shot, is `ranged`, has a range, or uses BS."""
        written = look_up(self.values, RANGED)
        has_range = self.reach > ARMS_LENGTH and not self.has_long_reach
        is_ranged = has_range if written is None else written != "0"
        uses_bs = stat_key(look_up(self.values, "skill") or "") == "bs"
        return is_ranged or uses_bs or "shot" in self.tags

    @property
    def can_be_thrown(self) -> bool:
        """Whether it is a melee attack in its own zone, and a shot into another."""
        is_weapon = self.level is None and self.reach > 2 * ARMS_LENGTH
        return is_weapon and not self.has_long_reach and look_up(self.values, RANGED) == "0"


@dataclass(frozen=True, slots=True)
class Condition:
    """A condition that someone has, from one source."""

    name: str
    value: int = 0
    source: str = ""
    """The name of the action that gave it."""
    rounds: int | None = None
    """How long it was given for."""
    last_round: int | None = None
    """The round on the game's clock in which it ends."""
    whose: int | None = None
    """The number of the combatant with whose turn it ends, if not its bearer."""
    at_start: bool = False
    """It ends as that turn starts."""
    save: Action | None = None
    """It ends when this action, repeated at the end of its bearer's turn, misses."""
    giver: int | None = None
    """The number of the combatant who gave it."""
    bond: str = ""
    """Shared with the concentration that keeps it up."""
    in_minutes: bool = False
    """Whether its length was minutes or more, which the game's turns and hours use up."""

    @property
    def label(self) -> str:
        return f"{self.name} {self.value}" if self.value else self.name

    def has_run_out(self, time: int) -> bool:
        return self.last_round is not None and self.last_round < time


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    count: int = 1

    def __str__(self) -> str:
        has_no_count = not self.name[0].isdigit() or MEASURED_THING.match(self.name)
        bare = self.count == 1 and has_no_count and not COUNT_LAST.fullmatch(self.name)
        return self.name if bare else f"{self.count} {self.name}"


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str = ""
    stats: dict[str, str] = field(default_factory=dict)
    """Formulas. One for a rulebook's track, such as `HP 2d8`, stays here until `made`."""
    tracks: dict[str, Track] = field(default_factory=dict)
    actions: tuple[Action, ...] = ()
    resists: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    """Types of damage, and conditions."""
    vulnerable: tuple[str, ...] = ()
    items: tuple[Item, ...] = ()
    conditions: tuple[Condition, ...] = ()
    temporary: int = 0
    notes: str = ""
    routines: tuple[tuple[str, ...], ...] = ()
    """Each is the names of the actions that are made for one action."""
    traits: tuple[str, ...] = ()
    refills: dict[str, str] = field(default_factory=dict)
    """By track: "turn", "fight", "recharge 5", "short rest" or "never"."""
    answers: dict[str, StandingAnswer] = field(default_factory=dict)
    """By the name of an offer."""
    reminders: tuple[str, ...] = ()
    """Rules that the GM applies by hand, and is shown on this character's turn."""

    def track(self, name: str) -> Track | None:
        return look_up(self.tracks, name)

    def action(self, typed: str) -> Action:
        return find_named(typed, self.actions, lambda it: it.name, noun=f"action of {self.name}'s")

    def with_track(self, name: str, track: Track) -> "Sheet":
        keys = (stat_key(name), f"{stat_key(name)}_max")
        stats = {it: text for it, text in self.stats.items() if stat_key(it) not in keys}
        return replace(self, stats=stats, tracks=_with(self.tracks, name, track))

    def with_stat(self, name: str, formula: str) -> "Sheet":
        tracks = {it: at for it, at in self.tracks.items() if stat_key(it) != stat_key(name)}
        return replace(self, stats=_with(self.stats, name, formula), tracks=tracks)

    def with_item(self, name: str, more: int) -> "Sheet":
        """With more of it, or with fewer if `more` is below 0."""
        items = {name_key(it.name): it for it in self.items}
        held = items.get(name_key(name), Item(name, 0))
        if held.count + more < 0:
            raise Refusal(f"{self.name} has only {held.count} of “{held.name}”.")
        items[name_key(name)] = Item(held.name, held.count + more)
        if len(items) > MAX_ITEMS or held.count + more > MAX_NUMBER:
            raise Refusal(f"A sheet holds at most {MAX_ITEMS} items, and {MAX_NUMBER:,} of each.")
        return replace(self, items=tuple(it for it in items.values() if it.count))


@lru_cache(maxsize=4096)
def stat_key(name: str) -> str:
    """What two spellings of one stat, value or kind share."""
    return name_key(name).replace(" ", "_")


@lru_cache(maxsize=4096)
def condition_key(name: str) -> str:
    """Return what two spellings of one condition share, British and American ones included."""
    return name_key(name).replace("z", "s").replace("’", "'")


def look_up(table: Mapping[str, T], name: str) -> T | None:
    key = stat_key(name)
    return next((value for it, value in table.items() if stat_key(it) == key), None)


def damage_parts(text: str) -> list[tuple[str, str]]:
    """Each formula with its type, which is empty if there is none.

    Terms after the last type have that type, so `1d6 fire + 2` is all fire.
    """
    parts: list[tuple[str, str]] = []
    start = 0
    for found in _DAMAGE_TYPE.finditer(text):
        is_operator = found[1].lower() in ("and", "or", "not", "x")
        is_notation = found[2].lower() in ("adv", "dis", "advantage", "disadvantage", "kh", "kl")
        if not (is_operator or is_notation) and is_name(found[2]):
            parts.append((text[start : found.end(1)].lstrip("+ "), name_key(found[2])))
            start = found.end()
    if not parts:
        return [(text, "")]
    if rest := text[start:].strip():
        parts[-1] = (f"{parts[-1][0]} {rest}", parts[-1][1])
    return parts


def _with(table: Mapping[str, T], name: str, value: T) -> dict[str, T]:
    spelling = next((it for it in table if stat_key(it) == stat_key(name)), name)
    return {**table, spelling: value}
