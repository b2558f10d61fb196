"""`/supply`: a die in place of a count of arrows, torches or rations."""

from dataclasses import replace
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.core import colours
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import button
from bot.core.replies import Reply, announce, update_controls, whisper
from bot.core.slash import command, suggesting
from bot.core.text import DESCRIPTION_LIMIT, bold, fit_lines, mention, plain
from bot.core.transactions import changing, reading
from rules.encounters import supplies
from rules.encounters.supplies import GONE, Supply
from rules.names import clean_name
from rules.refusal import Refusal
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.supplies import SUPPLIES
from storage.viewer import Viewer

Die = Literal["d4", "d6", "d8", "d10", "d12", "d20"]

_MAX_NAME = 40
_WHICH = "The supply"
_names = suggesting(SUPPLIES.names)


class SupplyCommands(commands.GroupCog, name="supply", description="Supply dice"):
    @command("Give a supply a die, which drops a step on a 1 or 2")
    @app_commands.describe(
        name="Such as Torches, or Ana's arrows",
        die="d8, about 9 uses, if left out",
        personal="Only you and the GM may use it",
    )
    async def add(
        self, interaction: Interaction, name: str, die: Die = "d8", personal: bool = False
    ) -> None:
        async with changing(interaction) as (session, viewer):
            piece = await SUPPLIES.add(
                session,
                viewer.game.id,
                Supply(int(die[1:]), int(die[1:])),
                name=clean_name(name, limit=_MAX_NAME),
                owner_id=viewer.user_id if personal else None,
            )
        await announce(interaction, _news(piece, "🎒 A new supply."))

    @command("Use some of a supply, and roll its die")
    @app_commands.describe(name=_WHICH)
    @app_commands.autocomplete(name=_names)
    async def use(self, interaction: Interaction, name: str) -> None:
        async with changing(interaction) as (session, viewer):
            news = await _used(
                interaction, session, viewer, await SUPPLIES.find(session, viewer, name)
            )
        await announce(interaction, news)

    @command("Refill a supply, or set its die")
    @app_commands.describe(name=_WHICH, die="The largest it has had if left out")
    @app_commands.autocomplete(name=_names)
    async def restock(self, interaction: Interaction, name: str, die: Die | None = None) -> None:
        async with changing(interaction) as (session, viewer):
            piece = _own(viewer, await SUPPLIES.find(session, viewer, name))
            sides = int(die[1:]) if die else piece.value.full
            stocked = replace(piece.value, sides=sides, full=max(sides, piece.value.full))
            piece = await SUPPLIES.save(session, piece, stocked, undo="restocking")
        await announce(interaction, _news(piece, f"🎒 {mention(viewer.user_id)} restocks."))

    @command("See every supply, and how long it should last", name="list")
    async def list_all(self, interaction: Interaction) -> None:
        async with reading(interaction) as (session, viewer):
            lines = [_line(piece) for piece in await SUPPLIES.visible(session, viewer)]
        text = fit_lines(lines, DESCRIPTION_LIMIT) or "None yet. Add one with `/supply add`."
        embed = discord.Embed(title="🎒 Supplies", description=text, colour=colours.TABLE)
        await whisper(interaction, Reply(embeds=[embed]))

    @command("Stop tracking a supply")
    @app_commands.describe(name=_WHICH)
    @app_commands.autocomplete(name=_names)
    async def remove(self, interaction: Interaction, name: str) -> None:
        async with changing(interaction) as (session, viewer):
            piece = _own(viewer, await SUPPLIES.find(session, viewer, name))
            if piece.owner_id is None and viewer.game.gm_ids:
                viewer.require_gm("remove a shared supply")
            await SUPPLIES.remove(session, piece)
        await announce(interaction, f"🎒 No longer tracked: {_line(piece)}")

    @command("Take back the last supply roll or restocking")
    @app_commands.describe(name="The supply; the one last changed if left out")
    @app_commands.autocomplete(name=_names)
    async def undo(self, interaction: Interaction, name: str | None = None) -> None:
        async with changing(interaction) as (session, viewer):
            viewer.require_gm("undo a supply roll")
            if name is None:
                piece = await SUPPLIES.last_changed(session, viewer.game.id)
            else:
                piece = await SUPPLIES.find(session, viewer, name)
            piece, change = await SUPPLIES.undo(session, piece)
        await announce(interaction, _news(piece, f"↩️ The GM undid {plain(change)}."))


@action("supply.use")
async def _use(interaction: Interaction, supply_id: int, revision: int) -> None:
    async with changing(interaction) as (session, viewer):
        piece = await SUPPLIES.open(session, viewer, supply_id)
        piece.require_revision(
            revision, f"{piece.name} has changed since, so nothing was rolled. Use /supply use."
        )
        news = await _used(interaction, session, viewer, piece)
    await update_controls(interaction, [])
    await announce(interaction, news)


async def _used(
    interaction: Interaction, session: Session, viewer: Viewer, piece: Piece[Supply]
) -> Reply:
    before = _own(viewer, piece).value
    face, after = supplies.use(before, interaction.client.dice)
    piece = await SUPPLIES.save(session, piece, after, undo=f"the roll of {face}")
    outcome = "it holds" if after == before else "it runs low"
    outcome = "that was the last" if after.sides == GONE else outcome
    return _news(
        piece, f"🎲 {mention(viewer.user_id)} rolls **{face}** on the d{before.sides}: {outcome}."
    )


def _own(viewer: Viewer, piece: Piece[Supply]) -> Piece[Supply]:
    if piece.owner_id is not None and not viewer.controls(piece.owner_id):
        raise Refusal(f"{piece.name} is another player's supply.")
    return piece


def _line(piece: Piece[Supply]) -> str:
    supply = piece.value
    state = f"**d{supply.sides}** · about {supply.expected_uses} uses left"
    owner = f" · {mention(piece.owner_id)}" if piece.owner_id else ""
    return f"{bold(piece.name)} · {'gone' if supply.sides == GONE else state}{owner}"


def _news(piece: Piece[Supply], event: str) -> Reply:
    use = button("Use", _use.id(piece.id, piece.revision), "primary")
    return Reply(f"{event}\n{_line(piece)}", rows=[] if piece.value.sides == GONE else [[use]])
