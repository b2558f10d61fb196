"""Changing timers and recording what they bring. What is to be posted is left to an alarm."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from bot.cogs.initiative.joining import saved_npcs
from bot.core.base import Bot, Interaction
from bot.core.clock import now
from bot.core.text import clip
from bot.core.transactions import changing
from rules.encounters.timers import MAX_UNATTENDED, Timer, Timers, fire_due, pass_round
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.tables.creatures import creatures_in
from storage.alarms import Alarm, cancel_alarm, set_alarm
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.encounters import ENCOUNTERS, TIMERS, Encounter
from storage.features.random_tables import TABLES, draw_from
from storage.games import find_game
from storage.viewer import Game, Viewer

DUE, NOTICE = "encounter.due", "encounter.notice"

_MAX_TEXT = 1500


@dataclass
class TimersEdit:
    session: Session
    viewer: Viewer
    dice: Dice
    piece: Piece[Timers]
    name: str = ""
    """What undo calls the change. One with no name cannot be undone."""
    report: list[str] = field(default_factory=list)
    fired: list[Timer] = field(default_factory=list)
    encounters: list[Piece[Encounter]] = field(default_factory=list)
    """What `fired` brought, once the change is committed."""
    unspent: tuple[int, str, int] | None = None
    """The time that an encounter cut short, its unit, and the timer's number if only one moved."""

    @property
    def timers(self) -> Timers:
        return self.piece.value


@asynccontextmanager
async def changing_timers(interaction: Interaction) -> AsyncIterator[TimersEdit]:
    async with changing(interaction) as (session, viewer):
        viewer.require_gm("run encounter timers")
        piece = await TIMERS.get(session, viewer.game.id) or await TIMERS.add(
            session, viewer.game.id, Timers(), audience="gm"
        )
        change = TimersEdit(session, viewer, interaction.client.dice, piece)
        yield change

        change.timers.revision += 1
        for timer in change.timers.all:
            timer.unattended = 0
        for timer in change.fired:
            change.encounters.append(
                await _record(session, viewer.game, timer, change.dice, change.timers.revision)
            )
        change.piece = await _save(session, viewer.game, change.piece, undo=change.name)


async def note_gm_present(session: Session, game: Game) -> None:
    """A GM who answers encounters keeps a real-time timer from pausing itself."""
    piece = await TIMERS.get(session, game.id)
    if piece and any(timer.unattended for timer in piece.value.all):
        for timer in piece.value.all:
            timer.unattended = 0
        await TIMERS.save(session, piece, piece.value)


async def on_round(bot: Bot, session: Session, game: Game) -> None:
    piece = await TIMERS.get(session, game.id)
    if piece and piece.value.running("fight rounds"):
        for timer in pass_round(piece.value, bot.dice):
            await _record(session, game, timer, bot.dice)
        await _save(session, game, piece)


async def on_due(bot: Bot, alarm: Alarm) -> None:
    async with bot.database.write(alarm.guild_id) as session:
        piece = await TIMERS.with_id(session, alarm.subject_id)
        game = await find_game(session, piece.game_id) if piece else None
        if piece and game:
            for timer in fire_due(piece.value, bot.dice, now()):
                await _record(session, game, timer, bot.dice)
            await _save(session, game, piece)


async def _save(
    session: Session, game: Game, piece: Piece[Timers], undo: str = ""
) -> Piece[Timers]:
    if (due_at := piece.value.due_at) is None:
        await cancel_alarm(session, DUE, piece.id)
    else:
        await set_alarm(session, Alarm(DUE, piece.id, game.guild_id, due_at))
    return await TIMERS.save(session, piece, piece.value, undo=undo)


async def _record(
    session: Session, game: Game, timer: Timer, dice: Dice, caused_by: int | None = None
) -> Piece[Encounter]:
    referee = Viewer(0, game).as_gm()
    text, notes = await _drawn(session, referee, timer, dice)
    if timer.unattended >= MAX_UNATTENDED:
        notes.append(
            f"That makes {MAX_UNATTENDED} with no answer, so the timer has paused. "
            "/encounter resume starts it again."
        )
    encounter = Encounter(
        timer.name,
        text,
        " ".join(notes),
        creatures_in(text, [it.name for it in await saved_npcs(session, referee)]),
        caused_by,
        revealed=timer.announces,
        owed_to_gm=caused_by is None,
        owed_to_table=timer.announces,
    )
    piece = await ENCOUNTERS.add(session, game.id, encounter, name=None, audience="gm")
    if encounter.owed_to_gm or encounter.owed_to_table:
        await set_alarm(session, Alarm(NOTICE, piece.id, game.guild_id, now()))
    return piece


async def _drawn(
    session: Session, referee: Viewer, timer: Timer, dice: Dice
) -> tuple[str, list[str]]:
    if not timer.table:
        return timer.name, []
    table = await TABLES.get(session, referee.game.id, timer.table)
    if table is None:
        return timer.name, [f"Its table, “{timer.table}”, has been deleted."]
    # This may be inside a player's move, where a refusal would give the timer away.
    try:
        draw = await draw_from(session, referee, table, dice)
    except Refusal as refusal:
        return timer.name, [str(refusal)]
    return clip(draw.text, _MAX_TEXT) or timer.name, draw.notes
