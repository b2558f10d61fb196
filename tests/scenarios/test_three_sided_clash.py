"""Two players and the GM's villain, each for themselves, through a restart and a lost board."""

from tests.support.clashes import next_move, press, write_heroes
from tests.support.fights import arena, board, exported, up, verified
from tests.support.table import labels_of


async def test_a_three_sided_clash_survives_a_restart_while_the_defender_is_choosing(table):
    gm, alice, bob = table.gm, table.alice, table.bob
    await write_heroes(table)
    lobby = await gm.run("clash start", name="Teahouse", npcs="Jade Colossus")
    await alice.press(lobby, "Join")
    form = await bob.press(lobby, "Change hero or side")
    rock = form.form["components"][0]["component"]["options"][0]["value"]
    await bob.fill(form, fighter=[rock], side="Rock")
    await gm.press(lobby, "Start")
    assert "Teahouse" in arena(table).name

    await alice.pick(board(table), "Target: Rock")
    await alice.press(board(table), "Attack")
    assert up(table) is bob
    await table.restart()
    assert (await alice.press(board(table), "Looming")).private
    assert "against Looming d8" in (await bob.press(board(table), "Looming")).text

    await table.join("moderator", manage_messages=True).actor.delete(board(table))
    await bob.run("clash board", at=arena(table))
    while board(table):
        if any(label.startswith("Unleash") for label in labels_of(board(table))):
            await press(table, "Unleash")
        else:
            await next_move(table)

    record = await exported(table.spectator, "clash")
    summary = verified(record)
    assert {fighter["side"] for fighter in record["fighters"]} == {"Party", "Rock", "Enemies"}
    assert sorted(it["state"] for it in summary["fighters"].values()) == ["active", "out", "out"]
    assert f"Winner: {summary['winner']}." in table.spectator.sees()
