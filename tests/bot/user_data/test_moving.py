from random import Random

from bot.core import large_files
from tests.bot.cogs.fighter.making import create, exported
from tests.support import fights
from tests.support.campaigns import elsewhere, export_of, import_into, packed, unpacked
from tests.support.dumps import dump
from tests.support.random_tables import saved
from tests.support.table import text_of


async def test_only_the_gm_exports_imports_or_deletes(table):
    content = await export_of(table)
    for command, options in [
        ("export", {}),
        ("import", {"file": ("game.zip", content), "replace": True}),
        ("delete", {}),
    ]:
        answer = await table.alice.run(f"game {command}", **options)
        assert answer.private
        assert "Only the GM" in answer.text
        assert not answer.message.attachments


async def test_a_game_is_replaced_only_on_request_and_a_copy_comes_first(table):
    alice = table.alice
    await alice.run("supply add", name="Torches")
    content = await export_of(table)
    rope = await alice.run("supply add", name="Rope")
    await alice.run("roll", dice="d4", save_as="Sneak")
    before = await dump(table.bot.database)
    assert "already has a game" in (await import_into(table, content)).text
    assert await dump(table.bot.database) == before

    answer = await import_into(table, content, replace=True)
    assert answer.result.response.ephemeral
    assert "Rope" in str(unpacked(await answer.messages[0].attachments[0].read()))
    assert "in place of the one that was here" in table.spectator.sees()
    assert await alice.suggestions("supply use", "name") == ["Torches"]
    assert "is gone" in (await alice.press(rope, "Use")).text
    assert "Sneak" in (await alice.run("roll", dice="saved")).text


async def test_nothing_is_replaced_if_the_copy_cannot_be_sent(table):
    content = await export_of(table)
    await table.alice.run("supply add", name="Rope")
    table.env.inject_error("POST", "/interactions/*", status=413, times=1)
    await import_into(table, content, replace=True)
    assert await table.alice.suggestions("supply use", "name") == ["Rope"]


async def test_a_file_never_changes_a_build_that_a_player_already_has(table):
    await create(table.alice, "Ann")
    await create(table.bob, "Bo")
    files = unpacked(await export_of(table))
    for character in files["characters.jsonl"]:
        character["sheets"]["fighter"]["data"]["sheet"]["body"] = 2
    other = await elsewhere(table)
    await create(other.alice, "ann")
    own = await exported(other.alice, "ann")

    answer = await import_into(other, packed(files))
    assert "builds that they have here: **Ann**" in answer.text
    assert await exported(other.alice, "ann") == own
    assert (await exported(other.bob, "Bo"))["body"] == 2
    assert f"characters for <@{table.bob.id}>." in other.spectator.sees()


async def test_only_this_games_characters_are_exported(table):
    other_channel = table.guild.create_text_channel("other")
    await create(table.alice, "Ann", at=other_channel)
    await create(table.bob, "Bo", at=other_channel)
    await table.bob.run("fight spar")
    characters = unpacked(await export_of(table))["characters.jsonl"]
    assert [it["name"] for it in characters] == ["Bo"]


async def test_a_rematch_of_an_imported_bout_is_unrated(table):
    await fights.start_bout(table)
    other = await elsewhere(table)
    await import_into(other, await export_of(table))
    await other.bob.press(await other.bob.run("fight concede"), "Yes")
    offer = await other.bob.press(other.bob.history(fights.arena(other))[-1], "Rematch")
    await other.alice.press(offer, "Accept")
    await other.bob.press(await other.bob.run("fight concede"), "Yes")
    assert "came with an imported game" in text_of(other.bob.history(fights.arena(other))[-1])
    assert "Nobody here is rated" in (await other.bob.run("fight leaderboard")).text


async def test_a_large_game_goes_in_parts(table, monkeypatch):
    monkeypatch.setattr(large_files, "PART_BYTES", 1500)
    random = Random(1)
    await saved(table, "\n".join(random.randbytes(40).hex() for _ in range(45)), name="Noise")
    answer = await table.gm.run("game export")
    assert answer.private
    first, second, third = [
        (file.filename, await file.read()) for it in answer.messages for file in it.attachments
    ]
    other = await elsewhere(table)
    assert "attach them all" in (await other.gm.run("game import", file=first, part2=third)).text
    await other.gm.run("game import", file=second, part2=third, part3=first)
    assert await other.gm.suggestions("table roll", "name") == ["Noise"]


async def test_a_game_too_large_for_a_file_leaves_its_oldest_finished_fights(table, monkeypatch):
    await fights.start_bout(table)
    for _ in range(2):
        await table.gm.run("fight spar")
        await table.gm.run("fight end")
    monkeypatch.setattr("storage.user_data.game_files.layout.FightEntry.MOST", 2)
    answer = await table.gm.run("game export")
    assert "no room for" in answer.text
    kept = unpacked(await answer.message.attachments[0].read())["fights.jsonl"]
    assert [(it["id"], it["status"]) for it in kept] == [(1, "live"), (3, "over")]


async def test_deleting_asks_first_and_the_question_lapses(table):
    gm = table.gm
    await create(table.alice, "Ann")
    await table.alice.run("gear give", item="suit", character="Zara")
    question = await gm.run("game delete")
    assert question.private
    assert (await gm.press(question, "Export first")).message.attachments
    await gm.press(question, "Keep it")

    question = await gm.run("game delete")
    await table.env.advance_time(901)
    assert "lapsed" in (await gm.press(question, "Delete")).text
    question = await gm.run("game delete")
    await gm.run("game gm", member=table.bob, change="hand over")
    assert "Only the GM" in (await gm.press(question, "Delete")).text

    await table.bob.press(await table.bob.run("game delete"), "Delete")
    assert "deleted the game" in table.spectator.sees()
    assert [it["name"] for it in (await dump(table.bot.database))["character"]] == ["Ann"]
