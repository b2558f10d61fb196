"""A fight reads a character when it starts, and overwrites nothing that happens outside it."""

import re
from random import Random

import pytest

from rules.mma.wounds import Wounds
from storage.features.momentum import SCENES
from tests.bot.cogs.fighter.making import create
from tests.support.clashes import load_fight_dice, next_move, press, start_duel, write_heroes
from tests.support.fights import arena, board, exported
from tests.support.table import text_of


@pytest.fixture
async def table(table):
    await create(table.alice, "Maxim")
    return table


async def lobby_with(table, player):
    lobby = await table.gm.run("fight brawl", npcs="Brawler")
    await player.press(lobby, "Join")
    return lobby


async def brawl(table, player):
    await table.gm.press(await lobby_with(table, player), "Start")
    return arena(table)


async def set_damage(table, thread, name, nonlethal=0, lethal=0):
    more = await table.gm.press(board(table, thread), "More")
    form = await table.gm.press(await table.gm.pick(more, name, menu="GM's"), "Set damage")
    await table.gm.fill(form, nonlethal=str(nonlethal), lethal=str(lethal))


async def damage(table, name="Maxim"):
    card = (await table.gm.run("fighter show", name=name)).text
    return {kind: int(points) for points, kind in re.findall(r"(\d+) ((?:non-)?lethal)", card)}


async def test_what_happens_between_join_and_start_goes_into_the_brawl(table):
    lobby = await lobby_with(table, table.alice)
    form = await table.alice.press(lobby, "Change fighter")
    maxim = form.form["components"][0]["component"]["options"][0]["value"]
    await table.alice.fill(form, fighter=[maxim], side="Party", Armour=["open helmet"])
    await table.gm.run("fighter wound", name="Maxim", lethal=3)
    await table.alice.run("fighter weapon", weapon="baton")
    await table.gm.press(lobby, "Start")

    entered = (await exported(table.gm))["fighters"][1]
    assert (entered["wounds"], entered["armor"]) == ({"lethal": 3}, {"head": 6})
    assert entered["weapon"]["name"] == "baton"
    await table.gm.run("fight end")
    assert await damage(table) == {"lethal": 3}


async def test_a_fighter_who_dies_in_the_lobby_stops_the_start_by_name(table):
    lobby = await lobby_with(table, table.alice)
    await table.gm.run("fighter wound", name="Maxim", lethal=50)
    assert "Maxim is dead" in (await table.gm.press(lobby, "Start")).text


async def test_a_wound_in_mid_brawl_outlives_its_end_and_the_undoing_of_that(table):
    await set_damage(table, await brawl(table, table.alice), "Maxim", nonlethal=5, lethal=1)
    await table.gm.run("fighter wound", name="Maxim", lethal=2)
    for _ in range(2):
        await table.gm.run("fight end")
        assert await damage(table) == {"lethal": 3, "non-lethal": 5}
        await table.gm.run("fight undo")
        assert await damage(table) == {"lethal": 2}


async def test_ending_an_older_brawl_does_not_raise_the_dead(table):
    older, newer = await brawl(table, table.alice), await brawl(table, table.alice)
    await set_damage(table, older, "Maxim", nonlethal=1)
    await set_damage(table, newer, "Maxim", lethal=45)
    for command in ("fight end", "fight undo"):
        await table.gm.run(command, at=older)
        assert "dead" in (await table.gm.run("fighter show", name="Maxim")).text.lower()
    await table.gm.run("fight undo", at=newer)
    assert "dead" not in (await table.gm.run("fighter show", name="Maxim")).text.lower()


async def test_a_hurt_player_with_no_fighter_is_given_one(table):
    await set_damage(table, await brawl(table, table.bob), "bob", lethal=4)
    await table.gm.run("fight end")
    assert "bob is now a saved fighter" in table.bob.sees()
    await brawl(table, table.bob)
    assert (await exported(table.gm))["fighters"][1]["wounds"] == {"lethal": 4}


async def test_a_ready_made_fighters_wounds_spare_a_saved_one_of_the_same_name(table):
    await create(table.bob, "bob")
    lobby = await table.gm.run("fight brawl", npcs="Brawler")
    form = await table.bob.press(lobby, "Change fighter")
    await table.bob.fill(form, fighter=["Wrestler"], side="Party")
    await table.gm.press(lobby, "Start")
    await set_damage(table, arena(table), "bob", lethal=4)
    await table.gm.run("fight end")
    assert "these wounds are not kept" in table.bob.sees()
    assert await damage(table, "bob") == {}


async def test_a_rematch_reads_the_sheet_again(table):
    await table.alice.run("fight spar", against="Brawler")
    await table.alice.press(await table.alice.run("fight concede"), "Yes")
    sheet = b'{"name": "Maxim", "body": 3, "ref": 9, "cool": 5}'
    await table.alice.run("fighter import", file=("maxim.json", sheet), overwrite=True)
    await table.alice.press(arena(table).last_message, "Rematch")
    fighters = (await exported(table.alice))["fighters"]
    assert [it["ref"] for it in fighters if it["name"] == "Maxim"] == [9]


def test_a_difference_is_reversed_exactly():
    rng = Random(1)
    for _ in range(200):
        old = Wounds(lethal=rng.randint(0, 9), broken=("left_arm",) * rng.randint(0, 1))
        new = Wounds(lethal=rng.randint(0, 9), broken=("left_leg",) * rng.randint(0, 1))
        outside = Wounds(lethal=rng.randint(0, 9), broken=("left_leg",) * rng.randint(0, 1))
        after = outside.shifted(old, new)
        assert old.shifted(old, new) == new
        assert after.shifted(after, outside) == outside


async def test_a_clash_adds_only_the_energy_that_it_spent(table, monkeypatch):
    async def spent():
        async with table.bot.database.read() as session:
            return sum(it.energy_spent for it in (await SCENES.value_in(session, game_id)).cast)

    game_id, dice = table.channel.id, load_fight_dice(monkeypatch)
    await write_heroes(table, {"energy": 3, "powers": [{"name": "Gale", "cost": 2, "bonus": "1"}]})
    await table.alice.run("clash spar", hero="Mei", against="Jade Colossus")
    assert "Gale" not in text_of(board(table)), "a spar offers no unapproved power"
    await table.gm.run("hero approve", name="Mei")
    await start_duel(table)
    older = arena(table)
    await start_duel(table)
    await table.alice.pick(board(table), "Gale")
    await press(table, "Attack")
    dice.load(1, 1, 9, 9)
    await next_move(table)

    await table.gm.run("clash end", at=arena(table))
    await table.gm.run("clash end", at=older)
    assert await spent() == 2
    await table.gm.run("clash undo", at=arena(table))
    assert await spent() == 0


@pytest.mark.parametrize(("command", "options"), [("rest", {"hours": 3}), ("treat", {})])
async def test_a_brawls_end_stands_while_the_healing_of_its_wounds_does(table, command, options):
    await set_damage(table, await brawl(table, table.alice), "Maxim", nonlethal=9)
    await table.gm.run("fight end")
    await table.gm.run(f"fighter {command}", name="Maxim", **options)
    healed = await damage(table)
    assert "Maxim's wounds from it have healed" in (await table.gm.run("fight undo")).text
    assert await damage(table) == healed
    await table.gm.run("undo")
    assert "You chose to resume" in (await table.gm.run("fight undo")).text
    assert await damage(table) == {}
