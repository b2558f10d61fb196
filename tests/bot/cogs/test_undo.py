from tests.support import trackers
from tests.support.dumps import dump
from tests.support.table import labels_of, text_of


async def test_it_takes_back_any_tools_change_and_marks_the_announcement(table):
    await table.gm.run("supply add", name="Torches")
    table.dice.load(1)
    await table.alice.run("supply use", name="Torches")
    answer = await table.gm.run("undo")
    assert answer.private
    assert f"Took back the roll of 1 for Torches, by <@{table.alice.id}>" in answer.text
    marked = table.spectator.history()[-1]
    assert "Undone by" in marked.content
    assert not labels_of(marked)
    assert "**d8**" in (await table.bob.run("supply list")).text

    await table.gm.pick(answer, "Adding Torches")
    assert "None yet" in (await table.bob.run("supply list")).text


async def test_removing_a_supply_can_be_undone(table):
    await table.gm.run("supply add", name="Rope", die="d12")
    await table.gm.run("supply remove", name="Rope")
    assert await table.gm.suggestions("supply use", "name") == []
    await table.gm.run("undo")
    assert "**d12**" in (await table.bob.run("supply list")).text


async def test_two_players_each_have_arrows(table):
    for player, die in ((table.alice, "d6"), (table.bob, "d12")):
        assert (
            "**Arrows**"
            in (await player.run("supply add", name="Arrows", die=die, personal=True)).text
        )
    assert "on the d12" in (await table.bob.run("supply use", name="arrows")).text
    assert "on the d6" in (await table.alice.run("supply use", name="arrows")).text
    assert "already has" in (await table.bob.run("supply add", name="Arrows", personal=True)).text


async def test_a_player_undoes_their_own_but_asks_the_gm_about_a_roll(table):
    await table.alice.run("supply add", name="Arrows")
    assert "nothing of yours" in (await table.bob.run("undo")).text
    await table.alice.run("supply use", name="Arrows")
    question = await table.alice.run("undo")
    assert question.pings == [table.gm.id]
    assert "Only the GM" in (await table.alice.press(question, "Allow")).text
    assert "consent" in (await table.gm.press(question, "Allow")).text
    assert "Took back adding Arrows." in (await table.alice.run("undo")).text


async def test_a_change_that_a_later_one_depends_on_is_refused(table):
    await table.gm.run("supply add", name="Torches")
    await table.gm.run("supply restock", name="Torches", die="d12")
    await table.gm.run("game gm", member=table.bob)
    answer = await table.gm.run("undo")
    assert "a change of GM, which I cannot take back. Change the GMs again" in answer.text
    before = await dump(table.bot.database)
    assert "depends on it" in (await table.gm.pick(answer, "Adding Torches")).text
    assert await dump(table.bot.database) == before


async def test_undoing_a_secret_shows_the_table_nothing(table):
    await table.gm.run("initiative start")
    await table.gm.run("initiative add", name="Goon")
    seen = table.spectator.sees()
    await table.gm.run("initiative add", name="Wraith", hidden=True)
    await table.gm.run("encounter start", name="Basilisk")
    for secret in ("Basilisk", "Wraith"):
        assert secret in (await table.gm.run("undo")).text
    assert table.spectator.sees() == seen
    await table.gm.run("undo")
    assert "Goon" not in text_of(trackers.board(table))
