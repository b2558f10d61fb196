"""Small changes that wait for the same turn are committed together."""

import asyncio

from storage.games import create_game, find_game

GUILD_ID, GAME_IDS = 1, [7, 14, 21]


async def stored(database):
    async with database.read() as session:
        return [it for it in GAME_IDS if await find_game(session, it)]


async def queue_up(database, change):
    async with database.write(GUILD_ID):
        tasks = [
            asyncio.create_task(
                database.write_with_others(GUILD_ID, lambda s, it=it: change(s, it))
            )
            for it in GAME_IDS
        ]
        await asyncio.sleep(0)
        assert database.writers_waiting == len(tasks)
    return tasks


async def test_waiting_changes_share_a_transaction_and_each_runs_once(database):
    sessions = []

    async def change(session, game_id):
        sessions.append(session)
        await create_game(session, game_id, GUILD_ID)

    await asyncio.gather(*await queue_up(database, change))
    assert sessions == [sessions[0]] * len(GAME_IDS)
    assert await stored(database) == GAME_IDS
    assert database.writers_waiting == 0


async def test_when_a_shared_transaction_fails_only_one_caller_is_let_down(database):
    faults = [OSError("The disk hiccuped")]

    async def change(session, game_id):
        await create_game(session, game_id, GUILD_ID)
        if game_id == GAME_IDS[-1] and faults:
            raise faults.pop()

    first, *rest = await asyncio.gather(*await queue_up(database, change), return_exceptions=True)
    assert isinstance(first, OSError)
    assert rest == [None, None]
    assert await stored(database) == GAME_IDS[1:]


async def test_cancelling_the_first_leaves_the_others_to_commit(database):
    async def change(session, game_id):
        await create_game(session, game_id, GUILD_ID)

    first, *rest = await queue_up(database, change)
    first.cancel()
    await asyncio.gather(*rest)
    assert await stored(database) == GAME_IDS[1:]
