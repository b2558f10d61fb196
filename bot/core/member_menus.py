"""Entries under Apps in a member's context menu, inside the error boundary."""

from collections.abc import Awaitable, Callable
from typing import Any

import discord
from discord import app_commands

from bot.core.base import Interaction
from bot.core.error_handler import handle


class MemberMenu(app_commands.ContextMenu):
    """List it in a feature's `menus`."""

    def __init__(
        self, name: str, handler: Callable[[Interaction, discord.Member], Awaitable[None]]
    ) -> None:
        super().__init__(name=name, callback=_guarded, type=discord.AppCommandType.user)
        self.handler = handler

    def to_dict(self, tree: app_commands.CommandTree[Any]) -> dict[str, Any]:
        """Discord lists it with an empty description, so ours must match or each start syncs."""
        return super().to_dict(tree) | {"description": ""}


async def _guarded(interaction: Interaction, member: discord.Member) -> None:
    menu = interaction.command
    assert isinstance(menu, MemberMenu)
    await handle(interaction, lambda: menu.handler(interaction, member))
