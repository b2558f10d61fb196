"""A game's rulebook, its characters' sheets, whom each member plays, and actions' results."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlalchemy import and_, bindparam
from sqlmodel import col, select

from rules.rulebooks.acting import Effect
from rules.rulebooks.model import Rulebook
from rules.rulebooks.reader import read_rulebook
from rules.rulebooks.sheet import MAX_ACTIONS, MAX_ITEMS, MAX_STATS, MAX_TIMES, Action, Item, Sheet
from storage.characters import Character, CharacterRow
from storage.documents.checks import Limits
from storage.documents.formats import FormerUser
from storage.documents.pieces import PIECE_STORES, PieceRow, PieceStore
from storage.documents.sheets import PROGRESS_STORES, ProgressRow, ProgressStore
from storage.engine.database import Session
from storage.viewer import Game


@dataclass(frozen=True, slots=True)
class RulebookText:
    """A game's own copy, so that a later release does not change a campaign's rules."""

    text: str = ""

    @property
    def book(self) -> Rulebook | None:
        return read_rulebook(self.text) if self.text else None


@dataclass(frozen=True, slots=True)
class Player:
    user_id: int | None
    character_id: int


@dataclass(frozen=True, slots=True)
class Players:
    players: tuple[Player, ...] = ()


@dataclass(frozen=True, slots=True)
class Whom:
    """A combatant in one of the tracker's fights, or else a character."""

    fight: int = 0
    number: int = 0
    character_id: int | None = None
    user_id: int | None = None


@dataclass(frozen=True, slots=True)
class Blow:
    actor: Whom
    target: Whom
    effect: Effect
    reversal: Effect = Effect()  # noqa: RUF009
    """What would take back the effect as it landed."""


@dataclass(frozen=True, slots=True)
class ActionResult:
    """Kept so that it can be confirmed, chosen or amended."""

    action: Action
    blows: tuple[Blow, ...]
    stage: Literal["landed", "unconfirmed", "choice", "dismissed"]
    log_entry: int = 0
    """Results stay out of a game's file, so this is never renumbered."""
    maneuver: str = ""


def _forget_blows(result: ActionResult, user: FormerUser) -> ActionResult:
    kept = (it for it in result.blows if user.user_id not in (it.actor.user_id, it.target.user_id))
    return replace(result, blows=tuple(kept))


SHEET_LIMITS: Limits = {
    Sheet: {
        "stats": (0, MAX_STATS + 10),
        "tracks": (0, MAX_STATS + 500),
        "actions": (0, MAX_ACTIONS),
        "items": (0, MAX_ITEMS),
    },
    Action: {"times": (1, MAX_TIMES), "name": (1, 100)},
    Item: {"name": (1, 100)},
}

RULEBOOKS = PieceStore(
    "rulebook",
    RulebookText,
    noun="rulebook",
    blank=RulebookText,
    is_valid=lambda it: not it.text or it.book is not None,
)
SHEETS = ProgressStore("character", Sheet, limits=SHEET_LIMITS)
"""Stored without a name, which is the character's."""
PLAYERS = PieceStore(
    "character.players",
    Players,
    noun="list of players",
    blank=Players,
    forget_user=lambda it, user: Players(tuple(p for p in it.players if p.user_id != user.user_id)),
)
ACTION_RESULTS = PieceStore(
    "action.result",
    ActionResult,
    noun="result",
    limit=50,
    audience="gm",
    exported=False,
    forget_user=_forget_blows,
)

_PIECES = select(PieceRow.kind, PieceRow.name, PieceRow.data).where(
    PieceRow.game_id == bindparam("game"),
    col(PieceRow.kind).in_(bindparam("kinds", expanding=True)),
)
_PROGRESS = (
    select(CharacterRow, ProgressRow.kind, ProgressRow.data)
    .outerjoin(
        ProgressRow,
        and_(
            col(ProgressRow.character_id) == CharacterRow.id,
            col(ProgressRow.game_id) == bindparam("game"),
            col(ProgressRow.kind).in_(bindparam("kinds", expanding=True)),
        ),
    )
    .where(col(CharacterRow.id).in_(bindparam("ids", expanding=True)))
)


async def pieces_of_kinds(
    session: Session, game: Game, stores: Collection[PieceStore[Any]]
) -> dict[str, dict[str, Any]]:
    """Values by kind and name, in one statement, as every turn needs several kinds."""
    found: dict[str, dict[str, Any]] = {it.format.name: {} for it in stores}
    rows = await session.exec(_PIECES, params={"game": game.id, "kinds": list(found)})
    for kind, name, data in rows:
        found[kind][name] = PIECE_STORES[kind].format.load(data)
    return found


async def progress_of(
    session: Session, game: Game, ids: Collection[int], stores: Collection[ProgressStore[Any]]
) -> dict[Character, dict[str, Any]]:
    """These characters with their values by kind, in one statement."""
    found: dict[Character, dict[str, Any]] = {}
    params = {"game": game.id, "kinds": [it.kind for it in stores], "ids": list(ids)}
    for who, kind, data in await session.exec(_PROGRESS, params=params):
        values = found.setdefault(Character(who.id, who.name, who.owner_id), {})
        if kind:
            values[kind] = PROGRESS_STORES[kind].format.load(data)
    return found
