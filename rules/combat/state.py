"""A fight's combatants, and the order of their turns.

Each round holds one turn for each combatant, and each turn has a place that sorts. The tracker
points at a place. A change can move a turn that is still to come, but never makes a second one,
so nobody gains or loses a turn; and no place depends on a hidden combatant, so none shows.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from functools import partial
from operator import attrgetter
from typing import Annotated, Literal, NamedTuple, TypeVar

from pydantic import Field, GetPydanticSchema

from rules.combat.blows import HeldBlow
from rules.combat.orders import NO_ORDERS, Squad, StandingOrders
from rules.combat.questions import Question
from rules.combat.stats import Stats
from rules.combat.zones import Ground
from rules.rulebooks.characters import NO_RULEBOOK
from rules.rulebooks.compiled import Profile, build_of, profile_of
from rules.rulebooks.model import OrderOfPlay
from rules.rulebooks.sheet import Condition, Sheet, Track
from rules.sides import ENEMIES, PARTY

T = TypeVar("T")

Secrecy = Literal["shown", "roughly", "hidden"]
Looks = Literal["", "unhurt", "hurt", "badly hurt", "barely standing"]
Place = tuple[int, ...]
Derived = Annotated[T, Field(exclude=True), GetPydanticSchema(lambda _, schema: schema(object))]
"""Worked out afresh whenever what it follows from changes, and never stored."""

SIDE_MODES = ("sides", "sides each round", "party first")
CARDS: OrderOfPlay = "cards each round"
ROLLED_MODES = ("rolled", "rolled each round")
_CHANCE_MODES = frozenset((CARDS, *ROLLED_MODES))
HIDDEN_MARK = "(hidden)"
PLACE_OF = attrgetter("place")

_BLANK = profile_of(build_of(NO_RULEBOOK, Sheet()), (), ())


class Moment(NamedTuple):
    round: int
    place: Place
    """Empty before the first turn."""


moment_of: Callable[[tuple[int, Place]], Moment] = partial(tuple.__new__, Moment)
"""Makes one in half the time that its class takes, for the sake of each turn."""
_OUTSET = Moment(1, ())


@dataclass(frozen=True, slots=True)
class SideRecord:
    """What a side's morale remembers."""

    wavered: int = 0
    """1 after its first loss, and 2 once half of it is lost."""
    cleared: int = 0
    """How many of its fallen have been taken off the tracker."""


@dataclass(frozen=True, slots=True)
class Gathering:
    """Attacks that are being made together, and have yet to land."""

    team: str
    kind: str
    """That of the copies who attack, or empty if any of the side may join in."""
    blows: dict[int, HeldBlow] = field(default_factory=dict)
    """The highest so far, by its target's number."""


@dataclass(frozen=True, slots=True)
class Loan:
    """A player is away, and has said who plays their characters."""

    owner_user_id: int | None
    borrower_user_id: int | None = None
    """None for the autopilot."""


@dataclass(slots=True)
class Aim:
    """What whoever is up has chosen on the board for their next action."""

    targets: list[int] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    spell: str = ""
    """One whose slot is still to be picked."""
    page: int = 0
    """Of the menu of actions, counting from 1; or 0 for the usual buttons."""


