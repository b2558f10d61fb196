"""Which side's plan a command means."""

from collections.abc import Iterable, Sequence

from rules.kit.tactics import Plan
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
