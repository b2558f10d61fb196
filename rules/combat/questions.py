"""An offer that waits for its answer.

The decision that came to it is taken back whole, and is played again once there is an answer,
with the same dice. So a fight is never left with half an action in it.
"""

from dataclasses import dataclass, field

from rules.combat.whom import Whom
from rules.refusal import Refusal
from rules.saved_files import Json


class OfferWaiting(Refusal):
    def __init__(self) -> None:
        super().__init__("An offer is waiting for its answer. The GM can answer for anyone.")


@dataclass(frozen=True, slots=True)
class RollResult:
    outcome: str
    harm: int
    """After the target's defences."""


@dataclass(frozen=True, slots=True)
class OfferedMove:
    name: str
    label: str
    """The answer that takes it."""
    costs: dict[str, int] = field(default_factory=dict)
    budget: tuple[str, ...] = ()
    result: RollResult | None = None
    """What it would turn the roll into, if it changes one."""
    is_certain: bool = True
    """False if that is only the best that its dice could do."""


@dataclass(frozen=True, slots=True)
class Question:
    owner: Whom
    offers: tuple[OfferedMove, ...]
    about: str = ""
    """The name of the action whose roll waits, unless that is the GM's secret."""
    result: RollResult | None = None
    """That roll as it stands."""
    serial: int = 0
    answers: tuple[str, ...] = ()
    """Who was asked and what they took, for each offer so far. The last still lacks its answer."""
    faces: list[tuple[int, int]] = field(default_factory=list)
    """The sides and the face of each die rolled so far."""
    stored: Json = field(default_factory=dict)
    """The decision, in whatever form the fight's keeper stores it."""
    actor: Whom | None = None
    """Whose roll waits, unless that is the GM's secret."""
    target: Whom | None = None
    is_secret: bool = False
    """Whether only the GM may know what is offered."""
