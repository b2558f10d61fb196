"""Storing a checked game in a channel, in place of whatever was there."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Row, func, or_
from sqlmodel import col, select

from rules.names import name_key, unused_name
from rules.refusal import Refusal
from rules.saved_files import Json
from storage.alarms import SUBJECTS, Alarm, add_alarms
from storage.characters import MAX_PER_PLAYER, CharacterRow, SheetRow, new_uid
from storage.documents.log import removed_key
from storage.documents.log_rows import LogEntryRow, PieceHistoryRow, ProgressHistoryRow
from storage.documents.mentions import index_game
from storage.documents.pieces import PieceRow
from storage.documents.sheets import ProgressRow
from storage.engine.bulk import insert_rows, rows_of, update_documents
from storage.engine.columns import table_of
from storage.engine.database import Session
from storage.features.club import ResultRow
from storage.features.fights import (
    FIGHT_DETAILS,
    FightDetails,
    FightRow,
    MoveRow,
    get_fight,
    set_aside,
)
from storage.features.handouts import HandoutRow
from storage.features.rolls import KEPT_ROLLS
from storage.games import store_settings
from storage.migrations import from_0001
from storage.user_data.deleting import empty_game
from storage.user_data.game_files.contents import hidden_piece_ids
from storage.user_data.game_files.reading import CheckedCharacter, CheckedGame, CheckedRow
from storage.user_data.game_files.upgrading import upgrade_game
from storage.viewer import Game, Viewer


@dataclass(slots=True)
class Placed:
    new_owner_ids: set[int] = field(default_factory=set)
    """The players who have gained a character or a sheet."""
    kept_builds: list[str] = field(default_factory=list)
    """The characters who were in the server already, with builds unlike the file's."""


async def place_game(session: Session, viewer: Viewer, checked: CheckedGame) -> Placed:
    """Players' private things stay, since no GM's file can have held them."""
    viewer.require_gm("import a game")
    game = viewer.game
    revision = await _unused_revision(session, game)
    staying = await _rolls_already_here(session, game, checked.pieces)
    pieces = [it for it in checked.pieces if it.id not in staying]
    scored = await _scored_bouts(session, game)
    bout_ids = _bouts_already_here(scored, checked.fights)
    fights = [it for it in checked.fights if it.id not in bout_ids]
    await empty_game(
        session, game, [*await hidden_piece_ids(session, viewer), *staying], list(scored)
    )
    await set_aside(session, scored.keys() - bout_ids)
    await set_aside(session, bout_ids, aside=False)
    await store_settings(session, game, checked.settings)

    new_ids = {("piece", piece_id): piece_id for piece_id in staying}
    new_ids |= {("fight", fight_id): fight_id for fight_id in bout_ids}
    placing = _Placing(session, game, new_ids)
    await placing.characters(checked.characters)
    await placing.numbered(PieceRow, pieces, revision=revision, unshown=False)
    place = {"channel_id": game.id, "origin_channel_id": game.id, "unshown": False}
    await placing.numbered(FightRow, fights, **place)
    await placing.numbered(LogEntryRow, checked.log)
    await placing.relink(PieceRow, pieces)
    await placing.relink(FightRow, fights)
    await placing.sheets_and_progress(checked.characters, revision)

    async def belonging(rows: list[CheckedRow], parent: str, column: str) -> list[Json]:
        return [
            it.columns | {f"{parent}_id": new_ids[parent, it.id], column: await placing.linked(it)}
            for it in rows
        ]

    history = await belonging(checked.history, "piece", "data_before")
    for step in history:
        step["entry_id"] = new_ids.get(("log_entry", step["entry_id"]))
    await insert_rows(session, PieceHistoryRow, history)
    steps = [
        it
        | {
            "game_id": game.id,
            "entry_id": new_ids["log_entry", it["entry_id"]],
            "character_id": new_ids["character", it["character_id"]],
        }
        for it in checked.progress_history
    ]
    await insert_rows(session, ProgressHistoryRow, steps)
    moves = await belonging([it for it in checked.moves if it.id not in bout_ids], "fight", "data")
    await insert_rows(session, MoveRow, moves)
    handouts = [
        {"piece_id": new_ids["piece", piece_id], "key": key, "content": content}
        for (piece_id, key), content in checked.handouts.items()
    ]
    await insert_rows(session, HandoutRow, handouts)
    alarms = [
        Alarm(it.kind, new_ids[SUBJECTS[it.kind], it.subject_id], game.guild_id, it.due_at)
        for it in checked.alarms
    ]
    await add_alarms(session, alarms)
    connection = await session.connection()
    await connection.run_sync(from_0001.fill_outbox, game.id)
    character_ids = [new_ids["character", arrival.id] for arrival in checked.characters]
    await upgrade_game(session, checked.version, game.id, character_ids)
    await connection.run_sync(index_game, game.id)
    return placing.placed


