"""How saving creatures scales, in CPU time: `python -m tests.bench.creature_import`."""

import asyncio
import gc
from time import process_time

from tests.rules.creatures.fuzzing import FOLDER
from tests.support.browser import scripted_table

SIZES = (50, 500)
REPEATS = 5
BLOCK = (FOLDER / "routine-5e.txt").read_text("utf-8").partition("\n")[2]


async def seconds_to_save(count):
    content = "\n".join(f"Mauler {number}\n{BLOCK}" for number in range(count)).encode()
    async with scripted_table() as table:
        preview = await table.gm.run("npc import", file=("maulers.txt", content))
        gc.collect()
        started = process_time()
        saved = await table.gm.press(preview, "Save all")
        assert f"{count - 3} more" in saved.text
        return process_time() - started


async def main():
    await seconds_to_save(SIZES[0])  # Statements are compiled once.
    small, large = [min([await seconds_to_save(size) for _ in range(REPEATS)]) for size in SIZES]
    print(
        f"{SIZES[0]}: {small:.2f} s, {SIZES[1]}: {large:.2f} s, {large / small:.1f} times as long"
    )


if __name__ == "__main__":
    asyncio.run(main())
