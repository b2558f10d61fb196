"""Erasing a user from a server, a step at a time so that other games are not kept waiting.

Each step is a transaction of its own. Erasing again finishes whatever a crash cut short.
"""

import json
import logging
from contextlib import suppress
from typing import TypeVar

from sqlalchemy import delete, update
from sqlmodel import col, select

from rules.fights.system import Line
from rules.refusal import Refusal
from rules.saved_files import Json
from rules.systems import SYSTEMS
from storage.alarms import SUBJECTS, Alarm, AlarmRow, set_alarm
from storage.documents.formats import FormerUser
from storage.documents.log_rows import RedoStepRow
from storage.documents.pieces import PIECE_STORES, PieceRow, PieceStore
from storage.documents.reordering import steps_of
from storage.engine import workers
from storage.engine.bulk import as_text, update_documents
from storage.engine.database import Database, Session, Stale
from storage.features.fights import (
    CARRY_ON_ALARM,
    MOVE,
    Fight,
    FightRow,
    Move,
    MoveRow,
    amend_details,
    get_fight,
    moves_of,
    save_fight,
)
from storage.features.predictions import PredictionRow
from storage.features.reruns import fight_without
from storage.games import GameRow
from storage.user_data.erasing_log import erase_from_log, names_in
from storage.user_data.finding import USER_COLUMNS, Traces, owned_in_server

_log = logging.getLogger(__name__)

T = TypeVar("T")

_TRIES = 5


class Erasure:
    def __init__(
        self, database: Database, guild_id: int, user_id: int, alias: str, now: float
    ) -> None:
        self._database = database
        self._guild_id = guild_id
        self._user_id = user_id
        self._user = FormerUser(user_id, alias)
        self._now = now
        self._names: set[str] = set()
        """What the server's documents have called them and their characters."""

    async def carry_out(self, traces: Traces) -> None:
        for fight_id in traces.fight_ids:
            await self._fight(fight_id)
        for piece_id in traces.piece_ids:
            async with self._database.write(self._guild_id) as session:
                await self._piece(session, piece_id)
        async with self._database.write(self._guild_id) as session:
            await self._redos(session)
            await erase_from_log(session, self._guild_id, self._user, self._names)
            for column in USER_COLUMNS:
                theirs = owned_in_server(column, self._user_id, self._guild_id)
                await session.exec(delete(column.table).where(theirs))
        await self._database.empty_write_ahead_log()

    async def _piece(self, session: Session, piece_id: int) -> None:
        """They leave its undo history too, so that no undo brings them back."""
        row = await session.get(PieceRow, piece_id)
        if row is None:
            return
        store = PIECE_STORES[row.kind]
        piece = await store.even_if_removed(session, piece_id)
        if piece and self._user_id in store.user_ids_in(piece.stored):
            await store.save(session, piece, self._without_them(store, piece.value))
        for step in await steps_of(session, piece_id):
            step.data_before = self._document_without_them(store, step.data_before)

    async def _redos(self, session: Session) -> None:
        """They leave the copies that are kept for a redo, so that none brings them back."""
        kept = select(RedoStepRow).join(PieceRow).join(GameRow)
        kept = kept.where(
            GameRow.guild_id == self._guild_id,
            as_text(RedoStepRow.data).contains(str(self._user_id)),
        )
        for redo in (await session.exec(kept)).all():
            store, step = PIECE_STORES[redo.data["kind"]], redo.data["step"]
            document = self._document_without_them(store, redo.data["document"])
            if step and step["data_before"]:
                before = self._document_without_them(store, step["data_before"])
                step = step | {"data_before": before}
            redo.data = redo.data | {"document": document, "step": step}
        await session.flush()

    def _document_without_them(self, store: PieceStore[T], document: Json) -> Json:
        if self._user_id not in store.user_ids_in(json.dumps(document)):
            return document
        return store.format.dump(self._without_them(store, store.format.load(document)))

    def _without_them(self, store: PieceStore[T], value: T) -> T:
        self._names |= names_in(value, self._user_id)
        return store.format.hooks["forget_user"](value, self._user)

    async def _fight(self, fight_id: int) -> None:
        for _ in range(_TRIES):
            with suppress(Stale):
                return await self._try_fight(fight_id)
        raise Stale("A fight that you were in is very busy, so some data is left. Erase again.")

    async def _try_fight(self, fight_id: int) -> None:
        async with self._database.read() as session:
            fight = await get_fight(session, fight_id, even_aside=True)
            log = await moves_of(session, fight_id)
        if fight is None:
            return
        self._names |= names_in(fight.card.seats, self._user_id)
        if self._is_only_theirs(fight):
            await self._delete_fight(fight_id)
            return
        if fight.status == "lobby":
            fight.card.seats = [it for it in fight.card.seats if it.user_id != self._user_id]
        aliases = self._user.aliases((seat.name, seat.user_id) for seat in fight.card.seats)

        def rewrite() -> dict[int, str]:
            fight.card, moves = fight_without(SYSTEMS[fight.system], fight.card, log, self._user)
            return {id: json.dumps(MOVE.dump(move)) for id, move in moves.items()}

        try:
            texts = await workers.WHOLE_GAMES.run(rewrite)
        except Refusal:
            _log.warning("Fight %s does not replay, so erasing a user from it deletes it", fight_id)
            await self._delete_fight(fight_id)
            return
        async with self._database.write(self._guild_id) as session:
            await self._save(session, fight, list(aliases.values()))
            await update_documents(session, MoveRow, texts)
            for name, alias in aliases.items():
                picks = update(PredictionRow).filter_by(fight_id=fight_id, side=name)
                await session.exec(picks.values(side=alias))

    async def _save(self, session: Session, fight: Fight, aliases: list[str]) -> None:
        if fight.status == "live" and aliases:
            fight.card.irregular = True
            news = f"A player has erased their data. The autopilot takes over {aliases[0]}."
            await save_fight(session, fight, [Move([Line(news, tone="referee")])], self._now)
            await set_alarm(session, Alarm(CARRY_ON_ALARM, fight.id, self._guild_id, self._now))
        else:
            await amend_details(session, fight)

    def _is_only_theirs(self, fight: Fight) -> bool:
        """A bout with no other person in it, or a challenge that can no longer begin."""
        card = fight.card
        players = {seat.user_id for seat in card.seats if seat.user_id}
        if card.mode == "open" or self._user_id not in players:
            return False
        return card.state is None or (len(players) == 1 and card.mode == "spar")

    async def _delete_fight(self, fight_id: int) -> None:
        kinds = [kind for kind, subject in SUBJECTS.items() if subject == "fight"]
        its_alarms = col(AlarmRow.kind).in_(kinds), col(AlarmRow.subject_id) == fight_id
        async with self._database.write(self._guild_id) as session:
            await session.exec(delete(AlarmRow).where(*its_alarms))
            await session.exec(delete(FightRow).filter_by(id=fight_id))
