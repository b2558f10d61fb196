"""What every undo has in common: Redo, asking first, consent and the marks in the channel."""

import pytest

from tests.support import trackers
from tests.support.campaigns import export_of, import_into
from tests.support.table import labels_of
from tests.support.undoing import erase, undo

SHEET = "AC 13, HP 9, DEX 12\nBite: attack, bonus +4, damage 1d4"


async def with_zara(table):
    await table.gm.run("game rulebook", name="d20")
    await trackers.write_sheet(table.alice, "Zara", SHEET)


def marked(table):
    return [each.content for each in table.spectator.history() if "Undone by" in each.content]


async def test_undo_asks_before_it_skips_a_roll_or_deletes_a_character(table):
    alice = table.alice
    await with_zara(table)
    await alice.run("roll", dice="1d6")
    question = await alice.run("undo")
    assert question.private
    assert "A roll cannot be taken back" in question.text
    assert "deletes **Zara**" in question.text
    assert await alice.suggestions("character show", "name") == ["Zara"]

    receipt = await alice.press(question, "Undo it")
    assert await alice.suggestions("character show", "name") == []
    await table.restart()
    assert "Redid" in (await alice.press(receipt, "Redo")).text
    assert "Bite" in (await alice.run("character show", name="Zara")).text


async def test_only_a_later_roll_of_ones_own_makes_it_ask(table):
    alice = table.alice
    await alice.run("roll", dice="1d6")
    for name in ("Rope", "Oil"):
        await alice.run("supply add", name=name)
    await table.bob.run("roll", dice="1d6")
    assert "Took back adding Oil" in (await alice.run("undo")).text
    await alice.run("roll", dice="1d6")
    await alice.press(await alice.run("undo"), "Keep it")
    assert await alice.suggestions("supply use", "name") == ["Rope"]


async def test_a_saved_roll_comes_back_and_is_no_business_of_the_gms(table):
    alice = table.alice
    for dice in ("1d8+3", "1d4"):
        await alice.run("roll", dice=dice, save_as="Sword")
    assert "Sword" not in (await table.gm.run("undo")).text
    assert "Took back saving the roll Sword" in (await alice.run("undo")).text
    await alice.pick(await alice.run("roll", dice="saved"), "Sword")
    assert "Took back forgetting the roll Sword" in (await alice.run("undo")).text
    assert "1d8+3" in (await alice.run("roll", dice="saved")).text
    assert "Imported" in (await import_into(table, await export_of(table), replace=True)).text


@pytest.mark.parametrize(
    ("command", "options", "undoing"),
    [
        ("cooker cook", {"item": "Boot"}, "cooker undo"),
        ("supply use", {"name": "Rope"}, "supply undo"),
        ("momentum gain", {"dice": 2}, "momentum undo"),
        ("gear give", {"item": "suit", "character": "Zara"}, "gear undo"),
        ("study start", {"score": 40, "character": "Zara"}, "study undo"),
        ("initiative damage", {"name": "Orc", "amount": "3"}, "initiative undo"),
        ("initiative damage", {"name": "Orc", "amount": "3"}, "undo"),
        ("initiative reveal", {"name": "Wraith"}, "undo"),
        ("initiative add", {"name": "Goon"}, "undo"),
        ("initiative end", {}, "undo"),
    ],
)
async def test_every_undo_marks_its_own_message_and_can_be_redone(table, command, options, undoing):
    gm = table.gm
    await with_zara(table)
    await gm.run("supply add", name="Rope")
    await gm.run("initiative add", name="Orc", hp="9")
    await gm.run("initiative add", name="Wraith", hidden=True)
    await (table.alice if "momentum" in command else gm).run(command, **options)
    receipt = (await gm.run(undoing)).messages[0]
    [mark] = marked(table)
    assert not mark.startswith("-# ↩️") or "joins" not in mark
    assert "~~**Orc** joins" not in mark

    if not receipt.flags.ephemeral:
        assert "Only whoever undid" in (await table.bob.press(receipt, "Redo")).text
    assert "edid" in (await gm.press(receipt, "Redo")).text
    assert marked(table) == []
    assert "~~" not in table.spectator.sees()
    await gm.run(undoing)
    assert marked(table) == [mark]


async def test_a_redo_is_refused_once_the_same_thing_has_changed(table):
    gm = table.gm
    await gm.run("supply add", name="Rope")
    await gm.run("supply restock", name="Rope", die="d12")
    receipt = await gm.run("undo")
    await gm.run("supply restock", name="Rope", die="d4")
    assert "cannot redo" in (await gm.press(receipt, "Redo")).text
    assert "**d4**" in (await gm.run("supply list")).text


async def test_an_old_redo_button_does_not_reverse_a_later_undo(table):
    await table.alice.run("momentum gain", dice=2)
    receipt = await table.alice.run("momentum undo")
    await table.alice.press(receipt, "Redo")
    await table.gm.run("undo")
    assert "redone already" in (await table.alice.press(receipt, "Redo")).text


async def test_an_undone_reveal_gives_the_card_back_and_a_redo_tells_the_table_again(table):
    gm = table.gm
    await gm.run("encounter start", name="Basilisk")
    await gm.press(await gm.run("encounter trigger"), "Reveal")
    receipt, card = (await gm.run("undo")).messages
    assert "Reveal" in labels_of(card)
    await gm.press(receipt, "Redo")
    assert "Basilisk" in table.alice.sees()
    await gm.press(await gm.run("encounter undo"), "Redo")
    assert table.alice.sees().count("Basilisk") >= 1
    assert "Basilisk" in (await table.alice.run("recap")).text


