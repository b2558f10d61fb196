"""`/roll`: in public, in private or for the GM, with Reveal and Roll Again."""

from dataclasses import replace
from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.cogs.roll import saved
from bot.cogs.roll.reports import roll_and_report
from bot.cogs.roll.secrecy import secrecy_in
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.channels import link_to
from bot.core.clock import now
from bot.core.controls import Control, button
from bot.core.messages import Reply, Upload
from bot.core.replies import announce, whisper
from bot.core.slash import command
from bot.core.text import bold, mention, plain, subtext, width
from bot.core.transactions import changing, here, reading
from bot.play.last_rolls import note_unlogged_roll
from bot.play.named_dice import is_saved
from rules.dice import parse_requests
from rules.names import name_key
from rules.refusal import Refusal
from storage.documents.pieces import Piece
from storage.engine import workers
from storage.features.rolls import KEPT_ROLLS, KeptRoll, Notation, Report, save_roll, saved_rolls
from storage.viewer import Audience

Visibility = Literal["public", "private", "gm"]

_AUDIENCES: dict[Visibility, Audience] = {
    "public": "table",
    "private": "owner",
    "gm": "owner_and_gm",
}
# A roll of more throws than this is made off the event loop.
_QUICK_THROWS = 200
# What a custom id has left for notation, allowing for `%` and `:` being escaped.
_BUTTON_ROOM = 85


class RollCommand(commands.Cog):
    @command("Roll any dice, in public, in private or for the GM")
    @app_commands.describe(
        dice="Such as 1d20+5 adv # Stealth, or a saved roll's name, or help",
        visibility="Who sees it: everyone if left out, only you, or you and the GM",
        save_as="Also keep these dice under a name, to roll by that name later",
    )
    @app_commands.autocomplete(dice=saved.suggest_dice)
    async def roll(
        self,
        interaction: Interaction,
        dice: str,
        visibility: Visibility = "public",
        save_as: str | None = None,
    ) -> None:
        if name_key(dice) in saved.PANEL_WORDS:
            async with reading(interaction) as (session, viewer):
                rolls = await saved_rolls(session, viewer)
            await whisper(interaction, saved.panel(rolls))
            return
        dice, visibility = await _as_asked(interaction, dice, visibility)
        notation = await saved.look_up(interaction, dice)
        if save_as is None:
            await _roll(interaction, notation, visibility)
            return
        notation = replace(notation, name=saved.read_name(save_as))
        async with reading(interaction) as (session, viewer):
            rolls = await saved_rolls(session, viewer)
        await _roll(interaction, notation, visibility, saving=True)
        old = [it.typed for it in rolls if name_key(it.name) == name_key(notation.name)]
        news = f"Saved, which replaces {plain(old[0])}." if old else "Saved."
        news += f" Type {bold(notation.name)} in `/roll` to roll it here"
        if visibility != "public":
            news += f" in public, or {bold(f'{notation.name} {visibility}')} to keep it secret"
        await whisper(interaction, f"{news}.")


async def _as_asked(
    interaction: Interaction, typed: str, visibility: Visibility
) -> tuple[str, Visibility]:
    """Return the dice and who sees them, going by any word such as "secret" that was typed."""
    dice, secrecy = secrecy_in(typed)
    if not secrecy:
        return typed, visibility
    async with reading(interaction) as (session, viewer):
        if await is_saved(session, viewer, typed):
            return typed, visibility
    if visibility != "public":
        return dice, visibility
    is_for_gm = secrecy == "gm" or (secrecy == "secret" and viewer.game.gm_ids)
    return dice, "gm" if is_for_gm else "private"


