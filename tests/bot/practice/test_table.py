import signal
import socket
import time

import pytest

from bot import app
from bot.cli import main, practice
from bot.practice.activities import ACTIVITIES, begin
from bot.practice.table import practice_table
from rules.refusal import Refusal
from storage.games import find_game
from tests.support.chimes import chimes_in, set_chime
from tests.support.loopback import Process, free_port, until
from tests.support.table import labels_of, text_of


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
        await begin(table.play, activity("pass"))
    await table.wait_closed()

    async with practice_table(database_url) as table:
        assert await gms_at(table) == {"Alice", "GM"}
        assert "is not linked" not in (await run(table, "GM", "/game unlink gm-notes")).content
        world = table.play.world
        assert "the-pass" in [place.name for place in world.places(world.seat("Alice"))]


def activity(key):
    return next(each for each in ACTIVITIES if each.key == key)


async def test_an_activity_starts_afresh_and_leaves_the_main_game_alone(database_url):
    async with practice_table(database_url) as table:
        play, world = table.play, table.play.world
        gm, crawl = world.seat("GM"), world.rooms["crawl"].table
        await run(table, "GM", "/supply add Torches die:d8")
        screens = []
        for _ in range(2):
            await begin(play, activity("dungeon"))
            [screen] = world.history(gm, crawl)
            screens.append(screen.embeds[0].to_dict())
            await play.run(gm, crawl, "/initiative party", {})
            await play.run(gm, crawl, "/initiative damage name:Mira amount:3", {})
            await play.run(gm, crawl, "/encounter tick", {})
            await begin(play, activity("challenge"))
            assert "Accept" in labels_of(world.history(world.seat("Bob"), world.table)[-1])
        assert screens[0] == screens[1]
        assert [field["name"] for field in screens[0]["fields"]] == ["Timers", "Party"]
        assert "Torches" in text_of(await run(table, "GM", "/screen"))


async def test_alarms_ring_by_the_real_clock_and_hold_up_no_press(database_url, monkeypatch):
    monkeypatch.setattr(app, "FEATURES", (*app.FEATURES, "tests.support.chimes"))
    async with practice_table(database_url) as table:
        world = table.play.world
        env, channel = world.env, world.table.channel
        await run(table, "GM", "/encounter start Storm clock:real minutes rule:1 in 1")
        await run(table, "Alice", "/help")
        assert not world.gm_notes.channel.history()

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
