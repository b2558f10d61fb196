"""Tells apart the ways in which work can fail, and says what a user should do about each."""

import logging

import aiohttp
import discord
from discord import app_commands
from sqlalchemy import exc

from bot.core.text import clip, plain
from rules.refusal import Refusal
from storage.engine.database import is_timeout

_log = logging.getLogger(__name__)

DISCORD_FAULTS = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError)
"""What a call to Discord raises once discord.py's own retries are spent."""

THREAD_ARCHIVED, THREAD_LOCKED = 50083, 160005
LOCKED = "That thread is locked. A moderator can unlock it."

_OBSTACLES = {
    THREAD_ARCHIVED: "That thread is archived. Send any message in it to open it again.",
    THREAD_LOCKED: LOCKED,
    40005: "The file is larger than this server allows.",
    200000: "This server's AutoMod blocked my message. A moderator can exempt me from it.",
    240000: "Discord blocked a link in my message.",
    400001: "Discord has limited uploads here. A GM can switch Pictures off in `/game settings`.",
}
_ANSWERED_ALREADY = 40060
# PostgreSQL's codes for a lost connection, a read-only server, no room, a shutdown and a bad disk.
_SERVER_TROUBLE = ("08", "25006", "53", "57", "58")

_ASK_AGAIN = "ask for the board or panel again to see how things stand."
_SAVED = f"Whatever you changed is saved: {_ASK_AGAIN}"
_SLOWED = "Discord has asked me to slow down."
_ASK_THE_HOST = "Ask whoever hosts this bot to check its database and disk"
_OUTDATED_COMMAND = "Your Discord has an old copy of that command. Restart Discord and try again."


def is_storage_trouble(fault: Exception) -> bool:
    if isinstance(fault, DISCORD_FAULTS):
        return False
    state = str(getattr(getattr(fault, "orig", fault), "sqlstate", ""))
    outages = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError, OSError)
    return isinstance(fault, outages) or state.startswith(_SERVER_TROUBLE) or is_timeout(fault)


def is_discord_trouble(fault: Exception) -> bool:
    """Any other 400 means that we sent something malformed, which is a bug."""
    if isinstance(fault, discord.HTTPException) and fault.status == 400:
        return fault.code in (*_OBSTACLES, _ANSWERED_ALREADY)
    return isinstance(fault, DISCORD_FAULTS)


def is_rate_limit(fault: Exception) -> bool:
    return isinstance(fault, discord.RateLimited) or (
        isinstance(fault, discord.HTTPException) and fault.status == 429
    )


def is_final(fault: Exception) -> bool:
    """Whether trying again would only be refused again."""
    return isinstance(fault, discord.HTTPException) and (
        fault.status in (403, 404) or fault.code in _OBSTACLES
    )


def explain(fault: Exception, *, saved: bool) -> str:
    """Logs what a host should know. A user whose change is `saved` is never told to repeat it."""
    match fault:
        case Refusal():
            return clip(plain(str(fault)), 1900)
        case app_commands.TransformerError():
            return f"I could not use “{clip(plain(str(fault.value)), 100)}” there."
        case app_commands.CommandNotFound() | app_commands.CommandSignatureMismatch():
            return _OUTDATED_COMMAND
    if is_storage_trouble(fault):
        _log.error("The database failed: %s", getattr(fault, "orig", fault))
        if saved:
            return (
                f"That is saved, but then the database failed. {_ASK_THE_HOST}, then {_ASK_AGAIN}"
            )
        return (
            f"I cannot save games right now, so nothing changed. {_ASK_THE_HOST}, then try again."
        )
    if is_discord_trouble(fault):
        _log.warning("Discord refused a request: %s", fault)
        usual = _SLOWED if is_rate_limit(fault) else "Discord did not take my answer."
        cause = _OBSTACLES.get(getattr(fault, "code", 0), usual)
    else:
        _log.error("A bug while answering an interaction", exc_info=fault)
        cause = "Sorry, that went wrong on my side, and it has been logged."
    return f"{cause} {_SAVED if saved else 'Please try again.'}"
