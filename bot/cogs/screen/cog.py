"""The `/screen` command, and what the screen shows."""

from collections.abc import MutableMapping
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import discord
from cachetools import TTLCache
from discord.ext import commands

from bot.cogs.encounter import TimersEdit, countdown, span
from bot.cogs.initiative import AWARD
from bot.cogs.screen import buttons
from bot.cogs.screen.claiming import welcome
from bot.cogs.supply import supply_line
from bot.core import colours
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, Control, Row, button, menu, option
from bot.core.error_handler import CHANGED_GAME
from bot.core.messages import Reply
from bot.core.replies import embed_of, update, whisper
from bot.core.slash import command
from bot.core.text import MESSAGE_LIMIT, bold, clip, counted, fit_lines, listed, plain
from bot.core.transactions import reading
from bot.play.characters import saved_npcs
from bot.play.fights import load_fight
from bot.play.gm_screen import DRAW_SCREEN
from bot.play.party import party_lines
from rules.combat.state import Tracker
from rules.encounters.game_time import GameTime
from rules.encounters.timers import Timers, unit_handle
from storage.documents.log_reading import LoggedChange, latest_changes
from storage.documents.pieces import Label, Piece
from storage.engine.database import Session
from storage.features.encounters import ENCOUNTERS, TIMERS, Encounter
from storage.features.game_time import GAME_TIME
from storage.features.random_tables import TABLES
from storage.features.supplies import supplies_of
from storage.games import links_of
from storage.viewer import Game, Viewer

TOOLS = {
    "rulebook": ("📖", "Pick a rulebook"),
    "creatures": ("🐺", "Paste creatures"),
    "tables": ("📜", "Paste a random table"),
    "timer": ("⏳", "Set an encounter timer"),
    "channel": ("🔒", "Link a private channel"),
    "battles": ("🗺️", "Open a prepared battle"),
    "supply": ("🎒", "Add a supply, such as torches"),
    "timers": ("⏱️", "Delay, pause or stop a timer"),
    "lengths": ("🕰️", "Set how long turns, hours and days are"),
    "recap": ("📰", "Read the recap"),
}
_SECTION_LENGTH = 700
_MOST_OPEN = 500
_TOKEN_SECONDS = 14 * 60


class ScreenCommand(commands.Cog):
    @cached_property
    def open_screens(self) -> MutableMapping[tuple[int, int], "_OpenScreen"]:
        """The latest screen of each GM, by the ids of the game and the GM."""
        return TTLCache(_MOST_OPEN, _TOKEN_SECONDS)

    @command("GM: run the evening from one private panel")
    async def screen(self, interaction: Interaction) -> None:
        await whisper(interaction, await screen(interaction))


@dataclass(frozen=True, slots=True)
class _Table:
    time: GameTime
    timers: Timers
    encounters: list[Piece[Encounter]]
    tracker: Tracker
    tables: list[Label]
    party: list[str]
    supplies: list[str]
    to_do: list[str]
    """Keys of `TOOLS`."""
    last_change: LoggedChange | None

    @property
    def waiting(self) -> list[Piece[Encounter]]:
        return [
            it for it in self.encounters if not it.value.revealed and it.value.brought != "seen"
        ]

    @property
    def fighting(self) -> bool:
        return not self.tracker.ended


@dataclass(slots=True)
class _OpenScreen:
    """A private message can be edited only through the request that it answers."""

    interaction: Interaction
    table: _Table
    news: str
    timers: TimersEdit | None


async def screen(
    interaction: Interaction, news: str = "", timers: TimersEdit | None = None
) -> Reply:
    """Draw the screen as this request's first answer, which `keep_fresh` may then edit."""
    async with reading(interaction) as (session, viewer):
        if not viewer.game.gm_ids:
            return await welcome(interaction, session, viewer)
        viewer.require_gm("open the screen")
        table = await _load(session, viewer)
    if interaction.message is None or interaction.message.flags.ephemeral:
        shown = _OpenScreen(interaction, table, news, timers)
        _open_screens(interaction)[viewer.game.id, viewer.user_id] = shown
    return _draw(table, news, timers)


async def keep_fresh(interaction: Interaction) -> None:
    """Redraw a GM's latest screen when they have changed the game from somewhere else."""
    game: Game | None = interaction.extras.get(CHANGED_GAME)
    if game is None:
        return
    screens, key = _open_screens(interaction), (game.id, interaction.user.id)
    shown = screens.get(key)
    if shown is None or shown.interaction is interaction or shown.interaction.is_expired():
        return
    async with reading(interaction, game.id) as (session, viewer):
        if not viewer.is_gm:
            return
        table = await _load(session, viewer)
    if table == shown.table or screens.get(key) is not shown:
        return
    shown.table = table
    try:
        reply = _draw(table, shown.news, shown.timers)
        await shown.interaction.edit_original_response(**reply.for_editing())
    except discord.NotFound:  # The GM has dismissed it.
        screens.pop(key, None)


