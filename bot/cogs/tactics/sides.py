"""Which side's tactic an NPC follows."""

from bot.play.targets import Target, combatants
from rules.kit.playbook import Tactic
from rules.kit.tactics import Plan
from rules.names import name_key
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.tactics import PLANS
from storage.viewer import Viewer

DEFAULT_SIDE = "Foes"
"""As the tracker calls NPCs who have been given no side."""


async def usual_plan(session: Session, viewer: Viewer) -> Piece[Plan] | None:
    """The plan meant when no side is named: the only one, or else that of the Foes."""
    plans = await PLANS.in_game(session, viewer.game.id)
    usual = (it for it in plans if len(plans) == 1 or name_key(it.name) == name_key(DEFAULT_SIDE))
    return next(usual, None)


async def tactic_of(session: Session, viewer: Viewer, npc_name: str) -> Tactic | None:
    """An NPC's side is the one that the tracker gives it, or else the Foes."""
    tracked = await combatants(session, viewer)
    wanted = name_key(npc_name)
    sides = (it.side for it in tracked if wanted in (name_key(it.name), name_key(it.kind)))
    side = name_key(next(sides, DEFAULT_SIDE))
    plan = await PLANS.get(session, viewer.game.id, side)
    if plan is None and side == name_key(DEFAULT_SIDE):
        plan = await usual_plan(session, viewer)
    elif plan is None and not any(it.owner_user_id and name_key(it.side) == side for it in tracked):
        plan = await PLANS.get(session, viewer.game.id, DEFAULT_SIDE)
    return plan.value.tactic if plan else None


async def defending_tactic(
    session: Session, viewer: Viewer, target: Target, *, from_party: bool
) -> Tactic | None:
    """A target that is only a name is taken for the attacker's enemy."""
    is_npc = target.character.is_npc if target.character else from_party
    return await tactic_of(session, viewer, target.name) if is_npc else None
