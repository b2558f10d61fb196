"""Commands are registered again whenever any part of them differs from what Discord has."""

from copy import deepcopy

import discord
from discord import app_commands

from bot.core.command_sync import out_of_step, sync_if_changed


async def test_a_difference_in_where_or_by_whom_a_command_is_used_is_put_right(env):
    tree, original = env.bot.tree, deepcopy(env.backend.commands)
    stale = {
        "help": {"contexts": [0, 1, 2]},
        "table": {"contexts": None},
        "roll": {"integration_types": [0, 1]},
        "game": {"default_member_permissions": "0"},
        "fight": {"nsfw": True},
    }
    for name, fields in stale.items():
        env.backend.find_command(name, None).update(fields)
    assert await out_of_step(tree) == sorted(stale)

    await sync_if_changed(tree)
    assert env.backend.commands == original


async def test_permissions_match_although_discord_gives_them_as_text(env):
    env.bot.tree.get_command("game").default_permissions = discord.Permissions(manage_guild=True)
    assert await out_of_step(env.bot.tree) == ["game"]
    env.backend.find_command("game", None)["default_member_permissions"] = "32"
    assert await out_of_step(env.bot.tree) == []


async def test_translations_are_registered(env):
    class French(app_commands.Translator):
        async def translate(self, string, locale, context):
            return "aide" if (string.message, locale) == ("help", discord.Locale.french) else None

    await env.bot.tree.set_translator(French())
    await sync_if_changed(env.bot.tree)
    assert env.backend.find_command("help", None)["name_localizations"] == {"fr": "aide"}
