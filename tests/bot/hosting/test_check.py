"""`ringside check`, against Discord on loopback."""

import re
import signal
from urllib.parse import parse_qs, urlsplit

import discord
import pytest
from simcord.backend.models import Overwrite

from bot.cli import main
from bot.config import Config
from bot.core.channels import PERMISSIONS
from bot.hosting.application_check import Inspector, check_application
from bot.hosting.checklist import Checklist
from tests.support.loopback import TOKEN, until

IN_A_CHANNEL = ["Post", "Edit", "Picture", "First thread", "Second thread"]


async def start(fake, *arguments, **settings):
    return await fake.start(arguments=("check", *arguments), forked=True, **settings)


async def check(fake, *arguments, **settings):
    """Its output. The exit status must agree with it, and no token or traceback may be in it."""
    process = await start(fake, *arguments, **settings)
    status, output = await process.exit_status(), process.output
    assert status == ("FAILED" in output), output
    assert not any(it in output for it in (settings.get("DISCORD_TOKEN", TOKEN), "Traceback"))
    return output


def steps(output, outcome):
    return re.findall(rf"^{outcome} +([\w ]+):", output, re.MULTILINE)


def deny(table, **permissions):
    backend = table.env.backend
    denied = discord.Permissions(**permissions).value
    backend.set_overwrite(table.channel.id, Overwrite(backend.bot_user.id, 1, 0, denied))


async def test_a_first_host_is_led_from_no_server_to_a_channel_that_passes(fake):
    backend = fake.world.backend
    output = await check(fake)
    assert steps(output, "passed") == ["Token", "Settings", "Install link", "Commands"]
    assert backend.find_command("fight", None)
    invite = re.search(r"FAILED +Invitation: .* (https:\S+)", output)[1]

    table = fake.table()
    for role in backend.guilds[table.guild.id].roles.values():
        asked_for = int(parse_qs(urlsplit(invite).query)["permissions"][0])
        role.permissions = asked_for if role.managed else 0
    output = await check(fake, f"https://discord.com/channels/{table.guild.id}/{table.channel.id}")

    assert steps(output, "passed")[5:] == ["Channel", "Permissions", *IN_A_CHANNEL, "Tidying up"]
    assert "Nothing failed" in output
    threads = [backend.channels[it.id] for it in table.channel.threads]
    assert [it.thread_metadata.archived for it in threads] == [True, True]
    assert not any(backend.messages.values())
    assert not fake.gateway.identifies
    assert not (fake.folder / "ringside.db").exists()


async def test_each_fault_is_named_with_its_mend_and_the_rest_is_still_tried(fake):
    table = fake.table()
    fake.world.application = {
        "interactions_endpoint_url": "https://example.invalid/",
        "bot_require_code_grant": True,
        "integration_types_config": {"1": {}},
    }
    fake.world.backend.register_commands = lambda *_: []
    deny(table, attach_files=True)
    fake.spoil("PATCH", "/channels/*/messages/*", status=403)
    fake.limit("POST", "/channels/*/threads", 0, seconds=300)
    fake.spoil("DELETE", "/channels/*/messages/*", status=403)
    output = await check(fake, table.channel.id)

    assert steps(output, "passed") == ["Token", "Install link", "Invitation", "Channel", "Post"]
    assert steps(output, "skipped") == ["Picture"]
    [left] = table.channel.history()
    for mend in (
        "empty Interactions Endpoint URL",
        "turn off Requires OAuth2 Code Grant",
        "tick Guild Install",
        "Discord still differs on /",
        "Give the bot Attach Files under",
        "Second thread: Discord has asked this bot to slow down",
        f"Delete these yourself:\n  https://discord.com/channels/{table.guild.id}/",
        f"/{left.id}\n",
    ):
        assert mend in output


async def test_ctrl_c_tidies_up_and_does_not_pass(fake):
    table = fake.table()
    fake.spoil("POST", f"/channels/{table.channel.id}/messages", times=4)
    in_thread = fake.spoil("POST", "/channels/*/messages", status=503, delay=60)
    process = await start(fake, table.channel.id)
    await until(lambda: in_thread.hits)
    assert table.channel.threads

    assert await process.stop(signal.SIGINT) == 1
    assert (table.channel.history(), table.channel.threads) == ([], [])


async def test_a_channel_that_is_hidden_or_missing_is_explained(fake):
    table = fake.table()
    deny(table, view_channel=True)
    assert "Give the bot View Channel" in await check(fake, table.channel.id)
    assert "no such channel" in await check(fake, table.channel.id + 10**9)


async def test_a_rejected_token_ends_it_with_the_steps(fake):
    output = await check(fake, DISCORD_TOKEN="an.old.token")
    assert (steps(output, "FAILED"), steps(output, "passed")) == (["Token"], [])
    assert "Reset Token" in output


@pytest.mark.usefixtures("redirected")
def test_what_is_not_a_channel_is_refused_and_not_repeated(capsys):
    assert main(["check", TOKEN]) == 1
    complaint = capsys.readouterr().err
    assert "Copy Link" in complaint
    assert TOKEN not in complaint


def installing(*scopes, permissions=PERMISSIONS.value):
    params = {"scopes": scopes, "permissions": str(permissions)}
    return {"integration_types_config": {"0": {"oauth2_install_params": params}}}


@pytest.mark.parametrize(
    ("application", "fault"),
    [
        (installing("applications.commands"), "not the bot user"),
        (installing("bot", permissions=PERMISSIONS.value - 2**15), "not ask for Attach Files"),
        (installing("applications.commands", "bot"), None),
        (installing("bot", permissions=8), None),
        (
            {"custom_install_url": "https://discord.com/oauth2/authorize?scope=identify"},
            "custom URL",
        ),
    ],
)
async def test_the_install_link_must_bring_the_bot_user(fake, redirected, application, fault):
    fake.table()
    fake.world.application = application
    lines = []
    async with Inspector(Config(discord_token=TOKEN), []) as bot:
        await check_application(bot, Checklist(lines.append))
    failed = [line for line in lines if line.startswith("FAILED")]
    assert steps("\n".join(failed), "FAILED") == (["Install link"] if fault else [])
    assert all(fault in line for line in failed)
