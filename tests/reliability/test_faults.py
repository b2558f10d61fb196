"""Discord and the disk fail in the middle of play, under a bot that is a process of its own."""

import asyncio
import resource
from contextlib import contextmanager

import discord
import pytest
from simcord.backend.models import Overwrite

from tests.reliability.playing import (
    defend,
    direct_messages,
    moves_made,
    start_bout,
    start_tracker,
    tracker_shows,
    turn_passes_from,
)
from tests.support.fights import arena, board, up
from tests.support.loopback import until
from tests.support.parcels import PARCEL

pytestmark = pytest.mark.asyncio(loop_scope="module")

TOO_LATE = {"status": 404, "code": 10062}


def deny(table, **permissions):
    backend = table.env.backend
    denied = discord.Permissions(**permissions).value
    backend.set_overwrite(table.channel.id, Overwrite(backend.bot_user.id, 1, 0, denied))


async def spar(table, person):
    """Gives the first board, wherever it is posted."""

    def boards():
        return [it for at in (table.channel, *table.channel.threads) if (it := board(table, at))]

    earlier = len(boards())
    await person.run("fight spar")
    await until(lambda: len(boards()) > earlier)
    return max(boards(), key=lambda it: it.id)


def close_thread(table, thread, **how):
    table.env.backend.edit_channel(thread.id, {}, thread_metadata=how)


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ("/interactions/*", {"status": 429, "times": 2}),
        ("/webhooks/*", {"status": 429, "times": 5}),
        ("/interactions/*", {"status": 500, "applied": True}),
        ("/webhooks/*", {"status": 500}),
        ("/webhooks/*", {"status": 403}),
        ("/webhooks/*", {"hang_up": True}),
        ("/interactions/*", {"delay": 3.1}),
    ],
    ids=str,
)
async def test_a_move_is_made_once_and_shown_whatever_discord_answers(fake, table, path, fault):
    await start_bout(table)
    spoiled = fake.spoil("POST", path, **fault)
    player, _ = await defend(table)

    await turn_passes_from(table, player)
    assert spoiled.hits == spoiled.times
    assert await moves_made(table) == 1


async def test_a_fight_whose_opening_is_too_late_still_begins(fake, table):
    challenge = await table.alice.run("fight challenge", opponent=table.bob)
    late = fake.spoil("POST", "/interactions/*", **TOO_LATE, times=2)
    accepting = asyncio.create_task(table.bob.actor.click(challenge.message, label="Accept"))

    await until(lambda: board(table))
    assert late.hits == 2
    accepting.cancel()


async def test_a_change_answered_too_late_is_shown_and_its_maker_is_told(fake, table):
    await start_tracker(table)
    fake.spoil("POST", "/interactions/*", **TOO_LATE, times=2)
    typing = table.gm.actor.slash(table.channel, "initiative damage", name="Bee", amount="4")
    typing = asyncio.create_task(typing)

    await tracker_shows(table, "5/9 HP")
    [told] = await until(lambda: direct_messages(fake, table.gm))
    assert "Whatever you changed is saved" in told
    typing.cancel()


async def test_a_long_rate_limit_on_threads_does_not_hold_up_a_fight(fake, table):
    fake.spoil("POST", "/channels/*/threads", status=429, retry_after=300)
    assert "would not open a thread" in (await start_bout(table)).content


async def test_each_fight_gets_a_thread_until_the_limit_is_really_used_up(fake, table):
    fake.limit("POST", "/channels/*/threads", 3, seconds=300)
    for threads in (1, 2, 3):
        await spar(table, table.join(f"sparrer{threads}"))
        assert len(table.channel.threads) == threads
        assert board(table, table.channel) is None

    assert "would not open a thread" in (await spar(table, table.alice)).content


async def test_a_throttled_correction_to_an_old_post_is_made_later(fake, table):
    await table.gm.run("mystery example")
    await table.gm.run("mystery reveal", clue="neatly unbolted")
    tower = await table.gm.run("mystery open", lead="tower")
    form = await table.gm.press(await table.gm.pick(tower, "The clapper is", menu="Read"), "Edit")
    fake.spoil("PATCH", "/channels/*/messages/*", status=429, code=30046, retry_after=0.01, times=5)
    await table.gm.fill(form, text="It was sawn off.", points_to="clapper", at="The bell tower")

    await until(lambda: "sawn off" in table.alice.sees())
    assert "asked me to slow down" in table.gm.sees()


