"""The result next to the buttons, and the second tap of a double tap."""

import pytest

from tests.bot.cogs.initiative.playing import save_npc
from tests.support import fights
from tests.support.trackers import acting, board, story, write_sheet

SURE = "attack, always hits, damage"


@pytest.fixture
async def imps(d20):
    """Alice's Ada is up, before four imps who play themselves."""
    await d20.change_setting("Initiative", "NPCs play themselves", "On")
    await write_sheet(d20.alice, "Ada", f"AC 10, HP 90, DEX 18\nFist: {SURE} 1")
    await save_npc(d20, "Imp", f"AC 10, HP 30, DEX 2\nJab: {SURE} 3")
    await d20.gm.run("initiative start", mode="speed")
    await d20.alice.run("initiative join", name="Ada")
    await d20.gm.run("initiative add", name="4 Imp")
    await d20.gm.press(board(d20), "Next")
    return d20


def ending(table):
    return board(table).embeds[-1].description.splitlines()


async def test_the_board_ends_with_the_press_and_what_the_autopilot_did_next(imps):
    assert ending(imps) == ["▶️ **Ada** to play · 90/90 HP"]
    await imps.alice.press(board(imps), "Fist")
    own, others, call = ending(imps)
    assert "**Ada**: Fist → **Imp 1**" in own
    assert others == "⚔️ **Ada** takes 12, now 78/90"
    assert call == "▶️ **Ada** to play · 78/90 HP"


async def test_it_tells_nothing_of_the_hidden(imps):
    await imps.gm.run("initiative hide", name="Imp 4")
    await imps.gm.run("initiative damage", name="Imp 4", amount="7")
    await imps.alice.press(board(imps), "Fist")
    assert "Imp 4" not in "".join(ending(imps))


async def test_a_double_tap_attacks_once(imps):
    for pause, attacks in [(2, 1), (0.3, 1), (0.5, 2)]:
        await imps.env.advance_time(pause)
        assert not (await imps.alice.press(board(imps), "Fist")).private
        assert (story(imps).count("Fist →"), acting(imps)) == (attacks, "Ada")


async def test_a_double_tap_in_a_spar_plays_one_turn(table):
    await table.alice.run("fight spar")
    boards = []
    for pause in (2, 0.3, 0.5):
        await table.env.advance_time(pause)
        await table.alice.press(fights.board(table), "Defend")
        boards.append(fights.board(table).id)
    assert boards[0] == boards[1] != boards[2]
