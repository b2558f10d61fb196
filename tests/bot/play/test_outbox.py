"""What is committed but not posted is posted later, whichever feature it belongs to."""

import pytest


async def tracker(table):
    await table.gm.run("initiative start")
    return lambda: table.gm.run("initiative add", name="Orc"), "Orc"


async def clue(table):
    await table.gm.run("mystery example")
    await table.gm.run("mystery reveal", clue="neatly unbolted")
    return lambda: table.gm.run("mystery reveal", clue="Supper"), "Supper"


async def encounter(table):
    await table.gm.run("encounter start", name="Wolves")
    card = await table.gm.run("encounter trigger")
    return lambda: table.gm.press(card, "Reveal"), "Wolves"


@pytest.mark.parametrize("prepare", [tracker, clue, encounter])
@pytest.mark.parametrize("restart", [False, True])
async def test_a_post_that_failed_goes_out_once(table, prepare, restart):
    change, news = await prepare(table)
    table.env.inject_error("POST", "/channels/*/messages", status=500, times=1)
    assert "is saved" in (await change()).text
    assert news not in table.spectator.sees()

    await (table.restart() if restart else table.env.advance_time(2))
    shown = table.spectator.sees()
    assert news in shown
    await table.restart()
    await table.env.advance_time(60)
    assert table.spectator.sees() == shown
