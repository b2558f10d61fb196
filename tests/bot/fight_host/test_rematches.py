"""A thread holds a bout and its rematches, and every command there means the one that is on."""

import pytest

from tests.bot.fight_host.test_first_minute import gm_removes
from tests.support.campaigns import elsewhere, export_of, import_into
from tests.support.dumps import dump
from tests.support.fights import (
    arena,
    board,
    both_move,
    concede,
    exported,
    move,
    rated_bout,
    start_bout,
    up,
)
from tests.support.table import labels_of, text_of


def ending(table):
    history = table.alice.history(arena(table))
    return next(message for message in reversed(history) if "Rematch" in labels_of(message))


async def statuses(table):
    return [fight["status"] for fight in (await dump(table.bot.database))["fight"]]


@pytest.fixture
async def offer(table):
    """Alice has won a rated bout, and Bob has asked for a rematch."""
    await rated_bout(table, table.alice, table.bob)
    return await table.bob.press(ending(table), "Rematch")


async def test_commands_in_a_rematch_leave_the_first_bout_alone(table, offer):
    thread, standings = arena(table), (await table.bob.run("fight leaderboard")).text
    assert "has not begun" in (await table.gm.run("fight undo", at=thread)).text
    assert (await exported(table.bob, at=thread))["steps"]
    await table.alice.press(offer, "Accept")
    assert "no move to undo" in (await table.gm.run("fight undo", at=thread)).text
    assert "Catch me up" in (await table.bob.run("fight board", at=thread)).text
    await table.gm.run("fight end", at=thread)
    assert await statuses(table) == ["over", "over"]
    await table.gm.run("fight undo", at=thread)
    assert await statuses(table) == ["over", "live"]
    assert (await table.bob.run("fight leaderboard")).text == standings


@pytest.mark.parametrize("command", ["fight", "clash"])
async def test_a_rematch_starts_once_and_its_result_reaches_the_channel(table, command):
    await table.alice.run(f"{command} spar")
    thread = arena(table)
    await concede(table.alice, command, at=thread)
    first = ending(table)
    await table.alice.press(first, "Rematch")
    again = await table.alice.press(first, "Rematch")
    assert again.private
    assert "already on" in again.text
    await concede(table.alice, command, at=thread)
    assert await statuses(table) == ["over", "over"]
    assert table.spectator.sees().count("see the finish") == 2


async def test_both_players_pressing_rematch_makes_one_offer(table, offer):
    assert "already on offer" in (await table.alice.press(ending(table), "Rematch")).text
    assert await statuses(table) == ["over", "lobby"]


async def test_a_rematch_moves_with_its_game(table, offer):
    await import_into(await elsewhere(table), await export_of(table))
    *_, first, rematch = (await dump(table.bot.database))["fight"]
    assert rematch["data"]["data"]["previous_fight_id"] == first["id"]


async def test_a_harder_opponent_comes_once_and_renames_the_thread(table):
    await table.alice.run("fight spar")
    await gm_removes(table, "Rookie")
    won = ending(table)
    card = (await table.alice.press(won, "Harder")).messages[0]
    assert "already on" in (await table.alice.press(won, "Harder")).text
    assert await statuses(table) == ["over", "live"]
    name = table.env.backend.get_channel(arena(table).id).name
    assert "Rookie" not in name
    assert name in text_of(card).replace("\\", "")


async def test_a_request_to_undo_names_the_move(table):
    await start_bout(table)
    mover = up(table)
    await move(table, lambda moves: "Defend")
    request = await table.alice.run("fight undo", at=arena(table))
    named = f"take back {mover.name}'s move (Defend) in **alice vs bob**"
    assert named in request.text.replace("\\", "")
    allowed = await table.bob.press(request, "Allow")
    assert named in allowed.messages[0].content.replace("\\", "")


async def test_a_gm_who_moves_for_a_player_is_named_and_the_bout_is_unrated(table):
    await start_bout(table)
    await both_move(table)
    player = up(table)
    moved = await table.gm.press(board(table), "Defend")
    assert f"gm, as GM, decides for {player.name}. The fight is now unrated." in moved.text
    await concede(table.bob, at=arena(table))
    assert "a GM stepped in" in table.spectator.sees()
    assert "no GM steps in" in (await table.bob.run("fight leaderboard")).text
