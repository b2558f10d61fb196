"""Small changes that `/undo` must take back or ask about, and never pass over."""

import pytest

from storage.user_data.finding import traces_of
from tests.support import trackers
from tests.support.campaigns import export_of, import_into
from tests.support.fights import arena, both_move, concede, rated_bout
from tests.support.table import labels_of
from tests.support.undoing import erase, undo

SHEET = "AC 13, HP 9, DEX 12\nBite: attack, bonus +4, damage 1d4\nItems: 12 gold"


@pytest.fixture
async def party(table):
    await table.gm.run("game rulebook", name="d20")
    await trackers.write_sheet(table.alice, "Mira", SHEET)
    await trackers.write_sheet(table.bob, "Borin", SHEET)
    return table


async def on_card(person, label, whose="", **fields):
    card = await person.run("character show", **({"name": whose} if whose else {}))
    return await person.fill(await person.press(card, label), **fields)


async def test_a_rename_is_undone_and_redone_with_the_rest_of_its_form(party):
    alice = party.alice
    await party.gm.run("initiative start")
    await party.gm.run("initiative party")
    await on_card(alice, "Change", name="Zed", numbers="AC 19")
    receipt = await undo(alice)
    assert "editing and renaming Mira to Zed" in receipt.content
    assert "AC 13" in (await alice.run("character show", name="Mira")).text
    assert "Zed" not in trackers.board_text(party)
    await alice.press(receipt, "Redo")
    assert "AC 19" in (await alice.run("character show", name="Zed")).text
    assert "Zed" in trackers.board_text(party)


async def test_an_npcs_rename_is_undone_even_after_an_import(party):
    gm = party.gm
    await gm.run("npc save", name="Wolf", hp="9")
    await on_card(gm, "Change", "Wolf", name="Warg")
    await import_into(party, await export_of(party), replace=True)
    assert "Took back" in (await gm.pick(await gm.run("undo"), "Renaming Wolf to Warg")).text
    assert "Wolf" in await gm.suggestions("character show", "name")


async def test_scenery_is_undone_and_redone_by_itself(table):
    gm = table.gm
    await gm.run("momentum gain", dice=5)
    for scenery in ("the bell", "oops"):
        await gm.run("clash scene", scenery=scenery)
    receipt = await undo(gm)
    assert "the bell" in (await gm.run("clash scene")).text
    await gm.press(receipt, "Redo")
    assert "oops" in (await gm.run("clash scene")).text


@pytest.mark.parametrize("command", ["fight tournament", "clash start"])
async def test_undo_asks_before_it_passes_over_what_has_no_entry(table, command):
    await table.gm.run("supply add", name="Rope")
    await table.gm.run(command)
    question = await table.gm.run("undo")
    assert question.text.startswith("Opening")
    assert "Took back adding Rope" in (await table.gm.press(question, "Undo it")).text


async def test_an_undone_hand_over_is_struck_out_and_its_receiver_told(party):
    await on_card(party.alice, "Items", lose="12 gold", to=["2"])
    await undo(party.alice)
    handed, told = (each.content for each in party.spectator.history()[-2:])
    assert handed.startswith("~~🎒 **Mira** hands **Borin** 12 gold.~~")
    assert told.endswith(f"took back “Mira handing Borin 12 gold”. <@{party.bob.id}>")


async def test_a_refusal_names_the_later_change_or_the_redo_to_make_first(party):
    alice = party.alice
    await on_card(alice, "Change", numbers="AC 19")
    await on_card(alice, "Items", gain="rope")
    later = await undo(alice)
    earlier = await undo(alice)
    assert "Redo that one first" in (await alice.press(later, "Redo")).text
    await alice.press(earlier, "Redo")
    await alice.press(later, "Redo")
    await alice.run("roll", dice="1d6")
    refusal = await alice.pick(await alice.run("undo"), "Editing Mira")
    assert "(changing Mira's items)" in refusal.text


async def test_the_recap_has_loot_as_it_was_typed(party):
    await party.gm.fill(
        await party.gm.press(await party.gm.run("screen"), "Experience"), loot="25 gp"
    )
    assert (await party.bob.run("recap")).text.count("Gained: 25 gp") == 1


async def test_what_a_hidden_shooter_does_to_a_suit_or_eyes_is_told(party):
    gm = party.gm
    await gm.run("npc save", name="Lurker", hp="9")
    await gm.run("gear give", item="Laser rifle", character="Lurker")
    await party.alice.run("gear give", item="Space suit")
    await party.alice.run("gear stats", toughness=4, armour=10)
    await gm.run("initiative start")
    await gm.run("initiative party")
    await gm.run("npc add", name="Lurker", hidden=True)
    party.dice.load(44)
    await gm.run("gear fire", range=5, character="Lurker", target="Mira", skill=90)
    assert "Something unseen → **Mira** · space suit **ruined**" in party.spectator.sees()
    await undo(gm)
    assert "~~❔ Something unseen" in party.spectator.sees()
    party.dice.load(11, 1, 100, 100)
    await gm.run("gear fire", range=5, character="Lurker", target="Mira", skill=90)
    assert "Something unseen → **Mira** · 👁️ Left eye **blinded**" in party.spectator.sees()
    assert "Lurker" not in party.spectator.sees()


