"""A command that holds a worker thread. As a script, it is `ringside` with that added."""

import asyncio
import sys
import time
from pathlib import Path

from discord.ext import commands

from bot import app
from bot.cli import main
from bot.core.base import Feature, Interaction
from bot.core.replies import whisper
from bot.core.slash import command


class Drudgery(commands.Cog):
    @command("Work until a file appears")
    async def drudge(self, interaction: Interaction, until: str):
        await asyncio.to_thread(_wait_for, Path(until))
        await whisper(interaction, "Finished")


def _wait_for(path):
    while not path.exists():
        time.sleep(0.01)


FEATURE = Feature(cogs=[Drudgery])

if __name__ == "__main__":
    app.FEATURES += ("tests.support.drudgery", "tests.support.parcels")
    sys.exit(main())
