"""The steps of `ringside check`, each reported as it ends."""

from collections.abc import Awaitable, Callable

import discord

from bot.core.faults import DISCORD_FAULTS
from bot.hosting.connection import explaining_refusals
from rules.refusal import Refusal


class Checklist:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self.failures = 0

    async def attempt(self, name: str, step: Awaitable[str]) -> bool:
        """A step gives what it found, or raises a `Refusal` that says how to mend it."""
        try:
            with explaining_refusals():
                finding = await step
        except Refusal as refusal:
            advice = str(refusal)
        except (*DISCORD_FAULTS, discord.InvalidData) as fault:
            advice = f"Discord refused it: {fault}. If that happens again, report it as a bug."
        else:
            self._say(f"passed   {name}: {finding}")
            return True
        self.failures += 1
        self._say(f"FAILED   {name}: {advice}")
        return False

    def skip(self, name: str, reason: str) -> None:
        self._say(f"skipped  {name}: {reason}")
