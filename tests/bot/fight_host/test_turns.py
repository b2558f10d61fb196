import re

import pytest

from tests.support.fights import (
    arena,
    board,
    exported,
    move,
    moves_on,
    start_bout,
    up,
    verified,
    waiting,
)
from tests.support.table import controls_of, labels_of, pinged_by, text_of


@pytest.fixture
async def bout(table):
    await start_bout(table)
    return table


def defend(_moves):
    return "Defend"


async def put(table, name, **fields):
    """Use the GM's hand on a fighter."""
    panel = await table.gm.pick(await table.gm.press(board(table), "More"), name, menu="GM's hand")
    label = "Set position" if "position" in fields else "Set damage"
    return await table.gm.fill(await table.gm.press(panel, label), **fields)


async def test_only_legal_moves_are_offered_each_with_its_chance(bout):
    assert moves_on(board(bout)) == [
        "Strike 45%",
        "Dirty shot 10%",
        "Kick 45%",
        "Clinch 45%",
        "Defend",
    ]
    assert [it.label for it in board(bout).components[-1].children] == [
        "Coach",
        "Catch me up",
        "More",
    ]


async def test_only_the_owner_or_a_gm_moves(bout):
    for outsider in (waiting(bout), bout.spectator):
        refusal = await outsider.press(board(bout), "Strike")
        assert refusal.private
        assert f"It is {up(bout).name}'s move" in refusal.text
    assert not (await bout.gm.press(board(bout), "Defend")).private


async def test_a_gm_in_a_bout_has_only_a_players_rights(table):
    await table.alice.press(await table.gm.run("fight challenge", opponent=table.alice), "Accept")
    if up(table) is table.gm:
        await move(table, defend)
    assert (await table.gm.press(board(table), "Strike")).private
    await move(table, defend)
    assert "do you allow it?" in (await table.gm.run("fight undo")).text


async def test_the_pressed_board_becomes_the_account_and_the_next_player_is_pinged(bout):
    await bout.env.advance_time(120)
    second = waiting(bout)
    answer = await move(bout, lambda moves: "Strike")
    account, new_board = answer.messages
    assert re.search(
        r"-# Attack: rolled \d+ \+ reflexes 7 \+ Strike 3 = \d+\n-# Defence", account.content
    )
    assert (account.embeds, account.attachments, labels_of(account)) == ([], [], [])
    assert "Round 1" in account.content, "what the board carried above it stays"
    assert "👉" not in account.content
    assert new_board.attachments[0].description
    assert answer.pings == [second.id] or up(bout) is not second


async def test_nobody_is_pinged_who_has_just_moved_or_has_opted_out(bout):
    await waiting(bout).run("game pings", on=False)
    await bout.env.advance_time(120)
    assert (await move(bout, defend)).pings == []
    assert (await move(bout, defend)).pings == []


async def test_an_old_button_changes_nothing_and_says_why(bout):
    old = board(bout)
    bout.env.inject_error("GET", "*/messages/*", status=403, code=50013)
    await up(bout).run("fight board", at=arena(bout))
    await move(bout, defend)
    refusal = await up(bout).press(old, "Strike")
    assert refusal.private
    assert "has moved on" in refusal.text
    assert len((await exported(bout.alice))["steps"]) == 1


async def test_a_hold_asks_whether_to_force_it(bout):
    await put(bout, up(bout).name, position=["top"], partner=[waiting(bout).name])
    asked = await up(bout).press(board(bout), "Choke")
    assert moves_on(asked.message) == ["Choke (force it) 85%", "Choke (hold only) 85%"]
    await up(bout).press(board(bout), "Back")
    await move(bout, lambda moves: "Choke (hold" if len(moves) == 2 else "Choke")
    step = (await exported(bout.alice))["steps"][-1]
    assert (step["move"], step["force"]) == ("choke", False)


async def test_a_called_shot_is_one_pick_from_the_menu(bout):
    await up(bout).pick(board(bout), "Kick (at the head)")
    assert (await exported(bout.alice))["steps"][0]["location"] == "head"


