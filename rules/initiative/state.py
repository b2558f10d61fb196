"""A tracker as it is stored.

Each round holds one turn for each combatant, and each turn has a place that sorts. The tracker
points at a place. A change can move a turn that is still to come, but never makes a second one,
so nobody gains or loses a turn; and no place depends on a hidden combatant, so none shows.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rules.initiative.stats import Stats
from rules.sides import ENEMIES, PARTY, side_name

Mode = Literal["speed", "rolled", "rolled each round", "sides", "sides each round"]
Place = tuple[int, ...]

HIDDEN_MARK = "(hidden)"


class Moment(NamedTuple):
    round: int
    place: Place
    """Empty before the first turn."""


_OUTSET = Moment(1, ())


@dataclass(slots=True)
class Condition:
    name: str
    rounds: int | None = None
    last_round: int = 0
    """It ends with its bearer's turn in this round. Nothing counts down, so Back is exact."""


@dataclass(slots=True)
class Combatant:
    number: int
    """In order of joining. It counts hidden combatants, so it is never shown."""
    kind: str
    """The name without the number that tells copies apart."""
    name: str
    stats: Stats
    owner_user_id: int | None = None
    hidden: bool = False
    rolled: int = 0
    hp: int | None = None
    max_hp: int = 0
    hp_hidden: bool = False
    conditions: list[Condition] = field(default_factory=list)
    character_id: int | None = None
    """The saved character whom this is, or is a copy of."""

    @property
    def owner_id(self) -> int | None:
        return self.owner_user_id

    @property
    def label(self) -> str:
        """Unique in a tracker. Hidden combatants are named apart, so no name clashes with one."""
        return f"{self.name} {HIDDEN_MARK}" if self.hidden else self.name

    @property
    def side(self) -> str:
        return side_name(self.stats.side) or (ENEMIES if self.owner_user_id is None else PARTY)


@dataclass(slots=True)
class Turn:
    rolled: int
    place: Place = ()
    delayed: bool = False
    delayed_from: tuple[Place, ...] = ()
    """Where it has been, so that Back can take each delay back."""


@dataclass(slots=True)
class Round:
    number: int
    sides: list[str] = field(default_factory=list)
    turns: dict[int, Turn] = field(default_factory=dict)
    """By combatant's number."""


@dataclass(slots=True)
class Tracker:
    mode: Mode = "speed"
    dice: str = "1d20"
    ended: bool = False
    combatants: dict[int, Combatant] = field(default_factory=dict)
    rounds: list[Round] = field(default_factory=lambda: [Round(1)])
    """The latest few, kept so that Back and then Next finds the same order."""
    now: Moment = _OUTSET
    joined: int = 0
    fight: int = 1
    """How many fights this tracker has been used for."""
    revision: int = 1
    """Rises whenever the turn passes, on undo too, and for nothing that players cannot see."""
    furthest_round: int = 1

    @property
    def begun(self) -> bool:
        return bool(self.now.place)

    @property
    def round(self) -> Round:
        return self.rounds[self.now.round - self.rounds[0].number]

    @property
    def acting(self) -> Combatant | None:
        return next((it for at, it in self.turns() if at == self.now and not it.hidden), None)

    def turns(self) -> Iterator[tuple[Moment, Combatant]]:
        """Every turn of the rounds that are kept, in order."""
        for kept in self.rounds:
            for number, turn in sorted(kept.turns.items(), key=lambda pair: pair[1].place):
                yield Moment(kept.number, turn.place), self.combatants[number]

    def seen(self, *, secrets: bool = False) -> list[Combatant]:
        return [it for it in self.combatants.values() if secrets or not it.hidden]

    def score(self, combatant: Combatant, rolled: int) -> int:
        stats = combatant.stats
        base = stats.speed
        if self.mode.startswith("rolled"):
            base = rolled if stats.roll else rolled + stats.speed
        return base + sum(stats.edges.values())
