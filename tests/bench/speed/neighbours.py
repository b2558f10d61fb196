"""What other servers' heavy work, and a game's own past, add to an ordinary command."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from sqlalchemy import insert
from sqlmodel import select

from storage.documents.log_rows import LogEntryRow
from storage.engine.database import Database
from tests.bench.speed import stock
from tests.bench.table_import import SHAPES
from tests.support import fights
from tests.support.loopback import FakeDiscord, until

MOST_TIMES_IDLE = 5
MOST_GROWTH = 1.2
_DAY = 24 * 3600


@asynccontextmanager
async def _tables(number):
    """Each is a server of its own, under one real bot."""
    with TemporaryDirectory() as folder:
        async with FakeDiscord(Path(folder), linger=0.02) as fake:
            await fake.start_bot()
            tables = [fake.table() for _ in range(number)]
            for table in tables:
                await table.gm.run("game gm")
            database = Database(f"sqlite:///{folder}/ringside.db")
            try:
                yield fake, database, tables
            finally:
                await database.close()


async def bystander(_options):
    """One server passes turns while three import tables, and while 16 members use /privacy."""
    async with _tables(5) as (fake, database, (quiet, club, *busy)):
        await quiet.gm.run("initiative add", name="2 Goon")
        await fights.start_bout(club)
        await until(lambda: fights.board(club))
        await fights.move(club, lambda _: "Defend")
        await stock.add_history(database, [club.channel.id], 20_000)
        askers = [club.join(f"member{number}") for number in range(16)]
        file = ("road.csv", SHAPES["CSV"](10_000).encode())

        async def turn():
            return 1000 * fake.seconds_to_acknowledge(await quiet.gm.run("initiative next"))

        async def import_table(table):
            await table.gm.run("table import", file=file)
            await until(lambda: "I read 1 table" in table.gm.sees())

        async def ask(member):
            for _ in range(10):
                await member.run("privacy")

        idle, held = median([await turn() for _ in range(40)]), []
        print(f"idle: p50 {idle:.1f} ms")
        for name, work, whom in (("imports", import_table, busy), ("/privacy", ask, askers)):
            others, times = asyncio.gather(*map(work, whom)), []
            while not others.done():
                times.append(await turn())
            await others
            held.append(median(times) <= MOST_TIMES_IDLE * idle)
            print(
                f"during {name}: p50 {median(times):.1f} ms ({median(times) / idle:.1f}×), "
                f"worst {max(times):.0f} ms, in {len(times)} commands"
            )
    return all(held)


async def history(options):
    """Two games, one with ten times as many earlier evenings in its log, take turns."""
    async with _tables(2) as (fake, database, tables):
        for table, evenings in zip(tables, (5, 50), strict=True):
            await table.gm.run("supply add", name="Rope")
            await table.gm.run("cooker cook", item="Boot")
            async with database.write(0) as session:
                logged = select(LogEntryRow).filter_by(game_id=table.channel.id)
                rows = [it.model_dump(exclude={"id"}) for it in await session.exec(logged)][-2:]
                days = [day for day in range(evenings, 0, -1) for _ in range(20)]
                copies = [it | {"at": it["at"] - day * _DAY} for day in days for it in rows]
                await session.exec(insert(LogEntryRow), params=copies)
        ratios = []
        for command in ("undo", "screen", "recap"):
            times = [], []
            for _ in range(options.moves // 10):
                for table, own in zip(tables, times, strict=True):
                    await table.gm.run("supply restock", name="Rope")
                    own.append(1000 * fake.seconds_to_acknowledge(await table.gm.run(command)))
            ratios.append(median(times[1]) / median(times[0]))
            print(f"/{command}: p50 {median(times[0]):.1f} ms, then {ratios[-1]:.2f}×")
    return max(ratios) <= MOST_GROWTH
