"""`/privacy`: a user's own data; and the deletion of what a server or channel left behind."""

from bot.cogs.privacy import deleted_channels, departures, missing_bot_user
from bot.cogs.privacy.cog import PrivacyCommand
from bot.core.base import Bot, Feature, Topic


async def _catch_up(bot: Bot) -> None:
    await departures.review_all(bot)
    await deleted_channels.review_all(bot)


FEATURE = Feature(
    cogs=[PrivacyCommand],
    topic=Topic(
        "Your data",
        "🔒",
        "See, download or erase what I keep about you",
        "I keep what you make and do in games, under your Discord id. I cannot read the chat. "
        f"A server's data is deleted {departures.GRACE_DAYS} days after I am removed from it, "
        "unless it goes on using my commands.",
    ),
    alarms={
        departures.PURGE_ALARM: departures.on_alarm,
        deleted_channels.PURGE_ALARM: deleted_channels.on_alarm,
    },
    resume=_catch_up,
    on_channel_deleted=deleted_channels.review,
    on_membership=departures.review,
    without_bot_user=missing_bot_user.note_play,
)
