"""`/character`: one card for a character in this game, and the game's rulebook."""

from bot.cogs.character.card import card_of
from bot.cogs.character.cog import CharacterCommands
from bot.cogs.character.rulebooks import choose_rulebook
from bot.core.base import Feature, Topic

__all__ = ["FEATURE", "card_of", "choose_rulebook"]

FEATURE = Feature(
    cogs=[CharacterCommands],
    topic=Topic(
        "Characters",
        "📜",
        "Sheets that last, with actions and checks as buttons",
        "The GM picks a `/game rulebook`. Then `/character create` makes your sheet, and "
        "`/character show` is its card. In a fight, press **Join** and act from the tracker.",
    ),
)