@dataclass(slots=True, eq=False)
class Combatant:
    """Anyone whom an action can reach, on the tracker or outside it."""

    number: int
    """In order of joining; 0 outside the tracker. It counts the hidden, so it is never shown."""
    kind: str
    """The name without the number that tells copies apart."""
    name: str
    stats: Stats = Stats()  # noqa: RUF009
    owner_user_id: int | None = None
    tracks: dict[str, Track] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()
    temporary: int = 0
    hidden: bool = False
    secrecy: Secrecy = "shown"
    """How much players may know of its numbers."""
    rolled: int = 0
    character_id: int | None = None
    """The saved character whom this is, or is a copy of."""
    pattern: str = ""
    """The key in `Tracker.patterns` of the sheet that this is a copy of."""
    foe: int | None = None
    """The number of the combatant whom they last attacked."""
    is_hand_to_hand: bool = False
    """Whether that was with a melee attack."""
    zone: int = 0
    came_from: int | None = None
    """The zone from which they walked into this one."""
    moved: bool = False
    """Whether they have crossed a link in their latest turn."""
    squad: Squad = Squad()  # noqa: RUF009
    orders: StandingOrders = NO_ORDERS
    unclaimed: bool = False
    """Whether this is a prepared battle's hero, whom no player has picked."""
    lasting: Derived[bool] = False
    """Whether this is a player's character, whose tracks and conditions are kept on their sheet."""
    profile: Derived[Profile] = _BLANK
    team: Derived[str] = ""
    """The key of their side."""
    is_down: Derived[bool] = False
    is_standing: Derived[bool] = True
    """Neither down nor gone, even if unable to act."""

    @property
    def owner_id(self) -> int | None:
        return self.owner_user_id

    @property
    def is_player(self) -> bool:
        """Whether the rules for a player's character apply."""
        return self.unclaimed or self.owner_user_id is not None

    @property
    def arrives(self) -> int:
        """The round before which they take no part."""
        return self.orders.from_round

    @property
    def points(self) -> Track | None:
        """The track that harm and healing go to."""
        return self.tracks.get(self.profile.first_track or "")

    @property
    def tracks_in_force(self) -> dict[str, Track]:
        """Their tracks, with each maximum as their conditions have changed it."""
        if not self.profile.changes_maximums:
            return self.tracks
        return {
            name: Track(track.current, self.profile.stat(f"{name}_max", self.tracks))
            for name, track in self.tracks.items()
        }

    @property
    def points_in_force(self) -> Track | None:
        return self.tracks_in_force.get(self.profile.first_track or "")

    @property
    def can_act(self) -> bool:
        if self.profile.may_lose_turn:
            return self.is_standing and not self.profile.loses_turn(self.tracks)
        return self.is_standing

    @property
    def is_dead(self) -> bool:
        return self.is_down and self.profile.is_dead(self.tracks)

    def is_copy_of(self, other: "Combatant") -> bool:
        is_alike = (self.kind, self.team) == (other.kind, other.team)
        return is_alike and not (self.is_player or other.is_player)

    @property
    def looks(self) -> Looks:
        """How hurt they are, for those who may not know their points."""
        if (points := self.points_in_force) is None:
            return ""
        if points.current >= points.maximum:
            return "unhurt"
        if 2 * points.current > points.maximum:
            return "hurt"
        return "badly hurt" if 4 * points.current > points.maximum else "barely standing"

    @property
    def is_secret(self) -> bool:
        """Whether players may know none of its numbers."""
        return self.hidden or self.secrecy == "hidden"

    @property
    def is_open(self) -> bool:
        """Whether players may know all of its numbers."""
        return self.secrecy == "shown" and not self.hidden

    @property
    def label(self) -> str:
        """Unique in a tracker. Hidden combatants are named apart, so no name clashes with one."""
        return f"{self.name} {HIDDEN_MARK}" if self.hidden else self.name

    @property
    def side(self) -> str:
        return self.stats.side or (ENEMIES if self.owner_user_id is None else PARTY)


@dataclass(slots=True)
class Turn:
    number: int
    """The combatant's."""
    rolled: int
    place: Place
    started: bool = False
    ended: bool = False
    skipped: bool = False
    """Lost, or taken early with the rest of a horde, so that the order passes over it."""
    paid: tuple[str, ...] = ()
    """What has been spent of its budget."""
    made: tuple[str, ...] = ()
    """The actions made so far of a routine that is under way."""
    attacks: int = 0
    has_cast: bool = False
    """Whether it has spent a spell slot."""
    caught_by: tuple[int, ...] = ()
    """The numbers of those who have used a lasting effect's action on the combatant in it."""
    crossed: int = 0
    """The links crossed for nothing."""
    ran: bool = False
    """Whether its action has bought one more."""
    delayed: bool = False
    delayed_from: tuple[Place, ...] = ()
    """Where it has been, so that Back can take each delay back."""


