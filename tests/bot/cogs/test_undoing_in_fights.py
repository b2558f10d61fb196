"""Undo and the recap where fights come in: moves, their redo, results and amendments."""

import json

import pytest

from tests.support import fights, trackers
from tests.support.campaigns import export_of, import_into
from tests.support.table import labels_of, text_of
from tests.support.undoing import erase


def shown(table, answer):
    return next(each for each in table.spectator.history() if each.id == answer.messages[0].id)


async def results_in_recap(player):
    return [line for line in (await player.run("recap")).text.splitlines() if "won by" in line]


@pytest.mark.parametrize("erased", [False, True])
async def test_the_recap_drops_a_result_that_was_taken_back(table, erased):
    await fights.start_bout(table)
    thread = fights.arena(table)
    await fights.concede(table.alice, at=thread)
    if erased:
        await erase(table.bob)
    assert len(await results_in_recap(table.alice)) == 1
    await table.gm.run("fight undo", at=thread)
    assert await results_in_recap(table.alice) == []
    await fights.concede(table.alice, at=thread)
    assert len(await results_in_recap(table.alice)) == 1


async def test_undo_stops_at_a_move_for_the_gm_and_its_maker_until_it_is_taken_back(table):
    await fights.start_bout(table)
    mover = fights.up(table)
    other = table.bob if mover is table.alice else table.alice
    await mover.run("supply add", name="Rope")
    await other.run("supply add", name="Oil")
    await fights.move(table)
    for player in (mover, table.gm):
        assert "`/fight undo`" in (await player.run("undo")).text
    assert "`/fight undo`" in (await other.run("undo", at=fights.arena(table))).text
    assert "Took back adding Oil" in (await other.run("undo")).text
    await table.gm.run("fight undo", at=fights.arena(table))
    assert "Took back adding Rope" in (await mover.run("undo")).text


async def test_undo_stops_at_momentum_that_went_into_a_clash(table):
    await table.alice.run("hero create", name="Sun", start_from="Iron Ox")
    lobby = await table.gm.run("clash start", npcs="Temple Thug")
    await table.alice.press(lobby, "Join")
    await table.gm.press(shown(table, lobby), "Start")
    await table.gm.run("supply add", name="Rope")
    await table.gm.run("momentum gain", dice=4, player=table.alice)
    assert "`/clash undo`" in (await table.gm.run("undo")).text
    await table.gm.run("supply add", name="Oil")
    assert "Took back adding Oil" in (await table.gm.run("undo")).text


@pytest.mark.parametrize("who", ["gm", "bob"])
async def test_undo_takes_back_an_amendment_and_leaves_its_action(table, who):
    gm, bob, amender = table.gm, table.bob, getattr(table, who)

    async def hit_points():
        return (await bob.run("character show")).text.split("**HP** ")[1].split("/")[0]

    await gm.run("game rulebook", name="d20")
    await trackers.write_sheet(bob, "Osric", "AC 12, HP 24")
    await trackers.write_sheet(gm, "Goblin", "HP 7\nSpear: attack, bonus 9, damage 1d6+1", npc=True)
    await gm.run("initiative start")
    await gm.run("initiative party")
    await gm.run("npc add", name="Goblin")
    table.dice.load(15, 6)
    attack = await gm.run("action", name="Spear", by="Goblin", target="Osric")
    account = text_of(shown(table, attack))
    form = await amender.press(attack.messages[0], "Amend")
    await amender.fill(form, who=["0"], amount="double")
    amended = shown(table, attack).content
    assert await hit_points() == "10"

    receipt = await amender.run("undo")
    assert await hit_points() == "17"
    message = shown(table, attack)
    assert message.content.split("\n")[0] == account.split("\n")[0]
    assert "~~✏️ Amended" in message.content
    assert labels_of(message) == ["Amend", "Undo (GM)"]

    await amender.press(receipt, "Redo")
    assert (await hit_points(), shown(table, attack).content) == ("10", amended)
    await gm.press(shown(table, attack), "Undo")
    assert await hit_points() == "24"


def redo_of(answer):
    return next(message for message in answer.messages if "Redo" in labels_of(message))


async def record_of(player, thread):
    answer = await player.run("fight export", at=thread)
    return json.loads(await answer.message.attachments[0].read())


async def test_a_fights_undos_are_redone_last_first_with_the_result_and_the_ratings(table):
    gm, alice = table.gm, table.alice
    await fights.rated_bout(table, alice, table.bob)
    thread = fights.arena(table)
    record, results = await record_of(alice, thread), await results_in_recap(alice)
    standings = (await alice.run("fight leaderboard")).text
    first, second = [redo_of(await gm.run("fight undo", at=thread)) for _ in range(2)]
    assert (await alice.run("fight leaderboard")).text != standings
    assert "Redo that one first" in (await gm.press(first, "Redo")).text
    await table.restart()
    await gm.press(second, "Redo")
    await gm.press(first, "Redo")
    redone = await record_of(alice, thread)
    assert (redone["steps"], redone["proof"]["draws"]) == (
        record["steps"],
        record["proof"]["draws"],
    )
    assert (await alice.run("fight leaderboard")).text == standings
    assert await results_in_recap(alice) == results
    assert "Imported" in (await import_into(table, await export_of(table), replace=True)).text


