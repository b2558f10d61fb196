"""A tracker as it is stored.

Each round holds one turn for each combatant, and each turn has a place that sorts. The tracker
points at a place. A change can move a turn that is still to come, but never makes a second one,
so nobody gains or loses a turn; and no place depends on a hidden combatant, so none shows.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rules.initiative.stats import Stats
from rules.rulebooks.sheet import Action, Track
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
    whose: int | None = None
    """The number of the combatant whose turns count, if not its bearer; or who forces the save."""
    at_start: bool = False
    """It ends as that turn starts."""
    save: Action | None = None
    """It ends when this action, repeated at the end of its bearer's turn, misses."""

    @property
    def is_lasting(self) -> bool:
        return self.rounds is None and self.save is None


@dataclass(slots=True)
class Aim:
    """What whoever is up has chosen on the board for their next action."""

    targets: list[int] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    made: int = 0
    """How many attacks they have made in this turn."""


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
    tracks: dict[str, Track] = field(default_factory=dict)
    """Beside the hit points."""
    temporary: int = 0
    out: bool | None = None
    """Whether the game's rulebook has them down."""
    foe: int | None = None
    """The number of the combatant whom they last attacked."""

    @property
    def is_down(self) -> bool:
        return self.hp == 0 if self.out is None else self.out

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
    spent: bool = False
    """Taken early, together with the rest of a horde."""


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
    """Rises with each turn and each action in it, on undo too, and for nothing unseen."""
    furthest_round: int = 1
    track: str = ""
    """What the game's rulebook calls hit points; empty if it has no rulebook."""
    aim: Aim = field(default_factory=Aim)

    @property
    def begun(self) -> bool:
        return bool(self.now.place)

    @property
    def round(self) -> Round:
        return self.rounds[self.now.round - self.rounds[0].number]

    @property
    def acting(self) -> Combatant | None:
        place = self.now.place
        up = (self.combatants[n] for n, it in self.round.turns.items() if it.place == place)
        return next((it for it in up if not it.hidden), None)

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
            bonus = stats.speed if stats.bonus is None else stats.bonus
            base = rolled if stats.roll else rolled + bonus
        return base + sum(stats.edges.values())