async def test_tapping_out_asks_first(bout):
    quitter, other = up(bout), waiting(bout)
    question = await quitter.press(await quitter.press(board(bout), "More"), "Tap out")
    assert question.private
    await quitter.press(question, "Fight on")
    assert board(bout)
    more = await quitter.press(board(bout), "More")
    await quitter.press(await quitter.press(more, "Tap out"), "Yes")
    record = await exported(other)
    assert (verified(record)["winner"], record["steps"][0]["move"]) == (other.name, "tap")
    assert board(bout) is None


async def test_a_player_concedes_off_turn_but_a_spectator_cannot(bout):
    winner, quitter = up(bout), waiting(bout)
    assert "no fighter" in (await bout.spectator.run("fight concede")).text
    await quitter.press(await quitter.run("fight concede"), "Yes")
    assert f"{winner.name} wins" in text_of(bout.spectator.history()[-1])


async def test_the_gms_hand_is_shown_in_the_log_and_is_the_gms_alone(bout):
    assert "GM's hand" not in (await bout.alice.press(board(bout), "More")).text
    assert "“lots” will not do" in (await put(bout, "bob", nonlethal="lots", lethal="0")).text
    await put(bout, "bob", nonlethal="9", lethal="2")
    assert "bob: 11 damage, 2 lethal" in text_of(board(bout))
    assert "⚖️" in board(bout).content
    assert (await exported(bout.bob))["steps"][0]["move"] == "gm_damage"


async def test_someone_who_walks_away_can_be_skipped_and_then_forfeited(bout):
    absent, present = up(bout), waiting(bout)
    await bout.env.advance_time(599)
    assert "Skip their turn" not in present.sees(arena(bout))
    await bout.restart()
    await bout.env.advance_time(1)
    offer = present.history(arena(bout))[-1]
    assert pinged_by(bout.env.http_requests[-1:]) == [absent.id]
    assert (await bout.spectator.press(offer, "Forfeit")).private
    assert (await absent.press(offer, "Skip")).private
    await present.press(offer, "Skip")
    await move(bout, defend)

    await bout.env.advance_time(600)
    await present.press(present.history(arena(bout))[-1], "Forfeit")
    assert verified(await exported(present))["winner"] == present.name


async def test_the_offer_to_skip_dies_when_they_come_back(bout):
    await bout.env.advance_time(600)
    offer, present = bout.alice.history(arena(bout))[-1], waiting(bout)
    await move(bout, defend)
    assert "has moved on" in (await present.press(offer, "Forfeit")).text


async def test_a_player_hands_their_fighter_to_the_autopilot(bout):
    away = up(bout)
    await away.pick(await away.press(board(bout), "More"), "Autopilot: novice")
    assert board(bout) is None or up(bout) is not away
    assert (await exported(away))["steps"][0]["by"] == away.name


async def test_the_coach_explains_every_option_in_private(bout):
    advice = await bout.spectator.press(board(bout), "Coach")
    assert advice.private
    assert all(word in advice.text for word in ("⭐ **", "45% to succeed", "to stun", "reflexes 7"))


async def test_a_game_can_turn_odds_and_pictures_off(table):
    await table.change_setting("Fights and clashes", "Odds", "Off")
    await table.change_setting("Fights and clashes", "Pictures", "Off")
    await start_bout(table)
    assert "%" not in table.alice.sees() + table.alice.sees(arena(table))
    assert "Coach" not in labels_of(board(table))
    assert board(table).attachments == []


async def test_a_spectator_catches_up_and_calls_the_winner(bout):
    await move(bout, defend)
    summary = await bout.spectator.press(board(bout), "Catch me up")
    assert summary.private
    assert "Chance to win" in summary.text
    await bout.spectator.pick(summary, "alice")
    assert controls_of((await bout.alice.press(board(bout), "Catch me up")).message) == []
    await bout.bob.press(await bout.bob.run("fight concede"), "Yes")
    result = bout.alice.history()[-1]
    assert f"Called it: <@{bout.spectator.id}> at " in text_of(result)
    assert result.attachments[0].filename == "recap.png"
