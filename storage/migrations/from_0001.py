"""Converts what release 0.1.0 stored, for migration 0002 and for a version 1 game file.

It names only the columns of revision 0002, and none of the models, which will go on changing.
"""

import json
import re
from typing import Any

import sqlalchemy as sa

Json = dict[str, Any]


def _table(name: str, plain: str, document: str = "data") -> sa.TableClause:
    """PostgreSQL must be told which columns hold a Discord id, as those need 64 bits."""
    columns = (sa.column(it, sa.BigInteger if it.endswith("id") else None) for it in plain.split())
    return sa.table(name, *columns, sa.column(document, sa.JSON))


_PIECE = _table("piece", "id game_id kind key name audience owner_id revision unshown")
_HISTORY = _table("piece_history", "id piece_id change entry_id", "data_before")
_LOG = _table("log_entry", "id game_id topic user_id at audience undone")
_STEP = _table("progress_history", "entry_id game_id character_id kind")
_FIGHT = _table("fight", "game_id system status")
_CHARACTER = _table("character", "id")
_ALARM = _table("alarm", "kind subject_id")
_GM = _table("game_master", "game_id user_id")
_JOURNALS = ("gear.change", "study.change", "gunfighter.change")
_USER_ID = re.compile(r'user_id": (\d+)')


def fill_outbox(connection: sa.Connection, game_id: int) -> None:
    """A piece whose only note that it must be posted is its alarm gets the outbox's flag too."""
    posting = _ALARM.c.kind.in_(("club.bracket", "encounter.notice"))
    owed = _PIECE.c.id.in_(sa.select(_ALARM.c.subject_id).where(posting))
    connection.execute(
        _PIECE.update().where(_PIECE.c.game_id == game_id, owed).values(unshown=True)
    )


def move_journals(connection: sa.Connection, which: Any, *, keep_ids: bool) -> None:
    """Undo buttons that are already posted hold a journal piece's id, so its entry can keep it."""
    journals = sa.and_(which, _PIECE.c.kind.in_(_JOURNALS))
    for piece in connection.execute(_PIECE.select().where(journals).order_by(_PIECE.c.id)).all():
        old, kind = piece.data["data"], piece.kind.removesuffix(".change")
        entry = {
            "topic": kind,
            "user_id": old["by_user_id"],
            **({"id": piece.id} if keep_ids else {}),
        }
        entry["audience"] = "table" if old["public"] else "gm"
        entry_id = _add_entry(connection, piece, entry, what=old["what"], rolled=old["rolled"])
        for step in old["steps"]:
            whose = step.pop("character_id")
            if connection.scalar(sa.select(_CHARACTER.c.id).where(_CHARACTER.c.id == whose)):
                place = {"entry_id": entry_id, "game_id": piece.game_id, "character_id": whose}
                connection.execute(_STEP.insert().values(kind=kind, data=step, **place))
    connection.execute(_PIECE.delete().where(journals))


def convert_game(connection: sa.Connection, game_id: int) -> None:
    in_game = _PIECE.c.game_id == game_id
    move_journals(connection, in_game, keep_ids=False)
    _join_momentum(connection, game_id)
    steps = _HISTORY.select().join(_PIECE, _PIECE.c.id == _HISTORY.c.piece_id).where(in_game)
    history = connection.execute(steps.order_by(_HISTORY.c.id)).all()
    changed = _PIECE.select().where(_PIECE.c.id.in_({step.piece_id for step in history}))
    pieces = {piece.id: piece for piece in connection.execute(changed)}
    named = {it.id: _users_in(it.data) | ({it.owner_id} - {None}) for it in pieces.values()}
    for step in history:
        named[step.piece_id] |= _users_in(step.data_before)
    for step in history:
        piece = pieces[step.piece_id]
        entry = {"topic": piece.kind, "audience": "table" if piece.audience == "table" else "gm"}
        details = {"what": step.change, "named_user_ids": sorted(named[piece.id])}
        entry_id = _add_entry(connection, piece, entry, **details)
        connection.execute(_HISTORY.update().filter_by(id=step.id).values(entry_id=entry_id))


def _add_entry(connection: sa.Connection, piece: sa.Row[Any], entry: Json, **details: Any) -> int:
    """No time was kept, so the entry's is 0."""
    values = {"game_id": piece.game_id, "at": 0.0, "undone": False, "data": _document(details)}
    return int(connection.scalar(_LOG.insert().values(values | entry).returning(_LOG.c.id)) or 0)


def _users_in(document: Json) -> set[int]:
    return set(map(int, _USER_ID.findall(json.dumps(document))))


def _join_momentum(connection: sa.Connection, game_id: int) -> None:
    """Add the clashes' dice to the pools, and to each earlier state that an undo can restore."""
    pieces = _PIECE.select().filter_by(game_id=game_id)
    scene = connection.execute(pieces.filter_by(kind="clash.scene")).first()
    if scene is None or not (
        carried := _take_dice(connection, game_id, scene.data["data"]["cast"])
    ):
        return
    connection.execute(_PIECE.update().filter_by(id=scene.id).values(data=scene.data))
    gm_ids = set(connection.scalars(sa.select(_GM.c.user_id).filter_by(game_id=game_id)))
    pools = connection.execute(pieces.filter_by(kind="momentum.pools")).first()
    if pools is None:
        row = {"game_id": game_id, "kind": "momentum.pools", "key": "", "name": "", "revision": 1}
        data = _joined(_document({"pools": []}), carried, gm_ids)
        connection.execute(
            _PIECE.insert().values(audience="table", unshown=False, data=data, **row)
        )
        return
    data = _joined(pools.data, carried, gm_ids)
    connection.execute(_PIECE.update().filter_by(id=pools.id).values(data=data))
    for step in connection.execute(_HISTORY.select().filter_by(piece_id=pools.id)).all():
        before = _joined(step.data_before, carried, gm_ids)
        connection.execute(_HISTORY.update().filter_by(id=step.id).values(data_before=before))


def _take_dice(connection: sa.Connection, game_id: int, cast: list[Json]) -> list[Json]:
    """Empty the scene's cast into pools, with what they have gained in clashes still under way."""
    dice = {(it["name"], it["user_id"]): it["momentum"] for it in cast}
    live = sa.select(_FIGHT.c.data).filter_by(game_id=game_id, system="clash", status="live")
    for card in (it["data"] for it in connection.scalars(live)):
        now = {it["hero"]["name"]: it.get("momentum", 0) for it in card["state"]["fighters"]}
        for seat in card["seats"] if card["mode"] in ("challenge", "open") else ():
            if (who := (seat["name"], seat["user_id"])) in dice and seat["name"] in now:
                dice[who] += now[seat["name"]] - seat["sheet"].get("momentum", 0)
    for it in cast:
        it["momentum"] = 0
    return [
        {"name": name, "owner_user_id": user, "dice": n}
        for (name, user), n in dice.items()
        if n > 0
    ]


def _joined(document: Json, carried: list[Json], gm_ids: set[int]) -> Json:
    pools = list(document["data"]["pools"])
    for new in carried:
        owners = {new["owner_user_id"], *gm_ids}
        same = [
            it
            for it in document["data"]["pools"]
            if it in pools
            and it["name"].casefold() == new["name"].casefold()
            and it["owner_user_id"] in owners
        ]
        pools = [it for it in pools if it not in same]
        pools.append(new | {"dice": new["dice"] + sum(it["dice"] for it in same)})
    return _document(document["data"] | {"pools": pools})


def _document(data: Json) -> Json:
    return {"version": 1, "data": data}
