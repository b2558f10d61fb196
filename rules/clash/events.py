"""What can happen in a clash."""

from dataclasses import dataclass

from rules.clash.contest import RollOff, TraitRoll
from rules.clash.decisions import (
    Answer,
    Concede,
    Declare,
    DropClaim,
    GainMomentum,
    GmRuling,
    SetStandingAnswer,
)
from rules.clash.state import Advantage


@dataclass(frozen=True, slots=True)
class RoundBegan:
    number: int


@dataclass(frozen=True, slots=True)
class Declared:
    attacker: str
    declared: Declare


@dataclass(frozen=True, slots=True)
class Disputed:
    defender: str
    answer: Answer


@dataclass(frozen=True, slots=True)
class Rolled:
    attacker: str
    declared: Declare
    attack: TraitRoll
    defence: TraitRoll
    total: int
    """The attacker's, form included."""
    damage: int
    gained: int

    @property
    def margin(self) -> int:
        return self.total - self.defence.total


@dataclass(frozen=True, slots=True)
class Seized:
    target: str
    advantage: Advantage


@dataclass(frozen=True, slots=True)
class Hurt:
    target: str
    damage: int
    damage_now: int
    pain_momentum: int


@dataclass(frozen=True, slots=True)
class Struggled:
    fighter: str
    advantage: Advantage
    roll: RollOff


@dataclass(frozen=True, slots=True)
class TurnLost:
    fighter: str


@dataclass(frozen=True, slots=True)
class Won:
    side: str


# A decision that rolls nothing is its own event.
Event = (
    RoundBegan
    | Declared
    | Disputed
    | Rolled
    | Seized
    | Hurt
    | Struggled
    | TurnLost
    | Won
    | Concede
    | DropClaim
    | SetStandingAnswer
    | GainMomentum
    | GmRuling
)