def _open_screens(interaction: Interaction) -> MutableMapping[tuple[int, int], _OpenScreen]:
    return cast(ScreenCommand, interaction.client.cogs[ScreenCommand.__cog_name__]).open_screens


def _draw(table: _Table, news: str, timers: TimersEdit | None) -> Reply:
    sections = {
        "Still to set up": [" ".join(TOOLS[key]) for key in table.to_do],
        "Not yet revealed": [plain(clip(it.value.text, 80)) for it in reversed(table.waiting)],
        "Fight": _fight_lines(table.tracker),
        "Timers": [countdown(it) for it in table.timers.all],
        "Party": table.party,
        "Supplies": table.supplies,
    }
    embed = embed_of(f"🎬 {table.time.reading}", "", colours.SECRET, above="GM's screen")
    for name, lines in sections.items():
        if lines:
            embed.add_field(name=name, value=fit_lines(lines, _SECTION_LENGTH), inline=False)
    if table.last_change and table.last_change.can_be_undone:
        embed.set_footer(text=f"Undo takes back: {clip(table.last_change.details.what, 100)}")
    text = "\n".join([*(timers.report if timers else ()), news]).strip()
    return Reply(clip(text, MESSAGE_LIMIT), [embed], _controls(table, timers))


@DRAW_SCREEN.handled_by
async def _refresh(interaction: Interaction) -> None:
    await update(interaction, await screen(interaction))


async def _load(session: Session, viewer: Viewer) -> _Table:
    game_id = viewer.game.id
    timers, tables = await TIMERS.value_in(session, game_id), await TABLES.labels(session, viewer)
    time = await GAME_TIME.value_in(session, game_id)
    stored, to_do = await load_fight(session, viewer.game), []
    if not time.rounds:  # Once play has begun, a GM who has left a step out does not want it.
        done = {
            "rulebook": stored.book is not None,
            "creatures": bool(await saved_npcs(session, viewer)),
            "tables": bool(tables),
            "timer": bool(timers.all),
            "channel": any(it.gm_only for it in await links_of(session, game_id)),
        }
        to_do = [key for key, it in done.items() if not it]
    return _Table(
        time,
        timers,
        await ENCOUNTERS.in_game(session, game_id),
        stored.tracker,
        tables,
        await party_lines(session, viewer, stored),
        [supply_line(it) for it in await supplies_of(session, viewer)],
        to_do,
        next(iter(await latest_changes(session, viewer, 1)), None),
    )


def _fight_lines(tracker: Tracker) -> list[str]:
    lines = []
    if acting := tracker.acting:
        lines.append(f"Round {tracker.now.round}: {bold(acting.name)} is up.")
    elif not tracker.ended:
        lines.append(f"Getting ready, with {counted(len(tracker.seen()), 'combatant')}.")
    if hidden := [plain(it.name) for it in tracker.combatants.values() if it.hidden]:
        lines.append(f"🔒 Hidden: {listed(hidden)}")
    return lines


def _controls(table: _Table, edit: TimersEdit | None) -> list[Row]:
    revision = table.timers.revision
    waits = {f"+1 {unit}": (1, unit) for unit in ("turn", "hour")}
    if edit and edit.unspent and edit.timers.revision == revision:
        amount, unit, _ = edit.unspent
        waits = {f"Spend the other {span(amount, unit)}": (amount, unit_handle(unit))}
    time = [button(label, buttons.WAIT.id(revision, *it), "primary") for label, it in waits.items()]
    fight = buttons.FIGHT.id(table.tracker.fight, not table.fighting)
    tools = [option(label, key, emoji=emoji) for key, (emoji, label) in TOOLS.items()]
    return [
        [
            *time,
            button("Wait…", buttons.ASK_TIME.id(revision)),
            button("Rest…", buttons.ASK_REST.id(revision)),
        ],
        [
            button("End fight", fight, "danger")
            if table.fighting
            else button("Start fight", fight, "success"),
            button("Bring in…", buttons.BRING_IN.id()),
            button("Forecast", buttons.FORECAST.id()),
            button("Undo", buttons.UNDO.id(table.last_change.id if table.last_change else 0)),
            button("Refresh", DRAW_SCREEN.id()),
        ],
        [button("Call for a roll…", buttons.CALL.id()), button("Experience and loot…", AWARD.id())],
        _encounter_menu(table),
        [menu("Set up…" if table.to_do else "More…", buttons.MORE.id(revision), tools)],
    ]


def _encounter_menu(table: _Table) -> list[Control]:
    recent = [it for it in table.encounters[-5:] if not (it.value.revealed and it.value.brought)]
    options = [
        *(option(f"Open: {it.value.text}", f"open {it.id}", emoji="👣") for it in recent[::-1]),
        *(
            option(f"Spring {it.name}", f"spring {it.number}", emoji="⚡")
            for it in table.timers.all[:10]
        ),
        *(option(f"Roll on {it.name}", f"roll {it.id}", emoji="🎲") for it in table.tables),
    ]
    custom_id = buttons.SPRING.id(table.timers.revision)
    return [menu("Encounters and tables…", custom_id, options[:MENU_LIMIT])] if options else []
