"""How moving a game scales, in CPU time: `python -m tests.bench.game_files`."""

import asyncio
from time import process_time

from rules.randomness import RandomDice
from storage.games import find_game
from storage.user_data.game_files.exporting import rows_of_game, write_game
from storage.user_data.game_files.placing import place_game
from storage.user_data.game_files.reading import read_game
from storage.viewer import Viewer
from tests.support.browser import scripted_table
from tests.support.campaigns import export_of, packed, unpacked
from tests.support.fights import play_out, start_bout


def repeated(files, times):
    [fight], moves = files["fights.jsonl"], files["moves.jsonl"]
    numbers = range(1, times + 1)
    return files | {
        "fights.jsonl": [fight | {"id": number} for number in numbers],
        "moves.jsonl": [move | {"fight_id": number} for number in numbers for move in moves],
    }


async def measure(database, viewer, content):
    start = process_time()
    checked = read_game(content, viewer, RandomDice.seeded(1))
    read = process_time()
    async with database.write(viewer.game.guild_id) as session:
        await place_game(session, viewer, checked)
    stored = process_time()
    async with database.read() as session:
        export = write_game(await rows_of_game(session, viewer), 0)
    print(
        f"{len(checked.fights):5} fights, {len(checked.moves):6} moves, "
        f"{sum(len(it.text.json) for it in checked.moves) / 2**20:5.1f} MB stored: "
        f"check {read - start:5.2f} s, store {stored - read:5.2f} s, "
        f"export {process_time() - stored:5.2f} s"
    )
    assert not export.fights_left_out


async def main():
    async with scripted_table() as table:
        await start_bout(table)
        await play_out(table, lambda moves: "Strike" if "Strike" in str(moves) else moves[0])
        files = unpacked(await export_of(table))
        async with table.bot.database.read() as session:
            viewer = Viewer(table.gm.id, await find_game(session, table.channel.id))
        for times in (100, 1000):
            await measure(table.bot.database, viewer, packed(repeated(files, times)))


if __name__ == "__main__":
    asyncio.run(main())