@pytest.mark.parametrize("loot", ["25 gp", "1 gp"])
async def test_the_recap_has_the_whole_loot_after_an_erasure(party, loot):
    await party.gm.fill(await party.gm.press(await party.gm.run("screen"), "Experience"), loot=loot)
    await erase(party.alice)
    assert f"Gained: {loot}" in (await party.bob.run("recap")).text


async def test_a_recap_of_only_secrets_is_not_shared(table):
    form = await table.gm.press(await table.gm.run("recap"), "Add a note")
    await table.gm.fill(form, note="The duke did it", readers=["gm"])
    refusal = await table.gm.press(await table.gm.run("recap"), "Share")
    assert refusal.private
    assert "nothing to share" in refusal.text


async def test_the_gm_is_not_asked_about_an_undo_that_is_blocked(party):
    await party.gm.run("initiative start")
    await party.gm.run("initiative party")
    await party.gm.run("initiative add", name="Ogre", hp="50")
    await party.gm.run("initiative next")
    for player in (party.alice, party.bob):
        party.dice.load(18, 2)
        await player.run("action", name="Bite", target="Ogre")
    refusal = await party.alice.run("undo")
    assert refusal.private
    assert "A later change depends on it" in refusal.text


async def clash_with_momentum(table):
    await table.alice.press(await table.alice.run("clash start", npcs="Temple Thug"), "Join")
    lobby = next(it for it in reversed(table.alice.history()) if "Start" in labels_of(it))
    await table.alice.press(lobby, "Start")
    return arena(table)


@pytest.mark.parametrize(
    ("since", "why"),
    [
        ("momentum unleash", "their pool now has 0 dice"),
        ("momentum end", "the scene has ended"),
        ("", "another clash now holds"),
        ("momentum show", "resumes the clash"),
    ],
)
async def test_a_clash_resumes_only_if_its_dice_are_still_free(table, since, why):
    await table.alice.run("momentum gain", dice=7)
    thread = await clash_with_momentum(table)
    await table.gm.run("clash end", at=thread)
    if since:
        await (table.gm if since == "momentum end" else table.alice).run(since)
    else:
        await clash_with_momentum(table)
    assert why in (await table.gm.run("clash undo", at=thread)).text


async def test_a_clash_that_outlasted_its_scene_resumes_with_its_dice(table):
    await table.alice.run("momentum gain", dice=7)
    thread = await clash_with_momentum(table)
    await table.gm.run("momentum end")
    await table.gm.run("clash end", at=thread)
    assert "resumes the clash" in (await table.gm.run("clash undo", at=thread)).text


async def test_a_rated_bout_keeps_its_result_when_its_game_is_replaced(table):
    await rated_bout(table, table.alice, table.bob)
    history, content = (await table.alice.run("fight history")).text, await export_of(table)
    for _ in range(2):
        await import_into(table, content, replace=True)
    assert (await table.alice.run("fight history")).text == history
    await table.gm.run("fight undo", at=arena(table))
    assert "1516" not in (await table.alice.run("fight leaderboard")).text


async def bout_dropped_by_an_import(table):
    """Return the bout's thread, its history, and the export that has it finished."""
    await table.bob.press(await table.alice.run("fight challenge", opponent=table.bob), "Accept")
    thread, earlier = arena(table), await export_of(table)
    await both_move(table)
    await concede(table.bob, at=thread)
    history, later = (await table.alice.run("fight history")).text, await export_of(table)
    await import_into(table, earlier, replace=True)
    return thread, history, later


async def test_a_rated_bout_that_one_import_drops_returns_whole_with_the_next(table):
    thread, history, later = await bout_dropped_by_an_import(table)
    assert "#" not in (await table.alice.run("fight history")).text
    assert "1 fight" in (await import_into(table, await export_of(table), replace=True)).text
    await import_into(table, later, replace=True)
    assert (await table.alice.run("fight history")).text == history
    await table.gm.run("fight undo", at=thread)
    standings = (await table.alice.run("fight leaderboard")).text
    assert "1516" not in standings
    assert "holds the title" not in standings


async def test_an_erasure_reaches_a_bout_that_is_set_aside(table):
    await bout_dropped_by_an_import(table)
    await erase(table.bob)
    async with table.bot.database.read() as session:
        assert not await traces_of(session, table.bob.id)


async def test_the_copy_of_a_rated_bout_is_not_reopened(table):
    await rated_bout(table, table.alice, table.bob)
    content = await export_of(table)
    table.channel = table.guild.create_text_channel("annex")
    await table.env.settle()
    await table.gm.run("game gm")
    await import_into(table, content)
    assert "cannot withdraw the rating" in (await table.gm.run("fight undo")).text


@pytest.mark.parametrize("route", ["typed", "picked", "picked apart", "screen apart"])
async def test_a_rest_is_marked_as_undone_however_it_was_posted(party, route):
    gm, at = party.gm, await party.link_gm_channel() if "apart" in route else None
    if route == "screen apart":
        await gm.fill(await gm.press(await gm.run("screen", at=at), "Rest"), kind=["long"])
    else:
        await gm.run("encounter start", name="Bandits", rule="1 in 2, every turn")
        if route == "typed":
            await gm.run("character rest", party=True, kind="long")
            await party.restart()
        else:
            await gm.pick(await gm.run("character rest", party=True, at=at), "long")

    def told():
        return next(it.content for it in party.bob.history() if "Rest: long" in it.content)

    answer = await undo(gm)
    assert "Undone by" in told()
    await gm.press(answer, "Redo")
    assert "Undone by" not in told()
