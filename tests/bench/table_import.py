"""How reading tables scales, in CPU time: `python -m tests.bench.table_import`."""

import asyncio
import gc
import json
from time import process_time

from rules.randomness import RandomDice
from rules.tables.drawing import draw
from rules.tables.readers import read_tables
from storage.features.random_tables import PackedTable

REPEATS = 5
TEXT = "2d4 travellers on the old road, who have heard rumour number {} and will trade it for salt"


def lines(header, row):
    return lambda size: "\n".join(
        [header.format(size), *(row.format(n, TEXT.format(n)) for n in range(1, size + 1))]
    )


def foundry(size):
    results = [{"text": f"<p>{TEXT.format(n)}</p>", "range": [n, n]} for n in range(1, size + 1)]
    return json.dumps({"name": "Road", "formula": f"1d{size}", "results": results})


SHAPES = {
    "Markdown": lines("| d{} | Road |\n|-|-|", "| {} | **{}** |"),
    "CSV": lines("d{},Road", '{},"{}"'),
    "Text": lines("d{} Road", "{}. {}"),
    "HTML": lines("<table><tr><th>d{}</th><th>Road</th></tr>", "<tr><td>{}</td><td>{}</td></tr>"),
    "Roll20": lines("!import-table --Road --hide", "!import-table-item --Road --{1} --{0} --"),
    "Foundry": foundry,
}


def imported(content):
    (table,) = read_tables(content).tables
    return PackedTable.of(table)


def seconds(work, repeats=1):
    gc.collect()
    started = process_time()
    for _ in range(repeats):
        work()
    return (process_time() - started) / repeats


def scaling(write):
    """The best of several turns at each size, with the same number of rows in every turn."""
    small, large = write(1000).encode(), write(10_000).encode()
    turns = [
        (seconds(lambda: imported(small), 10), seconds(lambda: imported(large)))
        for _ in range(REPEATS)
    ]
    return map(min, zip(*turns, strict=True))


async def longest_stall(content):
    """The longest that the event loop is kept waiting while a thread imports the file."""
    importing, longest = asyncio.ensure_future(asyncio.to_thread(imported, content)), 0
    while not importing.done():
        started = process_time()
        await asyncio.sleep(0.001)
        longest = max(longest, process_time() - started)
    await importing
    return longest


def main():
    print("Shape     1,000 rows  10,000 rows  Ratio  Longest stall at 50,000 rows")
    for shape, write in SHAPES.items():
        small, large = scaling(write)
        stall = asyncio.run(longest_stall(write(50_000).encode()))
        print(
            f"{shape:<9} {small * 1e3:7.0f} ms {large * 1e3:9.0f} ms {large / small:6.1f} "
            f"{stall * 1e3:6.0f} ms",
            flush=True,
        )
    packed, dice = imported(SHAPES["CSV"](10_000).encode()), RandomDice.seeded(1)
    rolling = seconds(lambda: draw(packed.unpack(), dice), 10)
    print(f"Unpacking 10,000 rows and drawing one: {rolling * 1e3:.0f} ms")


if __name__ == "__main__":
    main()
