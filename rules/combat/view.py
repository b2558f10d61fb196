"""What one viewer may know of a tracker. Every board is drawn from this and nothing else."""

from dataclasses import dataclass
from typing import Literal

from rules.combat.conditions import longest
from rules.combat.fight import Fight
from rules.combat.order import DECK
from rules.combat.state import CARDS, SIDE_MODES, Combatant, Looks, Secrecy, Turn
from rules.combat.zones import Ground
from rules.rulebooks.model import OrderOfPlay

Standing = Literal["acted", "acting", "waiting", "delayed", "next round"]


@dataclass(slots=True)
class CombatantView:
    label: str
    owner_id: int | None
    standing: Standing
    score: int
    side: str
    last: bool
    edges: tuple[tuple[str, int], ...]
    hp: tuple[int, int] | None
    down: bool
    conditions: tuple[tuple[str, int | None], ...]
    hidden: bool = False
    secrecy: Secrecy = "shown"
    """Told only to the GM."""
    kind: str = ""
    track: str = "HP"
    temporary: int = 0
    looks: Looks = ""
    """For a viewer who may know only roughly how hurt they are."""
    shows_side: bool = False
    """Whether their side decides their place in the order."""
    dead: bool = False
    """Told of an NPC only to the GM, as it would give away which of them can get up again."""
    recharging: tuple[str, ...] = ()
    """The actions that are waiting to recharge."""
    card: str = ""
    gone: bool = False
    """Whether they have left the fight without going down."""
    zone: int = 0
    """Its place among the ground's zones."""
    place: str = ""
    """That zone's name."""
    orders: str = ""
    """Told only to the GM."""
    player_id: int | None = None
    """The user who plays a player's character: None while the autopilot does."""

    @property
    def is_standing(self) -> bool:
        return not (self.down or self.gone)


@dataclass(frozen=True, slots=True)
class View:
    mode: OrderOfPlay
    dice: str
    round: int
    """0 before the first turn."""
    ended: bool
    revision: int
    lines: tuple[CombatantView, ...]
    refereed: bool = False
    """Whether the game has a rulebook."""
    ground: Ground | None = None

    @property
    def acting(self) -> CombatantView | None:
        return next((line for line in self.lines if line.standing == "acting"), None)


def view_of(fight: Fight, *, secrets: bool = False) -> View:
    tracker = fight.tracker
    turns: dict[int, Turn | None] = {turn.number: turn for turn in tracker.round.turns}
    turns |= {number: None for number in tracker.combatants if number not in turns}
    in_order = ((tracker.combatants[number], turn) for number, turn in turns.items())
    return View(
        tracker.mode,
        tracker.dice,
        tracker.now.round if tracker.begun else 0,
        tracker.ended,
        tracker.revision,
        tuple(
            _line(fight, combatant, turn, secrets)
            for combatant, turn in in_order
            if secrets or not combatant.hidden
        ),
        fight.has_rulebook,
        tracker.ground,
    )


def _line(fight: Fight, combatant: Combatant, turn: Turn | None, secrets: bool) -> CombatantView:
    tracker, points = fight.tracker, combatant.points_in_force
    is_exact = secrets or combatant.secrecy == "shown"
    is_rough = not is_exact and combatant.secrecy == "roughly" and not combatant.is_down
    return CombatantView(
        label=combatant.label,
        owner_id=combatant.owner_user_id,
        standing=_standing(fight, combatant, turn),
        score=tracker.score(combatant, turn.rolled if turn else combatant.rolled),
        side=combatant.side,
        last=combatant.stats.last,
        edges=tuple(combatant.stats.edges.items()),
        hp=(points.current, points.maximum) if points and is_exact else None,
        down=combatant.is_down,
        conditions=tuple(longest(fight, combatant, secrets=secrets).items())
        if combatant.conditions
        else (),
        hidden=combatant.hidden,
        secrecy=combatant.secrecy if secrets else "shown",
        kind=combatant.kind,
        track=fight.book.first_track,
        temporary=combatant.temporary if is_exact else 0,
        looks=combatant.looks if is_rough else "",
        shows_side=tracker.mode in SIDE_MODES,
        dead=(secrets or combatant.is_player) and combatant.is_dead,
        recharging=_recharging(combatant) if secrets or not combatant.is_secret else (),
        card=DECK[turn.rolled - 1] if turn and tracker.mode == CARDS else "",
        gone=combatant.profile.is_gone,
        zone=combatant.zone,
        place=tracker.ground.zones[combatant.zone].name if tracker.ground else "",
        orders=str(combatant.orders) if secrets else "",
        player_id=tracker.player_of(combatant.owner_user_id),
    )


def _recharging(combatant: Combatant) -> tuple[str, ...]:
    refills = combatant.profile.build.sheet.refills if combatant.is_standing else {}
    spent = (
        name
        for name, when in refills.items()
        if when.startswith("recharge") and name in combatant.tracks
        if not combatant.tracks[name].current
    )
    return tuple(name.removesuffix("_uses").replace("_", " ") for name in spent)


def _standing(fight: Fight, combatant: Combatant, turn: Turn | None) -> Standing:
    if turn is None:
        return "next round"
    place = fight.tracker.now.place
    if turn.place > place and not turn.skipped:
        return "delayed" if turn.delayed else "waiting"
    return "acting" if turn.place == place and not combatant.hidden else "acted"
