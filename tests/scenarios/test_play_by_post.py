"""Slow bouts and tournaments, over weeks and restarts."""

import pytest

from bot.fight_host import pace
from tests.support.fights import arena, board, both_move, concede, move, up, waiting
from tests.support.table import labels_of, pinged_by, text_of

HOUR, DAY = 3600, 86400


async def pings_during(table, seconds):
    """Time passes in steps, with a restart half way."""
    earlier = len(table.env.http_requests)
    for step in range(4):
        await table.env.advance_time(seconds / 4)
        if step == 1:
            await table.restart()
    return pinged_by(table.env.http_requests[earlier:])


def reminders(table, at):
    return [it for it in table.spectator.history(at) if it.content.startswith("⏰")]


def bracket(table):
    return next(it for it in reversed(table.spectator.history()) if "🏆 Cup" in text_of(it))


async def test_a_slow_bout_reminds_once_for_each_wait_and_ends_in_a_rated_forfeit(table):
    card = await table.alice.run("fight challenge", opponent=table.bob, pace="slow")
    assert "3 days for each move. This offer lapses <t:" in card.text
    assert await pings_during(table, 5 * DAY) == [table.bob.id]
    await table.bob.press(card, "Accept")
    thread = arena(table)
    await both_move(table)
    assert "your move, due <t:" in board(table).content

    first, second = up(table), waiting(table)
    assert await pings_during(table, 2 * DAY + HOUR) == [first.id]
    (reminder,) = reminders(table, thread)
    assert "\n" not in reminder.content
    assert "It is round 2. " + second.name in reminder.content
    await table.spectator.run("fight board")
    assert await pings_during(table, 20 * HOUR) == []
    assert "Forfeit" not in table.spectator.sees(thread)
    await first.press(reminder, "Stop pinging me")
    await both_move(table)

    assert await pings_during(table, 14 * DAY) == [second.id]
    assert len(reminders(table, thread)) == 2
    await second.press(thread.last_message, "Forfeit")
    assert f"{second.name} 1516 (+16)" in table.spectator.sees()
    assert "Pace: slow" in labels_of(await first.press(thread.last_message, "Rematch"))


@pytest.mark.parametrize("command", ["fight", "clash"])
async def test_a_change_that_is_no_move_does_not_put_the_deadline_back(table, command):
    card = await table.alice.run(f"{command} challenge", opponent=table.bob, pace="slow")
    await table.bob.press(card, "Accept")
    thread, late, other = arena(table), up(table), waiting(table)

    async def stall():
        panel = await late.press(board(table), "More")
        if command == "clash":
            await late.pick(await late.press(panel, "Standing answer"), "Kung Fu")
        else:
            await late.pick(panel, "I will play")

    await table.env.advance_time(DAY)
    await stall()
    assert await pings_during(table, 2 * DAY + HOUR) == [late.id, other.id]
    await stall()
    assert await pings_during(table, HOUR) == [other.id]
    assert "claimed a forfeit" in (await other.press(thread.last_message, "Forfeit")).text


async def test_a_change_of_pace_must_be_accepted_and_an_offer_lapses(table):
    card = await table.alice.run("clash challenge", opponent=table.bob)
    card = await table.bob.press(card, "Pace: live")
    assert "for your opponent to accept" in (await table.bob.press(card, "Accept")).text
    assert await pings_during(table, 7 * DAY) == [table.alice.id]
    assert "Lapsed" in table.spectator.sees()


async def test_a_slow_tournament_never_sits_in_silence(table):
    gm, alice, bob, spectator = players = (table.gm, table.alice, table.bob, table.spectator)
    card = await gm.run("fight tournament", name="Cup", pace="slow")
    for player in players:
        await player.press(card, "Enter")
    card = await gm.press(card, "Make the draw")
    assert card.text.count(", due <t:") == 2
    (line,) = (it for it in card.message.content.splitlines() if f"<@{spectator.id}>" in it)
    absent = next(it for it in (gm, alice, bob) if f"<@{it.id}>" in line)
    winner, loser = (it for it in (gm, alice, bob) if it is not absent)

    challenge = await winner.press(card, "Fight my match")
    assert "Pace: slow" in labels_of(challenge)
    await loser.press(challenge, "Accept")
    await table.env.advance_time(DAY)
    await move(table, lambda moves: "Defend")
    await concede(loser)
    assert sorted(await pings_during(table, 4 * DAY)) == sorted([absent.id, spectator.id])

    await absent.press(await spectator.press(bracket(table), "Fight my match"), "Decline")
    assert sorted(await pings_during(table, 2 * DAY)) == sorted([winner.id, spectator.id])
    assert f"Out for missing a deadline: {absent.name}" in text_of(bracket(table))

    assert sorted(await pings_during(table, 14 * DAY)) == sorted([winner.id, spectator.id])
    assert len(reminders(table, table.channel)) == 2
    assert "is the champion!" in bracket(table).content
    assert await pings_during(table, 14 * DAY) == []


async def test_a_change_that_is_no_move_does_not_put_a_matchs_deadline_back(table):
    card = await table.gm.run("fight tournament", name="Cup", pace="slow")
    for player in (table.alice, table.bob):
        await player.press(card, "Enter")
    card = await table.gm.press(card, "Make the draw")
    await table.bob.press(await table.alice.press(card, "Fight my match"), "Accept")
    late, live = up(table), board(table)
    await table.env.advance_time(2 * DAY)
    await late.pick(await late.press(live, "More"), "I will play")
    await pings_during(table, pace.TO_BEGIN["slow"] - DAY)
    assert f"Out for missing a deadline: {late.name}" in text_of(bracket(table))
