"""A bot's process with its own Discord, folder and players; and what Linux says it has used."""

import asyncio
import os
import re
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func
from sqlmodel import select

from storage.engine.database import Database
from storage.features.fights import MoveRow, unshown_fights
from tests.bench.speed import stock
from tests.bench.speed.lean import LeanDiscord
from tests.bench.speed.players import Players
from tests.support.loopback import Process


@dataclass
class Rig:
    process: Process
    tables: list
    database: Database | None = None

    @property
    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, which="VmRSS"):
        """With its workers' processes. What they share is counted for each."""
        pid = self.process.pid
        tasks = Path(f"/proc/{pid}/task").iterdir()
        children = [it for task in tasks for it in (task / "children").read_text().split()]
        statuses = (Path(f"/proc/{it}/status").read_text() for it in (pid, *children))
        return sum(int(re.search(rf"{which}:\s+(\d+)", it)[1]) for it in statuses) * 1024 / 10**6

    async def at_rest(self):
        """Returns when the bot has noted every board as shown, which is its last write."""
        while True:
            async with self.database.read() as session:
                if not await unshown_fights(session):
                    return
            await asyncio.sleep(0.05)

    async def moves_stored(self):
        async with self.database.read() as session:
            return (await session.exec(select(func.count()).where(MoveRow.by_person))).one()


@asynccontextmanager
async def ringside(channels, games, *, database_url=None):
    """`ringside run`, with a fight under way in every channel."""
    async with _discord() as discord:
        url = database_url or f"sqlite:///{discord.folder}/ringside.db"
        database = Database(url)
        try:
            await database.open()
            tables = [
                Players(discord, place, games[number % len(games)])
                for number, place in enumerate(discord.add_places(channels))
            ]
            await stock.give_fighters(database, tables)
            rig = Rig(await discord.start_bot(DATABASE_URL=url), tables, database)
            await in_turns(tables, Players.reach_a_move, at_once=20)
            yield rig
        finally:
            await database.close()
        trouble = re.search(r"^.* (WARNING|ERROR) .*", rig.process.output, re.MULTILINE)
        assert not trouble, rig.process.output[trouble.start() :][:5000]


@asynccontextmanager
async def floor(channels, board):
    """The bare handler. It is pressed on a copy of a real board, so it parses as much."""
    async with _discord() as discord:
        places = discord.add_places(channels, expects_board=False)
        for place in places:
            place.board = discord.message(place.channel_id, board)
        process = await discord.start_bot(module="tests.bench.speed.floor")
        yield Rig(process, [Players(discord, place) for place in places])


async def in_turns(items, work, *, at_once):
    waiting = iter(items)

    async def worker():
        for item in waiting:
            await work(item)

    await asyncio.gather(*(worker() for _ in range(at_once)))


@asynccontextmanager
async def _discord():
    with TemporaryDirectory() as folder:
        async with LeanDiscord(Path(folder)) as discord:
            yield discord
