"""The `/cooker` commands."""

from discord import app_commands
from discord.ext import commands

from bot.cogs.cooker import cards, cooking
from bot.core.base import Interaction
from bot.core.replies import announce, whisper
from bot.core.slash import command, suggesting
from bot.core.text import bold, plain
from bot.core.transactions import reading
from bot.play.editing import PieceEdit, editing
from rules.cooker.charts import ITEM_TYPES, Chart
from rules.cooker.machine import Batch
from rules.names import clean_name, find_named
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.features.cooker import MACHINES, STAND_INS, StandIn, StandIns
from storage.features.random_tables import TABLES
from storage.viewer import Viewer

Name = app_commands.Range[str, 1, 100]

_TYPES = [app_commands.Choice(name=label, value=label) for label in ITEM_TYPES]
_CHARTS = [app_commands.Choice(name=cards.chart_name(chart), value=chart.value) for chart in Chart]


async def _results(session: Session, viewer: Viewer) -> dict[str, Batch]:
    """What the viewer could cook again, by name, the newest first."""
    results: dict[str, Batch] = {}
    for batch in (await MACHINES.value_in(session, viewer.game.id)).results_on_hand():
        if viewer.controls(batch.user_id):
            results.setdefault(batch.cooking.result or "", batch)
    return results


class CookerCommands(commands.GroupCog, name="cooker", description="The Probability Cooker"):
    @command("Swap an item for its counterpart from a parallel universe")
    @app_commands.describe(item="What goes in", type="What it is now, so that it will not stay so")
    @app_commands.choices(type=_TYPES)
    async def cook(self, interaction: Interaction, item: Name, type: str | None = None) -> None:
        async with editing(interaction, PieceEdit(MACHINES)) as edit:
            batch = await cooking.cook_item(edit, clean_name(item), type)
        await announce(interaction, cards.result_card(batch))

    @command("Put something that came out of the cooker back in")
    @app_commands.describe(item="Which result; your latest if left out")
    @app_commands.autocomplete(item=suggesting(_results))
    async def again(self, interaction: Interaction, item: Name | None = None) -> None:
        async with editing(interaction, PieceEdit(MACHINES)) as edit:
            results = await _results(edit.session, edit.viewer)
            if not results:
                raise Refusal("You have nothing to cook again. Start with /cooker cook.")
            name = find_named(item, results, noun="result") if item else next(iter(results))
            batch = await cooking.cook_again(edit, results[name].number)
        await announce(interaction, cards.result_card(batch))

    @command("See what has gone in and what came out")
    async def history(self, interaction: Interaction) -> None:
        async with reading(interaction) as (session, viewer):
            machine = await MACHINES.value_in(session, viewer.game.id)
        await whisper(interaction, cards.history_card(machine, 0))

    @command("Repair the cooker after a blast (GM)")
    async def repair(self, interaction: Interaction) -> None:
        await cooking.repair(interaction)
        await announce(interaction, cards.REPAIRED)

    @command("Take back the last cooking or repair (GM)")
    async def undo(self, interaction: Interaction) -> None:
        async with editing(interaction, PieceEdit(MACHINES, gm_only="undo a cooking")) as edit:
            change = await edit.undo()
        state = "broken" if edit.value.broken else "ready"
        await announce(interaction, f"The GM takes back {plain(change)}. The cooker is {state}.")

    @command("Use one of your tables in place of one of the cooker's (GM)")
    @app_commands.describe(
        part="Which of the cooker's tables", table="Yours; leave it out to restore the built-in one"
    )
    @app_commands.choices(part=_CHARTS)
    @app_commands.autocomplete(table=suggesting(TABLES.names))
    async def replace(self, interaction: Interaction, part: str, table: Name | None = None) -> None:
        edit = PieceEdit(STAND_INS, gm_only="replace the cooker's tables")
        async with editing(interaction, edit):
            charts = {key: it for key, it in edit.value.charts.items() if key != Chart(part)}
            if table:
                charts[Chart(part)] = StandIn(
                    (await TABLES.find(edit.session, edit.viewer, table)).id
                )
            edit.change(StandIns(charts), "replacing one of the cooker's tables")
        async with reading(interaction) as (session, viewer):
            in_use = await cooking.stand_ins(session, viewer)
        lines = [
            f"{cards.chart_name(it)}: {bold(in_use[it].name) if it in in_use else 'built in'}"
            for it in Chart
        ]
        news = "The cooker now rolls on these. Players see the results, but not your tables."
        await whisper(interaction, "\n• ".join([news, *lines]))
