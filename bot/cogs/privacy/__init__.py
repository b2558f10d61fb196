"""`/privacy`: a user's own data; and the deletion of a server's, once the bot has left it."""

from bot.cogs.privacy import departures
from bot.cogs.privacy.cog import PrivacyCommand
from bot.core.base import Feature, Topic

FEATURE = Feature(
    cogs=[PrivacyCommand],
    topic=Topic(
        "Your data",
        "🔒",
        "See, download or erase what I keep about you",
        "I keep what you make and do in games, under your Discord id. I cannot read the chat. "
        f"A server's data is deleted {departures.GRACE_DAYS} days after I am removed from it.",
    ),
    alarms={departures.PURGE_ALARM: departures.on_alarm},
    resume=departures.review_all,
    on_membership=departures.review,
)
