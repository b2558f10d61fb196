"""Every tool writes to the game's one log, and each undo command is a filter on it."""

from storage.documents import log
from storage.documents.log_trimming import UNDO_DEPTH
from tests.support.dumps import dump
from tests.support.fights import move, start_bout


async def entries(table):
    rows = (await dump(table.bot.database))["log_entry"]
    return [row | row["data"]["data"] for row in rows if row["topic"] != "game"]


async def test_each_change_is_one_entry_with_who_when_what_and_for_whom(table):
    gm, alice = table.gm, table.alice
    await alice.run("supply add", name="Rope")
    await alice.run("gear give", item="laser", character="Zara")
    await gm.run("gear give", item="suit", character="Orc")
    await table.env.advance_time(60)
    table.dice.load(45, 1)
    await alice.run("gear fire", skill=90, range=5, target="Orc")
    await alice.run("gear fire", range=9999)
    await gm.run("initiative add", name="Lich", hidden=True)

    logged = await entries(table)
    assert [(it["user_id"], it["what"], it["audience"]) for it in logged] == [
        (alice.id, "adding Rope", "table"),
        (alice.id, "handing out gear", "table"),
        (gm.id, "handing out gear", "gm"),
        (alice.id, "Zara's Laser rifle on Orc", "table"),
        (gm.id, "adding Lich (hidden)", "gm"),
    ]
    assert round(logged[3]["at"] - logged[2]["at"]) == 60
    steps = (await dump(table.bot.database))["progress_history"]
    assert sum(it["entry_id"] == logged[3]["id"] for it in steps) == 2


async def test_an_undo_takes_back_only_its_own_tools_entry(table):
    gm = table.gm
    await gm.run("momentum gain", dice=2)
    await gm.run("initiative add", name="Orc")
    await gm.run("gear give", item="suit", character="Orc")
    await gm.run("momentum undo")
    assert [it["undone"] for it in await entries(table)] == [True, False, False]
    assert "nothing to undo" in (await gm.run("momentum undo")).text


async def test_a_fight_logs_only_its_start_and_end(table):
    await start_bout(table)
    await move(table)
    await table.bob.press(await table.bob.run("fight concede"), "Yes")
    assert [it["what"] for it in await entries(table)] == [
        "the start of alice vs bob",
        "the end of alice vs bob, won by alice",
    ]


async def test_the_log_is_bounded_but_keeps_what_can_be_undone(table, monkeypatch):
    monkeypatch.setattr(log, "KEPT_ENTRIES", UNDO_DEPTH + 2)
    await table.gm.run("gear give", item="suit", character="Orc")
    for _ in range(UNDO_DEPTH + 10):
        await table.gm.run("momentum gain", dice=1)
    assert len(await entries(table)) == UNDO_DEPTH + 3
    assert "took back handing out gear" in (await table.gm.run("gear undo")).text


async def test_erasing_a_user_takes_the_entries_that_name_them_and_spares_others_undo(table):
    gm, alice = table.gm, table.alice
    await gm.run("supply add", name="Rope")
    await alice.run("supply restock", name="Rope", die="d12")
    await alice.run("initiative join", name="Zara")
    await gm.run("initiative remove", name="Zara")
    for number in range(UNDO_DEPTH):
        await gm.run("initiative add", name=f"Orc{number}")
    await alice.press(await alice.press(await alice.run("privacy"), "Erase"), "Erase everywhere")

    stored = str(await dump(table.bot.database))
    assert "Zara" not in stored
    assert str(alice.id) not in stored
    assert "**d8**" in (await gm.run("supply undo")).text
