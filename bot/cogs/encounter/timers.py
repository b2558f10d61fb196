"""Changing timers and recording what they bring. The outbox posts it."""

from dataclasses import replace

from bot.cogs.initiative import run_down_conditions
from bot.core.base import Bot
from bot.core.channels import retire
from bot.core.clock import now
from bot.core.text import clip
from bot.play.characters import saved_npcs
from bot.play.editing import BareEdit, PieceEdit, undo_with
from rules.encounters.game_time import GameTime
from rules.encounters.timers import (
    MAX_UNATTENDED,
    Timer,
    Timers,
    fire_due,
    on_the_clock,
    pass_round,
)
from rules.randomness import Dice
from rules.recaps import Happening
from rules.refusal import Refusal
from rules.tables.creatures import find_battle, find_creatures
from storage.alarms import Alarm, cancel_alarm, set_alarm
from storage.documents.log import logged_apart, note_happenings
from storage.documents.pieces import Piece, last_step_of
from storage.documents.reordering import Overtaken
from storage.engine.database import Session, Stale
from storage.features.battles import BATTLES
from storage.features.encounters import ENCOUNTERS, TIMERS, Encounter
from storage.features.game_time import GAME_TIME
from storage.features.random_tables import TABLES, draw_from
from storage.features.supplies import burn_supplies
from storage.games import find_game
from storage.outbox import show_at
from storage.viewer import Game, Viewer

DUE = "encounter.due"

_MAX_TEXT = 1500


class TimersEdit(PieceEdit[Timers]):
    unspent: tuple[int, str, int] | None = None
    """The time that an encounter cut short, its unit, and the timer's number if only one moved."""

    def __init__(
        self, gm_only: str = "run encounter timers", *, drawn_at: int | None = None
    ) -> None:
        """A control gives the timers' revision that it was `drawn_at`."""
        super().__init__(TIMERS, gm_only=gm_only)
        self._drawn_at = drawn_at
        self.report: list[str] = []
        self.fired: list[Timer] = []
        self.encounters: list[Piece[Encounter]] = []
        """What `fired` brought, once the change is committed."""
        self.passed = 0
        """The rounds by which the game's clock moves on."""

    async def load(self) -> None:
        await super().load()
        if self._drawn_at not in (None, self.timers.revision):
            raise Stale("The timers have changed since, so that did nothing. Press Refresh.")
        self.time = await GAME_TIME.value_in(self.session, self.viewer.game.id)

    @property
    def timers(self) -> Timers:
        return self.value

    async def before_undo(self) -> None:
        """The encounters that it brought go with it. `/undo` refuses if one has been used."""
        step = await last_step_of(self.session, self.piece)
        earlier = TIMERS.format.load(step.data_before).revision
        for encounter in await ENCOUNTERS.visible(self.session, self.viewer):
            if (encounter.value.caused_by or 0) > earlier:
                used = await ENCOUNTERS.last_change(self.session, encounter)
                if used and self.follows:
                    raise Overtaken(used)
                await ENCOUNTERS.remove(self.session, encounter)
                if not used:
                    await self.include(_Withdrawal(encounter))

    async def save(self) -> None:
        session, game, timers = self.session, self.viewer.game, self.timers
        timers.revision += 1
        for timer in timers.all:
            timer.unattended = 0
        for timer in self.fired:
            self.encounters.append(await _record(session, game, timer, self.dice, timers.revision))
        await super().save()
        await _set_alarm(session, game, self.piece)
        if self.passed:
            self.report += await run_down_conditions(self, self.passed)
            await _move_clock(session, game, self.passed, self.dice, self.what)
            self.happenings += (Happening("time", amount=self.passed),)
        self.happenings += tuple(_happening(it.value) for it in self.encounters)


class _Withdrawal(BareEdit):
    """Deletes the message of an encounter that announced itself."""

    follows = True

    def __init__(self, encounter: Piece[Encounter]) -> None:
        self._place = encounter.channel_id, encounter.message_id

    async def show_apart(self) -> None:
        await retire(self.interaction.client, *self._place)


undo_with(TIMERS, lambda _: TimersEdit())


async def note_gm_present(session: Session, game: Game) -> None:
    """A GM who answers encounters keeps a real-time timer from pausing itself."""
    piece = await TIMERS.get(session, game.id)
    if piece and any(timer.unattended for timer in piece.value.all):
        for timer in piece.value.all:
            timer.unattended = 0
        await TIMERS.save(session, piece, piece.value)


