"""A game's rulebook, its characters' sheets, whom each member plays, and actions' results."""

import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from itertools import zip_longest
from typing import Any, Literal

from sqlalchemy import and_, bindparam, literal, select

from rules.rulebooks.acting import Effect
from rules.rulebooks.model import Rulebook
from rules.rulebooks.reader import read_rulebook
from rules.rulebooks.sheet import MAX_ACTIONS, MAX_ITEMS, MAX_STATS, MAX_TIMES, Action, Item, Sheet
from storage.characters import Character, CharacterRow
from storage.documents.checks import Limits
from storage.documents.formats import FormerUser
from storage.documents.pieces import PIECE_STORES, Piece, PieceRow, PieceStore
from storage.documents.sheets import PROGRESS_STORES, ProgressRow, ProgressStore
from storage.engine.bulk import as_text
from storage.engine.columns import table_of
from storage.engine.database import Session
from storage.engine.statements import Prepared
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
    refund: Effect = Effect()  # noqa: RUF009
    """What the actor gets back, such as the cost, if the GM dismisses it."""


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
    undoable=False,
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

_PLACE = "id", "game_id", "name", "audience", "owner_id", "revision", "channel_id", "message_id"


async def pieces_of_kinds(
    session: Session, game: Game, stores: Collection[PieceStore[Any]]
) -> dict[PieceStore[Any], dict[str, Piece[Any]]]:
    """By store and name, in one statement, as every turn needs several kinds."""
    found: dict[PieceStore[Any], dict[str, Piece[Any]]] = {it: {} for it in stores}
    statement = _pieces(tuple(it.format.name for it in stores))
    for kind, *place, stored in await statement.rows(session, game=game.id):
        store, fields = PIECE_STORES[kind], dict(zip(_PLACE, place, strict=True))
        value = store.format.load(json.loads(stored))
        found[store][fields["name"]] = Piece(**fields, value=value, stored=stored)
    return found


async def progress_of(
    session: Session, game: Game, ids: Collection[int], stores: Collection[ProgressStore[Any]]
) -> dict[Character, dict[str, Any]]:
    """These characters with their values by kind, in one statement."""
    found: dict[Character, dict[str, Any]] = {}
    slots = 2 ** len(ids).bit_length()  # So that a few statements serve every number of ids.
    values = {f"id{slot}": it for slot, it in zip_longest(range(slots), ids)}
    statement = _progress(tuple(it.kind for it in stores), slots)
    for *who, kind, data in await statement.rows(session, game=game.id, **values):
        by_kind = found.setdefault(Character(*who), {})
        if kind:
            by_kind[kind] = PROGRESS_STORES[kind].format.load(data)
    return found


@cache
def _pieces(kinds: tuple[str, ...]) -> Prepared:
    piece = table_of(PieceRow).c
    query = select(piece.kind, *piece[_PLACE], as_text(piece.data).label("stored"))
    of_kinds = piece.kind.in_(list(map(literal, kinds)))
    return Prepared(query.where(piece.game_id == bindparam("game"), of_kinds, ~piece.removed))


@cache
def _progress(kinds: tuple[str, ...], slots: int) -> Prepared:
    who, progress = table_of(CharacterRow).c, table_of(ProgressRow).c
    theirs = and_(
        progress.character_id == who.id,
        progress.game_id == bindparam("game"),
        progress.kind.in_(list(map(literal, kinds))),
    )
    ids = [bindparam(f"id{slot}", type_=who.id.type) for slot in range(slots)]
    query = select(who.id, who.name, who.owner_id, progress.kind, progress.data)
    return Prepared(query.outerjoin(ProgressRow, theirs).where(who.id.in_(ids), ~who.removed))
