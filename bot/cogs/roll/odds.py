"""`/odds`: a roll's distribution as a chart, and the chance of reaching a number."""

from discord import app_commands
from discord.ext import commands

from bot.cogs.roll import saved
from bot.cogs.roll.chart import draw_odds
from bot.core import colours
from bot.core.base import Interaction
from bot.core.messages import Reply, Upload
from bot.core.replies import announce, embed_of, whisper
from bot.core.slash import command
from bot.core.text import clip
from rules.dice import Request, parse_single
from rules.dice.cost import is_quick
from rules.dice.odds import Odds, odds_of
from rules.refusal import Refusal
from storage.engine import workers

_BEYOND_ANY_RESULT = 10**18


class OddsCommand(commands.Cog):
    def __init__(self) -> None:
        self._waiting_user_ids: set[int] = set()

    @command("Chart the odds of a roll, and the chance of reaching a number")
    @app_commands.describe(
        dice="Such as 4d6kh3, or a saved roll's name",
        target="The number to reach",
        roll_under="Whether to roll the target or less",
        private="Whether only you see the answer",
    )
    @app_commands.autocomplete(dice=saved.suggest_dice)
    async def odds(
        self,
        interaction: Interaction,
        dice: str,
        target: int | None = None,
        roll_under: bool = False,
        private: bool = False,
    ) -> None:
        request = parse_single((await saved.look_up(interaction, dice)).typed)
        target = request.target if target is None else target
        question = (request, target, roll_under, interaction.app_permissions.attach_files)
        user_id = interaction.user.id
        if is_quick(request.expression.root):
            answer = await workers.GENERAL.run(_answer, *question)
        elif user_id in self._waiting_user_ids:
            raise Refusal("I am still working out your last odds. Ask again when they are here.")
        else:
            self._waiting_user_ids.add(user_id)
            try:
                answer = await workers.SLOW.run(_answer, *question)
            finally:
                self._waiting_user_ids.discard(user_id)
        await (whisper if private else announce)(interaction, answer)


def _answer(request: Request, target: int | None, roll_under: bool, may_attach: bool) -> Reply:
    expression = request.expression
    odds = odds_of(expression)
    lines = [odds.summary.capitalize()]
    wanted = range(0)
    if target is not None:
        lines.insert(0, _chance_of(odds, target, roll_under))
        wanted = (
            range(-_BEYOND_ANY_RESULT, target + 1)
            if roll_under
            else range(target, _BEYOND_ANY_RESULT)
        )
    if notes := expression.notes:
        lines.append(clip(" · ".join(notes).capitalize(), 500))
    title = f"{request.label}: {expression}" if request.label else str(expression)
    embed = embed_of(title, lines, colours.TABLE)
    if not may_attach:
        embed.set_footer(text=f"{odds.accuracy} For a chart, I need the Attach Files permission.")
        return Reply(embeds=[embed])
    picture = draw_odds(str(expression), odds, wanted)
    chart = Upload("odds.png", picture.png, picture.alt)
    embed.set_footer(text=odds.accuracy).set_image(url=chart.url)
    return Reply(embeds=[embed], uploads=[chart])


def _chance_of(odds: Odds, target: int, roll_under: bool) -> str:
    chance = odds.at_most(target) if roll_under else odds.at_least(target)
    return f"**{odds.in_words(chance)}** to roll {target:,} or {'less' if roll_under else 'more'}"
