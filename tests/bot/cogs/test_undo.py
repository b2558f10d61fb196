import pytest

from storage.documents import log
from storage.documents.log_trimming import PROGRESS_UNDO_DEPTH, UNDO_DEPTH
from storage.features.momentum import SCENES, Carried, Scene
from tests.bot.cogs.test_recap import note
from tests.support import fights, trackers
from tests.support.campaigns import export_of, import_into
from tests.support.dumps import dump
from tests.support.random_tables import saved
from tests.support.table import labels_of
from tests.support.undoing import undo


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
    assert "Nobody yet" in trackers.board(table).embeds[0].description


async def delete(gm, tool, **options):
    await gm.press(await gm.run(f"{tool} delete", **options), "Delete")


async def test_deletions_and_what_came_before_them_can_be_undone_after_a_move(table):
    gm = table.gm
    await saved(table, "Rain", name="Sky")
    await saved(table, "Snow", name="Weather")
    for hp in ("7", "11"):
        await gm.run("npc save", name="Wolf", hp=hp)
    await delete(gm, "table", name="Sky")
    await delete(gm, "npc", name="Wolf")
    await gm.run("npc save", name="Wolf", hp="3")
    await import_into(table, await export_of(table), replace=True)
    assert await gm.suggestions("table roll", "name") == ["Weather"]

    answer = await gm.run("undo")
    assert "importing a game, which I cannot take back" in answer.text
    assert "another character called “Wolf”" in (await gm.pick(answer, "Deleting Wolf")).text
    for change in ("Saving Wolf", "Deleting Wolf", "Deleting the table Sky", "Saving Wolf"):
        answer = await gm.pick(answer, change)
    assert "7 HP" in (await gm.run("npc show", name="Wolf")).text
    assert "Rain" in (await gm.run("table roll", name="Sky")).text


async def test_only_the_latest_deletions_are_kept(table, monkeypatch):
    monkeypatch.setattr(log, "KEPT_ENTRIES", 10)
    for _ in range(UNDO_DEPTH + 3):
        await table.gm.run("supply add", name="Rope")
        await table.gm.run("supply remove", name="Rope")
    assert len((await dump(table.bot.database))["piece"]) == UNDO_DEPTH


async def test_an_erased_player_does_not_come_back(table):
    gm, alice = table.gm, table.alice
    await gm.run("game rulebook", name="d20")
    await trackers.write_sheet(alice, "Zara", "HP 9")
    await alice.run("supply add", name="Zara's darts", personal=True)
    await gm.run("supply remove", name="darts")
    await delete(gm, "character", name="Zara")
    await alice.press(await alice.press(await alice.run("privacy"), "Erase"), "Erase everywhere")
    for _ in range(2):
        stored = str(await dump(table.bot.database))
        assert "Zara" not in stored
        assert str(alice.id) not in stored
        await gm.run("undo")


async def test_undoing_a_reveal_withdraws_it_and_it_can_be_revealed_again(table):
    gm = table.gm
    await gm.run("encounter start", name="Basilisk")
    card = await gm.run("encounter trigger")
    await gm.press(card, "Reveal")
    assert "Took back revealing the encounter “Basilisk”" in (await gm.run("undo")).text
    await table.alice.run("recap")
    assert "Basilisk" not in table.alice.sees()
    await gm.press(await gm.pick(await gm.run("screen"), "Open: Basilisk"), "Reveal")
    assert "Basilisk" in table.alice.sees()
    await gm.run("supply add", name="Rope")
    refused = await gm.pick(await gm.run("undo"), "Triggering")
    assert "depends on it (revealing the encounter" in refused.text


async def test_undoing_a_rest_marks_its_announcement(table):
    gm = table.gm
    rested = await gm.fill(await gm.press(await gm.run("screen"), "Rest"), span="2 hours")
    assert "Undo takes back: resting for 2 hours" in rested.text
    assert "Day 1, hour 1" in (await gm.press(rested.messages[0], "Undo")).text
    assert "Undone by" in table.spectator.history()[-1].content


