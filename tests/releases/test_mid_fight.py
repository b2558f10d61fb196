"""A fight that 0.2.0 left unfinished opens whole and plays on, from a database or a game file."""

import json

import pytest

from tests.releases import FOLDER
from tests.releases.databases import start_on
from tests.releases.server import OldTable
from tests.support.campaigns import import_into
from tests.support.postgres import ENGINES

KEPT = FOLDER / "mid-fight"
SERVER, MESSAGES, SEEN = (
    json.loads((KEPT / f"{name}.json").read_text()) for name in ("server", "messages", "seen")
)


@pytest.fixture(params=ENGINES)
def engine(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # PostgreSQL's backup goes to the working folder.
    return request.param


async def from_database(env):
    table = OldTable(env, SERVER)
    await env.settle()
    await start_on(table, KEPT / "database.sqlite")
    table.post_again(MESSAGES)
    return table


async def from_game_file(env):
    table = OldTable(env, SERVER)
    await env.settle()
    await table.gm.run("game gm")
    assert "Imported" in (await import_into(table, (KEPT / "game.zip").read_bytes())).text
    return table


@pytest.fixture
async def upgraded(env):
    return await from_database(env)


@pytest.fixture(params=[from_database, from_game_file])
async def old(request, env):
    return await request.param(env)
