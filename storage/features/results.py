"""What each change did to characters, and any blows of it that still wait for an answer."""

from dataclasses import dataclass, field, replace
from typing import Literal

from rules.combat.blows import HeldBlow, JournalEntry
from rules.combat.whom import Whom
from rules.rulebooks.working import WorkingStep
from storage.documents.formats import FormerUser
from storage.documents.log import keep_steps
from storage.documents.pieces import Piece, PieceStore
from storage.engine.database import Session
from storage.features.character_sheets import SHEET_LIMITS
from storage.migrations import combat_documents


@dataclass(frozen=True, slots=True)
class Spending:
    """What an act cost, to be given back if the GM dismisses it."""

    actor: Whom
    costs: dict[str, int] = field(default_factory=dict)
    momentum: int = 0
    weapon: str = ""
    charges: int = 0
    turn_before: tuple[tuple[str, ...], tuple[str, ...], int] | None = None
    turn_revision: int = 0
    """The tracker's, just after the act. While it is the same, so is the turn."""
    ends_turn: bool = False
    """Whether it was a press on the board, which ends a turn that has nothing left."""


@dataclass(frozen=True, slots=True)
class ActionResult:
    """In order of their ids, these hold the journal from which Amend works."""

    name: str = ""
    stage: Literal["landed", "unconfirmed", "choice", "answered"] = "landed"
    journal: list[JournalEntry] = field(default_factory=list)
    held: tuple[HeldBlow, ...] = ()
    """For an answered result, these are the blows as they landed. For a landed maneuver, this is
    the ordinary hit that a veto would leave."""
    log_entries: tuple[int, ...] = ()
    """The action's, and then those of answers and amendments that came apart from it."""
    maneuver: str = ""
    working: tuple[WorkingStep, ...] = ()
    """That of a maneuver's damage, which is shown once it is taken."""
    spending: Spending | None = None
    is_told: bool = False
    """Whether the table has its account, on which no button may tell of a secret."""

    @property
    def waits(self) -> bool:
        return self.stage in ("unconfirmed", "choice")


def _forget_user(result: ActionResult, user: FormerUser) -> ActionResult:
    def without(whom: Whom) -> Whom:
        return Whom() if whom.user_id == user.user_id else whom

    journal = [
        replace(entry, actor=entry.actor and without(entry.actor))
        for entry in result.journal
        if entry.target.user_id != user.user_id
    ]
    held = tuple(
        replace(each, actor=without(each.actor))
        for each in result.held
        if each.target.user_id != user.user_id
    )
    is_theirs = result.spending and result.spending.actor.user_id == user.user_id
    spending = None if is_theirs else result.spending
    return replace(result, journal=journal, held=held, spending=spending)


ACTION_RESULTS = PieceStore(
    "action.result",
    ActionResult,
    noun="result",
    limit=150,
    upgrades=[combat_documents.result],
    audience="gm",
    limits={**SHEET_LIMITS, ActionResult: {"journal": (0, 20_000)}},
    sparse=True,
    forget_user=_forget_user,
    # The log's entries get new ids in a new home.
    on_import=lambda result: replace(result, log_entries=()),
)


async def add_result(session: Session, game_id: int, result: ActionResult) -> Piece[ActionResult]:
    """Store a result, which an undo of its change deletes again."""
    piece = await ACTION_RESULTS.add(session, game_id, result, name=None)
    keep_steps(session, ACTION_RESULTS.format.name)
    return piece
