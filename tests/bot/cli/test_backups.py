import shutil
from pathlib import Path

import pytest

from bot.cli import main
from storage.engine.database import Database
from storage.games import create_game, find_game
from tests.support.postgres import finish

pytestmark = pytest.mark.usefixtures("unconfigured")


async def game_in(url, *, create=False):
    database = Database(url)
    async with database.write(2) as session:
        game = await (create_game(session, 1, 2) if create else find_game(session, 1))
    await database.close()
    return game


def test_a_backup_is_named_printed_and_restored(migrated_file, monkeypatch, capsys):
    game = finish(game_in(f"sqlite:///{shutil.copy(migrated_file, '.')}", create=True))
    assert main(["backup"]) == 0
    path = capsys.readouterr().out.strip()
    assert Path(path).match("ringside-backup-*.db")

    assert main(["restore", path]) == 1
    assert "already holds games" in capsys.readouterr().err

    monkeypatch.setenv("DATABASE_URL", "sqlite:///new.db")
    assert main(["restore", path]) == 0
    assert finish(game_in("sqlite:///new.db")) == game
