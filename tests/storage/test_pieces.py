import asyncio
from dataclasses import dataclass

import pytest

from rules.refusal import Refusal
from storage.documents.formats import Format
from storage.documents.log_trimming import UNDO_DEPTH
from storage.documents.pieces import PieceStore, last_step_of
from storage.documents.undo import undo_entry
from storage.engine.database import Database, Stale
from storage.games import create_game
from storage.viewer import Game, Viewer

GAME = Game(id=2**60, guild_id=2**59, gm_ids=(1,), settings={})
GM, PLAYER = Viewer(1, GAME), Viewer(2, GAME)


@dataclass
class Tally:
    count: int


TALLIES = PieceStore("test.tally", Tally, noun="tally", limit=3)


@pytest.fixture
async def tally(database):
    async with database.write(0) as session:
        await create_game(session, GAME.id, GAME.guild_id)
        return await TALLIES.add(session, GAME.id, Tally(0), name="Arrows")


async def add_one(database, **how):
    async with database.write(0) as session:
        piece = await TALLIES.get(session, GAME.id, "arrows")
        await TALLIES.save(session, piece, Tally(piece.value.count + 1), **how)


async def count(database):
    async with database.read() as session:
        return (await TALLIES.get(session, GAME.id, "arrows")).value.count


async def test_simultaneous_writers_lose_no_update(database, tally):
    await asyncio.gather(*(add_one(database) for _ in range(50)))
    assert await count(database) == 50


async def test_two_connections_to_one_database_lose_no_update(database, database_url, tally):
    other = Database(database_url)
    await asyncio.gather(*(add_one(writer) for writer in (database, other) for _ in range(15)))
    await other.close()
    assert await count(database) == 30


async def test_a_write_against_an_old_revision_changes_nothing(database, tally):
    await add_one(database)
    with pytest.raises(Stale):
        async with database.write(0) as session:
            await TALLIES.save(session, tally, Tally(99), undo="cheat")
    assert await count(database) == 1


async def test_a_piece_that_is_kept_for_an_undo_takes_no_late_write(database, tally):
    async with database.write(0) as session:
        await TALLIES.remove(session, tally, undo="remove")
    with pytest.raises(Stale):
        async with database.write(0) as session:
            await TALLIES.save(session, tally, Tally(99), undo="late")


async def test_undo_goes_back_a_limited_way_and_the_revision_still_rises(database, tally):
    for _ in range(UNDO_DEPTH + 2):
        await add_one(database, undo="add one")
    async with database.write(0) as session:
        piece = await TALLIES.last_changed(session, GAME.id)
        for _ in range(UNDO_DEPTH):
            revision = piece.revision
            undone = await undo_entry(session, (await last_step_of(session, piece)).entry_id)
            piece = undone.pieces[piece.id]
            assert (piece.revision, undone.what) == (revision + 1, "add one")
        with pytest.raises(Refusal, match="nothing to undo"):
            await last_step_of(session, piece)
    assert await count(database) == 2


async def test_a_hidden_piece_reads_as_if_it_did_not_exist(database, tally):
    async with database.write(0) as session:
        secret = await TALLIES.add(session, GAME.id, Tally(0), name="Ambush", audience="gm")
        assert await TALLIES.names(session, GM) == ["Ambush", "Arrows"]
        assert await TALLIES.names(session, PLAYER) == ["Arrows"]
        assert await TALLIES.names(session, GM.as_table()) == ["Arrows"]
        assert (await TALLIES.find(session, PLAYER, "a")).name == "Arrows"
        with pytest.raises(Refusal, match="is gone"):
            await TALLIES.open(session, PLAYER, secret.id)


async def test_named_pieces_are_limited_and_unnamed_ones_make_way(database, tally):
    async with database.write(0) as session:
        with pytest.raises(Refusal, match="already has"):
            await TALLIES.add(session, GAME.id, Tally(0), name="ARROWS")
        for number in range(1, 6):
            await TALLIES.add(session, GAME.id, Tally(number), name=None)
        assert [it.value.count for it in await TALLIES.visible(session, GM)] == [0, 3, 4, 5]
        for name in "bc":
            await TALLIES.add(session, GAME.id, Tally(0), name=name)
        with pytest.raises(Refusal, match="at most 3"):
            await TALLIES.add(session, GAME.id, Tally(0), name="d")


async def test_a_deleted_pieces_id_is_never_given_out_again(database, tally):
    async with database.write(0) as session:
        await TALLIES.remove(session, tally)
        assert (await TALLIES.add(session, GAME.id, Tally(0))).id > tally.id


def test_an_older_format_is_upgraded_and_a_newer_one_refused():
    renamed = Format("test.renamed", Tally, [lambda data: {"count": data["number"]}])
    assert renamed.load({"version": 1, "data": {"number": 4}}) == Tally(4)
    assert renamed.load(renamed.dump(Tally(5))) == Tally(5)
    with pytest.raises(Refusal, match="newer"):
        renamed.load({"version": 3, "data": {}})
