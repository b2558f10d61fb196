"""A feature that only chimes when its alarm rings. As a script, it is `ringside` with it added."""

import sys

from bot import app
from bot.cli import main
from bot.core.base import Feature
from bot.core.channels import post
from storage.alarms import Alarm, set_alarm


async def _chime(bot, alarm):
    await post(bot, alarm.subject_id, f"Chime from shards {list(bot.own_shards.ids)}")


FEATURE = Feature(cogs=[], alarms={"chime": _chime})


async def set_chime(database, channel, due_at):
    async with database.write(channel.guild.id) as session:
        await set_alarm(session, Alarm("chime", channel.id, channel.guild.id, due_at))


def chimes_in(channel):
    return [it.content for it in channel.history() if it.content.startswith("Chime")]


if __name__ == "__main__":
    app.FEATURES += ("tests.support.chimes",)
    sys.exit(main())
