"""Calls that Discord's limits would hold, made over HTTP so that discord.py's own waits run."""

import asyncio

import discord
import pytest

from bot.rate_limits import unless_held, watcher
from tests.support.loopback import TOKEN

MESSAGES = ("POST", "/channels/*/messages")
MOMENT = 0.05


@pytest.fixture
def room(fake):
    return fake.table().channel


@pytest.fixture
async def send(room, redirected):
    client = discord.Client(intents=discord.Intents.none(), http_trace=watcher())
    async with client, asyncio.timeout(60):
        await client.login(TOKEN)
        yield client.get_partial_messageable(room.id).send


def said_in(room):
    return [message.content for message in room.history()]


async def test_a_call_that_was_given_up_is_not_made_when_the_limit_resets(fake, room, send):
    fake.spoil(*MESSAGES, status=429, retry_after=0.3, without_headers=True)
    with pytest.raises(discord.RateLimited):
        await unless_held(send("Given up"), MOMENT)

    await send("Queued behind it")
    assert said_in(room) == ["Queued behind it"]


async def test_giving_up_during_a_global_limit_does_not_stop_later_calls(fake, room, send):
    fake.spoil(*MESSAGES, status=429, retry_after=0.3, without_headers=True, is_global=True)
    with pytest.raises(discord.RateLimited):
        await unless_held(send("Given up"), MOMENT)

    assert (await unless_held(send("Later"))).content == "Later"


async def test_a_short_limit_is_waited_out_and_a_slow_answer_is_not_a_limit(fake, room, send):
    fake.spoil(*MESSAGES, status=429)
    await unless_held(send("Retried"))
    fake.spoil(*MESSAGES, delay=4 * MOMENT)
    await unless_held(send("Slow"), MOMENT)
    assert said_in(room) == ["Retried", "Slow"]


async def test_a_refusal_of_a_limits_last_request_is_not_kept_until_it_resets(fake, send):
    fake.limit(*MESSAGES, 2, seconds=300)
    await send("First")
    fake.spoil(*MESSAGES, status=429, retry_after=300)
    with pytest.raises(discord.RateLimited):
        await unless_held(send("Second"), MOMENT)


async def test_no_call_at_all_waits_out_a_long_429(fake, send):
    fake.spoil(*MESSAGES, status=429, retry_after=3600)
    with pytest.raises(discord.RateLimited, match="3600"):
        await send("Unguarded")
