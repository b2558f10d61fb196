"""`/character`: one card for a character in this game, and the game's rulebook."""

from bot.cogs.character import controls, off_turn, quick_changes  # noqa: F401  Its handlers.
from bot.cogs.character.acting import ActionCommand
from bot.cogs.character.card import card_of
from bot.cogs.character.cog import CharacterCommands
from bot.cogs.character.rests import take_rest
from bot.cogs.character.rulebooks import adopt_rulebook, choose_rulebook
from bot.core.base import Feature, Topic

__all__ = ["FEATURE", "adopt_rulebook", "card_of", "choose_rulebook", "take_rest"]

FEATURE = Feature(
    cogs=[CharacterCommands, ActionCommand],
    topic=Topic(
        "Characters",
        "📜",
        "Sheets that last, with actions and checks as buttons",
        "The GM picks a `/game rulebook`. Then `/character create` makes your sheet, and "
        "`/character show` is its card. In a fight, press **Join** and act from the tracker.",
    ),
)
