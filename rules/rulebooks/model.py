"""A rulebook that has been read and checked. Its tables are keyed by `stat_key`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal, NamedTuple

from rules.dice.formulas import Formula
from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.sheet import Action, Sheet, stat_key

Grade = Literal["miss", "hit", "critical"]

CHECK = "check"
"""The kind that a plain check uses, by filling in the first value that it takes."""
LOSES_TURN = "loses_turn"
"""The stat that costs a character their turn while it is above 0."""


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


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    takes: dict[str, Value]
    rolls: dict[str, Value]
    outcomes: tuple[Outcome, ...]
    uses: frozenset[str] = frozenset()
    """Which of `modifier` and `edge` it reads."""
    reads_target: bool = False
    """Whether any of its formulas uses a stat of the target's."""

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
    conditions: dict[str, dict[str, Formula]] = field(default_factory=dict)
    """By `name_key`."""
    condition_names: tuple[str, ...] = ()
    kinds: dict[str, Kind] = field(default_factory=dict)
    rests: tuple[Rest, ...] = ()
    checks: dict[str, str] = field(default_factory=dict)
    examples: tuple[Example, ...] = ()

    @property
    def first_track(self) -> str:
        return next(iter(self.tracks.values()))

    @property
    def stat_names(self) -> list[str]:
        tracks = [name + end for name in self.tracks.values() for end in ("", "_max")]
        return [*tracks, *(it.name for it in self.stats.values())]

    def kind_of(self, action: Action) -> Kind:
        if not action.kind:
            return GIVING
        if kind := self.kinds.get(stat_key(action.kind)):
            return kind
        raise Refusal(
            f"{action.name} is of the kind “{action.kind}”, which the rulebook {self.name} "
            "lacks. Edit the sheet."
        )


def nearest(typed: str, known: Iterable[str]) -> str:
    """A sentence that suggests what was meant, with a space before it, or nothing."""
    names = {name_key(name): name for name in known}
    close = get_close_matches(name_key(typed)[:100], names, 1, 0.5)
    return f" Did you mean {names[close[0]]}?" if close else ""
