import logging
import os

import pytest
import pytest_asyncio

from bot.practice.table import practice_table
from tests.bot.practice.visitor import chromium
from tests.support.browser import find_chromium
from tests.support.table import LoadedDice


@pytest_asyncio.fixture(loop_scope="module")
async def practice(database_url, caplog):
    """The practice table, served. Any error in the log fails the test."""
    async with practice_table(database_url) as table:
        table.play.bot.dice = LoadedDice(1)
        table.play.bot.config.ringside_double_tap_seconds = 0  # Tests press faster than people.
        yield table
    assert [it for it in caplog.get_records("call") if it.levelno >= logging.ERROR] == []


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    """Slow to start, so the tests of a module share it, and with it their event loop."""
    if not find_chromium() and not os.environ.get("CI"):
        pytest.skip("this test needs Chromium or Chrome on PATH, or named in RINGSIDE_CHROMIUM")
    async with chromium() as browser:
        yield browser
