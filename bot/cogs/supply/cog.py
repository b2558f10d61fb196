"""`/supply`: a die in place of a count of arrows, torches or rations."""

from dataclasses import replace
from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.core import colours
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import button
from bot.core.replies import Reply, announce, embed_of, update_controls, whisper
from bot.core.slash import command, suggesting
from bot.core.text import DESCRIPTION_LIMIT, bold, fit_lines, mention, plain
from bot.core.transactions import changing, reading
from bot.play.editing import PieceEdit, editing, log_change
from rules.encounters import supplies
from rules.encounters.supplies import GONE, Supply
from rules.names import clean_name
from rules.refusal import Refusal
from storage.documents.pieces import Piece
from storage.features.supplies import SUPPLIES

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
            await log_change(session, viewer, "supply", f"adding {piece.name}", public=True)
        await announce(interaction, _news(piece, "🎒 A new supply."))

    @command("Use some of a supply, and roll its die")
    @app_commands.describe(name=_WHICH)
    @app_commands.autocomplete(name=_names)
    async def use(self, interaction: Interaction, name: str) -> None:
        await announce(interaction, await _used(interaction, _SupplyEdit(SUPPLIES, name)))

    @command("Refill a supply, or set its die")
    @app_commands.describe(name=_WHICH, die="The largest it has had if left out")
    @app_commands.autocomplete(name=_names)
    async def restock(self, interaction: Interaction, name: str, die: Die | None = None) -> None:
        async with editing(interaction, _SupplyEdit(SUPPLIES, name)) as edit:
            sides = int(die[1:]) if die else edit.value.full
            edit.change(
                replace(edit.value, sides=sides, full=max(sides, edit.value.full)), "restocking"
            )
        await announce(
            interaction, _news(edit.piece, f"🎒 {mention(interaction.user.id)} restocks.")
        )

    @command("See every supply, and how long it should last", name="list")
    async def list_all(self, interaction: Interaction) -> None:
        async with reading(interaction) as (session, viewer):
            lines = [_line(piece) for piece in await SUPPLIES.visible(session, viewer)]
        text = fit_lines(lines, DESCRIPTION_LIMIT) or "None yet. Add one with `/supply add`."
        embed = embed_of("🎒 Supplies", text, colours.TABLE)
        await whisper(interaction, Reply(embeds=[embed]))

    @command("Stop tracking a supply")
    @app_commands.describe(name=_WHICH)
    @app_commands.autocomplete(name=_names)
    async def remove(self, interaction: Interaction, name: str) -> None:
        async with editing(interaction, _SupplyEdit(SUPPLIES, name)) as edit:
            if edit.piece.owner_id is None:
                edit.viewer.require_referee("remove a shared supply")
            edit.remove(f"removing {edit.piece.name}")
        await announce(interaction, f"🎒 No longer tracked: {_line(edit.piece)}")

    @command("Take back the last supply roll or restocking")
    @app_commands.describe(name="The supply; the one last changed if left out")
    @app_commands.autocomplete(name=_names)
    async def undo(self, interaction: Interaction, name: str | None = None) -> None:
        async with editing(
            interaction, PieceEdit(SUPPLIES, name, gm_only="undo a supply roll")
        ) as edit:
            what = await edit.undo()
        await announce(interaction, _news(edit.piece, f"↩️ The GM undid {plain(what)}."))


class _SupplyEdit(PieceEdit[Supply]):
    async def load(self) -> None:
        await super().load()
        if self.piece.owner_id and not self.viewer.controls(self.piece.owner_id):
            raise Refusal(f"{self.piece.name} is another player's supply.")


@action("supply.use")
async def _use(interaction: Interaction, supply_id: int, revision: int) -> None:
    stale = "That supply has changed since, so nothing was rolled. Use /supply use."
    news = await _used(interaction, _SupplyEdit(SUPPLIES, supply_id, revision, stale=stale))
    await update_controls(interaction, [])
    await announce(interaction, news)


async def _used(interaction: Interaction, edit: _SupplyEdit) -> Reply:
    async with editing(interaction, edit):
        before = edit.value
        face, after = supplies.use(before, edit.dice)
        edit.change(after, f"the roll of {face}")
    outcome = "it holds" if after == before else "it runs low"
    outcome = "that was the last" if after.sides == GONE else outcome
    roll = f"{mention(interaction.user.id)} rolls **{face}** on the d{before.sides}"
    return _news(edit.piece, f"🎲 {roll}: {outcome}.")


def _line(piece: Piece[Supply]) -> str:
    supply = piece.value
    state = f"**d{supply.sides}** · about {supply.expected_uses} uses left"
    owner = f" · {mention(piece.owner_id)}" if piece.owner_id else ""
    return f"{bold(piece.name)} · {'gone' if supply.sides == GONE else state}{owner}"


def _news(piece: Piece[Supply], event: str) -> Reply:
    use = button("Use", _use.id(piece.id, piece.revision), "primary")
    return Reply(f"{event}\n{_line(piece)}", rows=[] if piece.value.sides == GONE else [[use]])
