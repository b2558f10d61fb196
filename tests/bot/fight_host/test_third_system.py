"""A new fight system is hosted in full, with no change to any other file."""

import sys

import pytest

from bot import app
from bot.fight_host.fight_type import FIGHT_TYPES
from rules.systems import SYSTEMS
from tests.support.campaigns import elsewhere, export_of, import_into
from tests.support.dumps import dump
from tests.support.fights import arena, board, exported, move, play_out, verified
from tests.support.table import labels_of, text_of

MODULE = "tests.bot.fight_host.tug"


@pytest.fixture
def config(config, monkeypatch):
    monkeypatch.setattr(app, "FEATURES", (*app.FEATURES, MODULE))
    yield config
    del sys.modules[MODULE], FIGHT_TYPES["tug"], SYSTEMS["tug"]


async def test_it_is_played_undone_watched_and_verified(table):
    await table.alice.run("tug spar")
    assert labels_of(board(table)) == ["Pull", "Catch me up", "More"]
    assert not board(table).attachments
    await move(table)
    await table.alice.run("tug undo")
    assert "takes back alice's move (Pull)" in table.spectator.sees(arena(table))
    await table.restart()
    await move(table)
    summary = await table.spectator.press(board(table), "Catch me up")
    assert "alice pulls." in summary.text
    await table.spectator.pick(summary, "Ogre")
    await play_out(table)

    winner = verified(await exported(table.alice, "tug"))["winner"]
    assert f"{winner} wins" in text_of(table.spectator.history()[-1])
    assert "%" not in table.spectator.sees() + table.spectator.sees(arena(table)) + summary.text
    assert (
        "Played 20 times"
        in (await table.gm.run("tug simulate", red="Ogre", blue="Sailors", times=20)).text
    )


async def test_an_encounter_opens_it_and_it_moves_and_forgets_a_player(table):
    gm = table.gm
    await gm.run("npc save", name="Ogre")
    await gm.run("encounter start", name="An ogre")
    card = await gm.run("encounter trigger")
    assert "needs a hero's sheet for Ogre" in (await gm.press(card, "Add to clash")).text
    await gm.press(card, "Add to tug")
    lobby = table.spectator.history()[-1]
    await table.alice.press(lobby, "Join")
    await gm.press(lobby, "Start")
    await move(table)

    other = await elsewhere(table)
    await import_into(other, await export_of(table))
    await move(other)
    question = await table.alice.press(await table.alice.run("privacy"), "Erase")
    await table.alice.press(question, "Erase everywhere")
    stored = await dump(table.bot.database)
    assert len(stored["fight"]) == 2
    assert "alice" not in str(stored)


async def test_an_encounter_opens_a_clash(table):
    await table.gm.run("hero create", name="Ghost", start_from="Temple Thug", npc=True)
    await table.gm.run("encounter start", name="3 ghosts")
    await table.gm.press(await table.gm.run("encounter trigger"), "Add to clash")
    assert "Ghost 3" in table.spectator.sees()
