"""The CPU of a tracker's presses beside a `/roll`: `python -m tests.bench.tracker`."""

import asyncio
from statistics import median
from time import process_time

from tests.support.browser import scripted_table
from tests.support.trackers import board, write_sheet

TIMES = 9


async def measure(size):
    async with scripted_table() as table:
        gm = table.gm
        await gm.run("game rulebook", name="d20")
        await write_sheet(table.alice, "Ana", "HP 9000, DEX 18\nAxe: attack, bonus 5, damage d8")
        await write_sheet(gm, "Orc", "HP 9000\nClub: attack, bonus 5, damage d8", npc=True)
        await table.alice.run("initiative join")
        await gm.run("npc add", name=f"{size - 1} Orc")
        await gm.run("initiative next")

        async def damage():
            form = await gm.press(board(table), "Damage")
            if size > 25:
                return gm.fill(form, name="Orc 1", damage="1")
            who = form.form["components"][0]["component"]["options"][1]["value"]
            return gm.fill(form, who=[who], damage="1")

        async def roll():
            return gm.run("roll", dice="d20+5")

        async def action():
            return gm.press(board(table), "Axe")

        async def next_turn():
            return gm.press(board(table), "Next")

        for prepare in (roll, damage, action, next_turn):
            costs = []
            for _ in range(TIMES):
                pending, start = await prepare(), process_time()
                answer = await pending
                costs.append(process_time() - start)
            limited = sum("/channels/" in it.path for it in answer.calls)
            cost = median(costs) * 1000
            print(f"{size:>3} {prepare.__name__:<9} {cost:5.1f} ms, {limited} limited calls")


if __name__ == "__main__":
    for combatants in (10, 100):
        asyncio.run(measure(combatants))
