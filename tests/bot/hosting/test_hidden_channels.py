"""The fake hides channels as Discord does, which other tests rely on."""

import asyncio

import discord

from tests.support.loopback import TOKEN, until


async def test_a_channel_is_hidden_until_a_role_lets_the_bot_in(fake, redirected):
    table, backend = fake.table(), fake.world.backend
    staff = table.guild.create_role("Staff")
    overwrites = {
        table.guild.default_role: discord.PermissionOverwrite(view_channel=False),
        staff: discord.PermissionOverwrite(view_channel=True),
    }
    prep = table.guild.create_text_channel("prep", overwrites=overwrites)
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        running = asyncio.create_task(client.start(TOKEN))
        seen = await until(lambda: client.get_channel(prep.id))
        assert (seen.name, len(seen.overwrites)) == ("___hidden___", 1)
        assert client.get_channel(table.channel.id).name == "table"

        backend.add_member_role(table.guild.id, backend.bot_user.id, staff.id)
        await until(lambda: seen.name == "prep")
        assert len(seen.overwrites) == 2
    await running
