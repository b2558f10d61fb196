"""Tries the token, the application's settings and the commands."""

from urllib.parse import parse_qs, urlsplit

import discord

from bot.core.channels import PERMISSION_NAMES, invite_link, missing_permissions
from bot.core.client import Ringside
from bot.core.command_sync import out_of_step, sync_if_changed
from bot.core.text import listed
from bot.hosting.checklist import Checklist
from bot.hosting.connection import log_in, token_of
from rules.refusal import Refusal


class Inspector(Ringside):
    """It opens neither the database nor the gateway, so it is safe beside a running bot."""

    async def setup_hook(self) -> None:
        await self.add_commands()


async def check_application(bot: Inspector, checklist: Checklist) -> bool:
    """False if the bot could not log in, so that nothing more can be tried."""
    if not await checklist.attempt("Token", _log_in(bot)):
        return False
    await checklist.attempt("Settings", _settings(bot))
    await checklist.attempt("Install link", _install_link(bot))
    await checklist.attempt("Commands", _commands(bot))
    await checklist.attempt("Invitation", _invitation(bot))
    return True


async def _log_in(bot: Inspector) -> str:
    await log_in(bot, token_of(bot))
    return f"Logged in as {bot.user}."


async def _settings(bot: Inspector) -> str:
    application, mends = bot.application, []
    assert application is not None
    if application.interactions_endpoint_url:
        mends.append(
            "On General Information, empty Interactions Endpoint URL, or no command will arrive."
        )
    if application.bot_require_code_grant:
        mends.append("On Bot, turn off Requires OAuth2 Code Grant, or the invite link will fail.")
    if application.user_integration_config and not application.guild_integration_config:
        mends.append("On Installation, tick Guild Install, or no server can add the bot.")
    if mends:
        raise _in_the_portal(application, *mends)
    return f"{'Anyone' if application.bot_public else 'Only you'} can invite the bot."


async def _install_link(bot: Inspector) -> str:
    """Try what the Add App button on the bot's profile asks a server for."""
    application = bot.application
    assert application is not None
    custom = urlsplit(application.custom_install_url or "")
    query = parse_qs(custom.query)
    config = application.guild_integration_config
    defaults = (config and config.oauth2_install_params) or application.install_params
    if custom.netloc and not custom.path.endswith("/oauth2/authorize"):
        return f"It is a page of your own, which should lead to {invite_link(bot)}"
    if "scope" in query:
        scopes, bits = query["scope"][0].split(), query.get("permissions", ["0"])[0]
        asked = discord.Permissions(int(bits) if bits.isdecimal() else 0)
        mend = f"On Installation, set the Install Link's custom URL to {invite_link(bot)}"
    elif defaults:
        scopes, asked = defaults.scopes, defaults.permissions
        mend = (
            "On Installation, under Default Install Settings, give Guild Install the scope bot "
            f"and the permissions {listed(list(PERMISSION_NAMES.values()))}. "
            "Or set Install Link to None."
        )
    else:
        return "The bot's profile has none, so servers need the link that `ringside run` prints."
    if "bot" not in scopes:
        raise _in_the_portal(application, "Add App adds the commands but not the bot user.", mend)
    if not asked.administrator and (missing := missing_permissions(asked, *PERMISSION_NAMES)):
        raise _in_the_portal(application, f"Add App does not ask for {missing}.", mend)
    return "Add App adds the bot user with all that it needs."


def _in_the_portal(application: discord.AppInfo, *advice: str) -> Refusal:
    portal = f"https://discord.com/developers/applications/{application.id}"
    return Refusal("\n  ".join([f"Open {portal}", *advice]))


async def _commands(bot: Inspector) -> str:
    await sync_if_changed(bot.tree)
    if names := await out_of_step(bot.tree):
        raise Refusal(
            f"After a sync, Discord still differs on {listed([f'/{it}' for it in names])}. "
            "Stop any other program that uses this token. If there is none, report this as a bug."
        )
    return f"Discord has all {len(bot.tree.get_commands())}."


async def _invitation(bot: Inspector) -> str:
    async for guild in bot.fetch_guilds(limit=1, with_counts=False):
        return f"The bot is in {guild.name}."
    raise Refusal(f"The bot is in no server yet. Invite it: {invite_link(bot)}")
