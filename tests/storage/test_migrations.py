import asyncio
import shutil
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine, inspect

from rules.refusal import Refusal
from storage import migrations
from storage.engine import revisions
from storage.engine.database import Database
from storage.engine.restoring import back_up, restore
from storage.games import create_game
from storage.schema import METADATA
from tests.storage.test_pieces import GAME, TALLIES, Tally
from tests.support.dumps import dump

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{latest}"

def upgrade():
    with op.batch_alter_table("piece", table_kwargs={{"sqlite_autoincrement": True}}) as piece:
        piece.alter_column("name", nullable=True)
    op.execute("UPDATE piece SET name = 'Upgraded'")
    {last_line}
"""


async def test_the_migrations_match_the_models(database):
    async with database.engine.connect() as connection:
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), METADATA)
        )
    assert differences == []


@pytest.fixture
async def played(database, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with database.write(0) as session:
        await create_game(session, GAME.id, GAME.guild_id)
        piece = await TALLIES.add(session, GAME.id, Tally(0), name="Arrows")
        await TALLIES.save(session, piece, Tally(1), undo="add one")
        await TALLIES.remove(session, await TALLIES.add(session, GAME.id, Tally(0), name="Gone"))
    return await dump(database)


def next_release(patch, folder, last_line=""):
    scripts = shutil.copytree(Path(migrations.__file__).parent, folder / "migrations")
    script = NEXT_MIGRATION.format(latest=revisions.latest_revision(), last_line=last_line)
    (scripts / "versions" / "9999_next.py").write_text(script)
    patch.setattr(revisions, "SCRIPTS", str(scripts))


def test_the_scripts_names_give_the_revisions_in_alembics_order():
    scripts = ScriptDirectory.from_config(revisions.alembic_config()).walk_revisions()
    named = [(script.revision, Path(script.path).name[:4]) for script in scripts]
    assert named == [(f"{number:04}",) * 2 for number in range(len(named), 0, -1)]
    assert revisions.latest_revision() == named[0][0]


def backups_in(folder):
    return list(folder.glob("ringside-revision-*.db"))


async def test_an_upgrade_backs_up_first_and_loses_nothing(database, played, tmp_path, monkeypatch):
    await database.open()
    assert backups_in(tmp_path) == []
    next_release(monkeypatch, tmp_path)
    await database.open()

    upgraded = await dump(database)
    assert upgraded == played | {"piece": [played["piece"][0] | {"name": "Upgraded"}]}
    [path] = backups_in(tmp_path)
    backup = Database(f"sqlite:///{path}")
    assert await dump(backup) == played
    await backup.close()
    async with database.write(0) as session:
        assert (await TALLIES.add(session, GAME.id, Tally(0), name="New")).id == 3
        await TALLIES.remove(session, await TALLIES.with_id(session, 1))
    assert (await dump(database))["piece_history"] == []


async def test_an_upgrade_that_fails_changes_nothing(database, played, tmp_path, monkeypatch):
    next_release(monkeypatch, tmp_path, "raise RuntimeError")
    with pytest.raises(RuntimeError):
        await database.open()
    assert await dump(database) == played


async def test_an_old_backup_is_upgraded_as_it_is_restored(
    database, played, blank, tmp_path, monkeypatch
):
    await back_up(database, tmp_path / "old.db")
    next_release(monkeypatch, tmp_path)
    await restore(blank, tmp_path / "old.db")
    assert (await dump(blank))["piece"][0]["name"] == "Upgraded"


async def test_a_newer_database_is_refused_untouched(database, played, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        next_release(patch, tmp_path)
        await database.open()
    before = await dump(database)
    await database.close()
    files = {path: path.read_bytes() for path in tmp_path.glob("*.db")}

    with pytest.raises(Refusal, match="from a newer Ringside"):
        await database.open()
    assert await dump(database) == before
    await database.close()
    assert {path: path.read_bytes() for path in tmp_path.glob("*.db")} == files


async def test_two_that_start_at_once_take_turns_to_migrate(blank_url, blank):
    other = Database(blank_url)
    await asyncio.gather(blank.open(), other.open())
    await other.close()
    assert not any((await dump(blank)).values())


def _sqlite_schema(connection):
    """What Alembic's comparison leaves out: each table's key, and whether it reuses ids."""
    inspector = inspect(connection)
    made = connection.exec_driver_sql("SELECT name, sql FROM sqlite_master WHERE type = 'table'")
    return {
        name: ("AUTOINCREMENT" in sql, inspector.get_pk_constraint(name)["constrained_columns"])
        for name, sql in made.all()
        if name in METADATA.tables
    }


def test_a_migrated_schema_equals_the_declared_one():
    with (
        create_engine("sqlite://").begin() as migrated,
        create_engine("sqlite://").begin() as declared,
    ):
        revisions.upgrade(migrated)
        METADATA.create_all(declared)
        assert _sqlite_schema(migrated) == _sqlite_schema(declared)
        options = {"compare_type": True}
        assert compare_metadata(MigrationContext.configure(migrated, opts=options), METADATA) == []
