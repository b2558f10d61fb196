import discord
import pytest

from tests.support.fights import arena, board, exported, move, start_bout, up


def defend(_moves):
    return "Defend"


async def test_a_deleted_board_is_posted_again(table):
    await start_bout(table)
    table.env.backend.delete_message(arena(table).id, board(table).id)
    assert board(table) is None
    pointer = await table.spectator.run("fight board")
    assert pointer.private
    assert str(board(table).id) in pointer.text
    await move(table)


async def test_a_fight_whose_thread_is_deleted_goes_on_in_the_channel(table):
    await start_bout(table)
    await move(table, defend)
    table.env.backend.delete_channel(arena(table).id)
    await table.env.settle()
    answer = await table.alice.run("fight board")
    assert "has been deleted. The fight goes on here." in answer.text
    await move(table, defend)
    assert len((await exported(table.alice))["steps"]) == 2


async def test_a_locked_thread_is_left_for_the_channel(table):
    await start_bout(table)
    path = f"/channels/{arena(table).id}/messages"
    table.env.inject_error("POST", path, status=403, code=160005, times=None)
    assert "is locked" in (await table.alice.run("fight board")).text
    await move(table, at=table.channel)


async def test_an_archived_thread_that_refuses_the_answer_still_gets_the_move(table):
    await start_bout(table)
    player, pressed = up(table), board(table)
    table.env.inject_error("POST", "/interactions/*", status=400, code=50083, times=2)
    await player.actor.click(pressed, label="Defend")
    assert board(table).id != pressed.id
    assert up(table) is not player
    assert player.name in board(table).content, "the account comes with the next board"


async def test_a_board_that_discord_dropped_is_posted_by_itself(table):
    await start_bout(table)
    table.env.inject_error("POST", "/webhooks/*", status=500)
    table.env.inject_error("POST", "/channels/*/messages", status=500)
    answer = await up(table).press(board(table), "Defend")
    assert "Whatever you changed is saved" in answer.text
    assert board(table) is None
    await table.env.advance_time(10)
    await move(table, defend)
    assert len((await exported(table.alice))["steps"]) == 2


async def test_a_move_committed_but_never_shown_is_shown_after_a_restart(table):
    await start_bout(table)
    table.env.inject_error("POST", "/webhooks/*", status=500)
    table.env.inject_error("POST", "/channels/*/messages", status=500)
    await up(table).press(board(table), "Defend")
    await table.restart()
    assert board(table)


async def test_a_move_that_was_never_shown_comes_with_whatever_change_is_next(table):
    await start_bout(table)
    player, before = up(table), table.spectator.sees(arena(table))
    table.env.inject_error("POST", "/interactions/*", status=500, times=3)
    table.env.inject_error("POST", "/channels/*/messages", status=500)
    await player.actor.click(board(table), label="Defend")
    assert table.spectator.sees(arena(table)) == before

    await table.gm.run("fight end")
    story, _ = arena(table).last_message.content.split("calls the fight off")
    assert player.name in story


async def test_a_fight_with_nowhere_to_go_is_not_tried_again_at_every_start(table):
    await start_bout(table)
    table.env.inject_error("POST", "/webhooks/*", status=500)
    table.env.inject_error("POST", "/channels/*/messages", status=500)
    await up(table).press(board(table), "Defend")
    for place in (arena(table), table.channel):
        table.env.backend.delete_channel(place.id)
    await table.env.advance_time(3600)
    assert "has been deleted" in table.env.http_requests[-1].json["content"]

    earlier_calls = len(table.env.http_requests)
    await table.restart()
    await table.env.advance_time(3600)
    assert [it for it in table.env.http_requests[earlier_calls:] if it.method == "POST"] == []


@pytest.mark.parametrize(
    ("permission", "name"),
    [
        ("create_public_threads", "Create Public Threads"),
        ("send_messages_in_threads", "Send Messages in Threads"),
    ],
)
async def test_a_missing_permission_is_named_and_the_fight_plays_in_place(table, permission, name):
    denied = {table.bot.user: discord.PermissionOverwrite(**{permission: False})}
    table.channel = table.guild.create_text_channel("strict", overwrites=denied)
    await table.env.settle()
    await start_bout(table)
    assert table.channel.threads == []
    assert name in board(table).content
    await move(table)


async def test_threads_can_be_switched_off(table):
    await table.change_setting("Fights and clashes", "Threads", "Off")
    await start_bout(table)
    assert table.channel.threads == []
    assert len((await move(table, defend)).calls) == 2


async def test_a_fight_plays_in_place_in_a_voice_chat_a_thread_and_a_forum_post(table):
    voice = table.guild.create_voice_channel("voice")
    forum = table.guild.create_forum_channel("games")
    await table.env.settle()
    await table.bot.get_channel(forum.id).create_thread(name="Post", content="Hello")
    await table.bot.get_channel(table.channel.id).create_thread(
        name="Side", type=discord.ChannelType.public_thread
    )
    await table.env.settle()
    for place in (voice, forum.threads[0], table.channel.threads[0]):
        await table.alice.run("fight spar", against="Brawler", at=place)
        await move(table, defend, at=place)
        assert (await exported(table.alice, at=place))["steps"]
    assert "No GM yet" in (await table.alice.run("game settings", at=forum.threads[0])).text
    assert "GM: " in (await table.alice.run("game settings", at=table.channel.threads[0])).text


async def test_several_fights_run_at_once_and_a_command_finds_the_right_one(table):
    await table.alice.run("fight spar", against="Brawler")
    alices = arena(table)
    await table.bob.run("fight spar", against="Kicker")

    async def fighters(person, **where):
        return {it["name"] for it in (await exported(person, **where))["fighters"]}

    assert await fighters(table.alice) == {"alice", "Brawler"}
    assert await fighters(table.bob, at=alices) == {"alice", "Brawler"}
    assert await table.gm.suggestions("fight export", "which", "kick") == ["#2 bob vs Kicker"]
    assert await fighters(table.alice, which="kicker") == {"bob", "Kicker"}
    assert "deleted, or belongs" in (await table.alice.run("fight board", which="#9")).text
