import json

from rules.encounters.timers import MAX_UNATTENDED
from tests.support.fights import arena
from tests.support.random_tables import saved
from tests.support.table import labels_of, text_of
from tests.support.trackers import board, board_text, pass_turns


async def start(table, /, *faces, name="Wolves", **options):
    table.dice.load(*faces)
    return await table.gm.run("encounter start", name=name, **options)


def direct_messages(table):
    return table.gm.actor.user.dm_channel.history()


async def test_a_name_alone_gives_an_open_ended_timer_that_stops_a_long_tick(table):
    panel = await start(table, 10, 3)
    assert panel.private
    assert "in **13 turns**" in panel.text
    assert "in **12 turns**" in (await table.gm.press(panel, "Tick")).text

    table.dice.load(9)
    tick = await table.gm.run("encounter tick", amount=20)
    assert tick.private
    assert "12 turns pass, and then: **Wolves**!\nLeft to spend: 8 turns" in tick.text
    assert "in **1 turn**" in (await table.gm.press(tick.messages[0], "Spend the other 8")).text
    assert "Wolves" not in table.alice.sees()
    await table.gm.press(tick, "Reveal")
    assert table.alice.sees().endswith("Encounter!\nWolves")


async def test_an_old_panel_does_not_tick_twice(table):
    old = await start(table, 5)
    await table.gm.run("encounter tick")
    assert "did nothing" in (await table.gm.press(old, "Tick")).text
    assert "in **4 turns**" in (await table.gm.run("encounter status")).text


async def test_timers_that_share_a_unit_tick_together(table):
    await start(table, 5, unit="Watches")
    await start(table, 2, 1, name="Storm", rule="1 in 6, every 2 watches")
    panel = await start(table, 7, name="Rot", unit="day")
    assert labels_of(panel)[:2] == ["Tick 1 watch", "Tick 1 day"]
    panel = await table.gm.fill(await table.gm.press(panel, "Pass more"), amount="3")
    for left in ("2 watches", "1 watch", "7 days"):
        assert f"in **{left}**" in panel.text
    assert "Name the timer" in (await table.gm.run("encounter trigger")).text


async def test_delay_skip_pause_trigger_and_stop_from_the_panel(table):
    panel = await table.gm.fill(await table.gm.press(await start(table, 2), "Delay"), amount="3")
    table.dice.load(4)
    panel = await table.gm.press(await table.gm.press(panel, "Skip"), "Pause")
    assert "paused at **9 turns**" in panel.text
    assert "is paused" in (await table.gm.run("encounter tick")).text
    table.dice.load(6)
    fired = await table.gm.press(await table.gm.press(panel, "Resume"), "Trigger")
    assert "in **6 turns**" in fired.text
    panel = await table.gm.press(fired.messages[0], "Stop")
    card = await table.gm.pick(panel, "Wolves", menu="Not yet revealed")
    await table.gm.press(card, "Dismiss")
    assert "Wolves" not in (await table.gm.run("encounter status")).text


async def test_undoing_a_tick_takes_back_its_encounter_but_not_a_real_time_one(table):
    await start(table, 2)
    await start(table, 1, name="Bell", clock="real minutes")
    tick = await table.gm.run("encounter tick", amount=2)
    table.dice.load(30)
    await table.env.advance_time(61)
    panel = await table.gm.run("encounter undo")
    assert "in **2 turns**" in panel.text
    assert "Not yet revealed (1)" in panel.text
    assert "is gone" in (await table.gm.press(tick, "Reveal")).text
    await table.env.advance_time(600)
    assert len(direct_messages(table)) == 1


async def test_players_get_the_same_answers_whether_or_not_there_is_a_timer(table):
    async def probe():
        names = ("status", "tick", "trigger", "delay", "skip", "pause", "resume", "stop", "undo")
        answers = [(await table.alice.run(f"encounter {name}")).text for name in names]
        return answers, await table.alice.suggestions("encounter stop", "name")

    before = await probe()
    await start(table, 3)
    assert await probe() == before


async def test_a_timer_long_overdue_after_downtime_fires_once_by_direct_message(table):
    await start(table, 5, clock="real minutes")
    await table.bot.alarm_clock.stop()
    await table.env.advance_time(86_400)
    seen = table.alice.sees()
    await table.restart()
    await table.restart()
    [notice] = direct_messages(table)
    assert table.alice.sees() == seen
    await table.gm.press(notice, "Reveal")
    assert "Wolves" in table.alice.sees()


async def test_a_linked_private_channel_is_told_in_place_of_a_direct_message(table):
    prep = await table.link_gm_channel()
    await start(table, 1, clock="real minutes", at=prep)
    await table.env.advance_time(61)
    assert direct_messages(table) == []
    await table.gm.press(table.gm.history(prep)[-1], "Reveal")
    assert "Wolves" in table.alice.sees()


async def test_failing_both_a_neutral_button_opens_for_the_gm_alone(table):
    await start(table, 1, clock="real minutes")
    table.env.inject_error("POST", "/channels/*/messages", status=403, code=50007)
    await table.env.advance_time(61)
    note = table.alice.history()[-1]
    assert text_of(note) == "📝 A note for the GM.\nOpen"
    assert (await table.alice.press(note, "Open")).text == "Only the GM can open that."
    card = await table.gm.press(note, "Open")
    assert card.private
    assert "Wolves" in card.text


