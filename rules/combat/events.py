"""What happens in a fight, as data. `bot/play/telling.py` puts it into words."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from rules.combat.blows import HeldBlow
from rules.combat.questions import Question
from rules.combat.state import Combatant, Looks
from rules.rulebooks.compiled import Move
from rules.rulebooks.model import Grade
from rules.rulebooks.sheet import Condition, Track
from rules.rulebooks.working import WorkingStep
from rules.sums import Part

Overstep = Literal["off turn", "beyond the budget", "out of reach"]
Cause = Literal["action", "follow-up", "trigger", "save", "ruling"]


@dataclass(slots=True)
class FightEvent:
    who: Combatant
    """To whom it happened. Their secrecy says who may know its numbers."""
    secret: bool = field(default=False, kw_only=True)
    """Whether only the GM may know of it at all."""
    felt: bool = field(default=False, kw_only=True)
    """Whether the table sees it happen even so, though not who is behind it."""

    @property
    def is_plain_to_see(self) -> bool:
        """Whether it shows on the one whom it befalls."""
        return isinstance(self, _PLAIN_TO_SEE)


@dataclass(slots=True)
class Resolved(FightEvent):
    """An action came to an outcome against `who`. The events of its landing follow."""

    actor: Combatant
    move: Move
    cause: Cause
    outcome: str
    grade: Grade
    detail: str = ""
    deciding: tuple[WorkingStep, ...] = ()
    amounts: tuple[WorkingStep, ...] = ()
    bonuses: tuple[Part, ...] = ()
    """What was added to the roll."""
    extras: tuple[Part, ...] = ()
    """What was added to the harm."""
    edge: int = 0
    remarks: tuple[str, ...] = ()
    """Plug-ins' names for the way in which it was done, such as a maneuver's."""
    place: int = 0
    """Among the targets of an area, counting from 1; or 0 if there is only one."""


@dataclass(slots=True)
class Withheld(FightEvent):
    held: HeldBlow
    shows_amount: bool = True


@dataclass(slots=True)
class Harmed(FightEvent):
    taken: int
    """After resistances, and counting any past 0."""
    dealt: int
    types: tuple[str, ...] = ()


@dataclass(slots=True)
class Healed(FightEvent):
    amount: int


@dataclass(slots=True)
class TracksMoved(FightEvent):
    tracks: dict[str, Track]
    """As they now are. Harm or healing lists the first even if it did not move."""
    temporary: int | None = None
    uncounted: str = ""
    """The track that harm or healing would have gone to, if they had one."""
    looks: Looks = ""
    """How hurt harm or healing has left one who still stands."""


@dataclass(slots=True)
class Paid(FightEvent):
    costs: dict[str, int]


@dataclass(slots=True)
class Fell(FightEvent):
    round: int


@dataclass(slots=True)
class Rose(FightEvent):
    pass


@dataclass(slots=True)
class ConditionGiven(FightEvent):
    condition: Condition
    is_label: bool
    """Whether the game has a rulebook that does not know it, so that it changes no roll."""
    counted_by: Combatant | None = None
    ends_with_this_turn: bool = False


@dataclass(slots=True)
class ConditionStopped(FightEvent):
    """They are immune to it."""

    name: str


@dataclass(slots=True)
class ConditionEnded(FightEvent):
    name: str
    how: Literal["cleared", "ran out", "lowered"]


@dataclass(slots=True)
class SaveRepeated(FightEvent):
    name: str
    passed: bool
    is_giver_known: bool
    """Whether players may know the numbers of whoever forces it."""
    steps: tuple[WorkingStep, ...]
    lingers: bool
    """Whether they still have the condition, from another source."""


@dataclass(slots=True)
class RechargeRolled(FightEvent):
    track: str
    face: int
    needed: int


@dataclass(slots=True)
class Overstepped(FightEvent):
    how: Overstep


@dataclass(slots=True)
class Moved(FightEvent):
    zone: str
    how: Literal["moves", "runs", "is put"]


@dataclass(slots=True)
class Appeared(FightEvent):
    """They have come into view, or have arrived as their round starts."""

    zone: str


@dataclass(slots=True)
class TurnLost(FightEvent):
    pass


@dataclass(slots=True)
class UnseenTurn(FightEvent):
    pass


@dataclass(slots=True)
class RuleFailed(FightEvent):
    """An automatic rule could not be worked out, and the fight went on without it."""

    rule: str
    reason: str


@dataclass(slots=True)
class Amended(FightEvent):
    """The events that follow give the difference that it made."""

    to_nothing: bool


@dataclass(slots=True)
class Answered(FightEvent):
    """A blow that was held lands. The events of its landing follow."""

    actor: Combatant | None
    steps: tuple[WorkingStep, ...] = ()
    is_highest: bool = False
    """Whether it was held as the highest of some attacks that were made together."""


@dataclass(slots=True)
class Gathered(FightEvent):
    """An attack that is made together with others has been rolled, and waits for theirs."""

    harm: int
    is_highest: bool


@dataclass(slots=True)
class Offered(FightEvent):
    """The decision waits for `who` to answer. The events before this one have yet to count."""

    question: Question


@dataclass(slots=True)
class Abandoned(FightEvent):
    """The decision that waited for an answer can no longer be played, and nothing is spent."""

    reason: str


@dataclass(slots=True)
class BeyondHealing(FightEvent):
    pass


@dataclass(slots=True)
class TableCalled(FightEvent):
    """An outcome asks for a roll on one of the GM's random tables."""

    name: str


@dataclass(slots=True)
class Reminded(FightEvent):
    """They are about to act, or have, and have rules that the GM applies by hand."""

    reminders: tuple[str, ...]


@dataclass(slots=True)
class Rested(FightEvent):
    before: dict[str, Track]
    after: dict[str, Track]
    rolls: tuple[int, ...] = ()
    """What each point that was spent has healed."""


@dataclass(slots=True)
class RestMissed(FightEvent):
    """They are in no state to recover."""


def mark_felt(events: Iterable[FightEvent]) -> None:
    """Of all that a hidden combatant has caused, mark what befalls players' characters in view."""
    for event in events:
        if event.secret and event.who.is_player and not event.who.hidden:
            is_own_rule = isinstance(event, Resolved) and event.actor is event.who
            event.felt = is_own_rule or event.is_plain_to_see


_PLAIN_TO_SEE = (Harmed, Healed, TracksMoved, ConditionGiven, ConditionEnded, Fell, Rose)
