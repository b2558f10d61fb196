"""What can be decided in a fight. Who may decide it is for the caller to check."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rules.combat.blows import Blow, HeldBlow, JournalEntry
from rules.combat.orders import NO_ORDERS, Squad, StandingOrders
from rules.combat.plugins import Plugin
from rules.combat.state import Combatant, Secrecy
from rules.combat.stats import Stats
from rules.combat.zones import Ground
from rules.rulebooks.compiled import Move
from rules.rulebooks.model import OrderOfPlay, Rest
from rules.rulebooks.sheet import Action, Sheet
from rules.rulebooks.working import WorkingStep

HordeAim = Literal["together", "spread", "random"]


@dataclass(slots=True)
class Act:
    """Make an action or a routine: on turn, off it, or outside any fight."""

    actor: Combatant
    moves: tuple[Move, ...]
    targets: Sequence[Combatant] = ()
    """With none, a hostile action goes at the usual foe, and help at whoever plainly needs it."""
    reserves: Sequence[Combatant] | None = None
    """Whom a routine moves on to when its target falls, if not the usual foes."""
    modifier: int = 0
    edge: int = 0
    plugins: tuple[Plugin, ...] = ()
    waits: bool = False
    """Whether its blows are held until they are confirmed."""
    private: bool = False
    moved: bool = False
    """Whether the actor has just come up to the target, as for a charge."""
    together: bool = False
    """Whether the attack waits for those of the actor's side who are still to act."""


@dataclass(frozen=True, slots=True)
class AnswerCall:
    """Make the check or saving throw that the GM has called for."""

    actor: Combatant
    moves: tuple[Move, ...]
    modifier: int = 0
    edge: int = 0
    amount: str = ""
    """Harm for failing that the move itself does not deal."""
    halves: bool = False
    hides_difficulty: bool = False
    asks: bool = True
    """Whether offers are made. If not, only a standing answer takes one."""


@dataclass(frozen=True, slots=True)
class Cross:
    """Whoever is up goes into each of these zones in turn."""

    actor: Combatant
    path: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class EndUnseenTurn:
    """A hidden NPC's turn, which has passed, has now been played, and so ends."""

    actor: Combatant


@dataclass(frozen=True, slots=True)
class Place:
    who: Sequence[Combatant]
    zone: str


@dataclass(frozen=True, slots=True)
class SetGround:
    ground: Ground | None


@dataclass(frozen=True, slots=True)
class GiveOrders:
    who: Sequence[Combatant]
    orders: StandingOrders


@dataclass(frozen=True, slots=True)
class AnswerOffer:
    """Answer the tracker's question, and go on with the decision that waited for it."""

    label: str = ""
    """That of the offer that is taken. With none, all are declined."""


@dataclass(frozen=True, slots=True)
class EndTurn:
    if_spent: bool = False
    """End it only if nothing useful is left to pay for."""


@dataclass(frozen=True, slots=True)
class HordeTurn:
    """Whoever is up, and their copies who are still to act, all attack or all pass.

    Their turns are then over, and `EndTurn` goes on to the next.
    """

    attack: bool
    targets: Sequence[Combatant] = ()
    aim: HordeAim = "together"
    modifier: int = 0
    edge: int = 0


@dataclass(frozen=True, slots=True)
class GoBack:
    pass


@dataclass(frozen=True, slots=True)
class Delay:
    after: Combatant | None = None


@dataclass(frozen=True, slots=True)
class StepIn:
    who: Combatant


@dataclass(frozen=True, slots=True)
class Harm:
    """One roll of an amount such as `4d6 fire`, for all the targets."""

    targets: Sequence[Combatant]
    amount: str
    healing: bool = False


@dataclass(frozen=True, slots=True)
class GiveCondition:
    bearer: Combatant
    name: str
    rounds: int | None = None
    whose: Combatant | None = None
    at_start: bool = False
    save: Action | None = None


@dataclass(frozen=True, slots=True)
class ClearCondition:
    bearer: Combatant
    name: str


@dataclass(frozen=True, slots=True)
class LandHeld:
    """Land a blow that waited for an answer."""

    held: HeldBlow
    target: Combatant
    steps: tuple[WorkingStep, ...] = ()
    """Any of its working that has been kept back until now."""


@dataclass(frozen=True, slots=True)
class Refund:
    """Give back what an act cost, and its turn's budget if that turn is still being played."""

    actor: Combatant
    costs: dict[str, int]
    turn_before: tuple[tuple[str, ...], tuple[str, ...], int] | None = None


@dataclass(frozen=True, slots=True)
class Amend:
    entry: JournalEntry
    """One of the fight's journal, which must hold all that has happened since."""
    instead: Literal["none", "half", "double"] | int | Blow


@dataclass(frozen=True, slots=True)
class PassTime:
    rounds: int


@dataclass(frozen=True, slots=True)
class TakeRest:
    who: Combatant
    rest: Rest
    most_spent: int | None = None
    """How many hit dice, or the like, may be spent. With None, as many as it takes."""
    is_on_the_clock: bool = False
    """Whether its time has passed already. If not, it ends the conditions that it outlasts."""


@dataclass(frozen=True, slots=True)
class Join:
    name: str
    stats: Stats = Stats()  # noqa: RUF009
    sheet: Sheet | None = None
    count: int = 1
    owner_id: int | None = None
    character_id: int | None = None
    lasting: bool = False
    """Whether this is a player's character, and not a copy."""
    hidden: bool = False
    secrecy: Secrecy = "shown"
    own_speed: bool = False
    own_points: bool = False
    """Whether the speed, and the hit points, in `stats` take the place of the sheet's."""
    zone: int | None = None
    """With None, they go where their side is."""
    orders: StandingOrders = NO_ORDERS
    unclaimed: bool = False
    squad: Squad | None = None
    """With None, they are a squad by themselves."""


@dataclass(frozen=True, slots=True)
class Leave:
    leaving: Sequence[Combatant]


@dataclass(frozen=True, slots=True)
class SetHidden:
    who: Combatant
    hidden: bool
    in_company: bool = False
    """Whether another of their kind does the same, so that they take a number."""


@dataclass(frozen=True, slots=True)
class Revise:
    """Change a combatant's numbers or name. None leaves a thing as it is."""

    who: Combatant
    stats: Stats | None = None
    hit_points: str | None = None
    temporary: int | None = None
    name: str | None = None
    secrecy: Secrecy | None = None


@dataclass(frozen=True, slots=True)
class SetMode:
    mode: OrderOfPlay
    dice: str | None = None


@dataclass(frozen=True, slots=True)
class EndFight:
    pass


Decision = (
    Act
    | AnswerCall
    | Cross
    | EndUnseenTurn
    | Place
    | SetGround
    | GiveOrders
    | AnswerOffer
    | EndTurn
    | HordeTurn
    | GoBack
    | Delay
    | StepIn
    | Harm
    | GiveCondition
    | ClearCondition
    | LandHeld
    | Refund
    | Amend
    | PassTime
    | TakeRest
    | Join
    | Leave
    | SetHidden
    | Revise
    | SetMode
    | EndFight
)