async def test_a_notice_that_discord_drops_is_sent_later_without_firing_again(table):
    await start(table, 1, 39, clock="real minutes")
    table.env.inject_error("POST", "/channels/*/messages")
    await table.env.advance_time(61)
    assert direct_messages(table) == []
    await table.restart()
    await table.env.advance_time(120)
    assert len(direct_messages(table)) == 1
    assert "Not yet revealed (1)" in (await table.gm.run("encounter status")).text


async def test_real_time_stands_still_in_a_pause_and_a_forgotten_timer_pauses_itself(table):
    await start(table, clock="real minutes", rule="1 in 1 every 2 minutes")
    await table.env.advance_time(70)
    await table.gm.run("encounter pause")
    await table.env.advance_time(3600)
    await table.gm.run("encounter resume")
    await table.env.advance_time(30)
    assert direct_messages(table) == []
    await table.env.advance_time(30)
    assert len(direct_messages(table)) == 1
    await table.env.advance_time(3600)
    assert len(direct_messages(table)) == MAX_UNATTENDED
    assert "has paused" in text_of(direct_messages(table)[-1])


async def test_rounds_run_a_timer_down_once_each_despite_back_and_undo(table):
    await start(table, 2, clock="fight rounds")
    await table.gm.run("initiative add", name="Ana")
    await pass_turns(table, 2)
    await table.gm.press(board(table), "Back")
    await pass_turns(table, 1)
    await table.gm.run("initiative undo")
    await pass_turns(table, 1)
    assert "in **1 round**" in (await table.gm.run("encounter status")).text
    await pass_turns(table, 1)
    await table.env.advance_time(1)
    assert len(direct_messages(table)) == 1


async def test_a_timer_may_announce_itself(table):
    await start(table, 1, announce=True)
    await table.gm.run("encounter tick")
    await table.env.advance_time(1)
    assert table.alice.sees().count("Encounter!\nWolves") == 1


async def test_a_reveal_that_cannot_be_posted_says_why_and_can_be_tried_again(table):
    await start(table, 1)
    card = await table.gm.run("encounter trigger")
    table.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    assert "I cannot post" in (await table.gm.press(card, "Reveal")).text
    await table.gm.press(card, "Reveal")
    await table.env.advance_time(60)
    assert table.alice.sees().count("Wolves") == 1


async def test_a_drawn_pack_of_saved_creatures_joins_the_tracker_in_one_press(table):
    await table.gm.run("npc save", name="Wolf", speed=14, hp="11")
    await saved(table, "d2 Road\n1. 2d4 Wolf\n2. A pedlar")
    await start(table, 1, name="Night", table="Road")
    table.dice.load(5, 1, 1, 2)
    card = await table.gm.run("encounter tick")
    again = await table.gm.pick(card.messages[0], "Night", menu="Not yet")
    await table.gm.press(card, "Add to tracker")
    assert "already in play" in (await table.gm.press(again, "Add to tracker")).text
    assert "`14` Wolf 3 · unhurt" in board_text(table)
    assert (await table.gm.run("initiative details")).text.count("11/11 HP") >= 3
    assert "3 combatants" in board_text(table)


async def test_the_most_timers_with_the_longest_names_fit(table):
    for number in range(20):
        await start(table, 1, name=f"{number:02}" + "*" * 58, unit="_" * 20)
    assert "at most 20" in (await start(table)).text
    assert len((await table.gm.run("encounter tick")).messages) == 21


async def test_a_pack_opens_a_brawl_or_joins_it_in_one_press_even_from_a_direct_message(table):
    await table.gm.run("npc save", name="Wolf")
    await start(table, name="2 Wolves", clock="real minutes", rule="1 in 1")
    await table.env.advance_time(61)
    assert (
        "sheet for Wolf" in (await table.gm.press(direct_messages(table)[0], "Add to brawl")).text
    )
    sheet = json.dumps({"body": 6, "ref": 8, "cool": 5}).encode()
    await table.gm.run("fighter import", file=("wolf.json", sheet), name="Wolf", npc=True)
    await table.gm.press(direct_messages(table)[0], "Add to brawl")
    lobby = table.alice.history()[-1]
    assert "Wolf 2" in text_of(lobby)

    await table.alice.press(lobby, "Join")
    await table.gm.press(lobby, "Start")
    await table.gm.press(await table.gm.run("encounter trigger"), "Add to brawl")
    assert "Wolf 4" in table.spectator.sees(arena(table))


async def test_the_card_asks_about_words_that_only_partly_fit(table):
    for name in ("Giant", "Rat"):
        await table.gm.run("npc save", name=name, speed=9)
    await start(table, 1, name="3 giant rats")
    card = await table.gm.run("encounter tick")
    assert "Add to tracker" not in card.text
    await table.gm.press(await table.gm.pick(card, "3 × Rat"), "Add to tracker")
    assert "Rat 3" in board_text(table)
    assert "Giant" not in board_text(table)
