"""Amend works a character out afresh, and Undo takes back an action with its amendments."""

import pytest

from tests.bot.cogs.initiative.playing import amend, begin, card, details, save_npc
from tests.support.table import labels_of
from tests.support.trackers import acting, board, board_text, write_sheet

SNAKE = """HP 30
Club: attack, bonus +6, damage 1d12
Fang: attack, bonus +6, damage 1d12; on a hit: CON save, DC 11, gives Poisoned until saved"""


@pytest.fixture
async def fight(d20):
    """Mira, who is up, and a snake."""
    await save_npc(d20, "Snake", SNAKE)
    await begin(d20, "Snake")
    return d20


async def hit_mira(table, damage, *later_faces, using="Club"):
    table.dice.load(15, damage, *later_faces)
    return (await table.gm.run("action", name=using, by="Snake", target="Mira")).messages[0]


async def test_healing_since_the_blow_is_done_again(fight):
    account = await hit_mira(fight, 10)
    await fight.alice.run("initiative heal", name="Mira", amount="8")
    await amend(fight.alice, account, "half")
    assert "20/20 HP" in board_text(fight)


async def test_a_later_blow_still_downs_whoever_is_spared_an_earlier_one(fight):
    await fight.gm.run("initiative damage", name="Mira", amount="14")
    first = await hit_mira(fight, 4)
    await hit_mira(fight, 10)
    assert "up again" not in (await amend(fight.gm, first, "none")).text
    assert "0/20 HP · down" in board_text(fight)


@pytest.mark.parametrize("fights_again", [False, True])
async def test_after_a_rest_it_refuses_and_offers_damage_or_healing(fight, fights_again):
    account = await hit_mira(fight, 10)
    await fight.gm.run("initiative end")
    await fight.alice.run("character rest", kind="long")
    if fights_again:
        await begin(fight, "Snake")
    refusal = await amend(fight.alice, account, "double")
    assert refusal.private
    assert "Damage / heal" in labels_of(refusal)
    assert "**HP** 20/20" in await card(fight.alice)
    await fight.alice.fill(await fight.alice.press(refusal, "Damage / heal"), damage="3")
    assert "**HP** 17/20" in await card(fight.alice)
    assert "**Mira** takes 3 damage" in fight.spectator.sees()


async def test_poison_that_was_shaken_off_stays_off(fight):
    account = await hit_mira(fight, 10, 2, using="Fang")
    assert "10/20 HP · Poisoned" in board_text(fight)
    fight.dice.load(19)
    assert "shakes off Poisoned" in (await fight.alice.press(board(fight), "Next")).text
    await amend(fight.alice, account, "half")
    assert "**HP** 15/20" in (shown := await card(fight.alice))
    assert "Poisoned" not in shown.partition("⚔️")[0]


@pytest.mark.parametrize(
    ("damage", "tracks"), [(10, "**HP** 0/3 · **STR** 10/12"), (4, "**HP** 1/3 · **STR** 12/12")]
)
async def test_half_of_a_cairn_blow_is_worked_out_afresh(table, damage, tracks):
    await table.gm.run("game rulebook", name="cairn")
    await write_sheet(table.alice, "Mira", "HP 3, STR 12")
    await save_npc(table, "Snake", "Club: attack, damage d12")
    await begin(table, "Snake")
    table.dice.load(damage, 9)
    blow = await table.gm.run("action", name="Club", by="Snake", target="Mira")
    assert f"**STR** {15 - damage}/12" in await card(table.alice)
    await amend(table.alice, blow.messages[0], "half")
    assert tracks in await card(table.alice)
    assert "down" not in board(table).embeds[0].description


@pytest.mark.parametrize("by_button", [True, False])
async def test_undo_after_amend_takes_back_the_blow_its_cost_and_the_turn(fight, by_button):
    fight.dice.load(1, 5, 5)
    account = (await fight.alice.press(board(fight), "Scorch")).messages[0]
    assert acting(fight) == "Snake"
    amended = await amend(fight.gm, account, "half")
    assert "25/30 HP" in await details(fight.gm)
    if by_button:
        await fight.gm.press(amended.messages[0], "Undo")
    else:
        await fight.gm.run("initiative undo")
        assert "20/30 HP" in await details(fight.gm)
        await fight.gm.run("initiative undo")
    assert "30/30 HP" in await details(fight.gm)
    assert "**Slots** 3/3" in await card(fight.alice)
    assert acting(fight) == "Mira"


async def test_undo_after_apply_takes_back_the_cost_too(fight):
    await fight.change_setting("Initiative", "Confirm results", "On")
    fight.dice.load(1, 5, 5)
    account = (await fight.alice.press(board(fight), "Scorch")).messages[0]
    applied = await fight.gm.press(account, "Apply")
    assert "20/30 HP" in await details(fight.gm)
    await fight.gm.press(applied.messages[0], "Undo")
    assert "30/30 HP" in await details(fight.gm)
    assert "**Slots** 3/3" in await card(fight.alice)


async def test_dismissing_an_unleashed_blow_gives_the_momentum_back(fight):
    await fight.change_setting("Initiative", "Confirm results", "On")
    await fight.alice.run("momentum gain", dice=2, character="Mira")
    fight.dice.load(1, 2, 15, 3)
    blow = await fight.alice.run("action", name="Mace", target="Snake", unleash=True)
    assert "Momentum" not in await card(fight.alice)
    await fight.gm.press(blow.messages[0], "Dismiss")
    assert "🔥 2" in board_text(fight)


async def test_the_trackers_undo_takes_back_an_action_that_only_spent_something(fight):
    await fight.alice.press(board(fight), "Next")
    await save_npc(fight, "Salamander", "HP 9\nImmune: fire")
    await fight.gm.run("npc add", name="Salamander")
    await fight.alice.run("action", name="Scorch", target="Salamander")
    assert "Undid Mira's Scorch" in (await fight.gm.run("initiative undo")).text
    assert "**Slots** 3/3" in await card(fight.alice)
    assert "Salamander" in board_text(fight)


async def test_a_second_press_mends_an_account_whose_answer_discord_lost(fight):
    await fight.change_setting("Initiative", "Confirm results", "On")
    fight.dice.load(15, 4)
    asking = (await fight.alice.run("action", name="Mace", target="Snake")).messages[0]
    fight.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062)
    await fight.gm.press(asking, "Apply")
    assert "answered already" in (await fight.gm.press(asking, "Dismiss")).text
    [account] = [message for message in fight.alice.history() if message.id == asking.id]
    assert account.content.endswith("✅ **Snake**: **6** damage")
    await amend(fight.gm, account, "half")
    assert "27/30 HP" in await details(fight.gm)
