"""A secret goes to the GM's channel only while the right people can read it."""

import discord
import pytest

from tests.support.permissions import let_in
from tests.support.table import labels_of, text_of

ALLOW, DENY = (discord.PermissionOverwrite(view_channel=it) for it in (True, False))


async def secret_goes_to(table, prep, gm=None):
    """Lets a timer fire, and says where its card arrived."""
    gm = gm or table.gm

    def cards():
        places = {"channel": prep.history(), "direct": gm.actor.user.dm_channel.history()}
        return {name: [it for it in messages if it.embeds] for name, messages in places.items()}

    before = cards()
    table.dice.load(1)
    timer = {"name": "Basilisk", "clock": "real minutes"}
    await gm.run("encounter start", **timer)
    await table.env.advance_time(61)
    await gm.run("encounter stop", name="Basilisk")
    return [name for name, messages in cards().items() if len(messages) > len(before[name])]


async def private_channel(table, *guests):
    overwrites = {table.guild.default_role: DENY, **dict.fromkeys(guests, ALLOW)}
    channel = table.guild.create_text_channel("prep", overwrites=overwrites)
    await table.env.settle()
    return channel


async def test_other_readers_are_named_and_get_nothing_until_a_gm_agrees(table):
    role = table.guild.create_role("Members")
    prep = await private_channel(table, table.gm.actor, table.guild.me, role, table.bob.actor)
    question = await table.gm.run("game link", channel=prep, gm_only=True)
    assert question.private
    assert "role **Members**" in question.text
    assert f"<@{table.bob.id}> bob" in question.text
    assert await secret_goes_to(table, prep) == ["direct"]
    assert "others can read it" in text_of(table.gm.actor.user.dm_channel.history()[-1])

    await table.gm.press(question, "Post secrets there")
    await table.restart()
    assert await secret_goes_to(table, prep) == ["channel"]
    assert not labels_of(await table.gm.run("game link", channel=prep, gm_only=True))


@pytest.mark.parametrize("newcomer", ["member", "role", "administrator", "everyone"])
async def test_a_reader_who_is_let_in_later_stops_the_secrets(table, newcomer):
    prep = await table.link_gm_channel()
    assert await secret_goes_to(table, prep) == ["channel"]
    if newcomer == "administrator":
        table.join("boss", administrator=True)
    elif newcomer == "member":
        await let_in(table, prep, table.bob)
    else:
        role = (
            table.guild.create_role("Members") if newcomer == "role" else table.guild.default_role
        )
        await let_in(table, prep, role, role=True)
    assert await secret_goes_to(table, prep) == ["direct"]


async def test_a_button_approves_only_those_whom_it_showed(table):
    prep = await private_channel(table, table.gm.actor, table.guild.me, table.bob.actor)
    question = await table.gm.run("game link", channel=prep, gm_only=True)
    await let_in(table, prep, table.alice)
    again = await table.gm.press(question, "Post secrets there")
    assert f"<@{table.alice.id}>" in again.text
    assert await secret_goes_to(table, prep) == ["direct"]


async def test_after_a_hand_over_the_new_gm_gets_the_secrets_and_the_old_one_does_not(table):
    prep = await table.link_gm_channel()
    await table.gm.run("game gm", member=table.alice, change="hand over")
    assert await secret_goes_to(table, prep, table.alice) == ["direct"]
    await let_in(table, prep, table.alice)
    assert await secret_goes_to(table, prep, table.alice) == ["direct"]


async def test_a_gm_who_reads_through_a_role_must_still_have_it(table):
    role = table.guild.create_role("GMs")
    backend, ids = table.env.backend, (table.guild.id, table.gm.id, role.id)
    backend.add_member_role(*ids)
    prep = await private_channel(table, table.guild.me, role)
    question = await table.gm.run("game link", channel=prep, gm_only=True)
    await table.gm.press(question, "Post secrets there")
    assert await secret_goes_to(table, prep) == ["channel"]
    backend.remove_member_role(*ids)
    assert await secret_goes_to(table, prep) == ["direct"]


async def test_a_channel_that_the_bot_cannot_see_is_refused_with_the_way_to_let_it_in(table):
    prep = await private_channel(table, table.gm.actor)
    answer = await table.gm.run("game link", channel=prep, gm_only=True)
    assert "I need View Channel" in answer.text
    assert "Edit Channel, Permissions" in answer.text
    assert "is not linked" in (await table.gm.run("game unlink", channel=prep)).text


async def test_managing_a_side_room_does_not_give_the_game(table):
    manager = {table.bob.actor: discord.PermissionOverwrite(manage_channels=True)}
    room = table.guild.create_text_channel("side", overwrites=manager)
    await table.env.settle()
    await table.gm.run("game link", channel=room)
    refused = await table.bob.run("game gm", change="hand over", at=room)
    assert refused.private
    assert "game's own channel" in refused.text
    assert "Only the GM can change" in (await table.bob.run("game settings", at=room)).text