@dataclass(slots=True)
class Round:
    number: int
    sides: list[str] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    """In order of place."""

    def turn_of(self, number: int) -> Turn | None:
        for turn in self.turns:
            if turn.number == number:
                return turn
        return None


@dataclass(frozen=True, slots=True)
class Spoils:
    """What a fight that has ended leaves for the GM to award."""

    experience: int = 0
    """For the beaten foes who are no saved creatures, such as a prepared battle's own."""
    character_ids: tuple[int, ...] = ()
    """The players' characters who took part."""
    beaten_character_ids: tuple[int, ...] = ()
    """The saved creature of each other beaten foe. Its notes, which a fight lacks, may give XP."""


@dataclass(slots=True)
class Tracker:
    mode: OrderOfPlay = "speed"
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
    edition: int = 0
    """Rises whenever what the table can see changes."""
    furthest_round: int = 1
    track: str = ""
    """What the game's rulebook calls hit points; empty if it has no rulebook."""
    aim: Aim | None = None
    waiting: list[Combatant] = field(default_factory=list)
    """Copies of NPCs that play has changed outside the fight. Each is the next of its kind."""
    patterns: dict[str, Sheet] = field(default_factory=dict)
    """The sheets of the creatures in play, by name, for a copy whose creature is deleted."""
    is_mode_picked: bool = False
    """Until it is, each fight starts in the rulebook's own order of play."""
    question: Question | None = None
    asked: int = 0
    """How many questions there have been."""
    openings: tuple[int, ...] = ()
    """The number of an NPC, for each time that it may act between the last turn and this one."""
    lapsed: tuple[tuple[int, Condition], ...] = ()
    """What has run out since the last turn, and on whom. An earlier act still meets it."""
    shed: tuple[tuple[int, Condition], ...] = ()
    """Likewise, what the triggers at this turn's start have cleared from its owner."""
    unseen: tuple[int, ...] = ()
    """The hidden NPCs whose turns have passed since the last one, and end once they are played."""
    ground: Ground | None = None
    loans: tuple[Loan, ...] = ()
    noticed: tuple[str, ...] = ()
    """Each kind of combatant, with a type of harm or a condition that it was seen to withstand."""
    gathering: Gathering | None = None
    spoils: Spoils | None = None
    sides: dict[str, SideRecord] = field(default_factory=dict)
    """Replaced and never changed, like the other fields that a `Bookmark` keeps."""
    cursor: Derived[int] = field(default=0, compare=False)
    """Where in its round the current turn was last found. It is checked before it is trusted."""

    @property
    def begun(self) -> bool:
        return bool(self.now.place)

    @property
    def round(self) -> Round:
        return self.rounds[self.now.round - self.rounds[0].number]

    @property
    def turn(self) -> Turn | None:
        """The turn that the tracker points at, unless its owner has left."""
        # Play is mostly in the latest round, and no two turns have one object as their place.
        turns, place = self.rounds[-1].turns, self.now.place
        if self.cursor < len(turns) and (turn := turns[self.cursor]).place is place:
            return turn
        turns = self.round.turns
        index = self.cursor = bisect_left(turns, place, key=PLACE_OF)
        return turns[index] if index < len(turns) and turns[index].place == place else None

    @property
    def acting(self) -> Combatant | None:
        turn = self.turn
        combatant = self.combatants[turn.number] if turn else None
        return None if combatant is None or combatant.hidden else combatant

    def turns(self) -> Iterator[tuple[Moment, Combatant]]:
        """Yield every turn of the rounds that are kept, in order."""
        for kept in self.rounds:
            for turn in kept.turns:
                yield Moment(kept.number, turn.place), self.combatants[turn.number]

    def seen(self, *, secrets: bool = False) -> list[Combatant]:
        return [each for each in self.combatants.values() if secrets or not each.hidden]

    def player_of(self, owner_id: int | None) -> int | None:
        """Return who plays a user's characters: they, a borrower, or None for the autopilot."""
        borrowers = {loan.owner_user_id: loan.borrower_user_id for loan in self.loans}
        player_id = owner_id
        while player_id and player_id in borrowers:  # A borrower may be away too.
            player_id = borrowers.pop(player_id)
        return player_id

    def is_played_by(self, user_id: int, owner_id: int | None) -> bool:
        """Return whether a user owns someone's characters, or has been lent them."""
        return user_id in (owner_id, self.player_of(owner_id))

    def is_piloted(self, who: Combatant) -> bool:
        """Return whether the autopilot may play them."""
        if who.owner_user_id is None:
            return not who.orders.by_hand
        return self.player_of(who.owner_user_id) is None

    def squad_of(self, who: Combatant) -> list[Combatant]:
        everyone = self.combatants.values()
        if who.squad.number:
            return [each for each in everyone if each.squad.number == who.squad.number]
        return [each for each in everyone if each is who or each.is_copy_of(who)]

    def copy(self) -> "Tracker":
        """Return one that can be played on apart. It shares only what is never changed."""
        new = Tracker(*_VALUES[Tracker](self))
        new.combatants = {number: _copy(each) for number, each in self.combatants.items()}
        new.rounds = [
            Round(kept.number, [*kept.sides], [Turn(*_VALUES[Turn](turn)) for turn in kept.turns])
            for kept in self.rounds
        ]
        new.waiting, new.aim, new.question = [], None, None
        return new

    def score(self, combatant: Combatant, rolled: int) -> int:
        stats = combatant.stats
        if self.mode not in _CHANCE_MODES:
            base = stats.speed
        elif self.mode == CARDS or stats.roll:
            base = rolled
        else:
            base = rolled + (stats.speed if stats.bonus is None else stats.bonus)
        return base + sum(stats.edges.values()) if stats.edges else base


