"""What lands on one character, and the journal of landings from which Amend works."""

from dataclasses import dataclass, field

from rules.combat.state import Combatant, Whom
from rules.randomness import Dice
from rules.rulebooks.model import Grade
from rules.rulebooks.sheet import Action, Condition, Track


@dataclass(slots=True)
class Blow:
    """All that one action does to one target, before the target's defences."""

    harm: tuple[tuple[int, str], ...] = ()
    """Each amount with its type, which may be empty."""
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
    def of(cls, combatant: Combatant) -> "Vitals":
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