async def test_the_torches_button_works_after_a_wait_is_undone(table):
    torches = await table.gm.run("supply add", name="Torches", burns="1 hour")
    await table.gm.run("encounter tick", unit="turn")
    await table.gm.run("undo")
    assert "rolls" in (await table.alice.press(torches, "Use")).text


async def test_undoing_arrivals_names_them_all(table):
    gm = table.gm
    await gm.run("initiative start")
    form = await gm.press(await gm.run("screen"), "Bring in")
    await gm.fill(form, groups="2 Wolves\nOgre\n3 Bats")
    told = (await gm.run("undo")).message.content
    assert all(name in told for name in ("Wol", "Ogre", "Bat"))


async def test_an_undone_join_forgets_its_numbers(table):
    alice = table.alice
    await table.gm.run("initiative start")
    await alice.run("initiative join", name="Zara", hp="12")
    await table.gm.run("initiative end")
    await table.gm.run("initiative start")
    await alice.run("initiative join", name="Zara", hp="120")
    await alice.run("undo")
    await alice.run("initiative join", name="Zara")
    assert "12/12" in trackers.board_text(table)


@pytest.mark.parametrize("begun", [False, True])
async def test_a_hidden_arrival_does_not_show_in_a_players_undo_or_redo(table, begun):
    gm, alice = table.gm, table.alice
    await gm.run("initiative add", name="Orc", speed=5)
    if begun:
        await gm.run("initiative next")
    await alice.run("initiative join", name="Zara", speed=3)
    await gm.run("initiative add", name="Wraith", hidden=True, speed=4)
    receipt = await alice.run("undo")
    assert "Took back adding Zara" in receipt.text
    assert "Zara" not in trackers.board(table).embeds[0].description
    await gm.run("initiative add", name="Shade", hidden=True)
    assert "Redid" in (await alice.press(receipt, "Redo")).text

    for gone, left in (("Shade", {"Wraith", "Zara"}), ("Wraith", {"Zara"}), ("Zara", set())):
        assert f"adding {gone}" in (await undo(gm)).content
        names = await gm.suggestions("initiative remove", "name")
        assert {name.split()[0] for name in names} == {"Orc", *left}


@pytest.mark.parametrize("is_apart", [True, False])
async def test_a_defender_needs_consent_to_undo_a_maneuvers_damage(table, is_apart):
    await table.bob.run("supply add", name="Oil")
    table.dice.load(18, 5)
    asked = await table.alice.run(
        "maneuver", maneuver="Trip", attack="1d20", to_hit=5, damage="1d8", defender=table.bob
    )
    if is_apart:
        await table.gm.run("supply add", name="Rope")
    await table.bob.press(asked, "Take")
    question = await table.bob.run("undo")
    assert question.pings == [table.gm.id]
    await table.gm.press(question, "Allow")
    assert [each.id for each in table.spectator.history() if "Undone by" in each.content] == [
        asked.message.id
    ]


async def test_a_player_redoes_what_the_gm_let_them_undo(table):
    await table.gm.run("supply add", name="Rope", die="d8")
    table.dice.load(1)
    await table.bob.run("supply use", name="Rope")
    question = await table.alice.run("supply undo")
    assert question.pings == [table.gm.id]
    allowed = await table.gm.press(question, "Allow")
    assert "**d8**" in (await table.bob.run("supply list")).text
    assert "Only whoever" in (await table.bob.press(allowed, "Redo")).text
    await table.alice.press(allowed, "Redo")
    assert "**d6**" in (await table.bob.run("supply list")).text


@pytest.mark.parametrize("burnt", [True, False])
async def test_a_redo_gives_a_supplys_news_its_button_back(table, burnt):
    gm = table.gm
    await gm.run("supply add", name="Torches", die="d20", burns="1 turn")
    table.dice.load(1, 7)
    if burnt:
        await gm.press(await gm.run("screen"), "+1 turn")
        await table.env.advance_time(5)
    else:
        await gm.run("supply use", name="Torches")
    await gm.press(await gm.run("undo"), "Redo")
    [news] = [each for each in table.spectator.history() if "runs low" in each.content]
    assert "**7** on the d12" in (await table.alice.press(news, "Use")).text


async def test_the_channel_hears_when_the_gm_deletes_and_restores_a_players_character(table):
    await with_zara(table)
    receipt = await table.gm.press(await table.gm.run("undo"), "Undo it")
    assert "deletes **Zara**" in table.spectator.history()[-1].content
    await table.gm.press(receipt, "Redo")
    assert "brings back **Zara**" in table.spectator.history()[-1].content


async def test_an_erasure_leaves_the_others_their_redos_and_none_brings_her_back(table):
    gm, bob = table.gm, table.bob
    await with_zara(table)
    await gm.run("initiative start")
    await gm.run("initiative party")
    await gm.run("initiative add", name="Ogre", hp="9")
    await trackers.write_sheet(bob, "Osric", SHEET)
    deleted = await bob.press(await bob.run("undo"), "Undo it")
    removed = await gm.run("undo")
    await erase(table.alice)

    await bob.press(deleted, "Redo")
    assert await bob.suggestions("character show", "name") == ["Osric"]
    await gm.press(removed, "Redo")
    details = (await gm.run("initiative details")).text
    assert "Ogre" in details
    assert "Former player" in details
    assert "Zara" not in details


async def test_the_logs_words_for_a_plain_attack_and_the_recaps_for_coins(table):
    await with_zara(table)
    await table.alice.run(
        "maneuver", maneuver="Trip", attack="1d20", to_hit=5, damage="1d8", defender=table.bob
    )
    assert "Zara's attack" in (await table.gm.run("undo")).text
    form = await table.gm.press(await table.gm.run("screen"), "Experience")
    await table.gm.fill(form, loot="100 gp")
    assert "Gained: 100 gp" in (await table.alice.run("recap")).text
