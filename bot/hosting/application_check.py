"""Tries the token, the application's settings and the commands."""

from bot.core.client import Ringside
from bot.core.command_sync import out_of_step, sync_if_changed
from bot.core.text import listed
from bot.hosting.checklist import Checklist
from bot.hosting.connection import invite_link, token_of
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
    await checklist.attempt("Commands", _commands(bot))
    await checklist.attempt("Invitation", _invitation(bot))
    return True


async def _log_in(bot: Inspector) -> str:
    await bot.login(token_of(bot))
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
        portal = f"https://discord.com/developers/applications/{application.id}"
        raise Refusal("\n  ".join([f"Open {portal}", *mends]))
    return f"{'Anyone' if application.bot_public else 'Only you'} can invite the bot."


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