async def test_a_tools_own_undo_copes_with_creating_and_deleting(table):
    gm = table.gm
    await gm.run("supply add", name="Rope")
    await gm.run("supply remove", name="Rope")
    assert "**Rope** · **d8**" in (await gm.run("supply undo")).text
    assert "nothing to undo" in (await gm.run("supply undo")).text
    await gm.run("gunfighter create", name="Doc", intelligence=9)
    assert "saving the gunfighter Doc" in (await gm.run("gunfighter undo")).text
    assert await gm.suggestions("npc show", "name") == []


async def test_it_does_not_pass_over_a_move_in_a_fight(table):
    await fights.start_bout(table)
    await table.alice.run("supply add", name="Rope")
    await table.env.advance_time(5)
    await fights.move(table)
    answer = await table.alice.run("undo", at=table.channel.threads[0])
    assert "`/fight undo`" in answer.text
    assert "Took back adding Rope" in (await table.alice.pick(answer, "Adding Rope")).text


async def test_a_player_takes_back_their_own_change_to_the_tracker(table):
    await table.gm.run("initiative add", name="Orc", hp="9")
    await table.alice.run("initiative join", name="Zara")
    assert "Took back adding Zara" in (await table.alice.run("undo")).text
    assert "Zara" not in trackers.board_text(table)


async def test_a_former_gm_undoes_no_secret_and_needs_consent_for_the_rest(table):
    await table.change_setting("Fights and clashes", "Odds", "Off")
    await table.gm.run("npc save", name="Lich")
    await table.gm.run("game gm", member=table.bob, change="hand over")
    answer = await table.gm.run("undo")
    assert "Lich" not in answer.text
    question = await table.gm.pick(answer, "Setting Odds")
    assert question.pings == [table.bob.id]
    await table.bob.press(question, "Allow")
    [game] = (await dump(table.bot.database))["game"]
    assert game["settings"]["data"] == {}


async def test_undoing_time_marks_each_piece_of_news_that_it_brought(table):
    gm = table.gm

    def marked():
        return ["Undone by" in it.content for it in table.alice.history() if "🔥" in it.content]

    await gm.run("supply add", name="Torches", die="d8", burns="1 turn")
    for _ in range(2):
        table.dice.load(1)
        await gm.run("encounter tick", unit="turn")
        await table.env.advance_time(1)
    table.dice.load(4)
    assert "it holds" in (await table.alice.press(table.alice.history()[-1], "Use")).text
    await gm.run("undo")
    assert marked() == [False, False]
    await gm.run("undo")
    assert marked() == [False, True]
    await gm.run("encounter undo")
    assert marked() == [True, True]
    assert not any(labels_of(it) for it in table.alice.history() if "🔥" in it.content)


@pytest.mark.parametrize("command", ["undo", "encounter undo"])
async def test_an_encounter_that_announced_itself_is_withdrawn(table, command):
    await table.gm.run("encounter start", name="Basilisk", announce=True)
    await table.gm.run("encounter trigger")
    await table.env.advance_time(1)
    assert "Basilisk" in table.alice.sees()
    await table.gm.run(command)
    assert "Basilisk" not in table.alice.sees()


async def test_undoing_study_takes_back_the_encounter_that_came_meanwhile(table):
    gm = table.gm
    await gm.run("encounter start", name="Basilisk", rule="1 in 2, every 1 turn")
    await table.alice.run("study start", character="Ann", score=40)
    await gm.run("study log", character="Ann", hours=8)
    assert "Not yet revealed" in (await gm.run("screen")).text
    await gm.run("study undo")
    assert "Not yet revealed" not in (await gm.run("screen")).text


async def test_undoing_a_supply_does_not_tell_of_the_npc_who_studied_by_it(table):
    gm = table.gm
    await gm.run("supply add", name="Candles", die="d20", burns="1 day")
    await gm.run("study start", character="Lich", score=40)
    await gm.run("study log", character="Lich", hours=2)
    assert "undid the passing of 2 hours" in (await gm.run("supply undo")).text


