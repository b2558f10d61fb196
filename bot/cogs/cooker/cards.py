"""What the cooker shows, and the buttons on it."""

from collections.abc import Iterable

import discord

from bot.cogs.cooker import cooking
from bot.core import colours
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import button, page_of
from bot.core.messages import Reply
from bot.core.replies import announce, update, update_controls
from bot.core.text import DESCRIPTION_LIMIT, bold, clip, mention, paginate, plain, subtext
from bot.core.transactions import reading
from bot.play.editing import PieceEdit, editing
from rules.cooker.charts import Chart
from rules.cooker.cooking import Step
from rules.cooker.machine import Batch, Machine
from storage.documents.log import announced_in
from storage.features.cooker import MACHINES

REPAIRED = "🔧 The cooker is repaired, and hums as if nothing had happened."
_PAGE_LENGTH = 1800


def result_card(batch: Batch) -> Reply:
    cooking = batch.cooking
    *path, last = cooking.steps
    lines = [bold(last.label), *[plain(cooking.telling)] * (cooking.telling != last.label)]
    embed = discord.Embed(
        title=f"{'💥' if cooking.wrecks else '♨️'} {_path(path) or 'Ping'}",
        description=clip("\n".join(lines), DESCRIPTION_LIMIT),
        colour=colours.PLAY if cooking.wrecks else colours.RESULT,
    )
    if cooking.result and cooking.result != last.label:
        embed.add_field(name="Out comes", value=plain(cooking.result))
    embed.set_footer(text=" · ".join(f"{step.die} → {step.total}" for step in cooking.steps))
    controls = []
    if cooking.result:
        controls.append(button("Cook again", again.id(batch.number), "primary"))
    if cooking.may_already_be:
        controls.append(button("It already is: roll again", retype.id(batch.number)))
    if cooking.wrecks:
        controls.append(button("Repair (GM)", repair.id(batch.number + 1), emoji="🔧"))
    cook = mention(batch.user_id) if batch.user_id else "Someone"
    text = f"{cook} puts {bold(cooking.item)} {'back ' if batch.source else ''}in the cooker."
    return Reply(text, [embed], [controls] if controls else [])


def history_card(machine: Machine, page: int) -> Reply:
    if not machine.history:
        return Reply("Nothing has been cooked here yet. Try `/cooker cook`.")
    pages = paginate(map(_history_line, reversed(machine.history)), _PAGE_LENGTH)
    [lines], turning = page_of(pages, 1, page, turn_history.id)
    heading = f"**The cooker is {'broken' if machine.broken else 'ready'}.** Newest first:"
    text = "\n".join([heading, *lines])
    return Reply(text, rows=[turning])


def _history_line(batch: Batch) -> str:
    cooking = batch.cooking
    outcome = bold(cooking.result) if cooking.result else "gone"
    cook = f" · {mention(batch.user_id)}" if batch.user_id else ""
    return f"{plain(cooking.item)} → {outcome}\n{subtext(_path(cooking.steps) + cook)}"


def _path(steps: Iterable[Step]) -> str:
    return ": ".join(plain(step.label) for step in steps)


def chart_name(chart: Chart) -> str:
    return {Chart.CHANGE: "Kind of change", Chart.PHYSICS: "Incompatible physics"}.get(
        chart, chart.capitalize()
    )


@action("cooker.again")
async def again(interaction: Interaction, number: int) -> None:
    async with editing(interaction, PieceEdit(MACHINES)) as edit:
        batch = await cooking.cook_again(edit, number)
    await update_controls(interaction, [])
    await announce(interaction, result_card(batch))


@action("cooker.retype")
async def retype(interaction: Interaction, number: int) -> None:
    async with editing(interaction, PieceEdit(MACHINES)) as edit:
        batch = await cooking.retype(edit, number)
        if pressed := interaction.message:
            announced_in(edit.session, pressed.id)
    await update(interaction, result_card(batch))


@action("cooker.repair")
async def repair(interaction: Interaction, revision: int) -> None:
    await cooking.repair(interaction, revision)
    await update_controls(interaction, [])
    await announce(interaction, REPAIRED)


@action("cooker.history")
async def turn_history(interaction: Interaction, page: int) -> None:
    async with reading(interaction) as (session, viewer):
        machine = await MACHINES.value_in(session, viewer.game.id)
    await update(interaction, history_card(machine, page))
