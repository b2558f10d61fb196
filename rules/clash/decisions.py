"""Everything that a player or the GM can decide in a clash. Field names are those of a record."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, StrictBool, StrictStr

from rules.clash.heroes import Entrant

_Count = Annotated[int, Field(strict=True, ge=0)]


@dataclass(frozen=True, slots=True)
class Declare:
    """An attack or a build, which opens an exchange."""

    move: Literal["attack", "build"]
    target: StrictStr
    trait: StrictStr | None = None
    knacks: _Count = 0
    external: StrictStr | None = None
    scenery: StrictBool = False
    unleash: StrictBool = False
    wrecks: StrictStr | None = None
    """Which piece of scenery. Left out, it is the first that the scene still has."""
    power: StrictStr | None = None
    buy: _Count = 0
    """Energy turned into momentum before the roll."""
    claim: StrictBool = False
    """That none of the defender's traits fits."""
    stunt: StrictStr = ""


@dataclass(frozen=True, slots=True)
class Answer:
    """The defender's choice. With no trait at all it also concedes a claim."""

    trait: StrictStr | None = None
    knacks: _Count = 0
    external: StrictStr | None = None
    move: Literal["answer"] = "answer"

    @property
    def bare(self) -> bool:
        return self.trait is None and self.external is None


@dataclass(frozen=True, slots=True)
class DropClaim:
    """The attacker accepts the trait that the defender named."""

    move: Literal["drop_claim"] = "drop_claim"


@dataclass(frozen=True, slots=True)
class Seize:
    """Deal 1 less damage and shut off some of the target's traits."""

    advantage: StrictStr
    traits: tuple[StrictStr, ...]
    move: Literal["seize"] = "seize"


@dataclass(frozen=True, slots=True)
class FullDamage:
    move: Literal["full_damage"] = "full_damage"


@dataclass(frozen=True, slots=True)
class BreakFree:
    advantage: StrictStr
    trait: StrictStr | None = None
    move: Literal["break_free"] = "break_free"


@dataclass(frozen=True, slots=True)
class LoseTurn:
    move: Literal["lose_turn"] = "lose_turn"


@dataclass(frozen=True, slots=True)
class Concede:
    by: StrictStr
    move: Literal["concede"] = "concede"


@dataclass(frozen=True, slots=True)
class SetStandingAnswer:
    """Answer this way from now on without being asked; with None, be asked again."""

    by: StrictStr
    answer: Answer | None = None
    move: Literal["standing_answer"] = "standing_answer"


@dataclass(frozen=True, slots=True)
class GainMomentum:
    """Dice that are earned outside the clash's own moves. A negative number corrects a slip."""

    by: StrictStr
    count: Annotated[int, Field(strict=True)]
    move: Literal["momentum"] = "momentum"


@dataclass(frozen=True, slots=True)
class Overrule:
    """The GM names the trait that one side of the exchange rolls."""

    role: Literal["attacker", "defender"]
    trait: StrictStr | None = None
    move: Literal["overrule"] = "overrule"


@dataclass(frozen=True, slots=True)
class Settle:
    """The GM rules on a disputed claim."""

    upheld: StrictBool
    move: Literal["settle"] = "settle"


@dataclass(frozen=True, slots=True)
class Lift:
    """The GM ends an advantage."""

    target: StrictStr
    advantage: StrictStr
    move: Literal["lift"] = "lift"


@dataclass(frozen=True, slots=True)
class AddFighter:
    """The GM brings in a latecomer, who goes after the others of the same speed."""

    fighter: Entrant
    move: Literal["gm_add"] = "gm_add"


_DecidersOwn = Declare | Answer | DropClaim | Seize | FullDamage | BreakFree | LoseTurn
GmRuling = Overrule | Settle | Lift | AddFighter
Decision = _DecidersOwn | Concede | SetStandingAnswer | GainMomentum | GmRuling
