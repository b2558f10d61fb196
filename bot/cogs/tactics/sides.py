"""Which side's tactic an NPC follows."""

from collections.abc import Iterable, Sequence

from bot.play.targets import Target, combatants
from rules.kit.playbook import Tactic
from rules.kit.tactics import Plan, tactic_for
from rules.names import name_key
from rules.sides import ENEMIES, side_key
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.tactics import PLANS
from storage.viewer import Viewer


def plan_for(plans: Iterable[Piece[Plan]], side: str) -> Piece[Plan] | None:
    return next((it for it in plans if side_key(it.name) == side_key(side)), None)


def usual_plan(plans: Sequence[Piece[Plan]]) -> Piece[Plan] | None:
    """The plan meant when no side is named: the only one, or else that of the Enemies."""
    return plans[0] if len(plans) == 1 else plan_for(plans, ENEMIES)


async def find_plan(session: Session, viewer: Viewer, typed: str) -> Piece[Plan]:
    plans = await PLANS.visible(session, viewer)
    return plan_for(plans, typed) or await PLANS.find(session, viewer, typed)


async def tactic_of(session: Session, viewer: Viewer, npc_name: str) -> Tactic | None:
    """An NPC's side is the one that the tracker gives it, or else the Enemies."""
    tracked, plans = await combatants(session, viewer), await PLANS.in_game(session, viewer.game.id)
    wanted = name_key(npc_name)
    side = next(
        (it.side for it in tracked if wanted in (name_key(it.name), name_key(it.kind))), ENEMIES
    )
    played = {side_key(it.side) for it in tracked if it.owner_id}
    return tactic_for({it.name: it.value for it in plans}, side, played)


async def defending_tactic(
    session: Session, viewer: Viewer, target: Target, *, from_party: bool
) -> Tactic | None:
    """A target that is only a name is taken for the attacker's enemy."""
    is_npc = target.character.is_npc if target.character else target.is_copy or from_party
    return await tactic_of(session, viewer, target.name) if is_npc else None
