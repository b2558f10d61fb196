"""`/npc`: the GM's saved creatures. All of it is secret, so every answer is private."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.character import card_of
from bot.cogs.initiative import (
    STAT_OPTIONS,
    TrackerEdit,
    add_combatants,
    answer_in_private,
    ask_if_misspelt,
    follow,
    stats_of,
    write_numbers,
)
from bot.core import colours
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.channels import post
from bot.core.controls import button, menu, option, page_of
from bot.core.messages import Reply
from bot.core.replies import embed_of, update, whisper
from bot.core.slash import command
from bot.core.text import bold, clip, listed, plain
from bot.core.transactions import reading
from bot.play.characters import npc_names, resolve, saved_npcs
from bot.play.creature_import import FILE_OPTION, begin_import
from bot.play.editing import editing, log_change
from bot.play.gm_messages import table_channel_id
from bot.play.last_rolls import note_unlogged_roll
from bot.play.sheets import rulebook_of, sheet_of
from rules.combat.stats import MAX_NAME, Stats
from rules.dice import parse
from rules.groups import read_group
from rules.names import clean_name, find_named, matching
from rules.randomness import Dice
from rules.rulebooks.characters import roll_values
from rules.rulebooks.checks import checks_of
from rules.rulebooks.library import expanded
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import Sheet
from rules.rulebooks.sheet_text import write_sheet
from storage.characters import (
    Character,
    delete_character,
    ensure_character,
    open_character,
    sheet_kinds,
)
from storage.engine.database import Session
from storage.features.trackers import TRACKER_ENTRIES
from storage.viewer import Viewer

_WHICH = "The creature"
_PAGE = 15


class NpcCommands(commands.GroupCog, name="npc", description="The GM's saved creatures"):
    @command("Save a creature, or change a saved one")
    @app_commands.describe(
        name=_WHICH, rolls="Its rolls, as in Bite: 1d20+4; Damage: 2d4+2", **STAT_OPTIONS
    )
    @app_commands.autocomplete(name=npc_names)
    async def save(
        self,
        interaction: Interaction,
        name: str,
        speed: int | None = None,
        hp: str | None = None,
        rolls: str | None = None,
        roll: str | None = None,
        tiebreak: int | None = None,
        side: str | None = None,
        last: bool | None = None,
    ) -> None:
        async with editing(interaction, TrackerEdit(optional=True)) as edit:
            session, viewer = edit.session, edit.viewer
            npc = await ensure_character(
                session, viewer, clean_name(name, limit=MAX_NAME), npc=True
            )
            stats = (await stats_of(session, npc)).changed(
                speed=speed, hp=hp, rolls=rolls, roll=roll, tiebreak=tiebreak, side=side, last=last
            )
            await TRACKER_ENTRIES.put(session, npc.id, stats)
            await write_numbers(edit, npc, stats, {"speed": speed, "hp": hp})
            edit.what = f"saving {npc.name}"
            await log_change(session, viewer, "sheet.tracker", edit.what)
        async with reading(interaction) as (session, viewer):
            card = await _card(session, viewer, npc, "Saved.")
        await whisper(interaction, card)
        await follow(interaction, edit)

    @command("Bring in creatures from stat blocks; you see a preview first", name="import")
    @app_commands.describe(
        file=FILE_OPTION,
        only="From a bestiary, only names with these words, as in: goblin, wolf",
        ready_made="Take Ringside's own creatures for this game's rulebook",
    )
    async def import_(
        self,
        interaction: Interaction,
        file: discord.Attachment | None = None,
        only: app_commands.Range[str, 1, 1000] | None = None,
        ready_made: bool = False,
    ) -> None:
        await begin_import(interaction, file, npc=True, only=only or "", ready_made=ready_made)

    @command("Add saved creatures to the initiative tracker")
    @app_commands.describe(
        name="A saved creature, with a number if you like: 6 Goon, 2d4 Wolf",
        count="How many",
        hidden="Keep them from the players until you reveal them",
    )
    @app_commands.autocomplete(name=npc_names)
    async def add(
        self, interaction: Interaction, name: str, count: int | None = None, hidden: bool = False
    ) -> None:
        async with editing(interaction, TrackerEdit(opening=True), answer_in_private) as edit:
            npcs = await _npcs(edit.session, edit.viewer)
            names = [each.name for each in npcs]
            count, name = read_group(name, edit.dice, names, count)
            if not matching(name, names):
                ask_if_misspelt(edit, count, name, npcs, hidden=hidden)
            npc = await _find(edit.session, edit.viewer, name)
            await add_combatants(edit, npc.name, count, hidden=hidden)

    @command("See a saved creature, and make its rolls")
    @app_commands.describe(name=_WHICH)
    @app_commands.autocomplete(name=npc_names)
    async def show(self, interaction: Interaction, name: str) -> None:
        async with reading(interaction) as (session, viewer):
            card = await _card(session, viewer, await _find(session, viewer, name))
        await whisper(interaction, card)

    @command("Make one of a saved creature's rolls")
    @app_commands.describe(
        name=_WHICH, roll="The roll's name, such as Bite", public="Show the table too"
    )
    @app_commands.autocomplete(name=npc_names)
    async def roll(
        self, interaction: Interaction, name: str, roll: str, public: bool = False
    ) -> None:
        async with reading(interaction) as (session, viewer):
            npc = await _find(session, viewer, name)
            stats = await stats_of(session, npc)
            book, sheet = await rulebook_of(session, viewer), await sheet_of(session, viewer, npc)
            channel_id = await table_channel_id(session, interaction, viewer.game)
        if book and sheet and not matching(roll, stats.rolls):
            result = _rolled_from_sheet(book, sheet, roll, interaction.client.dice)
        else:
            result = _rolled(npc, stats, roll, interaction.client.dice)
        note_unlogged_roll(interaction)
        await whisper(interaction, result)
        if public:
            await post(interaction.client, channel_id, result)

    @command("List this game's saved creatures", name="list")
    async def list_all(self, interaction: Interaction) -> None:
        await whisper(interaction, await _listing(interaction, 0))

    @command("Delete a saved creature, with all its sheets")
    @app_commands.describe(name=_WHICH)
    @app_commands.autocomplete(name=npc_names)
    async def delete(self, interaction: Interaction, name: str) -> None:
        async with reading(interaction) as (session, viewer):
            npc = await _find(session, viewer, name)
        question = f"Delete {bold(npc.name)} and any fight sheets it has?"
        await whisper(
            interaction, Reply(question, rows=[[button("Delete", _delete.id(npc.id), "danger")]])
        )


async def _npcs(session: Session, viewer: Viewer) -> list[Character]:
    viewer.require_gm("use saved creatures")
    return await saved_npcs(session, viewer)


async def _find(session: Session, viewer: Viewer, typed: str) -> Character:
    npcs = await _npcs(session, viewer)
    return resolve(viewer, typed, npcs, noun="saved creature", hint="See /npc list.")


async def _open(session: Session, viewer: Viewer, character_id: int) -> Character:
    viewer.require_gm("use saved creatures")
    return await open_character(session, viewer, character_id)


def _summary(stats: Stats) -> str:
    parts = [
        f"speed {stats.speed}",
        stats.hp and f"{stats.hp} HP",
        stats.roll and f"initiative {stats.roll}",
        stats.tiebreak and f"tie-break {stats.tiebreak}",
        stats.side and f"side {stats.side}",
        stats.last and "always last",
    ]
    return plain(" · ".join(it for it in parts if it))


async def _card(session: Session, viewer: Viewer, npc: Character, text: str = "") -> Reply:
    stats = await stats_of(session, npc)
    lines = [_summary(stats), *(f"{bold(name)} {plain(it)}" for name, it in stats.rolls.items())]
    kinds = [it for it in await sheet_kinds(session, npc) if it != TRACKER_ENTRIES.kind]
    embed = embed_of(npc.name, "\n".join(lines), colours.SECRET).set_footer(
        text=f"Sheets: {listed(kinds)}"
        if kinds
        else "For a fight sheet, make an NPC of this name with /fighter or /hero."
    )
    adding = [button("Add to tracker", _add_one.id(npc.id), "primary")]
    options = [option(name, name, dice) for name, dice in stats.rolls.items()]
    rolling = [menu("Roll…", _roll.id(npc.id), options)] if options else []
    if await sheet_of(session, viewer, npc):
        return await card_of(session, viewer, npc, text, adding, rolling)
    return Reply(text, [embed], [rolling, adding])


def _rolled_from_sheet(book: Rulebook, sheet: Sheet, typed: str, dice: Dice) -> str:
    """With no target, only its dice are told."""
    sheet = expanded(book, sheet)
    known = [*sheet.actions, *checks_of(book, sheet)]
    action = find_named(typed, known, lambda it: it.name, noun=f"roll of {sheet.name}'s")
    steps = roll_values(book, action, sheet, dice)
    working = clip(plain(" · ".join(map(str, steps))), 1400) or "no dice"
    return f"🎲 {bold(sheet.name)}, {plain(action.name)}: {working}"


async def _summary_of(session: Session, viewer: Viewer, npc: Character) -> str:
    if sheet := await sheet_of(session, viewer, npc):
        return plain(write_sheet(sheet, heading=False).partition("\n")[0])
    return _summary(await stats_of(session, npc))


def _rolled(npc: Character, stats: Stats, typed: str, dice: Dice) -> str:
    hint = f"It has {listed(list(stats.rolls))}." if stats.rolls else "Give it some with /npc save."
    name = find_named(typed, stats.rolls, noun=f"roll of {npc.name}'s", hint=hint)
    roll = parse(stats.rolls[name]).roll(dice)
    working = clip(plain(roll.breakdown), 1400)
    return f"🎲 {bold(npc.name)}, {plain(name)}: {working} = **{roll.total}**"


async def _listing(interaction: Interaction, page: int) -> Reply:
    async with reading(interaction) as (session, viewer):
        npcs, turning = page_of(await _npcs(session, viewer), _PAGE, page, _turn_page.id)
        lines = [
            clip(f"{bold(it.name)} · {await _summary_of(session, viewer, it)}", 270) for it in npcs
        ]
    text = "\n".join(lines) or "None yet. Save one with `/npc save`."
    embed = embed_of("Saved creatures", text, colours.SECRET)
    return Reply(embeds=[embed], rows=[turning])


@action("npc.page")
async def _turn_page(interaction: Interaction, page: int) -> None:
    await update(interaction, await _listing(interaction, page))


@action("npc.roll")
async def _roll(interaction: Interaction, character_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        npc = await _open(session, viewer, character_id)
        stats = await stats_of(session, npc)
        card = await _card(
            session,
            viewer,
            npc,
            _rolled(npc, stats, chosen(interaction)[0], interaction.client.dice),
        )
    note_unlogged_roll(interaction)
    await update(interaction, card)


@action("npc.add")
async def _add_one(interaction: Interaction, character_id: int) -> None:
    async with editing(interaction, TrackerEdit(opening=True), answer_in_private) as edit:
        await add_combatants(edit, (await _open(edit.session, edit.viewer, character_id)).name, 1)


@action("npc.delete")
async def _delete(interaction: Interaction, character_id: int) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        npc = await _open(edit.session, edit.viewer, character_id)
        await delete_character(edit.session, npc)
        edit.what = f"deleting {npc.name}"
        await log_change(edit.session, edit.viewer, "sheet.tracker", edit.what)
    await update(interaction, f"Deleted {bold(npc.name)}. `/undo` brings it back.")
    await follow(interaction, edit)
