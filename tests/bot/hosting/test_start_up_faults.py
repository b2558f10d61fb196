"""What a host is told when the bot cannot start."""

import shutil
import socket
import ssl
import subprocess

import certifi
import discord
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from bot.app import create_bot
from bot.config import Config
from bot.hosting.connection import serve
from rules.refusal import Refusal
from tests.support.loopback import TOKEN, free_port

pytestmark = pytest.mark.usefixtures("redirected")


async def complaint(**settings):
    with pytest.raises(Refusal) as refusal:
        await serve(create_bot(Config(**{"discord_token": TOKEN} | settings)))
    return str(refusal.value)


@pytest.mark.parametrize("token", [None, "  "])
async def test_a_missing_token_gets_the_steps_and_leaves_no_database_behind(token, tmp_path):
    advice = await complaint(discord_token=token)
    assert all(part in advice for part in ("is not set", "Reset Token", ".env", "ringside try"))
    assert not (tmp_path / "ringside.db").exists()


@pytest.mark.parametrize("token", ["“curly.quotes”", "two\nlines"])
async def test_a_garbled_token_gets_the_steps(token):
    assert "Reset Token" in await complaint(discord_token=token)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("ringside.db", "must look like"),
        ("postgresql://me:hunter2@127.0.0.1:port/games", "must look like"),
        ("mysql://me:hunter2@127.0.0.1/games", "SQLite or PostgreSQL"),
        ("sqlite:///no/such/folder.db", "no/such/folder.db cannot be opened"),
        ("sqlite://127.0.0.1/ringside.db", "must look like"),
        ("sqlite:///notes.txt", "file is not a database"),
        ("postgresql://me:hunter2@127.0.0.1:{closed_port}/games", "PostgreSQL cannot be used"),
    ],
)
async def test_a_bad_database_is_explained_before_discord_is_called(url, cause, fake):

    (fake.folder / "notes.txt").write_text("Not a database. " * 100)

    advice = await complaint(database_url=url.format(closed_port=free_port()))

    assert cause in advice
    assert "hunter2" not in advice
    assert not fake.world.http_requests


async def test_a_taken_monitor_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        advice = await complaint(ringside_monitor_port=taken.getsockname()[1])
    assert "RINGSIDE_MONITOR_PORT" in advice


async def test_no_network_is_not_blamed_on_the_token(database_url, monkeypatch):
    monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{free_port()}")
    assert "cannot be reached" in await complaint(database_url=database_url)


async def test_an_outage_is_not_blamed_on_the_token(database_url, fake):
    fake.spoil("GET", "/users/@me", status=503)
    assert "Discord is having trouble (503)" in await complaint(database_url=database_url)


async def test_a_long_rate_limit_says_when_to_try_again(database_url, fake):
    fake.spoil("PUT", "/applications/*/commands", status=429, retry_after=900)
    assert "Try again in 900 seconds" in await complaint(database_url=database_url)


@pytest.fixture
def self_signed(tmp_path):
    """A server's TLS context, whose certificate is in `root.pem`."""
    if not shutil.which("openssl"):
        pytest.skip("it takes openssl to make a certificate")
    making = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
        "-out root.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(making.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "root.pem", tmp_path / "key.pem")
    return context


async def test_certifis_roots_are_trusted(database_url, self_signed, tmp_path, monkeypatch):
    async def reject_token(_):
        return web.json_response({}, status=401)

    server = RawTestServer(reject_token)
    await server.start_server(ssl=self_signed)
    async with server:
        monkeypatch.setattr(discord.http.Route, "BASE", f"https://127.0.0.1:{server.port}")
        assert "certificate cannot be verified" in await complaint(database_url=database_url)
        monkeypatch.setattr(certifi, "where", lambda: str(tmp_path / "root.pem"))
        assert "rejected DISCORD_TOKEN" in await complaint(database_url=database_url)
