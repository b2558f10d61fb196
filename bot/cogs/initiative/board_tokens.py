"""The token that posted each live board. While it lasts, the global rate limit exempts its calls.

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
from bot.core.replies import Reply, announce

_LASTS_SECONDS = 14 * 60


@dataclass(frozen=True, slots=True)
class _Token:
    application_id: int
    token: str
    until: float


_BY_MESSAGE: WeakKeyDictionary[Bot, OrderedDict[int, _Token]] = WeakKeyDictionary()


async def announce_board(interaction: Interaction, board: Reply) -> int:
    until = interaction.created_at.timestamp() + _LASTS_SECONDS
    message_id = await announce(interaction, board)
    token = _Token(interaction.application_id, interaction.token, until)
    _tokens(interaction.client)[message_id] = token
    return message_id


async def post_after(bot: Bot, last_id: int | None, board: Reply) -> int | None:
    """Post as a follow-up to the last board, and give its id; or None if that cannot be done."""
    if (token := _tokens(bot).get(last_id or 0)) and token.until > now():
        with suppress(*DISCORD_FAULTS):
            message: discord.WebhookMessage = await _webhook(bot, token).send(
                **board.for_sending(), wait=True
            )
            _tokens(bot)[message.id] = token
            return message.id
    return None


async def collapse_board(bot: Bot, channel_id: int, message_id: int) -> None:
    """Only its text stays, as a line in the story."""
    if (token := _tokens(bot).pop(message_id, None)) and token.until > now():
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
