"""The `/help` command. Its pages list the real command tree, so they cannot fall behind."""

import re
from collections import defaultdict

from discord import app_commands
from discord.ext import commands

from bot.core import colours
from bot.core.actions import action, chosen
from bot.core.base import Bot, Feature, Interaction, Topic
from bot.core.controls import Row, menu, option
from bot.core.messages import Reply
from bot.core.replies import embed_of, update, whisper
from bot.core.slash import Choices, choices, command
from rules.names import matching, name_key
from rules.refusal import Refusal

_FRONT_PAGE = """\
I referee: I know whose turn it is, offer the legal moves as buttons and show my sums.

**To play**
`/character` is your card: stats, attacks, health and loot
`/roll` rolls any dice, and `/odds` gives the chances
`/fight spar` or `/clash spar` starts a fight against me, with no set-up
`/undo` takes back your last change

**To run a game**
`/screen` sets it up, and runs the whole evening in private

**To watch**
Open a fight's thread, and press **Catch me up**
`/recap` tells what happened last time

Everything else is in the menu below."""
_START = "Start here"


async def _topic_titles(interaction: Interaction, typed: str) -> Choices:
    return choices(typed, (topic.title for topic in _topics(interaction.client)))


class HelpCommand(commands.Cog):
    @command("What Ringside does, and how to start")
    @app_commands.describe(topic="A page or a command to read about")
    @app_commands.autocomplete(topic=_topic_titles)
    async def help(self, interaction: Interaction, topic: str = _START) -> None:
        await whisper(interaction, _page(interaction.client, topic))


@action("help.topic")
async def _pick_topic(interaction: Interaction) -> None:
    await update(interaction, _page(interaction.client, chosen(interaction)[0]))


def _page(bot: Bot, typed: str) -> Reply:
    if typed == _START:
        embed = embed_of("Ringside", _FRONT_PAGE, colours.PLAY)
        return Reply(embeds=[embed], rows=_topic_menu(bot))
    topic = _find_topic(bot, typed)
    lines = [f"`/{it.qualified_name}` {it.description}" for it in _topics(bot)[topic]]
    embed = embed_of(f"{topic.emoji} {topic.title}", [topic.guide, "", *lines], colours.PLAY)
    return Reply(embeds=[embed], rows=_topic_menu(bot))


def _find_topic(bot: Bot, typed: str) -> Topic:
    """By a title or a command, or else by a keyword, or else by any word on the page."""
    wanted = name_key(typed.lstrip("/"))
    names = [
        (name, topic)
        for topic, listed in _topics(bot).items()
        for name in (topic.title, *(it.qualified_name for it in listed))
    ]
    found = matching(typed.lstrip("/"), names, lambda pair: pair[0])
    if not found or not any(name_key(name) == wanted for name, _ in found):
        found = [(wanted, topic) for topic in _topics(bot) if wanted in topic.keywords] or found
    if not found:
        word = re.compile(rf"\b{re.escape(wanted)}")
        found = [
            (wanted, topic)
            for topic, listed in _topics(bot).items()
            if word.search(
                name_key(" ".join([topic.summary, topic.guide, *(it.description for it in listed)]))
            )
        ]
    if not found:
        raise Refusal(f"There is no page on “{typed[:100]}”. /help alone lists the pages.")
    return found[0][1]


def _topics(bot: Bot) -> dict[Topic, list[app_commands.Command[commands.Cog, ..., None]]]:
    """Features may share a page."""
    topics = defaultdict(list)
    for feature in bot.features:
        if feature.topic:
            topics[feature.topic].extend(commands_of(bot, feature))
    return topics


def commands_of(bot: Bot, feature: Feature) -> list[app_commands.Command[commands.Cog, ..., None]]:
    return [
        it
        for it in bot.tree.walk_commands()
        if isinstance(it, app_commands.Command) and isinstance(it.binding, tuple(feature.cogs))
    ]


def _topic_menu(bot: Bot) -> list[Row]:
    options = [option(_START, _START, emoji="👋")] + [
        option(topic.title, topic.title, topic.summary, emoji=topic.emoji) for topic in _topics(bot)
    ]
    return [[menu("Read about…", _pick_topic.id(), options)]]
