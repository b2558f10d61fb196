import asyncio
import threading
from contextlib import asynccontextmanager

from bot.core import optional_work
from bot.core.optional_work import OptionalWork
from storage.engine import workers
from tests.support.fights import board, move, moves_on, start_bout


@asynccontextmanager
async def writers_queueing(database):
    async def write():
        async with database.write(0):
            pass

    async with asyncio.TaskGroup() as group, database.write(0):
        for _ in range(optional_work.MOST_WRITERS_WAITING + 1):
            group.create_task(write())
        await asyncio.sleep(0)
        yield


async def test_nothing_is_made_while_changes_queue_up(database):
    artist = OptionalWork(database, workers.SLOW)
    async with writers_queueing(database):
        assert await artist.make(lambda: "picture") is None
    assert await artist.make(lambda: "picture") == "picture"


async def test_nobody_waits_long_behind_slow_work(database, monkeypatch):
    monkeypatch.setattr(optional_work, "PATIENCE_SECONDS", 0.01)
    artist, finish = OptionalWork(database, workers.SLOW), threading.Event()
    slow = asyncio.create_task(artist.make(finish.wait))
    try:
        await asyncio.sleep(0)
        assert await artist.make(lambda: "picture") is None
    finally:
        finish.set()
    assert await slow is True
    assert await artist.make(lambda: "picture") == "picture"


async def test_work_that_has_begun_is_not_waited_for_past_its_time(database):
    artist, finish = OptionalWork(database, workers.SLOW, timed=True), threading.Event()
    try:
        assert await artist.make(finish.wait, 0.01) is None
    finally:
        finish.set()
    assert await artist.make(lambda: "picture", 60) == "picture"


async def test_only_a_few_wait_their_turn(database, monkeypatch):
    monkeypatch.setattr(optional_work, "PATIENCE_SECONDS", 60)
    artist = OptionalWork(database, workers.SLOW)
    made = await asyncio.gather(*(artist.make(lambda: "picture") for _ in range(10)))
    assert made == ["picture"] * optional_work.MOST_IN_HAND + [None] * (
        10 - optional_work.MOST_IN_HAND
    )


async def test_a_busy_bot_plays_a_whole_bout_without_pictures(table, monkeypatch):
    monkeypatch.setattr(optional_work, "MOST_IN_HAND", 0)
    await start_bout(table, rounds=1)
    assert not board(table).attachments
    assert "Strike 45%" in moves_on(board(table))
    while board(table):
        await move(table)

    result = table.spectator.history(table.channel)[-1]
    assert "see the finish" in result.embeds[0].description
    assert not result.attachments


async def test_costly_work_is_the_first_to_be_left_out(database, monkeypatch):
    async with writers_queueing(database):
        monkeypatch.setattr(optional_work, "MOST_WRITERS_WAITING", 100)
        kinds = (OptionalWork(database, workers.SLOW, costly=it) for it in (True, False))
        assert await asyncio.gather(*(it.make(lambda: "made") for it in kinds)) == [None, "made"]


async def test_a_fault_in_it_is_logged_and_the_message_goes_without(database, caplog):
    assert await OptionalWork(database, workers.SLOW).make(lambda: 1 / 0) is None
    assert "ZeroDivisionError" in caplog.text