async def test_a_first_answer_with_a_large_file_arrives_over_a_slow_line(fake):
    async def readers(how, *, pressing):
        table = fake.table()
        if pressing:
            await table.alice.press(await table.alice.run("parcel"), how)
        else:
            await table.alice.run("parcel", how=how)

        def files(person):
            return [file.size for it in person.history() for file in it.attachments]

        await until(lambda: files(table.alice) and "Done." not in table.alice.sees())
        assert files(table.alice) == [len(PARCEL)]
        return "everyone" if files(table.bob) else "alice", len(table.bob.history())

    fake.slow_uploads(len(PARCEL) / 3.1)
    assert await asyncio.gather(
        readers("whisper", pressing=False),
        readers("announce", pressing=False),
        readers("whisper", pressing=True),
        readers("announce", pressing=True),
        readers("update", pressing=True),
    ) == [("alice", 0), ("everyone", 1), ("alice", 1), ("everyone", 2), ("everyone", 1)]


@pytest.mark.parametrize("resumable", [True, False])
async def test_a_fight_goes_on_over_a_dropped_gateway(fake, bot, table, resumable):
    await start_bout(table)
    await fake.gateway.drop(resumable=resumable)
    if not resumable:
        await bot.says("Ready as")
    player, _ = await defend(table)

    await turn_passes_from(table, player)
    assert await moves_made(table) == 1


async def test_an_archived_thread_is_reopened_and_a_locked_one_is_left(table):
    await start_bout(table)
    thread = arena(table)
    close_thread(table, thread, archived=True)
    player, _ = await defend(table)
    await turn_passes_from(table, player)

    close_thread(table, thread, archived=True, locked=True)
    player, pressed = up(table), board(table)
    pressing = asyncio.create_task(player.actor.click(pressed, label="Defend"))
    await turn_passes_from(table, player, at=table.channel)
    assert "That thread is locked" in table.spectator.sees()
    assert await moves_made(table) == 2
    pressing.cancel()


async def test_a_tracker_in_an_archived_thread_says_so_and_is_posted_afresh(table):
    await start_bout(table)
    thread = arena(table)
    tracker = await start_tracker(table, at=thread)
    close_thread(table, thread, archived=True)

    answer = await table.gm.press(tracker, "Next")
    assert answer.private
    assert "archived" in answer.text
    await tracker_shows(table, "**Bee**", at=thread)


async def test_a_game_that_cannot_be_posted_is_reported_once_and_can_go_on(fake, table):
    pressed = await start_bout(table)
    player = up(table)
    fake.spoil("POST", "/interactions/*", **TOO_LATE, times=3)
    outage = fake.spoil("POST", "/channels/*/messages", status=503)
    pressing = asyncio.create_task(player.actor.click(pressed, label="Defend"))
    await until(lambda: outage.hits)
    deny(table, view_channel=True)

    [told] = await until(lambda: [it for it in direct_messages(fake, table.alice) if "stop" in it])
    assert "I cannot post in that channel. Ask a moderator to give me View Channel" in told
    assert "`/fight board`" in told

    deny(table)
    await table.alice.run("fight board")
    await turn_passes_from(table, player)
    pressing.cancel()


async def test_a_deleted_channel_is_reported_to_the_gm(fake, table):
    tracker = await start_tracker(table)
    held = fake.spoil("POST", "/interactions/*", delay=0.2)
    pressing = asyncio.create_task(table.gm.actor.click(tracker, label="Next"))
    await until(lambda: held.hits)
    table.env.backend.delete_channel(table.channel.id)

    await until(lambda: "has been deleted" in "".join(direct_messages(fake, table.gm)))
    pressing.cancel()


async def test_an_encounter_that_would_lose_its_embed_names_the_permission(fake, table):
    deny(table, embed_links=True)
    await table.gm.run("encounter start", name="Wolves")
    card = await table.gm.run("encounter trigger")
    await until(lambda: card.result.followups)

    answer = await table.gm.press(card.result.followups[-1].message, "Reveal")
    assert "give me Embed Links" in answer.text
    assert "Wolves" in (await table.gm.run("encounter status")).text


@contextmanager
def disk_full(process):
    """No file of the process can take another byte, which is also how a read-only disk fails."""
    limits = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, limits)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_a_full_disk_refuses_moves_truthfully_until_there_is_room(fake, bot, table):
    first = await start_bout(table)
    player = up(table)
    with disk_full(bot):
        refused = await player.press(first, "Defend")
        assert refused.private
        assert "nothing changed" in refused.text
        assert "database and disk" in refused.text
        assert await moves_made(table) == 0

    # This time the disk fills between the move's commit and the note that it was shown.
    held = fake.spoil("POST", "/webhooks/*", delay=0.5)
    await player.press(first, "Defend")
    await until(lambda: held.hits)
    with disk_full(bot):
        await until(lambda: "That is saved" in player.sees(arena(table)))

    await turn_passes_from(table, player)
    player, _ = await defend(table)
    await turn_passes_from(table, player)
    assert await moves_made(table) == 2
