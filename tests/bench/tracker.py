"""The CPU of a tracker's turns beside a `/roll`: `python -m tests.bench.tracker [TIMES]`.

The bot is a process of its own, so the fake's work is not counted. It fails if it misses a target.
"""

import asyncio
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.support.loopback import FakeDiscord
from tests.support.table import labels_of
from tests.support.trackers import board, write_sheet

SIZES = (10, 100)
MOST_GROWTH = 2
LIMITED_CALLS = {"/initiative damage": 1}
"""For each use. Its answer is private, so the board cannot follow on its token."""
WARM_UP = 25
"""Enough for the undo history to be full, so that each change also drops an old step."""
_SHEET = "HP 90000, DEX {}\nAxe: attack, bonus 5, damage d8"


async def set_up(table, size):
    await table.gm.run("game gm")
    await table.change_setting("Fights", "Pictures", "Off")
    await table.gm.run("game rulebook", name="d20")
    await table.gm.run("initiative start", mode="speed")
    await write_sheet(table.gm, "Orc", _SHEET.format(10), npc=True)
    for player in (table.alice, table.bob):
        await write_sheet(player, player.name.title(), _SHEET.format(18))
        await player.run("initiative join")
    await table.gm.run("npc add", name=f"{size - 2} Orc")
    await table.gm.run("initiative next")


async def interactions(table):
    """Gives each one's name and the interaction, which is not sent until it is awaited."""
    gm, live = table.gm, await _live_board(table)
    yield "/roll", gm.run("roll", dice="d20+5")
    form = await gm.press(live, "Damage")
    whom = form.form["components"][0]["component"]
    who = {"who": [whom["options"][-1]["value"]]} if "options" in whom else {"name": "Orc 1"}
    yield "damage form", gm.fill(form, damage="1", **who)
    yield "/initiative damage", gm.run("initiative damage", name="Orc 1", amount="1")
    yield "action", gm.press(await _live_board(table), "Axe")
    yield "Next", gm.press(await _live_board(table), "Next")


async def _live_board(table):
    """Older messages are deleted, as the fake takes longer to list a long channel."""
    live = board(table)
    for message in table.spectator.history():
        if "Back" not in labels_of(message):
            table.env.backend.delete_message(table.channel.id, message.id)
    return live


async def cpu_at_rest(process):
    """In milliseconds, of all its threads, once none has run or waited for the disk for a while."""
    before = None
    while True:
        used, states = _threads_of(process.pid)
        if used == before and states == {"S"}:
            return used / 10**6
        before = used
        await asyncio.sleep(0.01)


def _threads_of(pid):
    threads = list(Path(f"/proc/{pid}/task").iterdir())
    used = sum(int((it / "schedstat").read_text().split()[0]) for it in threads)
    return used, {(it / "stat").read_text().rpartition(") ")[2][0] for it in threads}


async def measure(times):
    """The tables take turns, so that a noisy machine slows every figure alike."""
    costs, limited = defaultdict(list), defaultdict(int)
    with TemporaryDirectory() as folder:
        async with FakeDiscord(Path(folder)) as fake:
            process = await fake.start_bot()
            tables = {size: fake.table() for size in SIZES}
            for size, table in tables.items():
                await set_up(table, size)
            fake.world.linger, calls = 0, fake.world.http_requests
            for number in range(-WARM_UP, times):
                for size, table in tables.items():
                    async for name, pending in interactions(table):
                        start, earlier = await cpu_at_rest(process), len(calls)
                        await pending
                        cost = await cpu_at_rest(process) - start
                        if number >= 0:
                            costs[name, size].append(cost)
                            limited[name] += sum("/channels/" in it.path for it in calls[earlier:])
    return {key: median(it) for key, it in costs.items()}, limited


def main(times=100):
    costs, limited = asyncio.run(measure(times))
    (small, large), held = SIZES, []
    for name, calls in limited.items():
        ratio = costs[name, small] / costs["/roll", small]
        growth = costs[name, large] / costs[name, small]
        print(
            f"{name:<19} {costs[name, small]:5.1f} ms ({ratio:.1f}× a roll) with {small}, "
            f"{costs[name, large]:5.1f} ms ({growth:.2f}×) with {large}, {calls} limited calls"
        )
        allowed = LIMITED_CALLS.get(name, 0) * times * len(SIZES)
        held.append(growth <= MOST_GROWTH and calls <= allowed)
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
