"""A bout and a brawl from first command to result, each across a restart."""

from random import Random

from tests.support.fights import arena, board, exported, move, play_out, start_bout, verified
from tests.support.table import text_of


def at_most_two_calls_on_the_token(answer):
    return len(answer.calls) <= 2 and not any("/channels/" in call.path for call in answer.calls)


async def test_two_people_fight_a_bout_in_a_thread_while_a_third_watches(new_table):
    table = new_table
    await start_bout(table)
    thread = arena(table)
    assert thread.name == "alice vs bob"

    choose = Random(3).choice
    ordinary = [await move(table, lambda moves: "Defend") for _ in range(3)]
    before = text_of(board(table))
    await table.restart()
    assert text_of(board(table)) == before
    *more, _ = await play_out(table, choose)
    assert all(map(at_most_two_calls_on_the_token, ordinary + more))

    record = await exported(table.spectator, at=thread)
    summary = verified(record)
    assert summary["over"]
    assert len(record["steps"]) == len(ordinary) + len(more) + 1
    assert " + reflexes 7 + " in table.spectator.sees(thread)
    result = text_of(table.spectator.history()[-1])
    assert f"{summary['winner']} wins" in result
    assert f"in round {summary['round']}" in result


async def test_a_gm_runs_an_armed_brawl_against_two_players(table):
    lobby = await table.gm.run("fight brawl", name="Alley", npcs="2 Brawler")
    await table.alice.press(lobby, "Join")
    form = await table.bob.press(lobby, "Change fighter or side")
    await table.bob.fill(form, fighter=["Kicker"], side="party", Armour=["leather jacket"])
    lobby = await table.gm.run("fight add", npc="Striker", weapon="crowbar")
    assert "crowbar" in lobby.text
    await table.gm.press(lobby, "Start")
    assert arena(table).name == "Alley"

    first = await move(table)
    await table.restart()
    *more, _ = await play_out(table, Random(5).choice)
    assert all(map(at_most_two_calls_on_the_token, [first, *more]))

    record = await exported(table.gm)
    sides = {fighter["name"]: fighter["side"] for fighter in record["fighters"]}
    assert sides == {
        "Brawler 1": "Enemies",
        "Brawler 2": "Enemies",
        "alice": "Party",
        "bob": "Party",
        "Striker": "Enemies",
    }
    assert f"Victory for {verified(record)['winner']}" in text_of(table.spectator.history()[-1])
