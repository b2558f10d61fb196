"""The GM's private panel of timers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.cogs.encounter import operations
from bot.cogs.encounter.cards import open_card, send_cards
from bot.cogs.encounter.operations import span
from bot.cogs.encounter.timers import TimersEdit
from bot.core import colours
from bot.core.actions import action, chosen, filled
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, Control, Row, button, menu, option, text_field
from bot.core.messages import Reply
from bot.core.replies import embed_of, show_form, update, whisper
from bot.core.text import MESSAGE_LIMIT, bold, clip, plain
from bot.core.transactions import reading
from bot.play.editing import editing
from rules.encounters.game_time import MAX_AMOUNT, Span, clock_unit, read_span
from rules.encounters.timers import Timer, Timers, plural, unit_handle
from rules.typed_numbers import whole_number
from storage.features.encounters import ENCOUNTERS, TIMERS

_TICK_BUTTONS = 3
_ACTS = {"trigger": operations.trigger, "skip": operations.skip, "stop": operations.stop}


async def panel(interaction: Interaction, picked: int = 0, edit: TimersEdit | None = None) -> Reply:
    async with reading(interaction) as (session, viewer):
        viewer.require_gm("see encounter timers")
        timers = await TIMERS.value_in(session, viewer.game.id)
        waiting = [it for it in await ENCOUNTERS.visible(session, viewer) if not it.value.revealed]
    lines = [_entry(timer) for timer in timers.all] or ["None. Set one with `/encounter start`."]
    embed = embed_of("⏳ Encounter timers", lines, colours.SECRET)
    rows: list[Row] = [_time_controls(timers, picked, edit)]
    timer = next((it for it in timers.all if it.number == picked or len(timers.all) == 1), None)
    if len(timers.all) > 1:
        options = [option(it.name, it.number, chosen=it is timer) for it in timers.all]
        rows.append([menu("Trigger, delay, skip or pause…", _pick.id(), options)])
    if timer:
        rows.append(_timer_controls(timer, timers.revision))
    if waiting:
        options = [
            option(it.value.timer, it.id, it.value.text) for it in waiting[::-1][:MENU_LIMIT]
        ]
        rows.append([menu(f"Not yet revealed ({len(waiting)})…", _open.id(), options)])
    last = [button("Refresh", _refresh.id(picked)), button("Undo", _undo.id(timers.revision))]
    if timer and timer.clock == "game time" and not timer.unit_lasts:
        tie = _ask_tie.id(timers.revision, timer.number, unit_handle(timer.unit))
        last.append(button("Tie to the clock", tie))
    rows.append(last)
    return Reply(clip("\n".join(edit.report if edit else ()), MESSAGE_LIMIT), [embed], rows)


async def send_panel(interaction: Interaction, edit: TimersEdit, picked: int = 0) -> None:
    await whisper(interaction, await panel(interaction, picked, edit))
    await send_cards(interaction, edit.encounters)


def countdown(timer: Timer) -> str:
    if timer.due_at is not None:
        when = f"<t:{int(timer.due_at)}:R>"
    else:
        left = -(-timer.left // 60) if timer.clock == "real minutes" else timer.left
        when = f"{'paused at' if timer.paused else 'in'} **{plain(span(left, timer.unit))}**"
    return f"{bold(timer.name)} · {when}"


def _entry(timer: Timer) -> str:
    wait = timer.wait
    pace = f"open-ended d{wait.sides}"
    if wait.chance is not None:
        pace = f"{wait.chance} in {wait.sides} every {span(wait.every, timer.unit)}"
    facts = [timer.clock, pace, f"average {float(wait.mean):.1f} {plural(timer.unit)}"]
    if timer.clock == "game time" and not timer.unit_lasts:
        facts.append("not on the clock")
    if timer.table:
        facts.append(f"table {timer.table}")
    if timer.announces:
        facts.append("announces itself")
    return f"{countdown(timer)}\n*{plain(' · '.join(facts))}*"


def _time_controls(timers: Timers, picked: int, edit: TimersEdit | None) -> list[Control]:
    revision = timers.revision
    # A unit is named by its place in the list, which the revision pins.
    controls = [
        button(f"Tick 1 {unit}", _tick.id(revision, picked, 1, index), "primary")
        for index, unit in enumerate(timers.units[:_TICK_BUTTONS])
    ]
    if controls:
        controls.append(button("Pass more time…", _ask_time.id(revision, picked)))
    if edit and edit.unspent and edit.timers.revision == revision:
        amount, unit, only = edit.unspent
        resume = _spend.id(revision, picked, amount, 0, only, unit_handle(unit))
        controls.insert(0, button(f"Spend the other {span(amount, unit)}", resume, "success"))
    return controls


def _timer_controls(timer: Timer, revision: int) -> list[Control]:
    ids = (revision, timer.number)
    return [
        button("Trigger", _act.id(*ids, "trigger"), "danger"),
        button("Delay", _ask_delay.id(*ids)),
        button("Skip", _act.id(*ids, "skip")),
        button("Resume" if timer.paused else "Pause", _pause.id(*ids, not timer.paused)),
        button("Stop", _act.id(*ids, "stop")),
    ]


@asynccontextmanager
async def _pressing(
    interaction: Interaction, revision: int, picked: int
) -> AsyncIterator[TimersEdit]:
    async with editing(interaction, TimersEdit(drawn_at=revision)) as edit:
        yield edit
    await update(interaction, await panel(interaction, picked, edit))
    await send_cards(interaction, edit.encounters)


def _amount(interaction: Interaction) -> int:
    return whole_number(filled(interaction, "amount"), "the amount", (1, MAX_AMOUNT))


@action("encounter.refresh")
async def _refresh(interaction: Interaction, picked: int) -> None:
    await update(interaction, await panel(interaction, picked))


@action("encounter.pick")
async def _pick(interaction: Interaction) -> None:
    await update(interaction, await panel(interaction, int(chosen(interaction)[0])))


@action("encounter.open")
async def _open(interaction: Interaction) -> None:
    await open_card(interaction, int(chosen(interaction)[0]))


async def _pass_time(
    interaction: Interaction,
    revision: int,
    picked: int,
    amount: int,
    unit: int,
    only: int = 0,
    unit_name: str = "",
) -> None:
    async with _pressing(interaction, revision, picked) as edit:
        if only:
            operations.tick(edit, amount, name=edit.timers.numbered(only).name)
        else:
            operations.tick(edit, amount, unit_name or edit.timers.units[unit])


# Two names, since both buttons may stand for one turn and ids in a message must differ.
_tick = action("encounter.tick")(_pass_time)
_spend = action("encounter.spend")(_pass_time)


@action("encounter.time")
async def _ask_time(interaction: Interaction, revision: int, picked: int) -> None:
    await show_form(
        interaction,
        "Pass time",
        _submit_time.id(revision, picked),
        text_field("How much", "amount", hint="8", limit=5),
        text_field(
            "Of which unit", "unit", hint="The first timer's, if left blank", required=False
        ),
    )


@action("encounter.time_given")
async def _submit_time(interaction: Interaction, revision: int, picked: int) -> None:
    async with _pressing(interaction, revision, picked) as edit:
        operations.tick(edit, _amount(interaction), filled(interaction, "unit"))


@action("encounter.act")
async def _act(interaction: Interaction, revision: int, number: int, act: str) -> None:
    async with _pressing(interaction, revision, number) as edit:
        _ACTS[act](edit, edit.timers.numbered(number))


@action("encounter.pause")
async def _pause(interaction: Interaction, revision: int, number: int, paused: bool) -> None:
    async with _pressing(interaction, revision, number) as edit:
        operations.set_paused(edit, edit.timers.numbered(number).name, paused)


@action("encounter.delay")
async def _ask_delay(interaction: Interaction, revision: int, number: int) -> None:
    field = text_field("By how much, in the timer's unit", "amount", "1", limit=5)
    await show_form(interaction, "Delay", _submit_delay.id(revision, number), field)


@action("encounter.delay_given")
async def _submit_delay(interaction: Interaction, revision: int, number: int) -> None:
    async with _pressing(interaction, revision, number) as edit:
        operations.delay(edit, edit.timers.numbered(number), _amount(interaction))


@action("encounter.tie")
async def _ask_tie(interaction: Interaction, revision: int, number: int, unit: str) -> None:
    if known := clock_unit(unit):
        async with _pressing(interaction, revision, number) as edit:
            operations.tie(edit, edit.timers.numbered(number), Span(1, known))
    else:
        field = text_field(f"How long is one {unit}?", "lasts", hint="4 hours")
        await show_form(interaction, "Tie to the clock", _tie.id(revision, number), field)


@action("encounter.tie_given")
async def _tie(interaction: Interaction, revision: int, number: int) -> None:
    async with _pressing(interaction, revision, number) as edit:
        operations.tie(
            edit, edit.timers.numbered(number), read_span(filled(interaction, "lasts"), edit.time)
        )


@action("encounter.undo")
async def _undo(interaction: Interaction, revision: int) -> None:
    async with _pressing(interaction, revision, 0) as edit:
        await operations.undo(edit)
