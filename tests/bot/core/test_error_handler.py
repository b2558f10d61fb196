"""The boundary, the controls and the alarms, through a small feature made for the purpose."""

import asyncio
import logging

import discord
import pytest
from discord import app_commands
from discord.ext import commands

from bot import app
from bot.core.actions import action, filled
from bot.core.base import Feature, Interaction
from bot.core.clock import now
from bot.core.controls import button, text_field
from bot.core.messages import Reply
from bot.core.replies import announce, show_form, whisper
from bot.core.slash import command
from bot.core.transactions import changing
from rules.refusal import Refusal
from storage.alarms import Alarm, set_alarm

RUNG = []


@action("probe.echo")
async def echo(interaction: Interaction, number: int, word: str, loud: bool = False):
    await whisper(interaction, f"{number + 1} {word} {loud} {filled(interaction, 'note')}")


class Probe(commands.GroupCog, name="probe", description="Test"):
    @command("Fail")
    async def fail(self, interaction: Interaction, politely: bool):
        raise Refusal("*No*, @everyone") if politely else KeyError("the secret")

    @command("Dawdle")
    async def slow(self, interaction: Interaction, public: bool):
        await asyncio.sleep(0.2)
        await (announce if public else whisper)(interaction, "At last")

    @command("Offer controls")
    async def controls(self, interaction: Interaction):
        row = [
            button("New", echo.id(1, "a:b%3A", loud=True)),
            button("Old", "probe.echo:1:a"),
            button("Lost", "probe.lost"),
        ]
        await announce(interaction, Reply("Press", rows=[row]))

    @command("Open a form")
    async def form(self, interaction: Interaction):
        await show_form(interaction, "Form", echo.id(1, "a"), text_field("Note", "note"))

    @command("Set an alarm")
    async def alarm(self, interaction: Interaction, subject: int):
        async with changing(interaction) as (session, _):
            await set_alarm(session, Alarm("probe", subject, interaction.guild_id, now() + 600))
        await whisper(interaction, "Set")


async def ring(_bot, alarm):
    RUNG.append(alarm.subject_id)
    if alarm.subject_id == 13:
        raise OSError("the network is down")


FEATURE = Feature(cogs=[Probe], alarms={"probe": ring})


@pytest.fixture
def config(config, monkeypatch):
    monkeypatch.setattr(app, "FEATURES", ("bot.cogs.game", __name__))
    RUNG.clear()
    return config


async def test_a_refusal_is_private_and_stays_text(table):
    answer = await table.alice.run("probe fail", politely=True)
    assert (answer.private, answer.text) == (True, r"\*No\*, \@everyone")


async def test_a_bug_is_logged_and_apologised_for_without_its_text(table, caplog):
    answer = await table.alice.run("probe fail", politely=False)
    assert answer.private
    assert "Sorry" in answer.text
    assert "secret" not in answer.text
    assert [record.levelno for record in caplog.records] == [logging.ERROR]
    caplog.clear()


@pytest.mark.parametrize("public", [True, False])
async def test_slow_work_is_acknowledged_and_keeps_its_visibility(table, public):
    table.bot.config.ringside_defer_after = 0.05
    answer = await table.alice.run("probe slow", public=public)
    assert (
        answer.calls[0].json["type"]
        == discord.InteractionResponseType.deferred_channel_message.value
    )
    assert table.alice.sees().endswith("At last")
    assert ("At last" in table.bob.sees()) == public


async def test_controls_and_open_forms_outlive_a_restart(table):
    offer, form = await table.alice.run("probe controls"), await table.alice.run("probe form")
    await table.restart()
    assert (await table.bob.press(offer, "New")).text.strip() == "2 a:b%3A True"
    assert (await table.bob.press(offer, "Old")).text.strip() == "2 a False"
    assert "do not know that control" in (await table.bob.press(offer, "Lost")).text
    assert (await table.alice.fill(form, note="hello")).text == "2 a False hello"


async def test_an_alarm_rings_once_when_due_even_across_a_restart(table):
    await table.alice.run("probe alarm", subject=1)
    await table.restart()
    await table.env.advance_time(590)
    assert RUNG == []
    await table.env.advance_time(3600)
    await table.restart()
    assert RUNG == [1]


async def test_a_failing_alarm_is_retried_but_not_for_ever(table):
    await table.alice.run("probe alarm", subject=13)
    await table.env.advance_time(86400)
    assert RUNG == [13] * 10


async def test_commands_are_registered_again_only_when_they_change(table, monkeypatch):
    def syncs():
        return sum(request.method == "PUT" for request in table.env.http_requests)

    await table.restart()
    assert syncs() == 1
    monkeypatch.setattr(app, "FEATURES", ("bot.cogs.game",))
    await table.restart()
    assert syncs() == 2


def test_every_real_command_is_inside_the_boundary():
    cogs = [cog() for feature in app.create_bot().features for cog in feature.cogs]
    found = [it for cog in cogs for it in cog.walk_app_commands()]
    runnable = [it for it in found if isinstance(it, app_commands.Command)]
    assert runnable
    assert [it.qualified_name for it in runnable if not it.extras.get("guarded")] == []
