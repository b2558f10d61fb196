"""Importing, deleting and filling the disk lose only what they say they will."""

from dataclasses import replace
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest

from bot.config import Config
from rules.refusal import Refusal
from storage.characters import ensure_character, rename_character
from storage.features.supplies import SUPPLIES
from storage.games import find_game
from storage.user_data.game_files import exporting
from storage.user_data.storage_limit import bytes_stored
from storage.viewer import Viewer
from tests.bot.cogs.fighter.making import create
from tests.support import fights
from tests.support.campaigns import export_of, import_into
from tests.support.dumps import dump, holds_no_play
from tests.support.random_tables import saved

DAY = 24 * 3600


@pytest.fixture
def config(database_url):
    settings = {"ringside_defer_after": 0, "ringside_server_limit_mb": 1}
    return Config(_env_file=None, database_url=database_url, **settings)


async def column(table, name, key):
    return sorted(row[key] for row in (await dump(table.bot.database))[name])


async def test_a_game_is_not_replaced_unless_its_copy_is_whole(table, monkeypatch):
    content = await export_of(table)
    await fights.start_bout(table)
    before = await dump(table.bot.database)
    monkeypatch.setattr(exporting, "_ROOM", 100)
    answer = await import_into(table, content, replace=True)
    assert "would lose the 1 oldest fight, so nothing changed" in answer.text
    assert await dump(table.bot.database) == before


@pytest.mark.parametrize(
    ("changes", "names"),
    [
        ([("Ann", "Anya")], ["Anya", "Bea"]),
        ([("Ann", "X"), ("Bea", "Ann"), ("X", "Bea")], ["Ann", "Bea"]),
    ],
)
async def test_an_import_knows_a_character_who_has_been_renamed(table, changes, names):
    for name in ("Ann", "Bea"):
        await create(table.alice, name)
    await table.alice.run("gear give", item="laser", character="Ann")
    armed = await column(table, "progress", "character_id")
    content = await export_of(table)
    for old, new in changes:
        async with table.bot.database.write(table.guild.id) as session:
            viewer = Viewer(table.alice.id, await find_game(session, table.channel.id))
            character = await ensure_character(session, viewer, old)
            await rename_character(session, viewer, character, new)
    await import_into(table, content, replace=True)
    assert await column(table, "character", "name") == names
    assert await column(table, "progress", "character_id") == armed


@pytest.mark.parametrize("seen", [True, False])
async def test_a_deleted_channel_loses_its_link_and_later_its_game(table, seen):
    async def delete(channel):
        with patch.object(backend, "emit", wraps=backend.emit if seen else None):
            backend.delete_channel(channel.id)
        await (table.env.settle() if seen else table.restart())

    backend, prep = table.env.backend, await table.link_gm_channel()
    await delete(table.channel)
    await table.env.advance_time(30 * DAY + 1)
    assert (await table.gm.run("game export", at=prep)).message.attachments
    await delete(prep)
    assert await column(table, "channel_link", "channel_id") == []
    assert await column(table, "game", "id") == [table.channel.id]
    await table.env.advance_time(30 * DAY + 1)
    assert await holds_no_play(table.bot.database)


def files_of(table):
    file = Path(table.bot.database.url.database)
    return b"".join(it.read_bytes() for it in file.parent.glob(f"{file.name}*"))


async def test_an_erased_name_is_in_none_of_the_databases_files(table, engine):
    if engine != "sqlite":
        pytest.skip("only SQLite's files are the bot's own")
    await create(table.alice, "Zebedee")
    assert b"Zebedee" in files_of(table)
    asking = await table.alice.press(await table.alice.run("privacy"), "Erase")
    await table.alice.press(asking, "Erase everywhere")
    assert b"Zebedee" not in files_of(table)


async def test_a_full_server_is_refused_until_it_deletes_something_and_the_space_comes_back(
    table, engine
):
    noise = Random(1)
    rows = "\n".join(noise.randbytes(200).hex() for _ in range(3000))
    preview = await table.gm.run("table import", file=("Noise.txt", rows.encode()))
    refused = await table.gm.press(preview, "Save")
    assert refused.private
    assert "has used its 1 MB of storage, so nothing changed" in refused.text
    assert "rolled" not in (await table.alice.run("fight spar")).text
    assert await column(table, "fight", "id") == []

    await table.gm.press(await table.gm.run("game delete"), "Delete for good")
    assert engine != "sqlite" or len(files_of(table)) < 2**19
    await table.gm.run("game gm")
    await saved(table, rows[:3000], name="Less noise")
    assert "Less noise" in await column(table, "piece", "name")


async def test_a_full_server_gives_up_what_was_kept_for_an_undo(table):
    noise = Random(1)
    for name in "ABCDEFGH":
        rows = "\n".join(noise.randbytes(200).hex() for _ in range(600))
        preview = await table.gm.run("table import", file=(f"{name}.txt", rows.encode()))
        assert "Saved" in (await table.gm.press(preview, "Save")).text
        await table.gm.press(await table.gm.run("table delete", name=name), "Delete")
    kept = await column(table, "piece", "name")
    assert "H" in kept
    assert "A" not in kept


async def test_a_full_server_finishes_a_bestiary_and_keeps_its_promise_of_an_undo(table):
    gm, limit = table.gm, table.bot.storage_limit
    await gm.run("game rulebook", name="d20")
    text = "\n\n".join(f"# Rat {number}a\nAC 13, HP 9, DEX 12" for number in range(30))
    preview = await gm.fill(await gm.run("npc import"), text=text)
    async with table.bot.database.read() as session:
        limit._megabytes = (await bytes_stored(session, table.guild.id) + 500) / 2**20
    limit._room[table.guild.id] = -1
    assert "nothing changed" not in (await gm.press(preview, "Save")).text
    assert len(await column(table, "character", "name")) == 30
    assert "has used its" in (await gm.run("mystery example")).text

    await gm.press(await gm.run("npc delete", name="Rat 7a"), "Delete")
    assert "Took back deleting Rat 7a" in (await gm.run("undo")).text


async def test_what_an_import_would_refuse_is_not_saved(table):
    await table.gm.run("supply add", name="Rope")
    before = await dump(table.bot.database)
    for fault in ({"burnt": 2**50}, {"sides": 7}):
        async with table.bot.database.write(table.guild.id) as session:
            rope = await SUPPLIES.get(session, table.channel.id, "Rope")
            with pytest.raises(Refusal, match="more than a game can keep"):
                await SUPPLIES.save(session, rope, replace(rope.value, **fault))
    assert await dump(table.bot.database) == before
