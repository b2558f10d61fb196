"""How each live board was posted. While its token lasts, the global rate limit exempts its edits.

After a restart or a quiet quarter of an hour, the channel's own calls serve instead.
"""

from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import discord

from bot.core.base import Bot, Interaction
from bot.core.channels import collapse
from bot.core.clock import now
from bot.core.faults import DISCORD_FAULTS
from bot.core.messages import Reply
from bot.core.replies import announce

_LASTS_SECONDS = 14 * 60


@dataclass(frozen=True, slots=True)
class _Token:
    application_id: int
    token: str
    """Empty for a board that was posted to the channel."""
    until: float
    text: str = ""


_BY_MESSAGE: WeakKeyDictionary[Bot, OrderedDict[int, _Token]] = WeakKeyDictionary()


async def announce_board(interaction: Interaction, board: Reply) -> int:
    until = interaction.created_at.timestamp() + _LASTS_SECONDS
    message_id = await announce(interaction, board)
    token = _Token(interaction.application_id, interaction.token, until)
    _tokens(interaction.client)[message_id] = token
    return message_id


def note_posted(bot: Bot, message_id: int, text: str) -> None:
    """Remember a board that has been posted to its channel, on no token."""
    _tokens(bot)[message_id] = _Token(0, "", now() + _LASTS_SECONDS, text)


def text_if_tokenless(bot: Bot, message_id: int | None) -> str | None:
    """Return the text of a recent board that only a call to its channel can change."""
    token = _tokens(bot).get(message_id or 0)
    return token.text if token and not token.token and token.until > now() else None


async def collapse_board(bot: Bot, channel_id: int, message_id: int) -> None:
    """Only its text stays, as a line in the story."""
    if (token := _tokens(bot).pop(message_id, None)) and token.token and token.until > now():
        silent = discord.AllowedMentions.none()
        with suppress(*DISCORD_FAULTS):
            await _webhook(bot, token).edit_message(
                message_id, embeds=[], attachments=[], view=None, allowed_mentions=silent
            )
            return
    await collapse(bot, channel_id, message_id)


def forget_board(bot: Bot, message_id: int) -> None:
    _tokens(bot).pop(message_id, None)


def _tokens(bot: Bot) -> OrderedDict[int, _Token]:
    tokens = _BY_MESSAGE.setdefault(bot, OrderedDict())
    while tokens and next(iter(tokens.values())).until < now():
        tokens.popitem(last=False)
    return tokens


def _webhook(bot: Bot, token: _Token) -> discord.Webhook:
    return discord.Webhook.partial(token.application_id, token.token, client=bot)