async def _roll(
    interaction: Interaction, notation: Notation, visibility: Visibility, *, saving: bool = False
) -> None:
    report = await _throw(interaction, notation)
    note_unlogged_roll(interaction)
    roller = mention(interaction.user.id)
    if visibility == "public" and _fits_a_button(notation) and not saving:
        again = button("Roll Again", _again.id(notation.typed, notation.name))
        await announce(interaction, _told(interaction, f"🎲 {roller}", report, again))
        return
    kept = KeptRoll(notation, None if visibility == "public" else report, int(now()))
    async with changing(interaction) as (session, viewer):
        if visibility == "gm" and not viewer.game.gm_ids:
            raise Refusal("This game has no GM to roll for. Someone can claim it with /game gm.")
        if saving:
            await save_roll(session, viewer, notation)
        piece = await KEPT_ROLLS.add(
            session,
            viewer.game.id,
            kept,
            name=None,
            audience=_AUDIENCES[visibility],
            owner_id=viewer.user_id,
        )
    again = button("Roll Again", _again_kept.id(piece.id))
    if visibility == "public":
        await announce(interaction, _told(interaction, f"🎲 {roller}", report, again))
        return
    await whisper(interaction, _secret(interaction, piece, again))
    gm_ids = [gm_id for gm_id in viewer.game.gm_ids if gm_id != viewer.user_id]
    if visibility == "gm" and gm_ids:
        notice = f"🔒 {roller} rolled in secret for {', '.join(map(mention, gm_ids))}."
        show = button("Show Me (GM)", _show.id(piece.id))
        await announce(interaction, Reply(notice, rows=[[show]], pings=gm_ids))


async def _throw(interaction: Interaction, notation: Notation) -> Report:
    requests, dice = parse_requests(notation.typed), interaction.client.dice
    if sum(it.repeats * it.expression.mean_throws for it in requests) <= _QUICK_THROWS:
        return roll_and_report(requests, dice, notation.name)
    return await workers.GENERAL.run(roll_and_report, requests, dice, notation.name)


def _fits_a_button(notation: Notation) -> bool:
    text = notation.typed + notation.name
    return width(text) + 2 * (text.count("%") + text.count(":")) <= _BUTTON_ROOM


def _told(interaction: Interaction, heading: str, report: Report, *buttons: Control) -> Reply:
    lines, uploads = [heading, report.markdown], []
    if report.overflow and interaction.app_permissions.attach_files:
        uploads.append(Upload("dice.txt", report.overflow.encode()))
    elif report.overflow:
        lines.append(subtext("To show every die, I need the Attach Files permission here."))
    return Reply("\n".join(lines), rows=[buttons] if buttons else [], uploads=uploads)


def _secret(interaction: Interaction, piece: Piece[KeptRoll], *buttons: Control) -> Reply:
    where = "in private" if piece.audience == "owner" else "for the GM"
    reveal = button("Reveal", _reveal.id(piece.id), "primary")
    return _told(interaction, f"🔒 {_roller(piece)} {where}", _report(piece), reveal, *buttons)


def _roller(piece: Piece[KeptRoll]) -> str:
    return mention(piece.owner_id) if piece.owner_id else "Someone"


def _report(piece: Piece[KeptRoll]) -> Report:
    if piece.value.report is None:
        raise Refusal("That roll was never a secret.")
    return piece.value.report


@action("roll.again")
async def _again(interaction: Interaction, typed: str, name: str) -> None:
    await _roll(interaction, Notation(typed, name), "public")


@action("roll.again_kept")
async def _again_kept(interaction: Interaction, roll_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        piece = await KEPT_ROLLS.open(session, viewer, roll_id)
    visibility = next(key for key, audience in _AUDIENCES.items() if audience == piece.audience)
    await _roll(interaction, piece.value.notation, visibility)


@action("roll.show")
async def _show(interaction: Interaction, roll_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        piece = await KEPT_ROLLS.open(session, viewer, roll_id)
    await whisper(interaction, _secret(interaction, piece))


@action("roll.reveal")
async def _reveal(interaction: Interaction, roll_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        piece = await KEPT_ROLLS.open(session, viewer, roll_id)
    if piece.channel_id:
        link = link_to(viewer.game.guild_id, piece.channel_id, piece.message_id)
        await whisper(interaction, f"That roll is [already revealed]({link}).")
        return
    # The roll was committed when it was made. Noting the reveal last lets a failed one be retried.
    heading = f"🔓 {_roller(piece)} rolled this in secret <t:{piece.value.rolled_at}:R>"
    message_id = await announce(interaction, _told(interaction, heading, _report(piece)))
    async with changing(interaction) as (session, _):
        await KEPT_ROLLS.mark_shown(session, piece, here(interaction), message_id)
