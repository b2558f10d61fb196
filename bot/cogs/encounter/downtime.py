"""Time that a rest or some study takes, when it is the GM who runs it."""

from bot.cogs.encounter import operations
from bot.cogs.encounter.cards import send_cards
from bot.cogs.encounter.timers import TimersEdit
from bot.play.editing import Edit
from rules.encounters.game_time import Span


class _Downtime(TimersEdit):
    follows = True

    async def show_apart(self) -> None:
        await send_cards(self.interaction, self.encounters)


async def spend_time(edit: Edit, span: Span) -> None:
    """It all passes, and the GM gets any encounters that came meanwhile."""
    if edit.viewer.is_gm:
        timers = await edit.include(_Downtime())
        operations.pass_time(timers, span.amount, span.unit, Span(1, span.unit), stopping=False)
