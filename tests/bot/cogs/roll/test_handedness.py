from rules.mma.sheet import Sheet
from storage.characters import ensure_character
from storage.features.fighters import CAREERS, FIGHTERS, FighterSheet
from storage.games import find_game
from storage.viewer import Viewer


async def add_fighter(table, person, name, npc=False):
    async with table.bot.database.write(table.guild.id) as session:
        viewer = Viewer(person.id, await find_game(session, table.channel.id))
        character = await ensure_character(session, viewer, name, npc=npc)
        sheet = Sheet(body=6, ref=6, cool=6, skills={})
        await FIGHTERS.put(session, character.id, FighterSheet(sheet=sheet))
    return character


async def hand_of(table, character):
    async with table.bot.database.read() as session:
        career = await CAREERS.get(session, table.channel.id, character.id)
    return career and career.value.hand


async def test_several_at_once_on_either_chart(new_table):
    new_table.dice.load(6, 6, 2, 2, 1, 6, 10)
    answer = await new_table.alice.run("handedness", count=3)
    assert answer.text.endswith(
        "1. 2d6 [6, 6] **ambidextrous**\n2. 2d6 [2, 2] **left-handed**\n"
        "3. 2d6 [1, 6] **right-handed**"
    )
    assert "[10] **left-handed**" in (await new_table.alice.run("handedness", chart="d12")).text


async def test_any_trait_at_its_longest(new_table):
    new_table.dice.load(6, 6)
    trait = ",".join(letter + "*" * 29 for letter in "abc")
    answer = await new_table.gm.run("handedness", trait=trait, count=20, private=True)
    assert "[6, 6] **c" in answer.text
    assert answer.private


async def test_a_player_rolls_once_and_only_the_gm_rolls_again(table):
    kim = await add_fighter(table, table.alice, "Kim")
    assert "player or the GM" in (await table.bob.run("handedness", fighter="Kim")).text
    table.dice.load(3, 3, 6, 6)
    await table.alice.run("handedness", fighter="Kim")
    assert "Only the GM" in (await table.alice.run("handedness", fighter="Kim")).text
    assert await hand_of(table, kim) == "left"
    await table.gm.run("handedness", fighter="Kim")
    assert "Ambidextrous" in (await table.alice.run("fighter show")).text
    assert "rolls again for **Kim**" in table.spectator.sees()


async def test_a_hand_belongs_to_one_game(table):
    kim = await add_fighter(table, table.alice, "Kim")
    elsewhere = table.guild.create_text_channel("elsewhere")
    assert not (await table.alice.run("handedness", fighter="Kim", at=elsewhere)).private
    assert await hand_of(table, kim) is None


async def test_the_gm_says_whose_namesake_is_meant(table):
    await add_fighter(table, table.alice, "Kim")
    bobs = await add_fighter(table, table.bob, "Kim")
    assert "player option" in (await table.gm.run("handedness", fighter="Kim")).text
    table.dice.load(1, 2)
    await table.gm.run("handedness", fighter="Kim", player=table.bob)
    assert await hand_of(table, bobs) == "right"


async def test_an_npc_stays_secret(table):
    await add_fighter(table, table.gm, "Assassin", npc=True)
    assert (await table.gm.run("handedness", fighter="Assassin")).private
    assert await table.gm.suggestions("handedness", "fighter") == ["Assassin"]
    assert await table.alice.suggestions("handedness", "fighter") == []
