"""Zones on the board: setting them, moving, reach, and squads."""

import pytest

from tests.bot.cogs.initiative.playing import amend, details, last, options_of, save_npc
from tests.support.table import labels_of, text_of
from tests.support.trackers import acting, board, board_text, write_sheet

HALL = "Hall - Door (narrow 1) - Vault (cover)"
ARCHER = """AC 14, HP 20, DEX 18
Bow: attack, bonus 4, damage 1d6, range 80 ft
Knife: attack, bonus 4, damage 1d4"""
GOON = "AC 10, HP 30, DEX 10\nClub: attack, bonus 2, damage 1d4"


async def set_zones(table, text="", **fields):
    form = await table.gm.press(await table.gm.run("initiative details"), "Zones")
    return await table.gm.fill(form, zones=text, **fields)


async def panel_of(person, name):
    return await person.pick(await person.run("initiative details"), name)


async def instruct(table, name, **fields):
    form = await table.gm.press(await panel_of(table.gm, name), "Place, orders")
    return await table.gm.fill(form, **fields)


@pytest.fixture
async def hall(d20):
    """Alice's archer is up in the Hall, and two goons are in the Vault."""
    await write_sheet(d20.alice, "Ash", ARCHER)
    await save_npc(d20, "Goon", GOON)
    await d20.alice.run("initiative join", name="Ash")
    await d20.gm.run("initiative add", name="2 Goon")
    await set_zones(d20, HALL)
    await d20.gm.press(board(d20), "Next")
    return d20


async def test_only_what_is_in_reach_is_offered_and_cover_is_in_the_odds(hall):
    assert labels_of(board(hall))[:3] == ["Bow 65%", "Go to Door", "More…"]
    assert "Goon ×2 · Vault" in board_text(hall)
    [picture] = board(hall).attachments
    assert (picture.filename, "Vault" in picture.description) == ("map.png", True)


async def test_a_player_moves_and_attacks_in_two_presses(hall):
    await instruct(hall, "Goon 1", zone=["Door"], **{"for": ["one"]})
    assert "Goon 1 · Door" in board_text(hall)
    await hall.alice.press(board(hall), "Go to Door")
    assert "👣 **Ash** moves to Door." in hall.spectator.sees()
    hall.dice.load(15, 3)
    assert "**3** damage" in (await hall.alice.press(board(hall), "Knife 75%")).text
    assert acting(hall) == "Goon 1"


async def test_a_run_takes_the_action_and_ends_the_turn(hall):
    await hall.alice.press(board(hall), "More")
    await hall.alice.pick(board(hall), "Run to Vault")
    assert "**Ash** runs to Vault." in hall.spectator.sees()
    assert acting(hall) == "Goon 1"


async def test_a_picked_target_who_is_out_of_an_actions_reach_is_refused(hall):
    await instruct(hall, "Goon 1", zone=["Hall"], **{"for": ["one"]})
    await hall.alice.pick(board(hall), "Goon 2", menu="Target")
    answer = await hall.alice.press(board(hall), "Knife")
    assert (answer.private, "out of the reach of Knife" in answer.text) == (True, True)


async def test_the_target_menu_has_only_those_in_reach(hall):
    await instruct(hall, "Goon 1", zone=["Hall"], **{"for": ["one"]})
    await set_zones(hall, f"{HALL}\n100 ft across")
    assert options_of(board(hall), "Target") == ["Goon 1", "Ash"]


async def test_leaving_a_foe_provokes_a_blow_that_can_be_amended(hall):
    await instruct(hall, "Goon 1", zone=["Hall"], **{"for": ["one"]})
    hall.dice.load(18, 4)
    answer = await hall.alice.press(board(hall), "Go to Door")
    assert "**Goon 1**: Opportunity attack → **Ash**" in answer.text
    assert "16/20 HP" in answer.text
    await amend(hall.alice, answer.messages[0], "half")
    assert "18/20 HP" in board_text(hall)
    assert "Ash** · Door" in board_text(hall)


async def test_a_players_opportunity_attack_is_offered_and_outlives_a_restart(hall):
    await instruct(hall, "Goon 1", zone=["Hall"], **{"for": ["one"]})
    await hall.alice.press(board(hall), "Next")
    await hall.gm.press(board(hall), "Go to Door")
    offer = last(hall)
    assert "**Goon 1** is making for Door." in offer.content
    await hall.restart()
    hall.dice.load(18, 2)
    answer = await hall.alice.press(offer, "Opportunity attack (Knife)")
    assert "**2** damage" in answer.text
    assert "Goon 1** · Door" in board_text(hall)


async def test_zones_change_in_mid_fight_and_bad_ones_change_nothing(hall):
    answer = await set_zones(hall, "Hall - Pit (deep)")
    assert (answer.private, "Line 1: “deep” is not" in answer.text) == (True, True)
    await set_zones(hall, layout=["Doorway"])
    assert "Ash** · Hall" in board_text(hall)
    assert "Goon ×2 · Chamber" in board_text(hall)
    await set_zones(hall, "")
    assert labels_of(board(hall))[:3] == ["Bow 75%", "Knife 75%", "More…"]
    assert "Zones" not in board_text(hall)


