"""`ringside run` as a process of its own, against Discord on loopback."""

import asyncio
import json
import signal

import aiohttp
import pytest

from bot.cli import main
from tests.support.loopback import TOKEN, free_port, until


def syncs(fake):
    return sum(request.method == "PUT" for request in fake.world.http_requests)


async def test_it_starts_from_a_dot_env_and_stops_cleanly_and_syncs_only_on_change(fake):
    table = fake.table()
    (fake.folder / ".env").write_text(f"DISCORD_TOKEN={TOKEN}\nRINGSIDE_LOG_LEVEL=debug\n")
    bot = await fake.start_bot(DISCORD_TOKEN=None)

    link = await bot.says("Invite Ringside")
    assert f"client_id={fake.world.backend.application_id}" in link
    assert "scope=bot+applications.commands&permissions=309237763072" in link
    assert [identity["intents"] for identity in fake.gateway.identifies] == [1]
    assert syncs(fake) == 1

    # The signal comes between the commit and Discord taking the answer, which is still given.
    slow = fake.spoil("POST", "/interactions/*", status=429, retry_after=0.5)
    claiming = asyncio.create_task(table.gm.run("game gm"))
    await until(lambda: slow.hits)
    assert await bot.stop(signal.SIGTERM) == 0
    assert "is now the GM" in (await claiming).text
    assert "action=/game gm outcome=done" in bot.output
    assert bot.output.endswith("Stopped\n")
    assert not any(word in bot.output for word in (TOKEN, "Traceback", "ERROR", "Unclosed"))
    assert not (fake.folder / "ringside.db-wal").exists()

    bot = await fake.start()
    await until(lambda: len(fake.gateway.identifies) == 2)
    assert "already has a GM" in (await table.bob.run("game gm")).text
    assert syncs(fake) == 1
    assert await bot.stop(signal.SIGINT) == 0

    fake.world.backend.find_command("help", None)["description"] = "From an older release"
    bot = await fake.start()
    await until(lambda: len(fake.gateway.identifies) == 3)
    assert syncs(fake) == 2

    rumours = ("rumours.txt", b"1. The well is dry\n2. The miller lies")
    await table.gm.run("table import", file=rumours)
    await until(lambda: "The miller lies" in table.gm.sees())

    await fake.gateway.drop(4004)  # The token is reset while the bot runs.
    assert await bot.exit_status() == 1
    assert "Reset Token" in bot.output


async def test_it_outlasts_failures_of_its_first_connection_to_the_gateway(fake):
    table = fake.table()
    fake.gateway.failures += [503, "hang up"]
    bot = await fake.start(forked=True)
    await bot.says("gateway cannot be reached. Trying again in 1 s")
    await until(lambda: fake.gateway.identifies)
    assert "is now the GM" in (await table.gm.run("game gm")).text


async def test_a_rejected_token_gets_the_steps_to_fix_it(fake):
    bot = await fake.start(DISCORD_TOKEN="an.old.token")

    assert await bot.exit_status() == 1
    assert "Discord rejected DISCORD_TOKEN" in bot.output
    assert "Reset Token" in bot.output
    assert not any(word in bot.output for word in ("an.old.token", "Traceback", "Unclosed"))


@pytest.mark.usefixtures("unconfigured")
async def test_health_metrics_and_json_logs_follow_the_bot_through_faults(fake, monkeypatch):
    table, port = fake.table(), free_port()
    monkeypatch.setenv("RINGSIDE_MONITOR_PORT", str(port))

    async def health():
        return await asyncio.to_thread(main, ["health"])

    async def page(path):
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as answer:
            return answer.status, await answer.text()

    assert await health() == 1
    login = fake.spoil("GET", "/users/@me", delay=0.5)
    bot = await fake.start(RINGSIDE_MONITOR_PORT=port, RINGSIDE_LOG_FORMAT="json")
    await until(lambda: login.hits)
    assert await page("/health") == (503, '{"discord": false, "database": true}')
    assert await health() == 1
    await bot.says("Ready as")
    assert await health() == 0

    claims = await asyncio.gather(*(table.gm.run("game gm") for _ in range(10)))
    assert sum("is now the GM" in claim.text for claim in claims) == 1
    assert all(0 < fake.seconds_to_acknowledge(claim) < 3 for claim in claims)

    await fake.gateway.drop()
    assert "/fight spar" in (await table.alice.run("help")).text  # Sent while it was away.
    assert (fake.gateway.resumes, len(fake.gateway.identifies)) == (1, 1)

    fake.spoil("POST", "/interactions/*", status=403)
    assert "did not take my answer" in (await table.alice.run("help")).text

    _, metrics = await page("/metrics")
    for line in (
        'ringside_interactions_total{action="/game gm",outcome="done"} 1.0',
        'ringside_interactions_total{action="/game gm",outcome="refused"} 9.0',
        'ringside_interactions_total{action="/help",outcome="failed"} 1.0',
        "ringside_interaction_seconds_count 12.0",
        'ringside_log_lines_total{level="warning"}',
        "ringside_connected 1.0",
        "ringside_servers 1.0",
    ):
        assert line in metrics

    assert await bot.stop() == 0
    lines = [json.loads(line) for line in bot.output.splitlines()]
    (failure,) = [line for line in lines if line.get("outcome") == "failed"]
    assert (failure["action"], failure["guild_id"]) == ("/help", str(table.guild.id))
    assert any("oauth2/authorize" in line.get("link", "") for line in lines)
