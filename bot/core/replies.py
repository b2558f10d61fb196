"""Answering an interaction. Nothing pings unless asked to, and a private answer stays private."""

import asyncio
import io
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import discord

from bot.core import open_forms
from bot.core.controls import Field, Row, as_modal, as_view
from bot.core.faults import DISCORD_FAULTS
from bot.core.text import DESCRIPTION_LIMIT, clip, fit_lines, plain
from rules.refusal import Refusal

_PLACEHOLDER = "private placeholder"
_WHISPERED, _ANNOUNCED = "whispered", "announced"
STANDS_FOR = "public message"
"""The key in `Interaction.extras` of a message to `update` in place of the pressed one."""
_SIZEABLE_BYTES = 32_000
"""A second on a line of 256 kbit/s, which is what slow work leaves. Most pictures are smaller."""


@dataclass(frozen=True, slots=True)
class Upload:
    filename: str
    content: bytes
    alt_text: str | None = None

    @property
    def url(self) -> str:
        """How an embed in the same message refers to it."""
        return f"attachment://{self.filename}"


@dataclass(frozen=True, slots=True)
class Reply:
    """A whole message. `text` is Markdown, so anything typed by a user goes through `plain`."""

    text: str = ""
    embeds: Sequence[discord.Embed] = ()
    rows: Sequence[Row] = ()
    uploads: Sequence[Upload] = ()
    pings: Collection[int] = ()

    def for_sending(self) -> dict[str, Any]:
        arguments = self._common() | {"files": self._files()}
        return arguments | {"view": as_view(self.rows)} if self.rows else arguments

    def for_editing(self) -> dict[str, Any]:
        """Every part is given, so that nothing of the old message is left."""
        view = as_view(self.rows) if self.rows else None
        return self._common() | {"attachments": self._files(), "view": view}

    def _common(self) -> dict[str, Any]:
        users = [discord.Object(user_id) for user_id in self.pings]
        return {
            "content": self.text or None,
            "embeds": list(self.embeds),
            "allowed_mentions": discord.AllowedMentions(
                everyone=False, roles=False, replied_user=False, users=users or False
            ),
        }

    def _files(self) -> list[discord.File]:
        return [
            discord.File(io.BytesIO(upload.content), upload.filename, description=upload.alt_text)
            for upload in self.uploads
        ]


class RefusalWithControls(Refusal):
    """A refusal that offers the way on."""

    def __init__(self, message: str, rows: Sequence[Row]) -> None:
        super().__init__(message)
        self.rows = rows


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


def as_reply(reply: Reply | str) -> Reply:
    return Reply(reply) if isinstance(reply, str) else reply


async def whisper(interaction: discord.Interaction[Any], reply: Reply | str) -> None:
    """Send a new message that only this user can see."""
    reply = as_reply(reply)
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
    """Send a new message that the whole channel can see, and give its id."""
    reply = as_reply(reply)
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


async def update(interaction: discord.Interaction[Any], reply: Reply | str) -> None:
    """Replace the message whose control was used. It stays as public or private as it was."""
    reply = as_reply(reply)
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