async def test_only_the_asker_redoes_a_move_and_not_once_play_has_gone_on(table):
    await fights.start_bout(table)
    thread, mover = fights.arena(table), fights.up(table)
    other = table.bob if mover is table.alice else table.alice
    await fights.move(table)
    allowed = await other.press(await mover.run("fight undo", at=thread), "Allow")
    assert "Only whoever" in (await other.press(redo_of(allowed), "Redo")).text
    await mover.press(redo_of(allowed), "Redo")
    assert len((await record_of(mover, thread))["steps"]) == 1

    undone = await table.gm.run("fight undo", at=thread)
    await fights.move(table)
    assert "moved on" in (await table.gm.press(redo_of(undone), "Redo")).text


async def test_redoing_a_resumption_calls_the_fight_off_again(table):
    await fights.start_bout(table)
    thread = fights.arena(table)
    await table.gm.run("fight end", at=thread)
    await table.gm.press(redo_of(await table.gm.run("fight undo", at=thread)), "Redo")
    assert (await record_of(table.gm, thread))["called_off"]


@pytest.fixture
async def skirmish(table):
    await table.gm.run("game rulebook", name="d20")
    await trackers.write_sheet(table.bob, "Osric", "AC 12, HP 10")
    await trackers.write_sheet(
        table.gm, "Wolf", "HP 7, DEX 18\nBite: attack, bonus 9, damage 1d6+6", npc=True
    )
    return table


@pytest.mark.parametrize("on_board", [False, True])
@pytest.mark.parametrize("by_button", [False, True])
async def test_a_redone_action_reads_as_before_and_has_its_buttons(skirmish, on_board, by_button):
    table, gm = skirmish, skirmish.gm

    def latest(label):
        return next(it for it in reversed(gm.history()) if label in labels_of(it))

    await gm.run("initiative start", mode="speed")
    await gm.run("initiative party")
    await gm.run("npc add", name="Wolf")
    await gm.run("initiative next")
    table.dice.load(15, 1)
    if on_board:
        await gm.press(latest("Bite"), "Bite")
    else:
        await gm.run("action", name="Bite", by="Wolf", target="Osric")
    account = latest("Amend")
    before = account.id, account.content, labels_of(account)
    await (gm.press(account, "Undo") if by_button else gm.run("undo"))
    assert [
        it for it in gm.history() if "Undone by" in it.content and "Bite" not in it.content
    ] == []
    await gm.press(latest("Redo"), "Redo")
    (account,) = (it for it in gm.history() if "Amend" in labels_of(it))
    assert (account.id, account.content, labels_of(account)) == before
    assert "The GM took back" in (await gm.press(account, "Undo")).text


async def test_the_recap_keeps_the_partys_experience_when_its_gm_is_erased(skirmish):
    gm = skirmish.gm
    await trackers.write_sheet(gm, "Rat", "HP 1, XP 50", npc=True)
    await gm.run("initiative start")
    await gm.run("initiative party")
    await gm.run("npc add", name="Rat")
    await gm.run("initiative next")
    await gm.run("initiative damage", name="Rat", amount="5")
    await gm.fill(await gm.press(await gm.run("initiative end"), "Experience"), experience="50")
    await erase(gm)
    assert "50 XP each" in (await skirmish.bob.run("recap")).text


async def test_a_players_request_names_their_open_change(skirmish):
    await skirmish.gm.run("initiative start")
    await skirmish.bob.run("initiative join")
    assert "take back adding Osric" in (await skirmish.bob.run("undo")).text
    await skirmish.bob.run("initiative damage", name="Osric", amount="1d4")
    assert "take back damage to Osric" in (await skirmish.bob.run("undo")).text


async def test_the_recap_tells_of_a_fall_outside_the_tracker_while_it_stands(skirmish):
    gm, bob = skirmish.gm, skirmish.bob

    async def has_fallen():
        return "Fell: Osric" in (await bob.run("recap")).text

    skirmish.dice.load(15, 6)
    attack = await gm.run("action", name="Bite", by="Wolf", target="Osric")
    assert await has_fallen()
    await bob.fill(await bob.press(attack.messages[0], "Amend"), who=["0"], amount="half")
    assert not await has_fallen()
    form = await gm.pick(await gm.press(await gm.run("screen"), "Call"), "DEX save")
    await gm.fill(form, DC="30", harm="30 fire", how=["now"])
    assert await has_fallen()
    await gm.run("undo")
    assert not await has_fallen()


async def test_a_creatures_secret_fall_is_in_the_gms_recap_until_it_is_amended(skirmish):
    gm = skirmish.gm
    skirmish.dice.load(15, 6)
    await trackers.write_sheet(gm, "Rat", "AC 10, HP 7", npc=True)
    await gm.run("initiative start", mode="speed")
    await gm.run("npc add", name="Wolf", hidden=True)
    attack = await gm.run("action", name="Bite", by="Wolf", target="Rat")
    assert "Fell: Rat" in (await gm.run("recap")).text
    assert "Rat" not in (await skirmish.bob.run("recap")).text
    await gm.fill(await gm.press(attack.messages[0], "Amend"), who=["0"], amount="half")
    assert "Rat" not in (await gm.run("recap")).text
