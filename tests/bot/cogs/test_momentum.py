import re

import pytest

from rules.fights.records import replay
from rules.systems import SYSTEMS
from tests.bot.cogs.fighter.making import create
from tests.support.clashes import (
    load_fight_dice,
    next_move,
    press,
    start_duel,
    start_open_clash,
    write_heroes,
)
from tests.support.fights import arena, board, exported
from tests.support.table import text_of
from tests.support.trackers import write_sheet


async def test_a_pool_is_gained_shown_and_unleashed(new_table):
    alice = new_table.alice
    await alice.run("momentum gain", dice=2)
    assert "▰▰▰▱▱▱▱▱▱▱ 3" in (await alice.run("momentum gain", dice=1)).text
    assert "3 **alice**" in (await new_table.spectator.run("momentum show")).text

    new_table.dice.load(6, 6, 1)
    unleashed = await alice.run("momentum unleash")
    assert "+13" in unleashed.text
    assert "6 6 1" in unleashed.text
    again = await alice.run("momentum unleash")
    assert again.private
    assert "no momentum" in again.text


async def test_a_pool_is_its_players_and_the_gms_to_change(table):
    await table.gm.run("momentum gain", dice=4, character="Mei", player=table.alice)
    for command, options in (
        ("unleash", {"character": "Mei"}),
        ("gain", {"character": "mei", "dice": 1}),
        ("end", {}),
        ("undo", {}),
    ):
        refused = await table.bob.run(f"momentum {command}", **options)
        assert refused.private
        assert "Only" in refused.text
    assert await table.bob.suggestions("momentum unleash", "character") == []
    assert "**Mei** UNLEASHES 4 dice" in (await table.alice.run("momentum unleash")).text


async def test_ending_the_scene_clears_every_pool_and_can_be_undone(table):
    await table.alice.run("momentum gain", dice=3)
    assert "lost: 3 dice" in (await table.gm.run("momentum end")).text
    await table.restart()
    assert "Nobody has momentum" in (await table.alice.run("momentum show")).text
    assert "3 **alice**" in (await table.gm.run("momentum undo")).text


async def test_the_largest_pools_fit_and_one_die_more_is_refused(table):
    name = "@everyone " + "*" * 90
    await table.alice.run("momentum gain", dice=1000, character=name)
    assert "at most 1,000" in (await table.alice.run("momentum gain", dice=1)).text
    assert not (await table.alice.run("momentum unleash")).pings
    await table.alice.run("momentum gain", dice=500)
    table.dice.load(*[3] * 500)
    assert " ".join("3" * 500) in (await table.alice.run("momentum unleash")).text


BUILD_7 = (9, 1, 2, 1)


@pytest.fixture
async def build(table, monkeypatch):
    """Mei, who is up, builds seven dice against Rock."""
    dice = load_fight_dice(monkeypatch)
    await write_heroes(table)

    async def build():
        dice.load(*BUILD_7)
        await press(table, "Build")
        await next_move(table)

    return build


async def pools(table):
    return re.findall(
        r"(\d+)(?: 🔥)? \*\*(\w+)\*\*", (await table.spectator.run("momentum show")).text
    )


async def test_the_pool_follows_a_clash_move_by_move_and_through_an_undo(table, build):
    await table.alice.run("momentum gain", dice=2)
    await start_open_clash(table)
    assert "Unleash 2d6" in text_of(board(table))
    await build()
    assert await pools(table) == [("9", "Mei")]

    await table.alice.run("momentum gain", dice=1)
    for left in ("9", "2"):
        await table.gm.run("clash undo")
        assert await pools(table) == [(left, "Mei")]
    assert "nothing to undo" in (await table.gm.run("momentum undo")).text


async def test_a_clashs_dice_are_not_lost_with_the_scene(table, build):
    await table.alice.run("momentum gain", dice=2)
    await start_open_clash(table)
    await table.gm.run("momentum gain", dice=3, character="Ox")
    news = (await table.gm.run("momentum end")).text
    assert "lost: 3 dice. What is in a clash stays until that ends: 2 dice." in news


