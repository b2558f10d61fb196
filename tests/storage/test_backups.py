import asyncio
import os
import sqlite3
import stat
from contextlib import closing

import pytest

from rules.refusal import Refusal
from storage.engine.database import Database
from storage.engine.restoring import back_up, restore
from storage.games import create_game
from tests.storage.test_pieces import GAME, TALLIES, Tally
from tests.support.dumps import dump


@pytest.fixture
async def filled(database):
    """Two tallies that add up to nothing, and a third that was deleted."""
    async with database.write(0) as session:
        await create_game(session, GAME.id, GAME.guild_id)
        for name in ("up", "down", "gone"):
            piece = await TALLIES.add(session, GAME.id, Tally(0), name=name)
        await TALLIES.remove(session, piece)
    return database


async def keep_counting(database):
    while True:
        async with database.write(0) as session:
            for name, step in (("up", 1), ("down", -1)):
                piece = await TALLIES.get(session, GAME.id, name)
                await TALLIES.save(session, piece, Tally(piece.value.count + step), undo=name)


async def test_a_restored_backup_holds_everything_and_reuses_no_id(filled, blank, tmp_path):
    path = tmp_path / "backup.db"
    await back_up(filled, path)
    saved = path.read_bytes()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600

    assert await restore(blank, path) == 3
    assert await dump(blank) == await dump(filled)
    assert path.read_bytes() == saved
    async with blank.write(0) as session:
        assert (await TALLIES.add(session, GAME.id, Tally(0), name="new")).id == 4


async def test_a_backup_taken_during_play_is_of_one_moment(filled, database_url, tmp_path):
    async def from_another_process(path):
        other = Database(database_url)
        await back_up(other, path)
        await other.close()

    counting = asyncio.create_task(keep_counting(filled))
    paths = [tmp_path / f"{number}.db" for number in range(3)]
    for path in paths:
        await asyncio.to_thread(asyncio.run, from_another_process(path))
    counting.cancel()
    await asyncio.gather(counting, return_exceptions=True)

    for path in paths:
        copy = Database(f"sqlite:///{path}")
        rows = await dump(copy)
        await copy.close()
        up, down = (row["data"]["data"]["count"] for row in rows["piece"])
        undoable = [row["data_before"]["data"]["count"] for row in rows["piece_history"]]
        assert up == -down == max(undoable, default=-1) + 1
    assert up > 0


async def test_nothing_is_overwritten(filled, tmp_path):
    path = tmp_path / "backup.db"
    await back_up(filled, path)
    before = await dump(filled)
    with pytest.raises(Refusal, match="already exists"):
        await back_up(filled, path)
    with pytest.raises(Refusal, match="already holds games"):
        await restore(filled, path)
    assert await dump(filled) == before


async def test_a_backup_needs_a_database_and_a_folder(filled, blank, tmp_path):
    with pytest.raises(Refusal, match=r"no database at|holds nothing"):
        await back_up(blank, tmp_path / "backup.db")
    with pytest.raises(Refusal, match="cannot be written: No such file"):
        await back_up(filled, tmp_path / "missing" / "backup.db")
    assert not (tmp_path / "backup.db").exists()


async def test_a_file_that_is_no_whole_backup_is_refused(filled, blank, tmp_path):
    await back_up(filled, tmp_path / "backup.db")
    whole = (tmp_path / "backup.db").read_bytes()
    for content in (b"", b"some notes " * 100, whole[: len(whole) // 2]):
        (tmp_path / "bad.db").write_bytes(content)
        with pytest.raises(Refusal, match=r"bad\.db (is not|cannot be read|is damaged)"):
            await restore(blank, tmp_path / "bad.db")


async def test_a_backup_in_wal_mode_is_restored_from_a_read_only_folder(
    filled, blank, tmp_path, monkeypatch
):
    """Root can write anywhere, so this checks that the folder is never written to."""
    (folder := tmp_path / "vault").mkdir()
    await back_up(filled, folder / "old.db")
    with closing(sqlite3.connect(folder / "old.db")) as backup:
        assert backup.execute("PRAGMA journal_mode").fetchone() == ("delete",)
        backup.execute("PRAGMA journal_mode=WAL")
    os.utime(folder, (0, 0))
    monkeypatch.setattr(os, "access", lambda path, mode: path != folder)
    assert await restore(blank, folder / "old.db") == 3
    assert folder.stat().st_mtime == 0