async def on_round(bot: Bot, session: Session, game: Game) -> None:
    time = await _move_clock(session, game, 1, bot.dice)
    piece = await TIMERS.get(session, game.id)
    if piece and (piece.value.running("fight rounds") or on_the_clock(piece.value, time)):
        await _fire(session, game, piece, pass_round(piece.value, bot.dice, time), bot.dice)


async def _move_clock(
    session: Session, game: Game, rounds: int, dice: Dice, undo: str = ""
) -> GameTime:
    """Without the words for an `undo`, they are a fight's rounds, and pass for good."""
    piece = await GAME_TIME.get(session, game.id) or await GAME_TIME.add(
        session, game.id, GameTime()
    )
    old = piece.value
    time = replace(old, rounds=old.rounds + rounds, fought=old.fought + (0 if undo else rounds))
    await GAME_TIME.save(session, piece, time, undo=undo)
    await burn_supplies(session, game, time, rounds, dice, now(), undo)
    return time


def _happening(encounter: Encounter) -> Happening:
    return Happening("encounter", encounter.text, gm_only=not encounter.revealed)


async def on_due(bot: Bot, alarm: Alarm) -> None:
    async with bot.database.write(alarm.guild_id) as session:
        piece = await TIMERS.with_id(session, alarm.subject_id)
        game = await find_game(session, piece.game_id) if piece else None
        if piece and game:
            await _fire(session, game, piece, fire_due(piece.value, bot.dice, now()), bot.dice)


async def _fire(
    session: Session, game: Game, piece: Piece[Timers], fired: list[Timer], dice: Dice
) -> None:
    for timer in fired:
        encounter = await _record(session, game, timer, dice)
        # Under the bot's name, so that it is no part of the player's move that brought it.
        with logged_apart(session):
            await note_happenings(session, game.id, _happening(encounter.value))
    await _set_alarm(session, game, await TIMERS.save(session, piece, piece.value))


async def _set_alarm(session: Session, game: Game, piece: Piece[Timers]) -> None:
    if (due_at := piece.value.due_at) is None:
        await cancel_alarm(session, DUE, piece.id)
    else:
        await set_alarm(session, Alarm(DUE, piece.id, game.guild_id, due_at))


async def with_cast(
    session: Session, viewer: Viewer, encounter: Encounter, dice: Dice
) -> Encounter:
    """Find the prepared battle that an encounter's text names, or else its saved creatures."""
    npcs = [each.name for each in await saved_npcs(session, viewer)]
    if battle := find_battle(encounter.text, await BATTLES.names(session, viewer), npcs):
        return replace(encounter, battle=battle)
    creatures, doubts = find_creatures(encounter.text, npcs, dice)
    return replace(encounter, creatures=creatures, doubts=doubts)


async def _record(
    session: Session, game: Game, timer: Timer, dice: Dice, caused_by: int | None = None
) -> Piece[Encounter]:
    referee = Viewer(0, game).as_gm()
    text, notes = await _drawn(session, referee, timer, dice, for_good=caused_by is None)
    if timer.unattended >= MAX_UNATTENDED:
        notes.append(
            f"That makes {MAX_UNATTENDED} with no answer, so the timer has paused. "
            "/encounter resume starts it again."
        )
    encounter = Encounter(
        timer.name,
        text,
        " ".join(notes),
        caused_by=caused_by,
        revealed=timer.announces,
        owed_to_gm=caused_by is None,
        owed_to_table=timer.announces,
    )
    encounter = await with_cast(session, referee, encounter, dice)
    piece = await ENCOUNTERS.add(session, game.id, encounter, name=None)
    if encounter.owed_to_gm or encounter.owed_to_table:
        await show_at(session, game, ENCOUNTERS, piece, now())
    return piece


async def _drawn(
    session: Session, referee: Viewer, timer: Timer, dice: Dice, *, for_good: bool
) -> tuple[str, list[str]]:
    if not timer.table:
        return timer.name, []
    table = await TABLES.get(session, referee.game.id, timer.table)
    if table is None:
        return timer.name, [f"Its table, “{timer.table}”, has been deleted."]
    # This may be inside a player's move, where a refusal would give the timer away.
    try:
        draw = await draw_from(session, referee, table, dice, for_good=for_good)
    except Refusal as refusal:
        return timer.name, [str(refusal)]
    return clip(draw.text, _MAX_TEXT) or timer.name, draw.notes
