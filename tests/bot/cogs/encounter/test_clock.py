"""One clock runs down timers, supplies and conditions."""

from tests.bot.cogs.encounter.test_timers import direct_messages, start
from tests.support import fights
from tests.support.table import text_of
from tests.support.trackers import board, board_text, pass_turns


async def test_ten_rounds_of_fighting_are_a_turn_but_a_bout_takes_no_time(table):
    await start(table, 1)
    await fights.start_bout(table)
    for _ in range(4):
        await fights.move(table, lambda _: "Defend")
    assert "Day 1, hour 1, turn 1\n" in (await table.gm.run("screen")).text

    await table.gm.run("initiative add", name="Goon")
    await pass_turns(table, 10)
    assert direct_messages(table) == []
    await pass_turns(table, 1)
    await table.env.advance_time(1)
    assert "Wolves" in text_of(direct_messages(table)[0])
    assert "Wolves" not in table.alice.sees()
    assert "Day 1, hour 1, turn 2\n" in (await table.gm.run("screen")).text


async def test_passing_time_burns_torches_and_ends_conditions(table):
    await table.gm.run("supply add", name="Torches", die="d4", burns="6 turns")
    await table.gm.run("initiative add", name="Goon")
    await table.gm.run("initiative condition", name="Goon", condition="Dazed", rounds=15)
    screen = await table.gm.press(await table.gm.run("screen"), "+1 turn")
    assert "Dazed (5)" in board_text(table)
    table.dice.load(2)
    await table.gm.press(screen, "+1 hour")
    await table.env.advance_time(1)
    assert "Dazed ends on **Goon**" in table.alice.sees()
    assert "Rolled 2: the last of it is gone" in table.alice.sees()


async def test_a_unit_of_the_gms_own_moves_with_the_clock_once_it_is_tied(table):
    await start(table, 3, unit="watch")
    await table.gm.run("encounter tick", amount=9, unit="hours")
    panel = await table.gm.run("encounter status")
    assert "in **3 watches**" in panel.text
    await table.gm.fill(await table.gm.press(panel, "Tie to the clock"), lasts="4 hours")
    assert (
        "12 hours pass, and then"
        in (await table.gm.run("encounter tick", amount=1, unit="day")).text
    )


async def test_study_takes_time_only_when_the_gm_runs_it(table):
    await table.alice.run("study start", character="Ann", score=40)
    await table.alice.run("study log", character="Ann", hours=1)
    assert "reads for 2 hours" in (await table.gm.run("study log", character="Ann", hours=2)).text
    assert "Day 1, hour 3, turn 1" in (await table.gm.run("screen")).text


async def test_back_after_delay_takes_the_delay_back(table):
    await table.gm.run("initiative start")
    for name, speed in (("Ant", 3), ("Bee", 2), ("Cat", 1)):
        await table.gm.run("initiative add", name=name, speed=speed)
    await pass_turns(table, 4)
    before = board_text(table)
    await table.gm.press(board(table), "Delay")
    await table.gm.press(board(table), "Back")
    ending = "◀️ Back one turn.\n▶️ **Ant** to play\n"
    assert board_text(table).replace(ending, "") == f"◀️ Back one turn.\n{before}"


async def test_a_unit_whose_letters_unfold_into_many_still_has_working_buttons(table):
    await start(table, 1, unit="\N{ARABIC LIGATURE SALLALLAHOU ALAYHE WASALLAM}" * 9)
    panel = await table.gm.run("encounter status")
    await table.gm.fill(await table.gm.press(panel, "Tie to the clock"), lasts="1 hour")
    assert "Left to spend" in (await table.gm.run("encounter tick", amount=500)).text
    panel = next(it for it in reversed(table.gm.history()) if "Left to spend" in it.content)
    assert "and then" in (await table.gm.press(panel, "Spend the other")).text