class Bookmark:
    """A tracker's order and its turns as they are now, to go back to if a decision is refused."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker, self._was = tracker, _VALUES[Tracker](tracker)
        self._combatants = [(each, _STANCE_OF(each)) for each in tracker.combatants.values()]
        self._rounds = [
            (kept, [*kept.sides], [(turn, _VALUES[Turn](turn)) for turn in kept.turns])
            for kept in tracker.rounds
        ]

    def go_back(self) -> None:
        _set_values(self._tracker, self._was)
        self._tracker.combatants = {each.number: each for each, _ in self._combatants}
        self._tracker.rounds = [kept for kept, _, _ in self._rounds]
        for combatant, stance in self._combatants:
            for name, value in zip(_STANCE, stance, strict=True):
                setattr(combatant, name, value)
        for kept, sides, turns in self._rounds:
            kept.sides, kept.turns = sides, [turn for turn, _ in turns]
            for turn, values in turns:
                _set_values(turn, values)


_VALUES = {
    kind: attrgetter(*(each.name for each in fields(kind))) for kind in (Tracker, Turn, Combatant)
}
_STANCE = ("foe", "is_hand_to_hand", "name", "hidden", "zone", "came_from", "moved", "orders")
"""What a decision can change of a combatant, beside what the journal keeps."""
_STANCE_OF = attrgetter(*_STANCE)


def _copy(combatant: Combatant) -> Combatant:
    new = Combatant(*_VALUES[Combatant](combatant))
    new.tracks = dict(combatant.tracks)
    return new


def _set_values(part: Tracker | Turn, values: tuple[object, ...]) -> None:
    for each, value in zip(fields(part), values, strict=True):
        setattr(part, each.name, value)
