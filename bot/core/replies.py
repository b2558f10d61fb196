"""Answering an interaction. Nothing pings unless asked to, and a private answer stays private."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import discord

from bot.core import open_forms
from bot.core.channels import Unreachable, post_or_fall_back
from bot.core.controls import MOST_ROWS, ROW_LENGTH, Control, Field, Row, as_modal, as_view
from bot.core.faults import DISCORD_FAULTS
from bot.core.messages import Reply, Upload, as_reply
from bot.core.text import DESCRIPTION_LIMIT, clip, fit_lines, plain
from rules.refusal import Refusal

_PLACEHOLDER = "private placeholder"
_WHISPERED, _ANNOUNCED = "whispered", "announced"
_OFFERED, _LEFT = "control on offer", "control left over"
STANDS_FOR = "public message"
"""The key in `Interaction.extras` of a message to `update` in place of the pressed one."""
_SIZEABLE_BYTES = 32_000
"""A second on a line of 256 kbit/s, which is what slow work leaves. Most pictures are smaller."""
_POSTS_REMEMBERED = 10_000
_POSTED_APART: WeakKeyDictionary[discord.Client, OrderedDict[int, tuple[int, int]]] = (
    WeakKeyDictionary()
)
"""For each recent announcement that went to a channel, the ids of its interaction and channel."""


class RefusalWithControls(Refusal):
    """A refusal that offers the way on."""

    def __init__(self, message: str, rows: Sequence[Row]) -> None:
        super().__init__(message)
        self.rows = rows


class Question(Refusal):
    """Stops a change that needs someone's say first. The error boundary asks it."""

    def __init__(self, reply: Reply, *, public: bool = False) -> None:
        super().__init__(reply.text)
        self.reply, self.public = reply, public


def offer_with_answer(interaction: discord.Interaction[Any], control: Control) -> None:
    """Add a button to the next answer, whichever handler makes it, if that has room."""
    interaction.extras[_OFFERED] = control


async def whisper_what_is_offered(interaction: discord.Interaction[Any], text: str) -> None:
    """Send the button apart, if no answer has carried it."""
    if control := interaction.extras.pop(_OFFERED, None) or interaction.extras.pop(_LEFT, None):
        await whisper(interaction, Reply(text, rows=[[control]]))


def _with_offer(interaction: discord.Interaction[Any], reply: Reply | str) -> Reply:
    reply, control = as_reply(reply), interaction.extras.pop(_OFFERED, None)
    if control is None:
        return reply
    rows = [list(row) for row in reply.rows if row]
    rows += [[]] * (len(rows) < MOST_ROWS)
    for row in reversed(rows):
        if len(row) < ROW_LENGTH and all(isinstance(each, discord.ui.Button) for each in row):
            row.append(control)
            return replace(reply, rows=rows)
    interaction.extras[_LEFT] = control
    return reply


def embed_of(
    title: str,
    lines: Iterable[str] | str,
    colour: int,
    *,
    above: str = "",
    pictures: Sequence[Upload] = (),
    limit: int = DESCRIPTION_LIMIT,
) -> discord.Embed:
    """`title` and `above` are plain text. `lines` are Markdown, cut to fit `limit`."""
    text = clip(lines, limit) if isinstance(lines, str) else fit_lines(list(lines), limit)
    embed = discord.Embed(
        title=clip(plain(title), 256) or None, description=text or None, colour=colour
    )
    if above:
        embed.set_author(name=above)
    for picture in pictures:
        embed.set_image(url=picture.url)
    return embed


async def whisper(interaction: discord.Interaction[Any], reply: Reply | str) -> None:
    """Send a new message that only this user can see."""
    reply = _with_offer(interaction, reply)
    interaction.extras[_WHISPERED] = True
    await _make_time_for(interaction, reply)
    async with _turn_to_answer(interaction):
        if not interaction.response.is_done():
            await interaction.response.send_message(**reply.for_sending(), ephemeral=True)
        elif interaction.extras.pop(_PLACEHOLDER, False):
            await interaction.edit_original_response(**reply.for_editing())
        else:
            await interaction.followup.send(**reply.for_sending(), ephemeral=True)


def has_whispered(interaction: discord.Interaction[Any]) -> bool:
    return _WHISPERED in interaction.extras


def is_answered_privately(interaction: discord.Interaction[Any]) -> bool:
    """Return whether a follow-up would show the table a reply to a message that it cannot see."""
    pressed = interaction.message
    is_private_press = (
        bool(pressed and pressed.flags.ephemeral) and _ANNOUNCED not in interaction.extras
    )
    return has_whispered(interaction) or (is_private_press and interaction.response.is_done())


