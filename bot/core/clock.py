"""The time, from discord.py's clock, which the simulated server can move."""

import discord

from rules.refusal import Refusal


def now() -> float:
    """Unix seconds."""
    return discord.utils.utcnow().timestamp()


_FRESH_SECONDS = 15 * 60


def require_fresh(asked_at: int, command: str) -> None:
    if now() - asked_at > _FRESH_SECONDS:
        raise Refusal(f"That question has lapsed, so nothing changed. Use {command} again.")
