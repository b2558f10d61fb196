"""What a newcomer meets first."""

import os

import pytest

from bot.cogs.clash.fight_type import CLASHES
from bot.cogs.fight.fight_type import FIGHTS
from rules.mma.phrases import PURPOSES
from rules.mma.tables import MOVES
from tests.bench.builds import beginners_score
from tests.support import clashes
from tests.support.browser import PHONE, browser_at, find_chromium
from tests.support.fights import arena, board, exported, move, start_bout
from tests.support.table import labels_of, text_of

SCREEN_HEIGHT = 720
# The channel's heading and message box, the last move's account, and the board.
_HEIGHTS = """() => {
    const timeline = document.querySelector("#channel-timeline");
    const app = document.querySelector("#preview-app").offsetHeight;
    const messages = [...timeline.querySelectorAll("article")].map(it => it.offsetHeight);
    return [app - timeline.clientHeight, ...messages.slice(-2)];
}"""


async def gm_removes(table, name):
    panel = await table.gm.pick(await table.gm.press(board(table), "More"), name, menu="GM's")
    await table.gm.press(panel, "Remove")


async def hit_in_a_bout(table, dice):
    await start_bout(table)
    await move(table, lambda moves: "Defend")
    dice.load(10, 1, 3, 1, 1)
    await move(table, lambda moves: "Strike")


async def hit_in_a_brawl_of_six(table, dice):
    lobby = await table.gm.run("fight brawl", npcs="4 Brawler")
    for player in (table.alice, table.bob):
        await player.press(lobby, "Join")
    await table.gm.press(lobby, "Start")
    await move(table, lambda moves: "Defend")
    dice.load(10, 1, 3, 6, 1)
    await move(table, lambda moves: "Strike")


async def miss_in_a_clash(table, dice):
    await table.bob.press(await table.alice.run("clash challenge", opponent=table.bob), "Accept")
    await clashes.next_move(table)
    dice.load(1, 1, 1, 5, 5, 5)
    await clashes.next_move(table)


@pytest.mark.skipif(not find_chromium() and not os.environ.get("CI"), reason="it needs Chromium")
@pytest.mark.parametrize("play", [hit_in_a_bout, hit_in_a_brawl_of_six, miss_in_a_clash])
async def test_a_move_its_board_and_its_buttons_fit_a_phone_together(table, monkeypatch, play):
    await play(table, clashes.load_fight_dice(monkeypatch))
    assert "rolled" in table.alice.history(arena(table))[-2].content
    preview = table.env.preview(arena(table), viewers=[table.alice.actor], layout="channel")
    async with preview, browser_at(preview.url, PHONE, SCREEN_HEIGHT) as page:
        assert sum(await page.evaluate(_HEIGHTS)) <= SCREEN_HEIGHT


async def test_the_board_has_words_only_when_it_has_no_picture(table):
    await start_bout(table)
    assert (board(table).embeds, len(board(table).attachments)) == ([], 1)
    await table.change_setting("Fights", "Pictures", "Off")
    await table.alice.run("fight board")
    assert "**alice** standing · unhurt" in text_of(board(table))


async def test_the_commitment_is_on_the_opening_card_and_not_in_the_thread(table):
    card = await table.alice.run("fight spar")
    (seed,) = (await exported(table.alice))["proof"]["seeds"]
    assert seed["commitment"] in card.text
    assert seed["commitment"] not in table.alice.sees(arena(table))


@pytest.mark.parametrize("fight_type", [FIGHTS, CLASHES], ids=["fight", "clash"])
def test_a_beginner_who_presses_at_random_usually_wins_a_first_spar(fight_type):
    assert beginners_score(fight_type, 40) >= 0.7


async def test_each_win_offers_a_harder_opponent(table, monkeypatch):
    clashes.load_fight_dice(monkeypatch)
    assert "Rookie · novice" in (await table.alice.run("fight spar")).text
    for strength in ("novice", "veteran", "champion"):
        fighters = (await exported(table.alice))["fighters"]
        await gm_removes(table, next(it["name"] for it in fighters if it["name"] != "alice"))
        *_, ending = (it for it in table.alice.history(arena(table)) if "Rematch" in labels_of(it))
        assert "whoever won" in (await table.bob.press(ending, "Harder")).text
        card = (await table.alice.press(ending, "Harder")).messages[0]
        assert f"{strength} autopilot" in text_of(card)
        assert "Rookie" not in text_of(card)
    assert "Rookie" not in (await table.alice.run("fight spar")).text


async def test_the_coach_and_the_summary_say_why(table, monkeypatch):
    assert set(PURPOSES) == set(MOVES)
    await start_bout(table)
    advice = (await table.alice.press(board(table), "Coach")).text
    assert all(PURPOSES[it] in advice for it in ("defend", "clinch"))
    clashes.load_fight_dice(monkeypatch).load(10, 1, 3, 6, 1, 1, 10)
    await move(table, lambda moves: "Kick")
    await move(table, lambda moves: "Kick")
    summary = (await table.spectator.press(board(table), "Catch me up")).text
    assert "has taken 6 damage and" in summary.partition("The odds favour")[2]


async def test_a_brawl_calls_weapons_moves_and_sides_by_their_names(table):
    lobby = await table.gm.run("fight add", npc="Striker", count=2, weapon="baton")
    form = await table.bob.press(lobby, "Change fighter")
    await table.bob.fill(form, fighter=["Brawler"], side="Party")
    await table.gm.press(lobby, "Start")
    assert any(label.startswith("Baton ") for label in labels_of(board(table)))
    await move(table, lambda moves: "Dirty")
    await table.gm.run("fight undo")
    assert "takes back Striker 1's move (Dirty shot)" in table.bob.sees(arena(table))
    await gm_removes(table, "bob")
    assert "Victory for Enemies by" in table.bob.sees()


async def test_tap_out_comes_to_the_board_for_someone_in_a_hold(table, monkeypatch):
    await start_bout(table)
    clashes.load_fight_dice(monkeypatch).load(10, 1, 1, 10, 10, 1)
    await move(table, lambda moves: "Clinch")
    await move(table, lambda moves: "Escape")
    assert "Tap out" not in labels_of(board(table))
    await move(table, lambda moves: "Choke (hold" if len(moves) == 2 else "Choke")
    assert "Tap out" in labels_of(board(table))
