import json

import pytest

from bot.core import open_forms
from tests.support.dumps import dump
from tests.support.heroes import LARGEST, import_hero

SARAH = {
    "name": "Sarah",
    "traits": "Boxing d10: Haymaker, Jab\nFast On Her Feet d8\nPerceptive d8",
    "external": "Gloves d6",
    "form": ["speedy"],
}


async def create(person, **changes):
    return await person.fill(await person.run("hero create"), **SARAH | changes)


async def test_a_hero_is_written_in_one_form_and_shown_to_others(new_table):
    card = await create(new_table.alice)
    assert card.private
    assert "`d10` **Boxing** · Haymaker +2, Jab +2" in card.text
    assert "budget" not in card.text
    seen = await new_table.bob.run("hero show", name="sar")
    assert "Speedy" in seen.text
    assert "Edit" not in seen.text
    assert "Sarah" in (await new_table.bob.run("hero list")).text


async def test_a_faulty_form_keeps_what_was_typed_across_a_restart(table):
    refused = await create(table.alice, traits="Boxing d20: Haymaker")
    assert "has a d20" in refused.text
    await table.restart()
    form = await table.alice.press(refused, "Fix it")
    assert "Boxing d20: Haymaker" in json.dumps(form.form)
    assert "Boxing" in (await table.alice.fill(form, **SARAH)).text


async def test_editing_keeps_the_details_and_only_the_owner_may(table):
    alice = table.alice
    details = await alice.press(await create(alice), "Speed")
    card = await alice.fill(details, speed="0", energy="2", deadly=["yes"])
    card = await alice.fill(await alice.press(card, "Edit"), **SARAH | {"name": "Sara"})
    assert "Sara\n" in card.text
    assert "Energy 2 · Deadly weapon" in card.text
    for command in ("hero edit", "hero delete"):
        assert "no hero called" in (await table.gm.run(command, name="Sara")).text


async def test_a_change_of_details_is_logged_like_any_other_edit(table):
    details = await table.alice.press(await create(table.alice), "Speed")
    await table.alice.fill(details, speed="0", energy="2")
    assert "editing the hero Sarah" in str((await dump(table.bot.database))["log_entry"])


async def test_a_name_is_not_taken_twice_and_deleting_asks_first(table):
    alice = table.alice
    await alice.run("hero create", start_from="Iron Ox", name="Sarah")
    assert "already a hero" in (await create(alice)).text
    await alice.press(await alice.run("hero delete", name="Sarah"), "Delete")
    assert await alice.suggestions("hero edit", "name") == []


async def test_a_copy_of_a_ready_made_hero_is_found_before_the_original(table):
    await table.alice.run("hero create", start_from="Iron Ox")
    assert "Edit" in (await table.alice.run("hero show", name="iron")).text


async def test_the_gm_sets_the_budget_and_approves_powers_as_they_are(table):
    strong = {"traits": "Boxing d12", "powers": "Comet (2): 2d6"}
    card = await create(table.alice, **strong)
    assert "traits d12 (allowed: d10, d8, d8)" in card.text
    assert "⏳" in card.text
    assert "Only the GM" in (await table.alice.run("hero budget", traits="d12")).text
    assert "Only the GM" in (await table.alice.run("hero approve", name="Sarah")).text

    assert "d12, d8, d8" in (await table.gm.run("hero budget", traits="d12, 2d8")).text
    await table.gm.run("hero approve", name="Sarah")
    card = await table.alice.run("hero show", name="Sarah")
    assert "budget" not in card.text
    assert "⏳" not in card.text
    form = await table.alice.press(card, "Edit")
    card = await table.alice.fill(form, **SARAH | {"powers": "Comet (2): 9d6"})
    assert "⏳" in card.text


async def test_an_npc_is_the_gms_secret(table):
    await table.gm.run("hero create", start_from="Storm Empress", name="The Heir", npc=True)
    assert "The Heir" not in await table.alice.suggestions("hero show", "name")
    assert "Lightning" not in (await table.alice.run("hero show", name="The Heir")).text
    assert "Heir" not in (await table.alice.run("hero list")).text
    assert "Only the GM" in (await table.alice.run("hero create", npc=True)).text


async def test_the_largest_hero_fits_and_survives_a_file_and_its_form(table):
    card = await import_hero(table.alice, LARGEST)
    assert (await table.alice.press(card, "Edit")).form
    exported = await table.bob.run("hero export", name=LARGEST["name"])
    content = await exported.message.attachments[0].read()
    assert json.loads(content).items() >= LARGEST.items()
    assert (await table.bob.run("hero import", file=("hero.json", content))).text == card.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Boxing d10", "not valid JSON"),
        (b'{"sheet": "fighter"}', "does not hold a hero"),
        (b'{"name": "A", "traits": {"B": 7}}', "traits.B"),
        (b'{"name": "A", "traits": {"B": 8}, "knack": {}}', "no field called “knack”"),
    ],
)
async def test_a_bad_file_names_its_fault(table, content, cause):
    refused = await table.alice.run("hero import", file=("hero.json", content))
    assert refused.private
    assert cause in refused.text


async def test_the_authors_traits_paste_as_they_stand(table):
    traits = "Boxing [d10], Fast On Her Feet [d8]\n• Tall, Dark - d6 (Loom, Lurk)"
    card = (await create(table.alice, traits=traits)).text
    for shown in ("`d10` **Boxing**", "**Fast On Her Feet**", "**Tall, Dark** · Loom +2, Lurk +2"):
        assert shown in card


async def test_a_second_editor_of_the_details_is_stopped_and_may_then_overwrite(table):
    alice, card = table.alice, await create(table.alice)
    first, second = await alice.press(card, "Speed"), await alice.press(card, "Speed")
    await alice.fill(first, speed="5", energy="1")
    refused = await alice.fill(second, speed="7", energy="2")
    assert "changed while the form was open" in refused.text
    assert "Speed 5" in (await alice.run("hero show", name="Sarah")).text
    mended = await alice.fill(await alice.press(refused, "Fix it"), speed="7", energy="2")
    assert "Speed 7" in mended.text


async def test_a_form_that_was_open_over_a_restart_still_comes_back(table):
    form = await table.alice.run("hero create")
    open_forms._LAYOUTS.clear()
    refused = await table.alice.fill(form, name="Ann", traits="Luck d7", form=["brute"])
    again = json.dumps((await table.alice.press(refused, "Fix it")).form)
    assert "Luck d7" in again
    assert "brute" in again