async def announce(interaction: discord.Interaction[Any], reply: Reply | str) -> int:
    """Send a new message that the whole channel can see, and give its id.

    After a private answer it goes to the channel, since a follow-up would be a reply to that.
    """
    reply = _with_offer(interaction, reply)
    if interaction.channel_id and is_answered_privately(interaction):
        return await _post_apart(interaction, interaction.channel_id, reply)
    await _make_time_for(interaction, reply)
    arguments = reply.for_sending()
    async with _turn_to_answer(interaction):
        if not interaction.response.is_done():
            response = await interaction.response.send_message(**arguments)
            interaction.extras[_ANNOUNCED] = True
            return response.message_id or (await interaction.original_response()).id
        # The first follow-up would fill a private placeholder and so be private itself.
        placeholder = interaction.extras.pop(_PLACEHOLDER, False)
        if placeholder:
            await interaction.edit_original_response(content="Done.")
        message: discord.WebhookMessage = await interaction.followup.send(**arguments, wait=True)
        if placeholder:
            with suppress(*DISCORD_FAULTS):
                await interaction.delete_original_response()
        return message.id


def announcing_interaction_id(bot: discord.Client, message: discord.Message) -> int | None:
    """Return whose announcement a message is. For a post to a channel, a restart forgets that."""
    if message.interaction_metadata:
        return message.interaction_metadata.id
    posted = _POSTED_APART[bot].get(message.id) if bot in _POSTED_APART else None
    return posted[0] if posted else None


def channels_posted_in(bot: discord.Client, interaction_id: int) -> list[int]:
    """Return the channels to which `post_for` has sent an interaction's announcements."""
    posted = _POSTED_APART[bot].values() if bot in _POSTED_APART else ()
    return [channel_id for source_id, channel_id in posted if source_id == interaction_id]


async def post_for(
    interaction: discord.Interaction[Any],
    channel_id: int,
    reply: Reply | str,
    *,
    thread_id: int | None = None,
) -> int:
    """Post an interaction's news so that an undo can mark it, and give the message's id.

    It goes to `thread_id` instead, if that place is still there.
    """
    bot = interaction.client
    channel_id, message_id = await post_or_fall_back(bot, thread_id, channel_id, as_reply(reply))
    posted = _POSTED_APART.setdefault(bot, OrderedDict())
    posted[message_id] = interaction.id, channel_id
    if len(posted) > _POSTS_REMEMBERED:
        posted.popitem(last=False)
    return message_id


async def update(interaction: discord.Interaction[Any], reply: Reply | str) -> None:
    """Replace the message whose control was used. It stays as public or private as it was."""
    pressed = interaction.message
    if pressed and pressed.flags.ephemeral and _ANNOUNCED in interaction.extras:
        await whisper(interaction, reply)  # The only answer that can be edited is the public one.
        return
    reply = _with_offer(interaction, reply)
    await _make_time_for(interaction, reply)
    await _edit_pressed(interaction, reply.for_editing())


async def update_controls(interaction: discord.Interaction[Any], rows: Sequence[Row]) -> None:
    """Replace only the controls of the message whose control was used."""
    view = as_view(rows) if rows else None
    await _edit_pressed(
        interaction, {"view": view, "allowed_mentions": discord.AllowedMentions.none()}
    )


async def show_form(
    interaction: discord.Interaction[Any], title: str, custom_id: str, *fields: Field
) -> None:
    """Open a form of up to five fields. It must be the first answer, and cannot answer a form."""
    async with _turn_to_answer(interaction):
        if interaction.response.is_done():
            raise Refusal("I was too slow to open that form. Please try again.")
        open_forms.remember(interaction, title, custom_id, fields)
        await interaction.response.send_modal(as_modal(title, custom_id, fields))


async def acknowledge(interaction: discord.Interaction[Any]) -> None:
    """Buy time for slow work, in a way that leaves every kind of answer but a form open."""
    async with _turn_to_answer(interaction):
        if interaction.response.is_done():
            return
        if interaction.message is not None:
            await interaction.response.defer()
        else:
            await interaction.response.defer(ephemeral=True, thinking=True)
            interaction.extras[_PLACEHOLDER] = True


async def _post_apart(interaction: discord.Interaction[Any], channel_id: int, reply: Reply) -> int:
    try:
        return await post_for(interaction, channel_id, reply)
    except Unreachable:
        # It may be the only account of a roll.
        await whisper(interaction, replace(reply, rows=(), pings=()))
        raise


async def _make_time_for(interaction: discord.Interaction[Any], reply: Reply) -> None:
    """The three seconds allowed for a first answer include its upload."""
    if sum(len(upload.content) for upload in reply.uploads) > _SIZEABLE_BYTES:
        await acknowledge(interaction)


async def _edit_pressed(interaction: discord.Interaction[Any], arguments: dict[str, Any]) -> None:
    if public := interaction.extras.get(STANDS_FOR):
        await public.edit(**arguments)
        arguments = Reply("Done.").for_editing()
    async with _turn_to_answer(interaction):
        if interaction.response.is_done():
            await interaction.edit_original_response(**arguments)
        else:
            await interaction.response.edit_message(**arguments)


def _turn_to_answer(interaction: discord.Interaction[Any]) -> asyncio.Lock:
    """Keeps the boundary's late acknowledgement from racing the real answer."""
    lock: asyncio.Lock = interaction.extras.setdefault("answer lock", asyncio.Lock())
    return lock
