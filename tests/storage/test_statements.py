import asyncio

import pytest
from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.exc import IntegrityError

from storage.engine.columns import table_of
from storage.engine.database import bytes_written
from storage.engine.statements import Prepared
from storage.features.fights import FightRow
from storage.games import GameRow

FIGHTS = table_of(FightRow)
ADD = Prepared(insert(FIGHTS))
IN_GAME = select(FIGHTS).where(FIGHTS.c.game_id == bindparam("game")).order_by(FIGHTS.c.id).limit(5)
FIGHT = {
    "game_id": 7,
    "system": "a\0b\ud800é",
    "status": "live",
    "revision": 1,
    "active_at": 0.5,
    "origin_channel_id": 2**62,
    "channel_id": 2,
    "shown_revision": 1,
    "unshown": True,
    "data": {"names": ["Zoë", None]},
}


async def test_a_prepared_statement_does_what_an_ordinary_one_does(database):
    async with database.write(1) as session:
        session.add(GameRow(id=7, guild_id=1, settings={}))
        before = await bytes_written(session)
        await session.exec(insert(FIGHTS), params=FIGHT)
        each = await bytes_written(session) - before
        added = await ADD.add(session, **FIGHT)
        assert await bytes_written(session) - before == 2 * each > 0
        ordinary, prepared = await Prepared(IN_GAME).rows(session, game=7)
        assert [ordinary, prepared] == (await session.exec(IN_GAME, params={"game": 7})).all()
        assert (prepared.id, *prepared[1:]) == (added, *ordinary[1:])
        assert prepared.unshown is True
        assert await Prepared(IN_GAME).first(session, game=8) is None
        assert await Prepared(update(FIGHTS)).change(session, status="over") == 2


async def test_it_sees_what_the_session_holds_and_is_rolled_back_with_it(database):
    async def add_to_a_game_and_to_none():
        async with database.write(1) as session:
            session.add(GameRow(id=7, guild_id=1, settings={}))
            assert await ADD.add(session, **FIGHT)
            await ADD.add(session, **FIGHT | {"game_id": 8})

    with pytest.raises(IntegrityError):
        await add_to_a_game_and_to_none()
    async with database.read() as session:
        assert await Prepared(IN_GAME).rows(session, game=7) == []


@pytest.mark.parametrize("steps", range(12))
async def test_a_writer_that_is_cancelled_at_any_point_holds_up_no_other(database, steps):
    async def write(game_id):
        async with database.write(1) as session:
            session.add(GameRow(id=game_id, guild_id=1, settings={}))
            await ADD.add(session, **FIGHT | {"game_id": game_id})

    await write(6)
    cancelled = asyncio.create_task(write(7))
    for _ in range(steps):
        await asyncio.sleep(0)
    cancelled.cancel()
    await asyncio.wait([cancelled])
    await write(8)
    async with database.read() as session:
        assert await Prepared(IN_GAME).first(session, game=8)