async def test_no_die_is_in_two_places(table, build):
    await table.alice.run("momentum gain", dice=2)
    await start_open_clash(table)
    assert "are in a clash" in (await table.alice.run("momentum unleash")).text
    assert "momentum" not in (await start_open_clash(table)).messages[0].embeds[0].description
    await table.alice.run("momentum gain", dice=3)
    assert "Unleash 3d6" in text_of(board(table))
    await table.gm.run("clash end", at=arena(table))
    assert "UNLEASHES 3 dice" in (await table.alice.run("momentum unleash")).text
    assert await pools(table) == [("2", "Mei")]


async def test_dice_gained_in_an_open_clash_reach_its_board_and_its_record(table, build):
    await start_open_clash(table)
    for dice, held in ((4, 4), (-1, 3)):
        await table.alice.run("momentum gain", dice=dice)
        assert f"Unleash {held}d6" in text_of(board(table))
        assert await pools(table) == [(str(held), "Mei")]
    await press(table, "Unleash")
    assert "middle of a move" in (await table.alice.run("momentum gain", dice=9)).text
    await table.gm.run("momentum gain", dice=2, player=table.bob)
    summary = replay(await exported(table.gm, "clash"), SYSTEMS).summary
    assert [summary["fighters"][name]["momentum"] for name in ("Mei", "Rock")] == [3, 2]


async def test_dice_gained_in_a_challenge_are_said_to_wait(table, build):
    await start_duel(table)
    assert "waits in the pool" in (await table.alice.run("momentum gain", dice=4)).text
    assert "Unleash" not in text_of(board(table))


async def test_a_player_with_several_characters_gets_no_pool_of_their_own(table, build):
    await create(table.alice, "Maxim")
    await table.alice.run("momentum gain", dice=1)
    assert await pools(table) == [("1", "Mei")]
    for name in ("Biff", "Cal"):
        await create(table.gm, name)
    assert "Biff or Cal" in (await table.gm.run("momentum gain", dice=1)).text


async def test_a_challenge_starts_with_none_and_loses_none(table, build):
    await table.alice.run("momentum gain", dice=50)
    await start_duel(table)
    assert "Unleash" not in text_of(board(table))
    await build()
    await table.bob.press(await table.bob.run("clash concede"), "Yes")
    assert await pools(table) == [("57", "Mei")]


async def test_a_tournament_match_starts_with_none(table, build):
    await table.alice.run("momentum gain", dice=50)
    cup = await table.gm.run("clash tournament")
    for person in (table.alice, table.bob):
        await person.press(cup, "Enter")
    cup = await table.gm.press(cup, "Make the draw")
    await table.bob.press(await table.alice.press(cup, "Fight my match"), "Accept")
    assert "Mei to move" in text_of(board(table))
    assert "Unleash" not in text_of(board(table))


async def test_a_spars_dice_are_shown_but_stay_in_the_spar(table, monkeypatch):
    await write_heroes(table, {"speed": 9})
    dice = load_fight_dice(monkeypatch)
    await table.alice.run("clash spar", hero="Mei", against="Temple Thug")
    dice.load(*BUILD_7)
    await press(table, "Build")
    assert re.search(r"[1-9] \*\*Mei\*\* · in a clash", (await table.bob.run("momentum show")).text)
    await table.alice.run("clash end")
    assert await pools(table) == []


async def test_either_command_ends_the_one_scene(table):
    await table.gm.run("clash scene", scenery="the bell")
    await table.alice.run("momentum gain", dice=3)
    assert "lost: 3 dice" in (await table.gm.run("clash scene", end=True)).text
    assert await pools(table) == []
    await table.gm.run("momentum undo")
    scene = (await table.bob.run("clash scene")).text
    assert "the bell" in scene
    assert "3 **alice**" in scene


async def test_a_hidden_npc_begins_no_pool_but_keeps_one_that_the_table_has_seen(table):
    gm = table.gm
    await gm.run("game rulebook", name="d20")
    await write_sheet(gm, "Lurker", "HP 7", npc=True)
    await gm.run("momentum gain", dice=1, character="Ghost")
    await gm.run("initiative start")
    for name in ("Lurker", "Ghost"):
        await gm.run("initiative add", name=name, hp="5", hidden=True)
    assert await gm.suggestions("momentum gain", "character") == ["Ghost"]
    assert "is hidden" in (await gm.run("momentum gain", dice=3, character="Lurker")).text
    assert not (await gm.run("momentum gain", dice=1, character="Ghost")).private
    await gm.run("momentum show")
    assert "Lurker" not in table.spectator.sees()
    assert not (await table.bob.run("momentum gain", dice=1, character="Lurker")).private
