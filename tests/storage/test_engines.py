"""Where PostgreSQL and SQLite differ, storage behaves the same on both."""

import asyncio

import pytest

from rules.refusal import Refusal
from storage.characters import characters_for, ensure_character, open_character
from storage.documents.pieces import PieceStore, settle_steps
from storage.engine.database import Database
from storage.features.fights import get_fight
from storage.games import create_game, find_game
from tests.storage.test_pieces import GAME, GM, TALLIES, Tally

NAMES = ["a b", "ab", "f", "é"]
NOTES = PieceStore("test.notes", dict[str, str], noun="notes")


@pytest.fixture
async def session(database):
    async with database.write(0) as session:
        await create_game(session, GAME.id, GAME.guild_id)
        yield session


async def test_an_id_past_32_bits_is_merely_not_found(session):
    assert await TALLIES.with_id(session, 2**40) is None
    assert await get_fight(session, 2**40) is None
    with pytest.raises(Refusal, match="is gone"):
        await open_character(session, GM, 2**40)


async def test_names_sort_by_code_point(session):
    for name in reversed(NAMES):
        await ensure_character(session, GM, name)
    for name in NAMES[1:]:
        await TALLIES.add(session, GAME.id, Tally(0), name=name)
    assert [it.name for it in await characters_for(session, GM)] == NAMES
    assert await TALLIES.names(session, GM) == NAMES[1:]


@pytest.mark.parametrize("awkward", ["\0", "\ud83d"], ids=["NUL", "lone surrogate"])
async def test_awkward_text_can_be_stored_and_looked_up(session, awkward):
    piece = await TALLIES.add(session, GAME.id, Tally(0), name=f"a{awkward}")
    piece = await TALLIES.save(session, piece, Tally(1), undo=f"b{awkward}")
    session.expunge_all()
    assert (await TALLIES.get(session, GAME.id, f"a{awkward}")).name == "a\ufffd"
    await settle_steps(session, GAME.id)
    assert await TALLIES.last_change(session, piece) == "b\ufffd"

    notes = await NOTES.add(session, GAME.id, {"text": f"c{awkward}😀"})
    session.expunge_all()
    assert (await NOTES.with_id(session, notes.id)).value == notes.value


async def test_names_match_in_any_case_and_script(session):
    piece = await TALLIES.add(session, GAME.id, Tally(0), name="Straße Ωμέγα")
    assert await TALLIES.get(session, GAME.id, "STRASSE ΩΜΈΓΑ") == piece


async def test_a_read_sees_one_moment(database):
    async with database.read() as reader:
        assert await find_game(reader, GAME.id) is None
        async with database.write(GAME.guild_id) as writer:
            await create_game(writer, GAME.id, GAME.guild_id)
        assert await find_game(reader, GAME.id) is None


async def test_rivals_for_one_game_character_and_name_take_turns(database, database_url):
    """Each `Database` has its own queue and connections, as a process has."""

    async def set_the_table(rival):
        async with rival.write(GAME.guild_id) as session:
            if await find_game(session, GAME.id) is None:
                await create_game(session, GAME.id, GAME.guild_id)
            character = await ensure_character(session, GM, "Ada")
        try:
            async with rival.write(GAME.guild_id) as session:
                await TALLIES.add(session, GAME.id, Tally(0), name="Arrows")
        except Refusal as refusal:
            return character.id, str(refusal)
        return character.id, "added"

    rivals = [Database(database_url) for _ in range(4)]
    outcomes = await asyncio.gather(*map(set_the_table, rivals), return_exceptions=True)
    await asyncio.gather(*(rival.close() for rival in rivals))
    refused = (1, "This game already has a tally called “Arrows”.")
    assert sorted(outcomes, key=str) == [refused] * 3 + [(1, "added")]
