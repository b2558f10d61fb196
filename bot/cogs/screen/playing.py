"""What the GM does from the screen during play. Each press redraws it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.cogs import initiative
from bot.cogs.battle import ask_what_to_forecast
from bot.cogs.character import take_rest
from bot.cogs.encounter import (
    TimersEdit,
    add_arrivals,
    ask_who_arrives,
    open_card,
    pass_time,
    send_cards,
    tick,
    trigger,
)
from bot.cogs.fighter import rest_everyone
from bot.cogs.screen import buttons
from bot.cogs.screen.cog import screen
from bot.cogs.table import roll_on_table
from bot.cogs.undo import undo_change
from bot.core.actions import action, chosen, filled
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, menu_field, option, text_field
from bot.core.replies import show_form, update, whisper
from bot.core.text import MESSAGE_LIMIT, clip
from bot.core.transactions import reading
from bot.play.editing import editing
from bot.play.sheets import rulebook_of
from rules.encounters.game_time import Span, read_span
from rules.recaps import Happening
from rules.refusal import Refusal
from rules.rulebooks.model import Rest
from storage.engine.database import Stale
from storage.features.character_sheets import SHEETS
from storage.features.fighters import CAREERS

_STALE = "The game has moved on since this screen was drawn, so that did nothing. Press Refresh."
_NIGHT = Span(8, "hour")


@asynccontextmanager
async def changing_timers(interaction: Interaction, revision: int) -> AsyncIterator[TimersEdit]:
    async with editing(interaction, TimersEdit(drawn_at=revision)) as edit:
        yield edit
    await update(interaction, await screen(interaction, timers=edit))
    await send_cards(interaction, edit.encounters)


@buttons.WAIT.handled_by
async def _wait(interaction: Interaction, revision: int, amount: int, unit: str) -> None:
    async with changing_timers(interaction, revision) as edit:
        tick(edit, amount, unit)


@buttons.ASK_TIME.handled_by
async def _ask_time(interaction: Interaction, revision: int) -> None:
    field = text_field(
        "How long? It stops at an encounter", "span", hint="30 minutes, 3 hours or 1 week", limit=40
    )
    await show_form(interaction, "Let time pass", _wait_for.id(revision), field)


@action("screen.time_given")
async def _wait_for(interaction: Interaction, revision: int) -> None:
    async with changing_timers(interaction, revision) as edit:
        span = read_span(filled(interaction, "span"), edit.time)
        tick(edit, span.amount, span.unit)


@buttons.ASK_REST.handled_by
async def _ask_rest(interaction: Interaction, revision: int) -> None:
    async with reading(interaction) as (session, viewer):
        book = await rulebook_of(session, viewer)
    rests = book.rests[:MENU_LIMIT] if book else ()
    label, usual = "How long? An encounter breaks it off", "" if rests else str(_NIGHT)
    hint = "Blank: as long as the rest takes"
    fields = [text_field(label, "span", usual, hint=hint, limit=40, required=not rests)]
    if len(rests) > 1:
        kinds = [
            option(each.name, each.name, str(each.length), chosen=each is rests[0])
            for each in rests
        ]
        fields.insert(0, menu_field("Which rest", "kind", kinds))
    await show_form(interaction, "Rest the party", _rest.id(revision), *fields)


@action("screen.rest_given")
async def _rest(interaction: Interaction, revision: int) -> None:
    typed, kind, news = filled(interaction, "span"), filled(interaction, "kind"), ""
    async with editing(interaction, initiative.TrackerEdit(optional=True)) as tracker:
        timers, rests = (
            await tracker.include(TimersEdit(drawn_at=revision)),
            tracker.fight.book.rests,
        )
        taken = next((each for each in rests if each.name == kind), next(iter(rests), None))
        if taken and tracker.tracker.begun:
            raise Refusal("Nobody can rest in a fight. End it first.")
        spans = [read_span(typed, timers.time)] if typed else []
        span = max(
            [*spans, taken.length] if taken else spans, key=timers.time.length, default=_NIGHT
        )
        pass_time(timers, span.amount, span.unit, Span(1, span.unit))
        timers.what = f"resting for {span}"
        if timers.unspent:
            timers.unspent = None
            timers.report.append("The rest is broken off, and nobody has recovered.")
        else:
            hours = timers.passed // timers.time.length(Span(1, "hour"))
            news = await _recover(tracker, hours, taken)
    await update(interaction, await screen(interaction, timers=timers))
    await send_cards(interaction, timers.encounters)
    if news:
        await initiative.publish(interaction, tracker.table_channel_id, news)
    await initiative.follow(interaction, tracker)


async def _recover(edit: initiative.TrackerEdit, hours: int, taken: Rest | None) -> str:
    """By the rulebook, and by the hour for martial-arts fighters. Gives the news for the table."""
    session, viewer, news = edit.session, edit.viewer, []
    if taken and await SHEETS.in_game(session, viewer.as_table()):
        news.append(await take_rest(edit, taken, is_on_the_clock=True))
    else:
        edit.happenings = (Happening("rest", "The party rested"),)
    if hours and any(
        it.value.wounds for _, it in await CAREERS.in_game(session, viewer.as_table())
    ):
        news.append(await rest_everyone(session, viewer, hours))
    return clip("\n".join(news), MESSAGE_LIMIT) or "🏕️ The party rests."


@buttons.FIGHT.handled_by
async def _fight(interaction: Interaction, fight: int, starting: bool) -> None:
    async with editing(interaction, initiative.TrackerEdit(opening=True), _show_tracker) as edit:
        edit.viewer.require_gm("open the screen")
        if starting:
            initiative.start_tracker(edit, None, None)
        elif edit.tracker.fight != fight:
            raise Stale(_STALE)
        else:
            initiative.end_tracker(edit)


buttons.FORECAST.handled_by(ask_what_to_forecast)


@buttons.BRING_IN.handled_by
async def _ask_who(interaction: Interaction) -> None:
    await ask_who_arrives(interaction, _bring_in.id())


@action("screen.arrivals")
async def _bring_in(interaction: Interaction) -> None:
    async with editing(interaction, initiative.TrackerEdit(opening=True), _show_tracker) as edit:
        edit.viewer.require_gm("open the screen")
        await add_arrivals(interaction, edit)


async def _show_tracker(interaction: Interaction, edit: initiative.TrackerEdit) -> None:
    await update(interaction, await screen(interaction, initiative.receipt(edit)))
    await initiative.post_apart(interaction, edit)


@buttons.UNDO.handled_by
async def _undo(interaction: Interaction, entry_id: int) -> None:
    outcome = await undo_change(interaction, screen_showed=entry_id)
    await update(
        interaction, await screen(interaction, "" if outcome.stuck else outcome.reply.text)
    )
    if outcome.stuck:
        await whisper(interaction, outcome.reply)


@buttons.SPRING.handled_by
async def _spring(interaction: Interaction, revision: int) -> None:
    deed, number = chosen(interaction)[0].split()
    if deed == "spring":
        async with changing_timers(interaction, revision) as edit:
            trigger(edit, edit.timers.numbered(int(number)))
        return
    # Redrawn first, which clears the menu for the next pick.
    await update(interaction, await screen(interaction))
    if deed == "open":
        await open_card(interaction, int(number))
    else:
        await roll_on_table(interaction, int(number))
