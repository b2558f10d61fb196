import signal
import socket
import time

import pytest

from bot import app
from bot.cli import main, practice
from bot.fight_host.settings import THREADS
from bot.practice.table import practice_table
from rules.refusal import Refusal
from storage.games import find_game
from tests.support.chimes import chimes_in, set_chime
from tests.support.loopback import Process, free_port, until


async def game_at(preview):
    async with preview.env.bot.database.read() as session:
        return await find_game(session, preview.channel.id)


async def test_a_kept_game_is_found_again_whatever_the_host_has_set(database_url, monkeypatch):
    monkeypatch.setenv("RINGSIDE_SHARDS", "not for practice")
    async with practice_table(database_url) as preview:
        alice, _, gm, _ = preview.viewers
        game = await game_at(preview)
        assert game.gm_ids == (gm.id,)
        assert not THREADS.of(game)
        await gm.slash(preview.channel, "game gm", member=alice)

    async with practice_table(database_url) as preview:
        alice, _, gm, _ = preview.viewers
        assert set((await game_at(preview)).gm_ids) == {alice.id, gm.id}


async def test_alarms_ring_by_the_real_clock_and_hold_up_no_press(database_url, monkeypatch):
    monkeypatch.setattr(app, "FEATURES", (*app.FEATURES, "tests.support.chimes"))
    async with practice_table(database_url) as preview:
        env, channel = preview.env, preview.channel
        with env._bot_scope():  # As a command would set it.
            await set_chime(env.bot.database, channel, time.time() + 50)
        assert (await preview.viewers[0].slash(channel, "help")).acknowledged
        assert not chimes_in(channel)

        due_at = time.time() + 0.3
        await set_chime(env.bot.database, channel, due_at)
        await until(lambda: "Chime" in str(preview._python.snapshot))
        assert len(chimes_in(channel)) == 1
        assert due_at <= time.time()
        await until(lambda: due_at <= env.now().timestamp() <= time.time())


async def test_a_taken_port_is_named(database_url):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(Refusal, match=f"Port {port} is taken"):
            async with practice_table(database_url, port):
                pass


def test_a_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setattr(practice, "find_spec", lambda name: None)
    assert main(["try"]) == 1
    assert 'pip install ".[try]"' in capsys.readouterr().err


async def test_it_opens_the_browser_and_leaves_nothing_behind_on_ctrl_c(tmp_path):
    port = free_port()
    settings = {"BROWSER": "echo browsing %s", "TMPDIR": tmp_path}
    async with await Process.start(
        "bot", "try", "--port", port, folder=tmp_path, **settings
    ) as table:
        assert f"http://127.0.0.1:{port}/#" in await table.says("browsing")
        assert list(tmp_path.iterdir())
        assert await table.stop(signal.SIGINT) == 0

    assert table.output.endswith("The practice table is closed.\n")
    assert not list(tmp_path.iterdir())
