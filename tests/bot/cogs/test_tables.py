from pathlib import Path

import pytest

from storage.features import random_tables
from tests.support.random_tables import pasted, saved
from tests.support.table import labels_of

MARSH = (Path(__file__).parents[2] / "inputs" / "marsh.md").read_bytes()
ROAD = "d2 Road\n1. 2d4 wolves\n2. A letter from [[Traitors]]"
TRAITORS = "Traitors:\nThe bishop\nThe cook"


async def exported(person, **options):
    answer = await person.run("table export", **options)
    assert answer.private
    return await answer.message.attachments[0].read()


async def test_a_file_is_previewed_and_saved_only_when_asked(table):
    preview = await table.gm.run("table import", file=("marsh.md", MARSH))
    assert preview.private
    assert "`3–5` Downpour · 25%" in preview.text
    assert "heron king" in (await table.gm.pick(preview, "Things in")).text
    assert await table.gm.suggestions("table roll", "name") == []
    await table.restart()
    assert "Saved" in (await table.gm.press(preview, "Save, hidden")).text
    assert len(await table.gm.suggestions("table roll", "name")) == 3
    assert "3 tables" in (await table.gm.run("table list")).text


async def test_cancelling_saves_nothing(table):
    preview = await pasted(table, "d6 Sky\n1-2 Sun\n4-6 Rain")
    assert "no row has 3" in preview.text
    await table.gm.press(preview, "Cancel")
    assert "no tables yet" in (await table.gm.run("table list")).text


async def test_a_paste_that_cannot_be_read_is_handed_back(table):
    answer = await pasted(table, "d4,Foe\n2-Jan,Rats\n3-4,Bats")
    assert answer.private
    assert "line 2" in answer.text
    assert "Rats" in str((await table.gm.press(answer, "Fix it")).form)


async def test_a_name_in_use_is_replaced_or_kept(table):
    await saved(table, "Sun\nRain", name="Sky")
    await table.gm.press(await pasted(table, "Fog\nHail", name="sky"), "Keep both")
    await table.gm.press(await pasted(table, "Snow\nSleet", name="Sky"), "Replace, hidden")
    assert await table.gm.suggestions("table show", "name") == ["Sky", "sky 2"]
    assert "Snow" in (await table.gm.run("table show", name="Sky")).text


async def test_a_hidden_table_is_rolled_in_private_and_revealed_without_its_name(table):
    await saved(table, ROAD)
    table.dice.load(1, 2, 3)
    rolled = await table.gm.run("table roll", name="road")
    assert rolled.private
    assert "2d4 → 5" in rolled.text
    await table.gm.press(rolled, "Reveal")
    assert "5 wolves" in table.spectator.sees()
    assert "Road" not in table.spectator.sees()


async def test_players_cannot_tell_a_hidden_table_from_none(table):
    async def attempts():
        commands = ("roll", "show", "export", "delete", "share", "shuffle")
        answers = [await table.alice.run(f"table {it}", name="Trai") for it in commands]
        answers += [await table.alice.run(f"table {it}") for it in ("list", "export", "import")]
        assert all(answer.private for answer in answers)
        suggested = [await table.alice.suggestions(f"table {it}", "name") for it in commands]
        return [answer.text for answer in answers], suggested

    before = await attempts()
    await saved(table, TRAITORS)
    assert await attempts() == before


async def test_a_shared_table_gives_away_no_hidden_one(table):
    await saved(table, f"{ROAD}\n\n{TRAITORS}")
    assert "Traitors" in (await table.gm.run("table share", name="Road")).text
    table.dice.load(2, 2, 1)
    rolled = await table.alice.run("table roll", name="Road")
    assert not rolled.private
    assert "A letter from (ask the GM)" in rolled.text
    by_gm = await table.gm.press(rolled, "Roll again")
    assert by_gm.private
    assert "A letter from The bishop" in by_gm.text
    await table.alice.run("table show", name="Road")
    seen = table.alice.sees() + (await exported(table.alice)).decode()
    assert "Traitors" not in seen
    assert "bishop" not in seen

    await table.gm.run("table share", name="Traitors")
    table.dice.load(2, 2)
    assert "from The cook" in (await table.bob.press(rolled, "Roll again")).text
    await table.gm.run("table share", name="Road", shared=False)
    assert "not yours to see" in (await table.bob.press(rolled, "Roll again")).text


