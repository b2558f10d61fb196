"""Connects the bot to Discord, and says what to do when Discord will not have it."""

import asyncio
import logging
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, repeat

import aiohttp
import certifi
import discord

from bot.core.channels import invite_link
from bot.core.client import Ringside
from bot.hosting.logs import log_handling
from bot.hosting.monitor import monitor
from bot.hosting.tuning import freeze_loaded_objects
from rules.refusal import Refusal

_log = logging.getLogger(__name__)

_FIRST_RETRY_SECONDS, _RETRY_SECONDS = (0, 1, 5, 15), 60

_TOKEN_STEPS = """

  1. Open https://discord.com/developers/applications and pick your application, or make one.
  2. On its Bot page, press Reset Token and copy the token.
  3. Put this line in a file called .env in this folder, or set it in the environment:
         DISCORD_TOKEN=the-token-that-you-copied
  4. Start Ringside again. It prints the link that invites it to your server.

To play without Discord, run `ringside try`, or `./run try` in a clone."""
_NO_TOKEN = f"Ringside needs a Discord bot token, and DISCORD_TOKEN is not set.{_TOKEN_STEPS}"
_BAD_TOKEN = (
    "Discord rejected DISCORD_TOKEN. It may have been reset, or be the application's id or client "
    f"secret and not its bot token.{_TOKEN_STEPS}"
)
_BY_CLOSE_CODE = {
    4004: _BAD_TOKEN,
    4010: "Discord rejected the shards. Check RINGSIDE_SHARD_COUNT and RINGSIDE_SHARDS.",
    4011: "This bot needs more shards. Set RINGSIDE_SHARD_COUNT to one for every 1,000 servers.",
}


async def serve(bot: Ringside) -> None:
    """Runs until cancelled, or until Discord refuses the bot."""
    token = token_of(bot)
    bot.traffic.watchers.append(log_handling)

    @bot.listen()
    async def on_ready() -> None:
        _log.info("Ready as %s", bot.user, extra={"servers": len(bot.guilds)})

    async with bot, monitor(bot):
        # First, so that a host hears of a bad database without waiting on Discord.
        await bot.database.open()
        with explaining_refusals():
            await log_in(bot, token)
            _show_invite_link(bot)
            freeze_loaded_objects()
            await _stay_connected(bot)


async def log_in(bot: Ringside, token: str) -> None:
    """Trust certifi's root certificates too, since Python from python.org has none on macOS."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    bot.http.connector = aiohttp.TCPConnector(limit=0, ssl=context)
    await bot.login(token)


async def _stay_connected(bot: Ringside) -> None:
    """discord.py retries by resuming the last connection, and trips if there has been none."""
    for seconds in chain(_FIRST_RETRY_SECONDS, repeat(_RETRY_SECONDS)):
        try:
            await bot.connect()
            return
        except AttributeError as fault:
            if fault.obj is not None or fault.name != "sequence":
                raise
        _log.warning("Discord's gateway cannot be reached. Trying again in %d s", seconds)
        await asyncio.sleep(seconds)


def token_of(bot: Ringside) -> str:
    secret = bot.config.discord_token
    token = secret.get_secret_value().strip() if secret else ""
    if not token:
        raise Refusal(_NO_TOKEN)
    if not re.fullmatch(r"[ -~]+", token):  # It could not even be sent in a header.
        raise Refusal(_BAD_TOKEN)
    return token


def _show_invite_link(bot: Ringside) -> None:
    link = invite_link(bot)
    if bot.config.ringside_log_format == "json":
        _log.info("Invite Ringside to a server", extra={"link": link})
    else:
        print(f"Invite Ringside to a server: {link}", flush=True)


@contextmanager
def explaining_refusals() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise Refusal(_BAD_TOKEN) from None
    except discord.ConnectionClosed as fault:
        unknown = f"Discord closed the connection with code {fault.code}."
        raise Refusal(_BY_CLOSE_CODE.get(fault.code, unknown)) from None
    except discord.RateLimited as fault:
        wait = f"{fault.retry_after:.0f} seconds"
        raise Refusal(f"Discord has asked this bot to slow down. Try again in {wait}.") from None
    except discord.DiscordServerError as fault:
        raise Refusal(f"Discord is having trouble ({fault.status}). Try again later.") from None
    except aiohttp.ClientConnectorCertificateError as fault:
        raise Refusal(
            f"Discord's certificate cannot be verified ({fault.certificate_error}). Check this "
            "machine's clock. Behind a proxy that inspects traffic, set SSL_CERT_FILE to the file "
            "of its root certificate."
        ) from None
    except (aiohttp.ClientConnectionError, TimeoutError) as fault:
        cause = str(fault) or "no answer"
        raise Refusal(f"Discord cannot be reached ({cause}). Check the network.") from None
