"""A user's own data as JSON. It is what a player may see, even if the user is a GM."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import Row
from sqlmodel import col

from rules.saved_files import Json
from storage.characters import SheetRow
from storage.documents.log import LOG_DETAILS
from storage.documents.mentions import MENTION_TABLES
from storage.documents.pieces import PIECE_STORES, PieceRow
from storage.documents.references import ids_of, records_in
from storage.documents.sheets import ProgressRow
from storage.engine.bulk import Rows, as_text, rows_of
from storage.engine.columns import table_of
from storage.engine.database import Session
from storage.features.fights import FIGHT_DETAILS, MOVE, FightRow, MoveRow
from storage.user_data.finding import USER_COLUMNS, Traces, owned_in_server
from storage.viewer import Game, Viewer

FORMAT = "ringside-user"
VERSION = 1


@dataclass(frozen=True, slots=True)
class ServerRows:
    guild_id: int
    owned: dict[str, Rows]
    """By table."""
    pieces: Rows
    fights: Rows
    moves: Rows


async def rows_of_user(
    session: Session, user_id: int, traces: dict[int, Traces]
) -> list[ServerRows]:
    return [await _server(session, user_id, *server) for server in sorted(traces.items())]


def write_user(user_id: int, servers: list[ServerRows]) -> bytes:
    written = [_written(user_id, it) for it in servers]
    export = {"format": FORMAT, "version": VERSION, "user_id": user_id, "servers": written}
    return json.dumps(export, indent=1, ensure_ascii=False).encode(errors="replace")


async def _server(session: Session, user_id: int, guild_id: int, traces: Traces) -> ServerRows:
    owned: dict[str, Rows] = {
        column.table.name: await rows_of(
            session, column.table, owned_in_server(column, user_id, guild_id)
        )
        for column in USER_COLUMNS
        # The index would tell how many of the GM's secrets name them.
        if column.table.name not in MENTION_TABLES
    }
    character_ids = [row.id for row in owned["character"]]
    for table in (SheetRow, ProgressRow):
        theirs = col(table.character_id).in_(character_ids)
        owned[table_of(table).name] = await rows_of(session, table, theirs)
    pieces = await rows_of(session, PieceRow, col(PieceRow.id).in_(traces.piece_ids))
    fights = await rows_of(session, FightRow, col(FightRow.id).in_(traces.fight_ids))
    moves = await rows_of(
        session,
        MoveRow,
        col(MoveRow.fight_id).in_(traces.fight_ids),
        as_text(MoveRow.data).contains(str(user_id)),
    )
    return ServerRows(guild_id, owned, pieces, fights, moves)


def _written(user_id: int, rows: ServerRows) -> Json:
    player = Viewer(user_id, Game(0, rows.guild_id, (), {}))
    seen = [it for it in rows.owned["piece"] if player.may_see(it.audience, it.owner_id)]
    owned = rows.owned | {"piece": seen}
    return {
        "server_id": rows.guild_id,
        **{table: list(map(_plain, theirs)) for table, theirs in owned.items()},
        "log_entry": [_log_entry(player, it) for it in owned["log_entry"]],
        "named_in": list(_mentions(player, rows.pieces)),
        "fights": list(_fights(user_id, rows.fights, rows.moves)),
    }


def _plain(row: Row[Any]) -> Json:
    return {name: json.loads(it) if name == "data" else it for name, it in row._asdict().items()}


def _log_entry(player: Viewer, row: Row[Any]) -> Json:
    if not player.may_see(row.audience, row.user_id):
        return _plain(row) | {"topic": None, "data": None}
    details = LOG_DETAILS.load(json.loads(row.data))
    public = tuple(it for it in details.happenings if not it.gm_only)
    return _plain(row) | {"data": LOG_DETAILS.dump(replace(details, happenings=public))}


def _mentions(player: Viewer, pieces: Rows) -> Iterator[Json]:
    """Of a piece that the player may not see, only that there is one of its kind."""
    hidden = set()
    for piece in pieces:
        value = PIECE_STORES[piece.kind].format.load(json.loads(piece.data))
        theirs = [it for it in records_in(value) if ("user", player.user_id) in ids_of(it)]
        place = {"game_id": piece.game_id, "kind": piece.kind}
        if theirs and player.may_see(piece.audience, piece.owner_id):
            yield place | {"parts": to_jsonable_python(theirs)}
        elif theirs and (piece.game_id, piece.kind) not in hidden:
            hidden.add((piece.game_id, piece.kind))
            yield place


def _fights(user_id: int, fights: Rows, moves: Rows) -> Iterator[Json]:
    made: dict[int, list[Json]] = {fight.id: [] for fight in fights}
    for row in moves:
        move = MOVE.load(json.loads(row.data))
        if move.by_user_id == user_id:
            told = " ".join(line.text for line in move.lines if line.text)
            made[row.fight_id].append({"decision": move.decision, "told": told})
    for fight in fights:
        card = FIGHT_DETAILS.load(json.loads(fight.data))
        yield {
            "game_id": fight.game_id,
            "system": fight.system,
            "title": card.title,
            "status": fight.status,
            "opened_it": card.opener_user_id == user_id,
            "seats": [asdict(seat) for seat in card.seats if seat.user_id == user_id],
            "moves": made[fight.id],
        }
