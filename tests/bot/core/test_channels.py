"""Direct messages that Discord refuses."""

import discord
import pytest

from bot.core.channels import post_direct


async def test_a_400_means_that_the_user_cannot_be_reached_unless_we_are_at_fault(table):
    for path, code in [("/users/@me/channels", 50033), ("/channels/*/messages", 50007)]:
        table.env.inject_error("POST", path, status=400, code=code)
        assert not await post_direct(table.bot, table.gm.id, "A secret")
    assert await post_direct(table.bot, table.gm.id, "A secret")

    with pytest.raises(discord.HTTPException, match="50035"):
        await post_direct(table.bot, table.gm.id, "Too long. " * 300)
