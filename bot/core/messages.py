"""A whole message, whether it answers an interaction or is posted to a channel."""

import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import discord

from bot.core.controls import Row, as_view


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
        users = [discord.Object(user_id) for user_id in dict.fromkeys(self.pings)]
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


def as_reply(reply: Reply | str) -> Reply:
    return Reply(reply) if isinstance(reply, str) else reply
