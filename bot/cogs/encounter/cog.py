"""The `/encounter` commands. Every answer is private."""

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.cogs.encounter import operations
from bot.cogs.encounter.panel import panel, send_panel
from bot.cogs.encounter.timers import TimersEdit
from bot.core.base import Interaction
from bot.core.replies import whisper
from bot.core.slash import command, suggesting
from bot.play.editing import editing
from rules.encounters.game_time import MAX_AMOUNT
from rules.encounters.timers import Clock, Timers, pace
from storage.engine.database import Session
from storage.features.encounters import TIMERS
from storage.features.random_tables import TABLES
from storage.viewer import Viewer

_WHICH = "The timer; needed only if there are several"
_TABLE = "A random table to draw the encounter from"
_ANNOUNCE = "Tell the table at once, without waiting for you to reveal it"


async def _timers(session: Session, viewer: Viewer) -> Timers:
    return await TIMERS.value_in(session, viewer.game.id) if viewer.is_gm else Timers()


@suggesting
async def _timer_names(session: Session, viewer: Viewer) -> list[str]:
    return [timer.name for timer in (await _timers(session, viewer)).all]


@suggesting
async def _units(session: Session, viewer: Viewer) -> list[str]:
    return (await _timers(session, viewer)).units


class EncounterCommands(commands.GroupCog, name="encounter", description="Secret encounter timers"):
    @command("Roll in secret for how long until something comes")
    @app_commands.describe(
        name="What comes, such as Wolves",
        clock="What runs it down; game time, which you tick, if left out",
        die="The open-ended die to roll, such as d8",
        average="Or the average wait that you want; I pick the nearest die",
        rule="Or a published rule to match exactly, such as 1 in 6, every 2 turns",
        unit="The unit of game time, such as hours or watches; turns if left out",
        table=_TABLE,
        announce=_ANNOUNCE,
    )
    @app_commands.autocomplete(table=suggesting(TABLES.names), unit=_units)
    async def start(
        self,
        interaction: Interaction,
        name: str,
        clock: Clock = "game time",
        die: str | None = None,
        average: float | None = None,
        rule: str | None = None,
        unit: str | None = None,
        table: str | None = None,
        announce: bool = False,
    ) -> None:
        async with editing(interaction, TimersEdit()) as edit:
            timer = await operations.start_timer(
                edit, name, pace(clock, die, average, rule, unit), clock, table
            )
            timer.announces = announce
        await send_panel(interaction, edit, timer.number)

    @command("Let game time pass, up to the first encounter")
    @app_commands.describe(
        amount="How much; 1 if left out",
        unit="Which unit, if your timers count several; the first timer's if left out",
        name="Move only this timer",
    )
    @app_commands.autocomplete(name=_timer_names, unit=_units)
    async def tick(
        self,
        interaction: Interaction,
        amount: Range[int, 1, MAX_AMOUNT] = 1,
        unit: str | None = None,
        name: str | None = None,
    ) -> None:
        async with editing(interaction, TimersEdit(), send_panel) as edit:
            operations.tick(edit, amount, unit, name)

    @command("Open your private panel of timers and unrevealed encounters")
    async def status(self, interaction: Interaction) -> None:
        await whisper(interaction, await panel(interaction))

    @command("Make a timer fire now")
    @app_commands.describe(name=_WHICH)
    @app_commands.autocomplete(name=_timer_names)
    async def trigger(self, interaction: Interaction, name: str | None = None) -> None:
        async with editing(interaction, TimersEdit(), send_panel) as edit:
            operations.trigger(edit, edit.timers.find(name))

    @command("Put off a timer's next encounter")
    @app_commands.describe(amount="By how much, in the timer's unit; 1 if left out", name=_WHICH)
    @app_commands.autocomplete(name=_timer_names)
    async def delay(
        self,
        interaction: Interaction,
        amount: Range[int, 1, MAX_AMOUNT] = 1,
        name: str | None = None,
    ) -> None:
        async with editing(interaction, TimersEdit(), send_panel) as edit:
            operations.delay(edit, edit.timers.find(name), amount)

    @command("Leave out a timer's next encounter, and count down to the one after")
    @app_commands.describe(name=_WHICH)
    @app_commands.autocomplete(name=_timer_names)
    async def skip(self, interaction: Interaction, name: str | None = None) -> None:
        async with editing(interaction, TimersEdit(), send_panel) as edit:
            operations.skip(edit, edit.timers.find(name))

    @command("Hold a timer where it is")
    @app_commands.describe(name="The timer; all of them if left out")
    @app_commands.autocomplete(name=_timer_names)
    async def pause(self, interaction: Interaction, name: str | None = None) -> None:
        async with editing(interaction, TimersEdit(), send_panel) as edit:
            operations.set_paused(edit, name, True)

    @command("Let a paused timer run again")
    @app_commands.describe(name="The timer; all of them if left out")
    @app_commands.autocomplete(name=_timer_names)
    async def resume(self, interaction: Interaction, name: str | None = None) -> None:
        async with editing(interaction, TimersEdit(), send_panel) as edit:
            operations.set_paused(edit, name, False)

    @command("End a timer")
    @app_commands.describe(name=_WHICH)
    @app_commands.autocomplete(name=_timer_names)
    async def stop(self, interaction: Interaction, name: str | None = None) -> None:
        async with editing(interaction, TimersEdit(), send_panel) as edit:
            operations.stop(edit, edit.timers.find(name))

    @command("Take back your last tick, or other change to the timers")
    async def undo(self, interaction: Interaction) -> None:
        async with editing(interaction, TimersEdit(), send_panel) as edit:
            await operations.undo(edit)