async def test_a_player_cannot_set_zones_or_read_orders(hall):
    await instruct(hall, "Goon 1", orders="attacks ash; holds", **{"for": ["squad"]})
    assert (await details(hall.gm)).count("attacks Ash; holds") >= 2
    panel = await panel_of(hall.alice, "Ash")
    assert not {"Zones…", "Place, orders…", "Forecast"} & set(labels_of(panel))
    assert "holds" not in panel.text + hall.alice.sees()


async def test_one_reveal_or_condition_reaches_a_whole_squad(hall):
    await hall.gm.run("initiative add", name="8 Goon", hidden=True)
    await hall.gm.press(await panel_of(hall.gm, "Goon 1 (hidden)"), "Reveal all 8")
    assert "**8 × Goon** appear at Vault!" in hall.spectator.sees()
    form = await hall.gm.press(await panel_of(hall.gm, "Goon 3"), "Condition")
    await hall.gm.fill(form, condition="Prone", **{"for": ["squad"]})
    assert "Goon ×10 · Vault · Prone ×8" in board_text(hall)
    await hall.gm.run("initiative condition", name="goons", condition="Prone", rounds=0)
    await hall.gm.run("initiative hide", name="Goons")
    assert "Goon" not in board(hall).embeds[0].description
    await hall.gm.run("initiative reveal", name="Goon")
    assert "Goon ×10 · Vault\n" in board_text(hall)


async def test_end_fight_is_offered_once_one_side_is_left_in_view_and_asks_in_private(hall):
    await hall.gm.run("initiative add", name="Lurker", hp="5", hidden=True)
    assert "End fight" not in labels_of(board(hall))
    for name in ("Goon 1", "Goon 2"):
        await hall.gm.run("initiative damage", name=name, amount="30")
    assert "Only the GM" in (await hall.alice.press(board(hall), "End fight")).text
    asked = await hall.gm.press(board(hall), "End fight")
    assert (asked.private, "Lurker" in asked.text) == (True, True)
    await hall.gm.press(asked, "End fight")
    assert "Initiative is over" in text_of(last(hall))
    assert "Lurker" not in hall.alice.sees()


async def test_a_ray_gun_takes_its_range_from_the_zones(table):
    await table.gm.run("game rulebook", name="percentile")
    await write_sheet(table.alice, "Zed", "BS 50, Wounds 9, Initiative 50")
    await table.alice.run("gear give", item="Laser")
    await table.alice.run("initiative join")
    await table.gm.run("initiative add", name="Bug", hp="20")
    await set_zones(table, "Ship - Sand - Dune")
    await table.gm.press(board(table), "Next")
    assert "range 20" in (await table.alice.press(board(table), "Laser")).text


@pytest.mark.parametrize(
    ("zones", "first"),
    [("A - B", "50%"), ("A - B - C", "40%"), ("A - B - C - D - E - F - G", "Go")],
)
async def test_a_ray_guns_button_counts_its_range(table, zones, first):
    await table.gm.run("game rulebook", name="percentile")
    await write_sheet(table.alice, "Zed", "BS 50, Wounds 9, Initiative 50")
    await table.alice.run("gear give", item="handheld")
    await table.alice.run("initiative join")
    await table.gm.run("initiative add", name="Bug", hp="20")
    await set_zones(table, zones)
    await table.gm.press(board(table), "Next")
    assert first in labels_of(board(table))[0]


@pytest.mark.parametrize(("action", "goal"), [("Disengage", "Door"), ("Dash", "Vault")])
async def test_a_turn_waits_for_the_move_after_dash_or_disengage(hall, action, goal):
    if action == "Disengage":
        await instruct(hall, "Goon 1", zone=["Hall"], **{"for": ["one"]})
    await hall.alice.press(board(hall), "More")
    await hall.alice.pick(board(hall), action)
    await hall.alice.press(board(hall), f"Go to {goal}")
    assert f"**Ash** · {goal} · 20/20" in board_text(hall)
    assert "Opportunity" not in hall.spectator.sees()


async def test_one_who_is_put_in_a_gap_cannot_go_past_its_defender(hall):
    await instruct(hall, "Goon 1", zone=["Door"], **{"for": ["one"]})
    await instruct(hall, "Ash", zone=["Door"])
    await set_zones(hall, HALL.replace("Vault", "Crypt"))
    assert [each for each in labels_of(board(hall)) if "Go" in each] == ["Go to Hall"]


async def test_back_across_a_waves_arrival_finds_the_turn_before_it(hall):
    await hall.gm.run("initiative add", name="Sneak", hp="5", hidden=True)
    await instruct(hall, "Sneak", orders="from round 2")
    for _ in range(3):
        await hall.gm.press(board(hall), "Next")
    assert "**Sneak** appears at Vault!" in hall.spectator.sees()
    await hall.gm.press(board(hall), "Back")
    assert acting(hall) == "Goon 2"
    await hall.gm.press(board(hall), "Next")
    assert "Sneak" in options_of(board(hall), "Target")
