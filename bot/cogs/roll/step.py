"""`/step`: roll at or under a skill, on a die that circumstances choose."""

from discord import app_commands
from discord.ext import commands

from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import button
from bot.core.messages import Reply
from bot.core.replies import announce
from bot.core.slash import command
from bot.core.text import bold, counted, mention, subtext
from bot.play.last_rolls import note_unlogged_roll
from rules.dice.odds import percent
from rules.names import clean_name
from rules.step_dice import BASE_DIE, StepCheck


class StepCommand(commands.Cog):
    @command("Roll at or under a skill; bonuses shrink the die and penalties grow it")
    @app_commands.describe(
        skill="The number to roll at or under",
        bonus="Steps to a smaller die than the d8",
        penalty="Steps to a larger die than the d8",
        label="What the roll is for",
    )
    async def step(
        self,
        interaction: Interaction,
        skill: app_commands.Range[int, 0, 100],
        bonus: app_commands.Range[int, 0, 20] = 0,
        penalty: app_commands.Range[int, 0, 20] = 0,
        label: str | None = None,
    ) -> None:
        await _roll(
            interaction, StepCheck(skill, bonus, penalty), clean_name(label) if label else ""
        )


@action("step.again")
async def _again(interaction: Interaction, skill: int, bonus: int, penalty: int) -> None:
    await _roll(interaction, StepCheck(skill, bonus, penalty))


async def _roll(interaction: Interaction, check: StepCheck, label: str = "") -> None:
    note_unlogged_roll(interaction)
    face, succeeds = check.roll(interaction.client.dice)
    lines = [
        f"🎲 {mention(interaction.user.id)}" + (f" {bold(label)}" if label else ""),
        f"{'✅ **Success**' if succeeds else '❌ **Failure**'}: "
        f"**{face}** on a d{check.sides}, needing {check.skill} or less",
        subtext(f"{percent(float(check.chance))} chance{_steps(check)}"),
    ]
    again = button("Roll Again", _again.id(check.skill, check.bonus, check.penalty))
    await announce(interaction, Reply("\n".join(lines), rows=[[again]]))


def _steps(check: StepCheck) -> str:
    steps = [
        f"{counted(number, 'step')} of {kind}"
        for number, kind in ((check.bonus, "bonus"), (check.penalty, "penalty"))
        if number
    ]
    end = f", stopping at d{check.sides}" if check.is_past_the_end else ""
    return f" · d{BASE_DIE} with {' and '.join(steps)}{end}" if steps else ""
