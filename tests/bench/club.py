"""History and the leaderboard with ten times the results: `python -m tests.bench.club`.

Two servers of 50 members take turns to be asked, so that both meet the same machine.
"""

import asyncio
import time
from random import Random
from statistics import median

from storage.engine.bulk import insert_rows
from storage.features.club import Club, ResultRow
from tests.support.browser import scripted_table
from tests.support.campaigns import elsewhere
from tests.support.fights import rated_bout

BOUTS = (2_000, 20_000)
MEMBERS = 50
TRIES = 25


async def fill(table, bouts):
    """Made-up results, and then a page of real bouts."""
    rng, rows = Random(1), []
    async with table.bot.database.write(table.guild.id) as session:
        club = Club(session, table.guild.id, "mma")
        user_ids = (table.alice.id, table.bob.id, *range(1, MEMBERS - 1))
        members = [await club.enrol(it) for it in user_ids]
        for _ in range(bouts):
            pair = rng.sample(members, 2)
            for member, rival, score in zip(pair, reversed(pair), (1, 0), strict=True):
                row = {"guild_id": club.guild_id, "system": "mma", "user_id": member.user_id}
                row |= {"score": score, "change": 2 * score - 1, "opponent_id": rival.id}
                rows.append(row | {"ended_at": 1, "season": 1, "title_change": 0})
                member.count(ResultRow(**rows[-1]))
        await insert_rows(session, ResultRow, rows)
    await table.change_setting("Fights", "Pictures", "Off")
    for _ in range(10):
        await rated_bout(table, table.alice, table.bob)


async def cost(table, command, against):
    options = {"against": table.bob} if against else {}
    start = time.process_time()
    await table.alice.run(command, **options)
    return 1000 * (time.process_time() - start)


async def main():
    async with scripted_table() as small:
        large = await elsewhere(small)
        for table, bouts in zip((small, large), BOUTS, strict=True):
            await fill(table, bouts)
        print(f"Median ms of CPU at {BOUTS[0]:,} and {BOUTS[1]:,} bouts")
        for asked in (("fight leaderboard", 0), ("fight history", 0), ("fight history", 1)):
            costs = [[await cost(it, *asked) for it in (small, large)] for _ in range(TRIES)]
            few, many = map(median, zip(*costs, strict=True))
            name = asked[0] + " against" * asked[1]
            print(f"{name:<22}{few:6.1f}{many:6.1f}  x{many / few:.2f}")


if __name__ == "__main__":
    asyncio.run(main())