async def test_a_former_gm_gets_no_further_with_a_tools_own_undo(table):
    gm = table.gm
    await table.alice.run("gear give", item="handheld", character="Zara")
    await gm.run("gear give", item="suit", character="Zara")
    await gm.run("gear give", item="suit", character="Lich")
    await note(gm, "The miller lies", readers=["gm"])
    await gm.run("game gm", member=table.bob, change="hand over")
    before = await dump(table.bot.database)
    assert (await gm.run("gear undo")).pings == [table.bob.id]
    assert await dump(table.bot.database) == before
    assert "miller" not in str((await gm.run("undo")).message.components)


async def test_a_card_that_told_of_a_press_is_marked_once(table):
    await table.gm.run("study define", name="Locks", hours=4, deed="Vault", components="Pin, Wax")
    card = await table.bob.run("study start", score=30, character="Bo", project="Locks")
    await table.bob.press(await table.bob.press(card, "Wax"), "Pin")
    for _ in range(2):
        await table.bob.run("undo")
        assert table.spectator.history()[-1].content.count("Undone by") == 1


async def test_a_new_title_alone_is_a_change_to_a_mystery(table):
    gm = table.gm
    desk = await gm.run("mystery new", title="The Mill")
    await gm.fill(await gm.press(desk, "Story"), title="The Miller")
    assert "Changed the story" in (await gm.run("undo")).text
    assert await gm.suggestions("mystery open", "mystery") == ["The Mill"]


async def test_an_import_does_not_count_what_was_deleted(table):
    gm = table.gm
    await gm.run("supply add", name="Rope")
    await gm.run("supply add", name="Oil")
    await gm.run("supply remove", name="Oil")
    await gm.run("npc save", name="Wolf")
    await delete(gm, "npc", name="Wolf")
    again = await import_into(table, await export_of(table), replace=True)
    assert "Imported 2 other items." in again.text  # Saving an NPC made a tracker.


async def test_a_deleted_npc_does_not_block_a_tools_own_undo(table):
    await table.alice.run("gear give", item="Laser", character="Zara")
    await table.gm.run("npc save", name="Orc")
    await table.gm.run("gear give", item="suit", character="Orc")
    await delete(table.gm, "npc", name="Orc")
    assert "took back handing out gear (**Zara**)" in (await table.gm.run("gear undo")).text


async def test_secret_changes_do_not_shorten_a_players_reach(table):
    await table.gm.run("game rulebook", name="d20")
    await table.alice.run("initiative join", name="Ada", hp="9")
    await table.alice.run("initiative damage", name="Ada", amount="2")
    await table.gm.run("initiative add", name="Wraith", hp="900", hidden=True)
    for _ in range(UNDO_DEPTH):
        await table.gm.run("initiative damage", name="Wraith", amount="1")
    for number in range(PROGRESS_UNDO_DEPTH):
        await table.gm.run("npc save", name=f"Rat {number}a", hp="4")
    await undo(table.alice)
    assert "Ada · 9/9" in (await table.gm.run("initiative details")).text


async def test_the_list_offers_nothing_that_is_too_old_to_undo(table):
    await table.alice.run("initiative join", name="Ada", hp="90")
    for _ in range(UNDO_DEPTH):
        await table.alice.run("initiative damage", name="Ada", amount="1")
    assert "Adding Ada" not in (await table.alice.run("undo")).text


async def test_a_scene_that_is_ended_again_forgets_its_cast(table):
    game_id = table.channel.id
    async with table.bot.database.write(table.guild.id) as session:
        await SCENES.put(session, game_id, Scene((Carried("Ana", table.alice.id, 2),)))
    await table.gm.run("momentum end")
    await table.gm.press(await undo(table.gm), "Redo")
    async with table.bot.database.read() as session:
        assert await SCENES.value_in(session, game_id) == Scene()
