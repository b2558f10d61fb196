"""Declaring slash commands inside the error boundary, and suggesting names for their options."""

import functools
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any

import discord
from discord import app_commands

from bot.core.base import Interaction
from bot.core.error_handler import handle, unattended
from bot.core.faults import DISCORD_FAULTS
from bot.core.transactions import reading
from rules.names import matching
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.viewer import Viewer

Handler = Callable[..., Coroutine[Any, Any, None]]
Choices = list[app_commands.Choice[str]]

_MAX_CHOICES = 25


def command(
    description: str, *, name: str = ""
) -> Callable[[Handler], app_commands.Command[Any, ..., None]]:
    """Use in a cog in place of `app_commands.command`, above `describe` and `autocomplete`."""

    def declare(handler: Handler) -> app_commands.Command[Any, ..., None]:
        @functools.wraps(handler)
        async def guarded(cog: Any, interaction: Interaction, /, **options: Any) -> None:
            await handle(interaction, lambda: handler(cog, interaction, **options))

        return app_commands.Command(
            name=name or handler.__name__,
            description=description,
            callback=guarded,
            extras={"guarded": True},
        )

    return declare


def choices(typed: str, names: Iterable[str]) -> Choices:
    """The best matches for what has been typed so far."""
    best = matching(typed, dict.fromkeys(names))[:_MAX_CHOICES]
    return [app_commands.Choice(name=name[:100], value=name[:100]) for name in best]


def suggesting(
    names: Callable[[Session, Viewer], Awaitable[Iterable[str]]],
) -> Callable[[Interaction, str], Coroutine[Any, Any, Choices]]:
    """An autocomplete callback. Discord runs no checks for one, so `names` filters by viewer."""

    async def complete(interaction: Interaction, typed: str) -> Choices:
        async with unattended("autocomplete"), reading(interaction) as (session, viewer):
            return choices(typed, await names(session, viewer))
        return []

    return complete


async def download(attachment: discord.Attachment, limit: int) -> bytes:
    """An uploaded file's bytes. One over the limit is refused without being fetched."""
    if attachment.size > limit:
        size = f"{limit // 2**20} MB" if limit >= 2**20 else f"{limit // 2**10} kB"
        raise Refusal(f"{attachment.filename} is larger than the limit of {size}.")
    try:
        return await attachment.read()
    except DISCORD_FAULTS:
        raise Refusal(
            f"Discord would not give me {attachment.filename}. Upload it again."
        ) from None