async def _rolls_already_here(session: Session, game: Game, pieces: list[CheckedRow]) -> set[int]:
    """Return the ids of the file's rolls that the game has too. Only their buttons lead to them."""
    here = {roll.id: roll for roll in await KEPT_ROLLS.in_game(session, game.id)}
    return {
        it.id
        for it in pieces
        if (roll := here.get(it.id))
        and (it.columns["audience"], it.columns["owner_id"]) == (roll.audience, roll.owner_id)
        and json.loads(it.text.json) == json.loads(roll.stored)
    }


async def _scored_bouts(session: Session, game: Game) -> dict[int, FightDetails]:
    """Return the game's fights that have results in the club, by id, even those set aside.

    They outlive an import, since no file can be trusted to say which result is whose. One with a
    saved NPC is replaced, as that NPC is. It cannot have been rated.
    """
    scored = select(FightRow.id).join(ResultRow).where(FightRow.game_id == game.id)
    bouts = {}
    for fight_id in set(await session.exec(scored)):
        if here := await get_fight(session, fight_id, even_aside=True):
            npcs = (seat for seat in here.card.seats if not seat.user_id)
            if not any(npc.character_id or npc.template_character_id for npc in npcs):
                bouts[fight_id] = here.card
    return bouts


def _bouts_already_here(scored: dict[int, FightDetails], fights: list[CheckedRow]) -> set[int]:
    """Return the ids of the file's fights that ended just as these did."""
    return {
        it.id
        for it in fights
        if (card := scored.get(it.id))
        and _outcome(FIGHT_DETAILS.load(json.loads(it.text.json))) == _outcome(card)
    }


def _outcome(card: FightDetails) -> tuple[object, ...]:
    """Return what tells one ending of one fight from any other. A redo adds a seed."""
    return [seed.commitment for seed in card.seeds[:1]], card.state, card.called_off


async def _unused_revision(session: Session, game: Game) -> int:
    """Above any that a button from the replaced game can carry."""
    highest = [
        (await session.exec(select(func.max(table.revision)).filter_by(game_id=game.id))).one()
        for table in (PieceRow, ProgressRow)
    ]
    return 1 + max(revision or 0 for revision in highest)


def _matched(arrivals: list[CheckedCharacter], present: list[Row[Any]]) -> dict[int, int]:
    """The id of each arrival who is here already: by uid, or else by name. None is used twice."""
    by_uid = {(row.owner_id, row.uid): row.id for row in present}
    known = {it.id: id for it in arrivals if (id := by_uid.pop((it.owner_id, it.uid), None))}
    claimed = set(known.values())
    by_name = {(row.owner_id, row.key): row.id for row in present if row.id not in claimed}
    named = {it.id: id for it in arrivals if (id := by_name.get((it.owner_id, name_key(it.name))))}
    return named | known


