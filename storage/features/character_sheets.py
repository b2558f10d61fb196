"""A game's rulebook, its characters' sheets, and whom each member plays."""

import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from itertools import zip_longest
from typing import Any

from sqlalchemy import and_, bindparam, literal, select

from rules.rulebooks.action_text import MOST_OF_COUNT
from rules.rulebooks.model import Rulebook
from rules.rulebooks.reader import SHIPPED, read_rulebook, shipped
from rules.rulebooks.sheet import (
    MAX_ACTIONS,
    MAX_ITEMS,
    MAX_ROUTINES,
    MAX_STATS,
    MAX_TIMES,
    MAX_TRAITS,
    Action,
    Condition,
    Item,
    Sheet,
)
from rules.rulebooks.sheet_text import MAX_REMINDERS
from storage.characters import Character, CharacterRow
from storage.documents.checks import Limits
from storage.documents.pieces import PIECE_FIELDS, PIECE_STORES, Piece, PieceRow, PieceStore
from storage.documents.sheets import PROGRESS_STORES, ProgressRow, ProgressStore
from storage.engine.bulk import as_text
from storage.engine.columns import table_of
from storage.engine.database import Session
from storage.engine.statements import Prepared
from storage.features.game_time import GAME_TIME
from storage.migrations import combat_documents
from storage.viewer import Game


@dataclass(frozen=True, slots=True)
class RulebookText:
    """A GM's own rulebook, or the name of a shipped one, whose corrections the game then gets."""

    text: str = ""
    shipped: str = ""
    is_news: bool = False
    """Whether the game's copy has been corrected, and its GM has yet to be told."""

    @classmethod
    def of(cls, book: Rulebook) -> "RulebookText":
        is_shipped = book.name in SHIPPED and book.text == shipped(book.name).text
        return cls(shipped=book.name) if is_shipped else cls(book.text)

    @property
    def book(self) -> Rulebook | None:
        if self.shipped:
            return shipped(self.shipped)
        return read_rulebook(self.text) if self.text else None


@dataclass(frozen=True, slots=True)
class Player:
    user_id: int | None
    character_id: int


@dataclass(frozen=True, slots=True)
class Players:
    players: tuple[Player, ...] = ()


SHEET_LIMITS: Limits = {
    Sheet: {
        "stats": (0, MAX_STATS + 10),
        "tracks": (0, MAX_STATS + 500),
        "actions": (0, MAX_ACTIONS),
        "items": (0, MAX_ITEMS),
        "routines": (0, MAX_ROUTINES),
        "conditions": (0, 100),
        "traits": (0, MAX_TRAITS),
        "reminders": (0, MAX_REMINDERS),
    },
    Action: {
        "times": (1, MAX_TIMES),
        "darts": (1, MOST_OF_COUNT["darts"]),
        "name": (1, 100),
    },
    Item: {"name": (1, 100)},
}

RULEBOOKS = PieceStore(
    "rulebook",
    RulebookText,
    noun="rulebook",
    blank=RulebookText,
    upgrades=[combat_documents.rulebook],
    is_valid=lambda kept: kept == RulebookText() or kept.book is not None,
)
SHEETS = ProgressStore(
    "character", Sheet, [combat_documents.sheet], limits=SHEET_LIMITS, sparse=True
)
"""Stored without a name, which is the character's."""
PLAYERS = PieceStore(
    "character.players",
    Players,
    noun="list of players",
    blank=Players,
    undoable=False,
    forget_user=lambda it, user: Players(tuple(p for p in it.players if p.user_id != user.user_id)),
)


def as_of(sheet: Sheet, time: int) -> Sheet:
    """Return a sheet with each condition that is in force once, and the rounds it has left."""
    lengths: dict[tuple[str, int], list[int | None]] = {}
    for held in sheet.conditions:
        left = held.rounds
        if held.last_round is not None:
            left = min(held.last_round - time + 1, held.rounds or 1)
        if not held.has_run_out(time):
            lengths.setdefault((held.name, held.value), []).append(left)
    conditions = tuple(
        Condition(*named, rounds=None if None in left else max(filter(None, left)))
        for named, left in lengths.items()
    )
    return replace(sheet, conditions=conditions)


async def current_sheet(session: Session, game: Game, character: Character) -> Sheet | None:
    if (stored := await SHEETS.get(session, game.id, character.id)) is None:
        return None
    sheet = replace(stored.value, name=character.name)
    if not sheet.conditions:
        return sheet
    return as_of(sheet, (await GAME_TIME.value_in(session, game.id)).elapsed)


async def pieces_of_kinds(
    session: Session, game: Game, stores: Collection[PieceStore[Any]]
) -> dict[PieceStore[Any], dict[str, Piece[Any]]]:
    """By store and name, in one statement, as every turn needs several kinds."""
    found: dict[PieceStore[Any], dict[str, Piece[Any]]] = {it: {} for it in stores}
    statement = _pieces(tuple(it.format.name for it in stores))
    for kind, *place, stored in await statement.rows(session, game=game.id):
        store, fields = PIECE_STORES[kind], dict(zip(PIECE_FIELDS, place, strict=True))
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
    query = select(piece.kind, *piece[PIECE_FIELDS], as_text(piece.data).label("stored"))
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
