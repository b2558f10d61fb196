"""`/mystery`: leads, clues and handouts, with a board for the players and the truth for the GM."""

from bot.cogs.mystery.cog import MysteryCommands
from bot.cogs.mystery.posts import deliver_one
from bot.core.base import Feature, Topic
from bot.play.outbox import delivery
from storage.features.mysteries import POSTS

FEATURE = Feature(
    cogs=[MysteryCommands],
    topic=Topic(
        "Mysteries",
        "🔎",
        "Leads, clues and handouts, on a board of what the party has found",
        "Players need only `/mystery board` and `/mystery handout`. As the GM, try "
        "`/mystery example`: pick a lead on its card, and reveal a clue there. Your cards are "
        "private, and the table sees only what you reveal.",
    ),
    alarms=delivery(POSTS, deliver_one, "The players can see it on `/mystery board`."),
)