@dataclass(slots=True)
class _Placing:
    session: Session
    game: Game
    new_ids: dict[tuple[str, int], int]
    placed: Placed = field(default_factory=Placed)

    async def characters(self, arrivals: list[CheckedCharacter]) -> None:
        """A player's character who is in the server already is that character, even if renamed."""
        game = self.game
        owner_ids = {it.owner_id for it in arrivals if it.owner_id}
        present = [it for it in await self._characters(owner_ids) if not it.removed]
        known = _matched(arrivals, present)
        new = [it for it in arrivals if it.id not in known]
        taken: dict[int | None, set[str]] = defaultdict(set)
        for row in present:
            taken[row.owner_id].add(row.key)
        rows = []
        for it in new:
            # Another of the player's characters may have been given this name since.
            name = unused_name(it.name, taken[it.owner_id])
            key = name_key(name)
            if it.removed:
                name, key = it.name, name_key(it.name) + removed_key()
            taken[it.owner_id].add(key)
            if it.owner_id and len(taken[it.owner_id]) > MAX_PER_PLAYER:
                raise Refusal(
                    f"{it.name}'s player would have more than {MAX_PER_PLAYER} characters in "
                    "this server, so nothing changed. Ask them to delete some."
                )
            rows.append(
                {
                    "uid": it.uid or new_uid(),
                    "guild_id": game.guild_id,
                    "owner_id": it.owner_id,
                    "game_id": None if it.owner_id else game.id,
                    "birth_game_id": game.id,
                    "key": key,
                    "name": name,
                    "removed": it.removed,
                }
            )
        await insert_rows(self.session, CharacterRow, rows)
        ids = {(row.owner_id, row.key): row.id for row in await self._characters(owner_ids)}
        known |= {it.id: ids[it.owner_id, row["key"]] for it, row in zip(new, rows, strict=True)}
        self.new_ids |= {("character", old_id): new_id for old_id, new_id in known.items()}
        self._credit(new)

    async def sheets_and_progress(self, arrivals: list[CheckedCharacter], revision: int) -> None:
        """A sheet that a character already has is never replaced."""
        ids = {it.id: self.new_ids["character", it.id] for it in arrivals}
        found = await rows_of(self.session, SheetRow, col(SheetRow.character_id).in_(ids.values()))
        existing = {(row.character_id, row.kind): row.data for row in found}
        sheets: list[Json] = []
        progress: list[Json] = []
        for it in arrivals:
            whose = {"character_id": ids[it.id], "revision": revision}
            for kind, text in it.sheets.items():
                data = text.linked(self.new_ids)
                if (ids[it.id], kind) not in existing:
                    sheets.append(whose | {"kind": kind, "data": data})
                    self._credit([it])
                elif existing[ids[it.id], kind] != data and it.name not in self.placed.kept_builds:
                    self.placed.kept_builds.append(it.name)
            progress += [
                whose | {"game_id": self.game.id, "kind": kind, "data": text.linked(self.new_ids)}
                for kind, text in it.progress.items()
            ]
        await insert_rows(self.session, SheetRow, sheets)
        await insert_rows(self.session, ProgressRow, progress)

    async def numbered(
        self, table: type[PieceRow | FightRow | LogEntryRow], rows: list[CheckedRow], **shared: Any
    ) -> None:
        shared |= {"game_id": self.game.id}
        await insert_rows(
            self.session, table, [it.columns | shared | {"data": it.text.json} for it in rows]
        )
        newest = select(table.id).filter_by(game_id=self.game.id).order_by(col(table.id).desc())
        ids = (await self.session.exec(newest.limit(len(rows)))).all()
        for row, new_id in zip(rows, reversed(ids), strict=True):
            self.new_ids[table_of(table).name, row.id] = new_id

    async def relink(self, table: type[PieceRow] | type[FightRow], rows: list[CheckedRow]) -> None:
        name, linking = table_of(table).name, [it for it in rows if it.text.has_links]
        texts = {self.new_ids[name, it.id]: await self.linked(it) for it in linking}
        await update_documents(self.session, table, texts)

    async def linked(self, row: CheckedRow) -> str:
        if row.text.has_links:
            await asyncio.sleep(0)  # Thousands of these must not stop the event loop.
        return row.text.linked(self.new_ids)

    async def _characters(self, owner_ids: set[int]) -> list[Row[Any]]:
        theirs = or_(
            col(CharacterRow.owner_id).in_(owner_ids), col(CharacterRow.game_id) == self.game.id
        )
        in_server = CharacterRow.guild_id == self.game.guild_id
        return await rows_of(self.session, CharacterRow, in_server, theirs)

    def _credit(self, arrivals: Iterable[CheckedCharacter]) -> None:
        self.placed.new_owner_ids.update(it.owner_id for it in arrivals if it.owner_id)
