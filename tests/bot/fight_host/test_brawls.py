from rules.mma.ready_made import ALL_ROUNDER
from storage.characters import ensure_character
from storage.features.fighters import FIGHTERS, FighterSheet
from storage.games import find_game
from storage.user_data.storage_limit import bytes_stored
from storage.viewer import Viewer
from tests.support.fights import board, exported, move, play_out, up, verified
from tests.support.table import text_of


async def brawl(table, **options):
    lobby = await table.gm.run("fight brawl", **options)
    await table.alice.press(lobby, "Join")
    return await table.gm.press(lobby, "Start")


async def save_fighter(table, person, name, *, npc=False):
    async with table.bot.database.write(0) as session:
        viewer = Viewer(person.id, await find_game(session, table.channel.id))
        character = await ensure_character(session, viewer, name, npc=npc)
        await FIGHTERS.put(session, character.id, FighterSheet(sheet=ALL_ROUNDER.sheet))


async def test_only_the_host_adds_npcs_and_starts_and_it_takes_two_sides(table):
    lobby = await table.gm.run("fight brawl")
    await table.alice.press(lobby, "Join")
    assert "in already" in (await table.alice.press(lobby, "Join")).text
    for label in ("Add NPCs", "Start", "Cancel"):
        assert "or a GM" in (await table.alice.press(lobby, label)).text
    assert "two sides" in (await table.gm.press(lobby, "Start")).text

    form = await table.gm.press(lobby, "Add NPCs")
    assert (
        "no room for 20"
        in (await table.gm.fill(form, fighter=["Kicker"], count="20", side="x")).text
    )
    form = await table.gm.press(lobby, "Add NPCs")
    lobby = await table.gm.fill(form, fighter=["Kicker"], count="2", side="Gang", Weapon=["baton"])
    assert "Kicker 2 · NPC · baton" in lobby.text
    assert "Kicker 1" not in (await table.gm.pick(lobby, "Kicker 1")).text
    assert "alice" not in (await table.alice.press(lobby, "Leave")).text


async def test_a_target_is_asked_for_only_when_there_is_a_choice_and_is_remembered(table):
    await brawl(table, npcs="2 Brawler")
    await table.alice.pick(board(table), "Target: Brawler 2")
    await move(table, lambda moves: "Dirty")
    assert (await exported(table.gm))["steps"][0]["target"] == "Brawler 2"

    assert up(table) is table.gm
    assert "Target" not in text_of(board(table))
    assert "only a GM" in (await table.alice.press(board(table), "Strike")).text
    while up(table) is table.gm:
        await move(table, lambda moves: "Defend")
    await move(table, lambda moves: "Dirty")
    assert (await exported(table.gm))["steps"][-1]["target"] == "Brawler 2"


async def test_twenty_fighters_with_the_longest_names_fit_discords_limits(table):
    await save_fighter(table, table.gm, "*😀" * 50, npc=True)
    await table.gm.run("fight brawl", autopilot="novice")
    await table.gm.run("fight add", npc="*😀", count=10, side="Red")
    lobby = await table.gm.run("fight add", npc="*😀", count=9, side="Blue")
    await table.alice.press(lobby, "Join")
    assert "no room" in (await table.bob.press(lobby, "Join")).text
    await table.gm.press(lobby, "Start")
    for label in ("Coach", "Catch me up", "More"):
        assert (await table.gm.press(board(table), label)).private
    assert len((await exported(table.gm))["steps"]) >= 10


async def test_the_autopilot_runs_the_goons_while_the_gm_narrates(table):
    await brawl(table, npcs="3 Brawler")
    await table.gm.pick(
        await table.gm.press(board(table), "More"), "Autopilot: veteran", menu="Who"
    )
    *ordinary, _ = await play_out(table)
    assert all(len(answer.calls) == 2 for answer in ordinary)
    assert verified(await exported(table.gm))["over"]


async def test_the_gm_adds_latecomers_and_undo_takes_them_out_again(table):
    await brawl(table, npcs="Brawler")
    assert "Only the GM" in (await table.alice.run("fight add", npc="Kicker")).text
    await table.gm.run("fight add", player=table.bob)
    await table.gm.run("fight add", npc="Kicker", weapon="heavy pistol")
    assert "heavy pistol" in text_of(board(table))
    await table.gm.run("fight undo")
    assert "Kicker" not in board(table).attachments[0].description
    await table.gm.run("fight add", npc="Kicker", side="Party")
    await play_out(table)
    assert list(verified(await exported(table.gm))["fighters"]) == [
        "Brawler",
        "alice",
        "bob",
        "Kicker",
    ]


async def test_wounds_carry_over_between_brawls_but_not_into_a_bout(table):
    await table.change_setting("Fights", "Pictures", "Off")
    await save_fighter(table, table.alice, "Maxim")
    await brawl(table, npcs="Brawler")
    panel = await table.gm.pick(await table.gm.press(board(table), "More"), "Maxim", menu="GM's")
    await table.gm.fill(await table.gm.press(panel, "Set damage"), nonlethal="5", lethal="3")
    await table.gm.run("fight end")

    await brawl(table, npcs="Brawler")
    assert "**Maxim** standing · 5 non-lethal + 3 lethal" in text_of(board(table))
    await table.alice.run("fight spar", against="Brawler")
    assert "**Maxim** standing · unhurt" in text_of(board(table))


async def test_a_gms_saved_npcs_are_hidden_from_players(table):
    await save_fighter(table, table.gm, "Assassin", npc=True)
    assert "Assassin" in await table.gm.suggestions("fight add", "npc")
    assert "Assassin" not in await table.alice.suggestions("fight spar", "against")
    assert "There is no" in (await table.alice.run("fight spar", against="Assassin")).text


async def test_with_no_gm_the_autopilot_plays_the_npcs(new_table):
    lobby = await new_table.alice.run("fight brawl", npcs="Striker")
    await new_table.alice.press(lobby, "Join")
    await new_table.alice.press(lobby, "Start")
    assert {step["by"] for step in (await exported(new_table.alice))["steps"]} == {"Striker"}


async def test_a_finished_brawl_of_twenty_is_small_and_can_still_be_undone(table):
    await table.change_setting("Fights", "Pictures", "Off")
    await table.gm.run("fight brawl", autopilot="veteran")
    await table.gm.run("fight add", npc="Brawler", count=10, side="Red")
    lobby = await table.gm.run("fight add", npc="Striker", count=8, side="Blue")
    await table.alice.press(lobby, "Join")
    await table.bob.press(lobby, "Join")  # One alone may be out before their first move.
    await table.gm.press(lobby, "Start")
    while "👉" not in board(table).content:
        await table.env.advance_time(30)
    first = await exported(table.gm)
    await move(table)
    await table.gm.run("fight undo")
    assert (await exported(table.gm))["steps"] == first["steps"]
    while message := board(table):
        await (move(table) if "👉" in message.content else table.env.advance_time(30))
    assert verified(await exported(table.gm))["over"]
    async with table.bot.database.read() as session:
        size = await bytes_stored(session, table.guild.id)
    assert size < 300_000
