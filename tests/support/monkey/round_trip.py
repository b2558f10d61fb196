"""Exports a game, imports the file into another server, and compares the two games."""

from contextlib import suppress
from dataclasses import replace

from sqlalchemy import or_
from sqlmodel import col, select

from rules.randomness import RandomDice
from rules.refusal import Refusal
from storage.characters import CharacterRow, SheetRow
from storage.documents.formats import FORMATS
from storage.documents.log import LOG_DETAILS
from storage.documents.log_rows import LogEntryRow
from storage.documents.pieces import PIECE_STORES, PieceRow
from storage.documents.references import relinked
from storage.documents.sheets import ProgressRow
from storage.features.fights import FIGHT_DETAILS, MOVE, FightRow, MoveRow
from storage.games import create_game, find_game
from storage.user_data.game_files.exporting import rows_of_game, write_game
from storage.user_data.game_files.placing import place_game
from storage.user_data.game_files.reading import read_game
from storage.viewer import Viewer
from tests.support.monkey.ledger import differences

_ELSEWHERE = 1
_RESEEDED = {"seeds", "counter", "interaction", "irregular", "highest_round"}
"""A moved fight is unrated and gets a new seed, as a file must not hold the live one.
An import also counts its rounds afresh."""


class _RollBack(Exception):
    pass


async def changes_in_moving(database, game_id):
    """Return what would be different or refused. The copy is never committed."""
    async with database.read() as session:
        game = await find_game(session, game_id)
        if not (game and game.gm_ids):
            return []
        gm = Viewer(game.gm_ids[0], game)
        original, rows = await _contents(session, gm), await rows_of_game(session, gm)
    try:
        checked = read_game(write_game(rows, 0).content, gm, RandomDice.seeded(0))
        with suppress(_RollBack):
            async with database.write(_ELSEWHERE) as session:
                empty = await create_game(session, _ELSEWHERE, _ELSEWHERE)
                mover = replace(gm, game=replace(empty, gm_ids=game.gm_ids))
                await place_game(session, mover, checked)
                moved = replace(await find_game(session, _ELSEWHERE), gm_ids=game.gm_ids)
                copy = await _contents(session, replace(gm, game=moved))
                raise _RollBack
    except Refusal as refusal:
        return [f"its own file is refused: {refusal}"]
    return list(differences(original, copy))


async def _contents(session, gm):
    """Read the game without the exporter's help, with every id replaced by one that both share."""

    async def rows(table, *conditions):
        query = select(table).where(*conditions).order_by(*table.__table__.primary_key)
        return (await session.exec(query.execution_options(populate_existing=True))).all()

    game_id = gm.game.id
    progress = await rows(ProgressRow, ProgressRow.game_id == game_id)
    has_played = col(CharacterRow.id).in_({row.character_id for row in progress})
    cast = await rows(
        CharacterRow, or_(CharacterRow.game_id == game_id, has_played), ~col(CharacterRow.removed)
    )
    names = {row.id: f"{row.name} of {row.owner_id}" for row in cast}
    sheets = await rows(SheetRow, col(SheetRow.character_id).in_(names))
    pieces = [
        row
        for row in await rows(PieceRow, PieceRow.game_id == game_id, ~col(PieceRow.removed))
        if PIECE_STORES[row.kind].exported and gm.may_see(row.audience, row.owner_id)
    ]
    fights = await rows(FightRow, FightRow.game_id == game_id)
    log = await rows(LogEntryRow, LogEntryRow.game_id == game_id, LogEntryRow.audience != "owner")
    numbered = {
        "character": sorted(names, key=names.get),
        "piece": [row.id for row in pieces],
        "fight": [row.id for row in fights],
    }
    shared = {(name, id): n for name, ids in numbered.items() for n, id in enumerate(ids, 1)}

    def document(format, data):
        value = format.load(data)
        value = format.hooks.get("on_import", lambda same: same)(value)
        return format.dump(relinked(value, shared))["data"]

    contents = {"settings": dict(gm.game.settings), "characters": sorted(names.values())}
    for prefix, kept in (("sheet", sheets), ("progress", progress)):
        for row in (row for row in kept if row.character_id in names):
            format = FORMATS[f"{prefix}.{row.kind}"]
            contents[f"{format.name} of {names[row.character_id]}"] = document(format, row.data)
    for number, row in enumerate(pieces):
        value = document(PIECE_STORES[row.kind].format, row.data)
        contents[f"{row.kind} {number}"] = [row.name, row.audience, row.owner_id, value]
    for number, row in enumerate(fights):
        moves = await rows(MoveRow, MoveRow.fight_id == row.id)
        card = document(FIGHT_DETAILS, row.data)
        contents[f"fight {number}"] = {
            "status": row.status,
            "card": {key: card[key] for key in card.keys() - _RESEEDED},
            "moves": [
                [move.undone, data]
                for move in moves
                if (data := document(MOVE, move.data))["decision"]
            ],
        }
    contents["log"] = [
        [row.topic, row.user_id, row.audience, row.undone, document(LOG_DETAILS, row.data)]
        for row in log
    ]
    return contents
