"""What lands on one character, and the journal of landings from which Amend works."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from rules.combat.whom import Whom
from rules.randomness import Dice
from rules.rulebooks.model import Grade
from rules.rulebooks.sheet import Action, Condition, Track

if TYPE_CHECKING:
    from rules.combat.state import Combatant

TypedHarm = tuple[tuple[int, str], ...]
"""Each amount with its type, which may be empty."""


@dataclass(slots=True)
class Blow:
    """All that one action does to one target, before the target's defences."""

    harm: TypedHarm = ()
    grade: Grade = "miss"
    tags: tuple[str, ...] = ()
    is_attack: bool = False
    """Whether it strikes the body even if it does no harm."""
    follow_up: Action | None = None
    heal: int = 0
    changes: tuple[tuple[str, int], ...] = ()
    gives: tuple[Condition, ...] = ()
    clears: tuple[str, ...] = ()
    lowers: tuple[str, ...] = ()
    temporary: int | None = None
    """What the temporary points become."""
    is_exact: bool = False
    """Whether its harm is what the target takes, with any defences already counted."""
    shelter: int = 0
    """Temporary points, which take the place of fewer."""
    revives: bool = False
    name: str = field(default="", compare=False)
    """That of its action, if someone may want to amend it."""
    described: tuple[tuple[str, int], ...] = ()
    """What the target's triggers on harm ask about its action, such as `ranged`."""
    follow_up_share: tuple[int, int] = (1, 1)
    """The fraction of its follow-up's harm that an amendment has left."""
    is_sequel: bool = field(default=False, compare=False)
    """Whether the hit just before it, on the same target, set it off."""
    is_overtaken: bool = field(default=False, compare=False)
    """Whether what it set off on its target landed while it waited."""

    @property
    def does_more_than_harm(self) -> bool:
        conditions = self.gives or self.clears or self.lowers
        helps = self.heal or self.shelter
        return bool(self.is_attack or conditions or helps or self.changes or self.follow_up)

    @property
    def amount(self) -> int:
        return sum(amount for amount, _ in self.harm) or self.heal


@dataclass(frozen=True, slots=True)
class HeldBlow:
    """A blow that waits for someone's answer."""

    actor: Whom
    target: Whom
    blow: Blow


@dataclass(frozen=True, slots=True)
class Vitals:
    tracks: dict[str, Track]
    temporary: int
    conditions: tuple[Condition, ...]

    @classmethod
    def of(cls, combatant: "Combatant") -> "Vitals":
        return cls(dict(combatant.tracks), combatant.temporary, combatant.conditions)


@dataclass(slots=True)
class JournalEntry:
    """One thing that happened to one character, with all that it set off on them."""

    target: Whom
    before: Vitals
    after: Vitals
    blow: Blow | None = None
    """None if conditions only ended, or for a rest."""
    actor: Whom | None = None
    is_result: bool = False
    """Whether it is an action's own result on a target, which can be amended."""
    is_final: bool = False
    """Whether nothing before it can be amended, as with a rest."""
    spread: bool = False
    """Whether what it set off reached someone else."""
    dice: dict[str, list[tuple[int, int]]] = field(default_factory=dict)
    """The sides and faces that each rule rolled, so that doing it again rolls the same."""
    marks: tuple[str, ...] = ()
    """What plug-ins did about it, in their own words."""
    offers_taken: tuple[str, ...] = ()
    came_while: Literal["", "standing", "down"] = ""
    """How they were, if it is what one of their own triggers did as time passed."""
    is_secret: bool = False
    """Whether only the GM may know who was behind it, or whom it reached."""


def scaled(harm: TypedHarm, numerator: int, denominator: int) -> TypedHarm:
    """Return a fraction of the whole, rounded down once, as a save halves it."""
    if numerator == denominator:
        return harm
    parts, so_far = [], 0
    for amount, name in harm:
        before, so_far = so_far * numerator // denominator, so_far + amount
        parts.append((so_far * numerator // denominator - before, name))
    return tuple(parts)


class RememberedDice:
    """Shows the faces in a list again, and adds to it any more that are needed."""

    def __init__(self, rolls: list[tuple[int, int]], fresh: Dice) -> None:
        self._rolls, self._fresh, self._unused = rolls, fresh, list(rolls)

    def roll(self, sides: int, /) -> int:
        for index, (size, face) in enumerate(self._unused):
            if size == sides:
                del self._unused[index]
                return face
        face = self._fresh.roll(sides)
        self._rolls.append((sides, face))
        return face
