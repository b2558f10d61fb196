"""Each side's plan, and attacks that can be repeated."""

from dataclasses import dataclass, replace

from rules.kit.tactics import AttackKind, Plan
from storage.documents.pieces import PieceStore
from storage.migrations import combat_documents


@dataclass(frozen=True, slots=True)
class AttackOrder:
    side: str
    skill: int
    kind: AttackKind
    target: str
    damage: str
    attackers: int
    modifier: int
    climbing: bool


PLANS = PieceStore(
    "tactics.plan",
    Plan,
    noun="side",
    hint="Start with /tactics plan.",
    limit=10,
    audience="gm",
    # The GM's account of the fight stays as it is.
    on_undo=lambda plan, undone: replace(plan, situations=undone.situations, assets=undone.assets),
)


ATTACK_ORDERS = PieceStore(
    "tactics.attack", AttackOrder, noun="attack", limit=50, upgrades=[combat_documents.attack_order]
)
