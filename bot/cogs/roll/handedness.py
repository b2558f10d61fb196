"""`/handedness`: one roll or several, for any trait, or kept on a fighter."""

from collections.abc import Sequence

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.fighter import SHEETS, FighterEdit
from bot.core.base import Interaction
from bot.core.replies import announce, whisper
from bot.core.slash import command
from bot.core.text import bold, mention, plain, subtext
from bot.play.characters import suggesting_characters
from bot.play.editing import editing
from bot.play.last_rolls import note_unlogged_roll
from rules.handedness import HAND_NAMES, HANDS, Chart, TraitRoll, read_trait, roll_trait
from rules.refusal import Refusal
from storage.characters import Character
from storage.engine.database import Session
from storage.viewer import Viewer

_CHARTS = {
    "2d6": "Double six is {2}, any other double {1}",
    "d12": "On the d12, 12 is {2}, and 10 or 11 {1}",
}


async def _names(session: Session, viewer: Viewer) -> list[Character]:
    """The fighters whose hand the viewer may roll."""
    return await SHEETS.characters(session, viewer, own=not viewer.is_gm)


class HandednessCommand(commands.Cog):
    @command("Roll right-handed, left-handed or ambidextrous, or any trait with three values")
    @app_commands.describe(
        fighter="Keep the result on this fighter; only the GM can roll it again",
        count="How many to roll at once",
        chart="2d6 if left out, or the older d12",
        trait="Other values, from common to rare, such as: brown, green, violet",
        player="Whose fighter, if several have that name",
        private="Whether only you see the result",
    )
    @app_commands.autocomplete(fighter=suggesting_characters(_names))
    async def handedness(
        self,
        interaction: Interaction,
        fighter: str | None = None,
        count: app_commands.Range[int, 1, 20] = 1,
        chart: Chart = "2d6",
        trait: str | None = None,
        player: discord.Member | None = None,
        private: bool = False,
    ) -> None:
        if fighter is None and player is None:
            values = read_trait(trait) if trait else HAND_NAMES
            note_unlogged_roll(interaction)
            rolls = [roll_trait(interaction.client.dice, chart) for _ in range(count)]
            text = _told(f"🎲 {mention(interaction.user.id)}", rolls, chart, values)
            await (whisper if private else announce)(interaction, text)
        elif count > 1 or trait:
            raise Refusal("A fighter gets one roll, for their hand. Leave out count and trait.")
        else:
            await _roll_for_fighter(interaction, fighter, player, chart, private)


async def _roll_for_fighter(
    interaction: Interaction,
    typed: str | None,
    player: discord.Member | None,
    chart: Chart,
    private: bool,
) -> None:
    async with editing(interaction, FighterEdit(typed, player)) as edit:
        if earlier := edit.value.hand:
            was = HAND_NAMES[HANDS.index(earlier)]
            edit.viewer.require_gm(f"roll again for {edit.character.name}, who is {was}")
        roll = roll_trait(edit.dice, chart)
        edit.update("a roll for handedness", hand=roll.hand)
        heading = (
            f"🎲 {mention(interaction.user.id)} rolls {'again ' if earlier else ''}for "
            f"{edit.name}, who keeps the result in this game"
        )
        edit.news = _told(heading, [roll], chart, HAND_NAMES)
        edit.rolled, edit.private = True, private


def _told(heading: str, rolls: Sequence[TraitRoll], chart: Chart, values: Sequence[str]) -> str:
    shown = [bold(value) for value in values]
    lines = [f"{chart} {list(roll.faces)} {shown[roll.rarity]}" for roll in rolls]
    if len(lines) > 1:
        lines = [f"{number}. {line}" for number, line in enumerate(lines, 1)]
    key = _CHARTS[chart].format(*map(plain, values))
    return "\n".join([heading, subtext(key), *lines])
