"""Lays commentary out in messages, so that a fight's thread reads as a story."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import discord

from bot.core import colours
from bot.core.messages import Reply
from bot.core.text import DESCRIPTION_LIMIT, MESSAGE_LIMIT, aside, paginate, plain, subtext, width
from rules.fights.system import Line, Tone

PROMPT = "👉"
"""Starts the line that says who is up, which is dropped once they have moved."""

_EMBEDS_LIMIT = 6000
_SUBTEXT = re.compile(r"^-# (.*)", re.MULTILINE)
_STYLES: dict[Tone, str] = {
    "plain": "{}",
    "hit": "💥 {}",
    "miss": "💨 {}",
    "decisive": "🔔 **{}**",
    "showpiece": "## 🔥 {}",
    "referee": "⚖️ {}",
    "round": "__**{}**__",
}


def paragraphs(lines: Iterable[Line]) -> list[str]:
    return [
        "\n".join(filter(None, [_sentence(line), subtext(plain(line.arithmetic))]))
        for line in lines
    ]


def _sentence(line: Line) -> str:
    return _STYLES[line.tone].format(plain(line.text)) if line.text else ""


def told_in(message: discord.Message) -> list[str]:
    """The story that a board carries above it, which stays when the board moves on."""
    texts = [message.content]
    texts += [embed.description or "" for embed in message.embeds if embed.title is None]
    return [line for text in texts for line in text.splitlines() if not line.startswith(PROMPT)]


def ending_in(story: Sequence[str], last: Reply) -> list[Reply]:
    """The story and then `last`, as one message unless Discord's limits take more."""
    text = "\n".join(filter(None, [*story, last.text]))
    if width(text) <= MESSAGE_LIMIT:
        return [replace(last, text=text)]
    # An embed holds twice as much as a message. Emoji may count double, hence the margin.
    room = min(DESCRIPTION_LIMIT, _EMBEDS_LIMIT - 200 - sum(map(len, last.embeds)))
    embedded = [_SUBTEXT.sub(lambda small: aside(small[1]), paragraph) for paragraph in story]
    pages = [_page(lines) for lines in paginate(embedded, DESCRIPTION_LIMIT)]
    if width(pages[-1].description or "") <= room:
        last = replace(last, embeds=[pages.pop(), *last.embeds])
    return [*(Reply(embeds=[page]) for page in pages), last]


def _page(lines: Sequence[str]) -> discord.Embed:
    return discord.Embed(description="\n".join(lines), colour=colours.QUIET)
