"""The `/help` command, which answers a question or opens a page."""

from functools import lru_cache

from discord import app_commands
from discord.ext import commands

from bot.cogs.help.contents import Article, Contents
from bot.core import colours
from bot.core.actions import action, chosen
from bot.core.base import Bot, Interaction
from bot.core.controls import MENU_LIMIT, Row, menu, option
from bot.core.messages import Reply
from bot.core.replies import embed_of, update, whisper
from bot.core.slash import Choices, choices, command
from bot.core.text import clip, plain

_FRONT_PAGE = """\
I referee: I know whose turn it is, offer the legal moves as buttons and show my sums.

**To play**
`/character create` makes your character
`/character show` is your card: stats, attacks, health and loot
`/roll` rolls any dice, and `/odds` gives the chances
`/fight spar` or `/clash spar` starts a fight against me, with no set-up
`/undo` takes back your last change

**To run a game**
`/screen` sets it up, and runs the whole evening in private

**To watch**
Open a fight's thread, and press **Catch me up**
`/recap` tells what happened last time

**Anything else**
Ask in your own words, as in `/help topic:hand over an item`, or pick a page below."""
_START = "Start here"
_OTHER_ANSWERS = 8
_LONGEST_QUESTION = 200


@lru_cache(maxsize=1)
def contents_of(bot: Bot) -> Contents:
    """Return the bot's help, which is indexed when it is first wanted."""
    return Contents(bot)


async def _suggest(interaction: Interaction, typed: str) -> Choices:
    contents = contents_of(interaction.client)
    found = [article.title for article in contents.search(typed[:_LONGEST_QUESTION])]
    return choices("", found) or choices(typed, (topic.title for topic in contents.topics))


class HelpCommand(commands.Cog):
    @command("Ask how to do anything, or see what Ringside does")
    @app_commands.describe(topic="A question in your own words, a command or a page")
    @app_commands.autocomplete(topic=_suggest)
    async def help(self, interaction: Interaction, topic: str = _START) -> None:
        await whisper(interaction, _answer(contents_of(interaction.client), topic))


@action("help.topic")
async def _pick_topic(interaction: Interaction) -> None:
    await update(interaction, _answer(contents_of(interaction.client), chosen(interaction)[0]))


_PICK_ANSWER = action("help.answer")(_pick_topic.handler)


def _answer(contents: Contents, question: str) -> Reply:
    found = [] if question == _START else contents.search(question[:_LONGEST_QUESTION])
    if not found:
        missed = f"I found nothing on “{plain(clip(question, 100))}”. Try other words, or a page."
        embed = embed_of("Ringside", _FRONT_PAGE, colours.PLAY)
        return Reply("" if question == _START else missed, [embed], [_topic_menu(contents)])
    best, *others = found
    lines, prompt, others = [best.text], "Other answers…", others[:_OTHER_ANSWERS]
    if best.kind == "page" and best.topic:
        listed = contents.commands[best.topic]
        lines += ["", *(f"`/{each.qualified_name}` {each.description}" for each in listed)]
        if how_tos := contents.how_tos(best.topic):
            prompt, others = "How to…", how_tos
    title = f"{best.topic.emoji} {best.title}" if best.topic else best.title
    rows = [_article_menu(prompt, others), _topic_menu(contents)]
    return Reply(embeds=[embed_of(title, lines, colours.PLAY)], rows=rows)


def _article_menu(prompt: str, articles: list[Article]) -> Row:
    options = [
        option(each.title, each.title, each.summary, emoji=each.topic.emoji if each.topic else None)
        for each in articles[:MENU_LIMIT]
    ]
    return [menu(prompt, _PICK_ANSWER.id(), options)] if options else []


def _topic_menu(contents: Contents) -> Row:
    options = [option(_START, _START, emoji="👋")] + [
        option(topic.title, topic.title, topic.summary, emoji=topic.emoji)
        for topic in contents.topics
    ]
    return [menu("Read about…", _pick_topic.id(), options)]