async def test_a_deck_remembers_across_a_restart(table):
    await saved(table, "Sun\nMoon\nStar", name="Deck")
    await table.gm.run("table shuffle", name="Deck", repeats=False)
    table.dice.load(1, 1, 1)
    assert "• Sun\n• Moon" in (await table.gm.run("table roll", name="Deck", times=2)).text
    await table.restart()
    assert "1 left" in (await table.gm.run("table list")).text
    assert "Star" in (await table.gm.run("table roll", name="Deck")).text
    await table.gm.run("table shuffle", name="Deck")
    assert "3 left" in (await table.gm.run("table list")).text


@pytest.mark.parametrize("format", ["Markdown", "Foundry"])
async def test_an_export_can_be_imported_again(table, format):
    await table.gm.press(await table.gm.run("table import", file=("a.md", MARSH)), "Save")
    content = await exported(table.gm, format=format)
    await table.gm.press(await table.gm.run("table import", file=("a", content)), "Replace")
    assert await exported(table.gm, format=format) == content


async def test_deleting_asks_first(table):
    await saved(table, ROAD)
    await table.gm.press(await table.gm.run("table delete", name="Road"), "Keep it")
    await table.gm.press(await table.gm.run("table delete", name="Road"), "Delete")
    assert "no table called" in (await table.gm.run("table roll", name="Road")).text


async def test_the_largest_things_fit_and_ping_nobody(table):
    entry = f"@everyone <@{table.bob.id}> " + "🐉_" * 2500
    lines = [f"!import-table-item --{'_🐉' * 48}{n // 3} --{entry} --{n % 3}" for n in range(90)]
    preview = await table.gm.run("table import", file=("a.txt", "\n".join(lines).encode()))
    assert "warnings.txt" in preview.text
    await table.gm.press(preview, "Save and share")
    name = (await table.alice.suggestions("table roll", "name"))[0]
    listing = await table.alice.press(await table.alice.run("table list"), "Next")
    assert listing.text.count("entries") == 12
    await table.alice.run("table show", name=name)
    rolled = await table.alice.run("table roll", name=name, times=20, private=True)
    revealed = await table.alice.press(rolled, "Reveal")
    assert revealed.pings == []
    assert (await revealed.message.attachments[0].read()).decode().count(entry) == 20


async def test_a_long_table_has_pages_and_is_not_loaded_for_a_list(table, monkeypatch):
    rows = "\n".join(f"{n},Thing {n}" for n in range(1, 1001))
    await table.gm.press(
        await table.gm.run("table import", file=("big.csv", rows.encode())), "Save"
    )
    last = await table.gm.press(await table.gm.run("table show", name="big", page=49), "Next")
    assert "`1000` Thing 1000" in last.text
    assert "Next (50/50)" in labels_of(last)
    monkeypatch.setattr(random_tables, "ROWS", None)
    assert "1,000 entries" in (await table.gm.run("table list")).text
    assert await table.gm.suggestions("table roll", "name") == ["big"]


async def test_a_game_that_is_full_saves_none_of_an_import(table, monkeypatch):
    monkeypatch.setattr(random_tables, "MAX_GAME_BYTES", 70)
    answer = await table.gm.press(await pasted(table, f"{ROAD}\n\n{TRAITORS}"), "Save")
    assert "Delete some first" in answer.text
    assert await table.gm.suggestions("table roll", "name") == []


async def test_the_preview_leaves_tables_out_and_rolls_columns_apart(table):
    text = "# Ferry\n|d2|Hull|Cargo|\n|-|-|-|\n|1|Reed|Geese|\n|2|Tin|Salt|\n\n"
    preview = await pasted(table, text + "# Sky\n|d2|A|\n|-|-|\n|1|Sun|\n|2|Rain|")
    preview = await table.gm.press(preview, "Roll for each column")
    assert "Hull: Reed; Cargo: Salt" in preview.text
    preview = await table.gm.press(await table.gm.pick(preview, "Sky"), "Leave this one out")
    assert "Saved **Ferry**," in (await table.gm.press(preview, "Save, hidden")).text
    table.dice.load(3)
    assert "Hull: Tin; Cargo: Geese" in (await table.gm.run("table roll", name="Ferry")).text


async def test_a_modifier_reaches_a_row_past_the_die(table):
    await saved(table, "3d6 Mood\n3-18 Calm\n19+ Furious")
    table.dice.load(216, 216)
    rolled = await table.gm.run("table roll", name="Mood", modifier=2)
    assert "Furious\n3d6 +2 → 20" in rolled.text
    assert "Furious" in (await table.gm.press(rolled, "Roll again")).text
