"""How soon a forecast comes, and what it costs a bystander: `python -m tests.bench.forecast`.

The bot is a process of its own. It fails if a first figure takes over a second, or if another
server's command takes over twice its idle time while three servers wait for forecasts.
"""

import asyncio
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.support.loopback import FakeDiscord
from tests.support.table import text_of

QUARRY = (Path(__file__).parents[1] / "inputs" / "battles" / "quarry.txt").read_bytes()


async def prepared(fake):
    table = fake.table()
    await table.gm.run("game gm")
    return table, await table.gm.run("battle import", file=("quarry.txt", QUARRY))


async def forecast(table, card):
    """Return the seconds to the first figure and to the last, and the last one's text."""
    start, first = perf_counter(), None
    await table.gm.press(card, "Forecast")
    while True:
        text = text_of(table.gm.history()[-1])
        first = first or ("wins **" in text and perf_counter() - start)
        if "How many of…" in text:
            return first, perf_counter() - start, text
        await asyncio.sleep(0.02)


async def acknowledgements(fake, table, times):
    seconds = []
    for _ in range(times):
        seconds.append(fake.seconds_to_acknowledge((await table.gm.run("initiative next")).result))
        await asyncio.sleep(0.05)
    return median(seconds)


async def measure(fake):
    await fake.start_bot()
    askers, bystander = [await prepared(fake) for _ in range(3)], fake.table()
    await bystander.gm.run("initiative add", name="4 Goon")
    fake.world.linger = 0
    runs = [await forecast(*askers[0]) for _ in range(4)]
    for first, last, text in runs:
        print(f"first figure {first:.2f} s, last {last:.1f} s; {text.partition('Played')[2][:10]}")
    idle = await acknowledgements(fake, bystander, 60)
    waiting = asyncio.gather(*(forecast(*each) for each in askers))
    busy = await acknowledgements(fake, bystander, 60)
    firsts = ", ".join(f"{first:.2f}" for first, _, _ in await waiting)
    print(f"A bystander: {idle * 1e3:.1f} ms idle, {busy * 1e3:.1f} ms beside three ({firsts} s)")
    return max(first for first, _, _ in runs) <= 1 and busy <= 2 * idle


async def main():
    with TemporaryDirectory() as folder:
        async with FakeDiscord(Path(folder)) as fake:
            return await measure(fake)


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
