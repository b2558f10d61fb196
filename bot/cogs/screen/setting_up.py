"""Setting a game up from the screen, through each tool's own forms where it has them."""

from collections.abc import Awaitable, Callable

import discord

from bot.cogs import game
from bot.cogs.battle import list_battles
from bot.cogs.character import choose_rulebook
from bot.cogs.encounter import start_timer, timers_panel
from bot.cogs.recap import recap
from bot.cogs.screen import buttons
from bot.cogs.screen.claiming import linkable_channel
from bot.cogs.screen.cog import screen
from bot.cogs.screen.playing import changing_timers
from bot.cogs.supply import add_supply
from bot.cogs.table import ask_for_paste
from bot.core.actions import action, chosen, filled
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, button, menu, menu_field, option, text_field
from bot.core.messages import Reply
from bot.core.replies import announce, show_form, update, whisper
from bot.core.transactions import changing, reading
from bot.play.channel_readers import is_open_to_all
from bot.play.creature_import import begin_import
from bot.play.editing import PieceEdit, editing
from bot.play.gm_screen import DRAW_SCREEN
from rules.encounters.game_time import MAX_LENGTH, GameTime
from rules.encounters.supplies import LADDER
from rules.encounters.timers import MAX_NAME, unit_named
from rules.encounters.waits import from_die_or_rule
from rules.refusal import Refusal
from rules.typed_numbers import whole_number
from storage.documents.pieces import Label
from storage.features.game_time import GAME_TIME
from storage.features.random_tables import TABLES

_PANELS: dict[str, Callable[[Interaction], Awaitable[Reply]]] = {
    "timers": timers_panel,
    "battles": list_battles,
    "recap": recap,
}
_LENGTHS = {
    "rounds_a_turn": "Rounds in a turn",
    "turns_an_hour": "Turns in an hour",
    "hours_a_day": "Hours in a day",
}


@buttons.CLAIM.handled_by
async def _claim(interaction: Interaction) -> None:
    async with changing(interaction) as (session, viewer):
        news = await game.change_gms(session, viewer, interaction.user, "add", moderator=False)
    await update(interaction, await screen(interaction))
    await announce(interaction, news)


@buttons.LINK_HERE.handled_by
async def _link_here(interaction: Interaction, game_id: int) -> None:
    if (channel := linkable_channel(interaction)) is None:
        raise Refusal("I cannot see this channel. Add me to it, under Edit Channel, Permissions.")
    gm_only = isinstance(channel, discord.TextChannel) and not is_open_to_all(channel)
    answer = await game.link_and_ask(interaction, channel, gm_only=gm_only, game_id=game_id)
    await update(interaction, await screen(interaction))
    await whisper(interaction, answer)


@buttons.MORE.handled_by
async def _open_tool(interaction: Interaction, revision: int) -> None:
    async with reading(interaction) as (session, viewer):
        viewer.require_gm("open the screen")
        tables = await TABLES.labels(session, viewer)
        time = await GAME_TIME.value_in(session, viewer.game.id)
    match chosen(interaction)[0]:
        case "rulebook":
            await update(interaction, await screen(interaction))
            await choose_rulebook(interaction, None, None)
        case "creatures":
            await begin_import(interaction, None, npc=True)
        case "tables":
            await ask_for_paste(interaction, "")
        case "timer":
            await _ask_for_timer(interaction, revision, tables)
        case "supply":
            await _ask_for_supply(interaction)
        case "lengths":
            await _ask_for_lengths(interaction, time)
        case "channel":
            await update(interaction, _private_channels(interaction))
        case tool:
            await update(interaction, await screen(interaction))
            await whisper(interaction, await _PANELS[tool](interaction))


async def _ask_for_timer(interaction: Interaction, revision: int, tables: list[Label]) -> None:
    fields = [
        text_field("What it is called", "name", "Wandering monsters", limit=MAX_NAME),
        text_field("How often: a rule, or a die of turns", "pace", "1 in 6, every 2 turns"),
    ]
    if tables:
        options = [option(it.name, it.id, chosen=len(tables) == 1) for it in tables[:MENU_LIMIT]]
        fields.append(menu_field("The table that it draws from", "table", options, required=False))
    await show_form(interaction, "Set an encounter timer", _set_timer.id(revision), *fields)


@action("screen.timer_given")
async def _set_timer(interaction: Interaction, revision: int) -> None:
    wait, unit = from_die_or_rule(filled(interaction, "pace"))
    async with changing_timers(interaction, revision) as edit:
        table_id = filled(interaction, "table")
        table = (
            (await TABLES.open(edit.session, edit.viewer, int(table_id))).name if table_id else None
        )
        pace = (wait, unit_named(unit or "turn"))
        await start_timer(edit, filled(interaction, "name"), pace, "game time", table)


async def _ask_for_supply(interaction: Interaction) -> None:
    dice = [option(f"d{sides}", sides, chosen=sides == 8) for sides in LADDER]
    await show_form(
        interaction,
        "Add a supply",
        _add_supply.id(),
        text_field("Name", "name", "Torches", limit=40),
        menu_field("Its die, which drops a step on a 1 or 2", "die", dice),
        text_field("If it burns with time, roll it every", "burns", hint="6 turns", required=False),
    )


@action("screen.supply_given")
async def _add_supply(interaction: Interaction) -> None:
    name, sides, burns = (filled(interaction, key) for key in ("name", "die", "burns"))
    await add_supply(interaction, name, int(sides), burns)


async def _ask_for_lengths(interaction: Interaction, time: GameTime) -> None:
    fields = [
        text_field(label, key, str(getattr(time, key)), limit=4) for key, label in _LENGTHS.items()
    ]
    await show_form(interaction, "Lengths of time", _set_lengths.id(), *fields)


@action("screen.lengths_given")
async def _set_lengths(interaction: Interaction) -> None:
    lengths = (
        whole_number(filled(interaction, key), f"the {label.lower()}", (1, MAX_LENGTH))
        for key, label in _LENGTHS.items()
    )
    async with editing(interaction, PieceEdit(GAME_TIME, gm_only="set the clock")) as edit:
        edit.change(edit.value.with_lengths(*lengths), "changing the lengths of time")
    await update(interaction, await screen(interaction, "The lengths of time are set."))


def _private_channels(interaction: Interaction) -> Reply:
    user, guild = interaction.user, interaction.guild
    options = [
        option(f"#{it.name}", it.id)
        for it in (guild.text_channels if guild else ())
        if isinstance(user, discord.Member)
        and it.permissions_for(user).view_channel
        and it.permissions_for(it.guild.me).view_channel
        and not is_open_to_all(it)
    ]
    text = (
        "Secrets can go to a private channel, and otherwise come by direct message. One is listed "
        "here once you have made it and added me to it, under Edit Channel, Permissions."
    )
    picker = [menu("Link…", _link.id(), options[:MENU_LIMIT])] if options else []
    return Reply(text, rows=[picker, [button("Back", DRAW_SCREEN.id())]])


@action("screen.link")
async def _link(interaction: Interaction) -> None:
    channel = interaction.client.get_channel(int(chosen(interaction)[0]))
    if not isinstance(channel, discord.TextChannel):
        raise Refusal("That channel has been deleted.")
    answer = await game.link_and_ask(interaction, channel, gm_only=True)
    await update(interaction, await screen(interaction))
    await whisper(interaction, answer)
