"""Converts what releases up to 0.2.0 stored, for migration 0006 and for their game files.

It names only the columns of revision 0005, and none of the models, which will go on changing.
An imported document may have been upgraded already, so one of any other shape is left alone.
"""

from collections.abc import Callable, Collection
from copy import deepcopy
from typing import Any

import sqlalchemy as sa

from rules.names import name_key, unused_name

Edit = Callable[[Any], None]
"""Changes a stored document in place."""


def table_with(name: str, plain: str, document: str = "") -> sa.TableClause:
    """Describe a table, telling PostgreSQL that its ids need 64 bits."""
    columns = (
        sa.column(column, sa.BigInteger if column.endswith("id") else None)
        for column in plain.split()
    )
    documents = [sa.column(document, sa.JSON)] if document else []
    return sa.table(name, *columns, *documents)


_GAME = table_with("game", "id guild_id")
_PIECE = table_with("piece", "id game_id kind key name removed", "data")
_HISTORY = table_with("piece_history", "id piece_id name_before", "data_before")
_SHEET = table_with("sheet", "character_id kind", "data")
_STEP = table_with("progress_history", "id game_id kind", "data")
_MOVE = table_with("move", "id", "data")
_ALARM = table_with("alarm", "kind subject_id guild_id due_at attempts")

_SIDES = {
    "party": "Party",
    "the party": "Party",
    "players": "Party",
    "enemies": "Enemies",
    "foes": "Enemies",
}
_ROWS_AT_ONCE = 500


def convert_game(connection: sa.Connection, game_id: int) -> None:
    """Convert a game's pieces, and each earlier state that an undo can restore."""
    for kind, edit in _PIECE_EDITS.items():
        of_kind = _PIECE.c.game_id == game_id, _PIECE.c.kind == kind
        _rewrite(connection, _PIECE, edit, *of_kind)
        their_steps = _HISTORY.c.piece_id.in_(sa.select(_PIECE.c.id).where(*of_kind))
        _rewrite(connection, _HISTORY, edit, their_steps)
    sheet_steps = _STEP.c.game_id == game_id, _STEP.c.kind == "sheet.tracker"
    _rewrite(connection, _STEP, _rename_sides_in_step, *sheet_steps)
    _rename_plans(connection, game_id)
    _wake_tournaments(connection, game_id)


def convert_sheets(connection: sa.Connection, character_ids: Collection[int] | None = None) -> None:
    """Rename the side on which each of these characters, or every one, joins the tracker."""
    query = sa.select(_SHEET.c.character_id, _SHEET.c.data).filter_by(kind="tracker")
    if character_ids is not None:
        query = query.where(_SHEET.c.character_id.in_(character_ids))
    for character_id, stored in connection.execute(query).all():
        _rename_side(edited := deepcopy(stored))
        if edited != stored:
            sheet = _SHEET.update().filter_by(character_id=character_id, kind="tracker")
            connection.execute(sheet.values(data=edited))


def convert_moves(connection: sa.Connection) -> None:
    """Drop the state that each move was made in. Reading a game file drops it too."""
    _rewrite(connection, _MOVE, _drop_state)


def _rewrite(
    connection: sa.Connection, table: sa.TableClause, edit: Edit, *which: sa.ColumnElement[bool]
) -> None:
    """Edit the document in each matching row, a batch at a time, and store those that change."""
    [column] = (column for column in table.c if isinstance(column.type, sa.JSON))
    query = sa.select(table.c.id, column).where(*which).order_by(table.c.id).limit(_ROWS_AT_ONCE)
    update = table.update().where(table.c.id == sa.bindparam("row_id"))
    last_id = 0
    while rows := connection.execute(query.where(table.c.id > last_id)).all():
        changed, last_id = [], rows[-1].id
        for row_id, stored in rows:
            edit(edited := deepcopy(stored))
            if edited != stored:
                changed.append({"row_id": row_id, column.name: edited})
        if changed:
            connection.execute(update, changed)


def _drop_state(document: Any) -> None:
    document["data"].pop("state_before", None)


def _drop_momentum(document: Any) -> None:
    """Drop the field in which a scene's cast held the dice that `from_0001` moved to the pools."""
    match document:
        case {"data": {"cast": cast}}:
            for carried in cast:
                carried.pop("momentum", None)


def _rename_side(document: Any) -> None:
    match document:
        case {"data": {"side": str(side)} as fields}:
            fields["side"] = _SIDES.get(name_key(side), side)


def _rename_sides_in_party(document: Any) -> None:
    match document:
        case {"data": {"members": members}}:
            for member in members:
                _rename_side({"data": member.get("stats")})


def _rename_sides_in_step(step: Any) -> None:
    for document in step.values():
        _rename_side(document)


_PIECE_EDITS: dict[str, Edit] = {
    "clash.scene": _drop_momentum,
    "party": _rename_sides_in_party,
    "tactics.attack": _rename_side,
}


def _rename_plans(connection: sa.Connection, game_id: int) -> None:
    """Name each plan after its side. Of two for one side, the later gets a number: "Enemies 2"."""
    query = sa.select(_PIECE.c.id, _PIECE.c.name, _PIECE.c.removed)
    query = query.filter_by(game_id=game_id, kind="tactics.plan").order_by(_PIECE.c.id)
    plans = connection.execute(query).all()
    taken = {name_key(plan.name) for plan in plans if not plan.removed} - _SIDES.keys()
    renamings = []
    for plan in plans:
        if side := _SIDES.get(name_key(plan.name)):
            name = side if plan.removed else unused_name(side, taken)
            if not plan.removed:
                taken.add(name_key(name))
            if name != plan.name:
                renamings.append((plan, name))
    # The latest first, since an older plan may be taking the key that it holds.
    for plan, name in reversed(renamings):
        key = {} if plan.removed else {"key": name_key(name)}
        connection.execute(_PIECE.update().filter_by(id=plan.id).values(name=name, **key))
        connection.execute(_HISTORY.update().filter_by(piece_id=plan.id).values(name_before=name))


def _wake_tournaments(connection: sa.Connection, game_id: int) -> None:
    """Ring the alarm of each tournament under way with no deadlines. Its handler sets them."""
    alarmed = sa.exists().where(
        _ALARM.c.kind == "club.deadline", _ALARM.c.subject_id == _PIECE.c.id
    )
    query = sa.select(_PIECE.c.id, _PIECE.c.data, _GAME.c.guild_id).where(
        _GAME.c.id == game_id,
        _PIECE.c.game_id == _GAME.c.id,
        _PIECE.c.kind == "club.tournament",
        sa.not_(_PIECE.c.removed),
        ~alarmed,
    )
    for piece in connection.execute(query).all():
        match piece.data["data"]:
            case {"draw": {"winners": [*_, [None]]}} as fields if not fields.get("deadlines"):
                alarm = {"kind": "club.deadline", "subject_id": piece.id, "due_at": 0.0}
                connection.execute(
                    _ALARM.insert().values(guild_id=piece.guild_id, attempts=0, **alarm)
                )
