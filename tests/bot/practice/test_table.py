import signal
import socket
import time

import pytest

from bot import app
from bot.cli import main, practice
from bot.practice.table import practice_table
from rules.refusal import Refusal
from storage.games import find_game
from tests.support.chimes import chimes_in, set_chime
from tests.support.loopback import Process, free_port, until


async def run(table, seat, line):
    world = table.play.world
    return (await table.play.run(world.seat(seat), world.table, line, {})).response


async def gms_at(table):
    world = table.play.world
    async with world.env.bot.database.read() as session:
        game = await find_game(session, world.table.id)
    return {name for name, seat in world.seats.items() if seat.id in game.gm_ids}


async def test_a_kept_game_is_found_again_whatever_the_host_has_set(database_url, monkeypatch):
    monkeypatch.setenv("RINGSIDE_SHARDS", "not for practice")
    async with practice_table(database_url) as table:
        assert await gms_at(table) == {"GM"}
        await run(table, "GM", "/game gm member:@Alice")
        await run(table, "GM", "/game link gm-notes")
    await table.wait_closed()

    async with practice_table(database_url) as table:
        assert await gms_at(table) == {"Alice", "GM"}
        assert "is not linked" not in (await run(table, "GM", "/game unlink gm-notes")).content


async def test_alarms_ring_by_the_real_clock_and_hold_up_no_press(database_url, monkeypatch):
    monkeypatch.setattr(app, "FEATURES", (*app.FEATURES, "tests.support.chimes"))
    async with practice_table(database_url) as table:
        world = table.play.world
        env, channel = world.env, world.table.channel
        await run(table, "GM", "/encounter start Storm clock:real minutes rule:1 in 1")
        await run(table, "Alice", "/help")
        assert not world.seat("GM").user.dm_channel.history()

        changed, due_at = world.changed, time.time() + 0.3
        await set_chime(env.bot.database, channel, due_at)
        await until(lambda: changed.is_set() and chimes_in(channel))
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
        assert f"http://127.0.0.1:{port}/" in await table.says("browsing")
        assert list(tmp_path.iterdir())
        assert await table.stop(signal.SIGINT) == 0

    assert table.output.startswith(f"The practice table is open at http://127.0.0.1:{port}/\n")
    assert table.output.endswith("The practice table is closed.\n")
    assert not list(tmp_path.iterdir())
