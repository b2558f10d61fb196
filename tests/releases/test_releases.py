"""Whatever an earlier release stored, posted or exported still works."""

import json
import shutil
from functools import partial
from random import Random

import pytest
from pydantic import TypeAdapter

from rules.fights.records import replay
from rules.systems import SYSTEMS
from storage.documents.formats import FORMATS
from storage.engine.database import Database
from storage.engine.restoring import restore
from storage.migrations import maneuvers
from tests.releases import RELEASES
from tests.releases.contents import documents_in, missing_from
from tests.releases.interface import interface_of
from tests.releases.server import OldTable
from tests.support.dumps import dump
from tests.support.fights import exported, move, verified
from tests.support.postgres import ENGINES
from tests.support.table import text_of
from tests.support.trackers import acting

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda it: it.name)


def saved(release, name):
    return json.loads((release / f"{name}.json").read_text())


@pytest.fixture(autouse=True)
def _alike_each_time(monkeypatch):
    """An upgrade rolls the damage of a maneuver that waits for its answer."""
    monkeypatch.setattr(maneuvers, "Random", partial(Random, 1))


@pytest.fixture
async def upgraded(release, tmp_path):
    """A copy of the release's database, opened as the bot opens one at start."""
    shutil.copy(release / "database.sqlite", tmp_path / "old.db")
    database = Database(f"sqlite:///{tmp_path / 'old.db'}")
    await database.open()
    yield database
    await database.close()


@pytest.fixture
async def old_table(release, env):
    table = OldTable(env, saved(release, "server"))
    await env.settle()
    return table


@pytest.mark.parametrize("release", [RELEASES[-1]], ids=lambda it: it.name)
@pytest.mark.usefixtures("env")  # A format is known once its feature has been loaded.
async def test_the_newest_fixture_has_every_table_and_format(upgraded):
    missing = missing_from(await dump(upgraded))
    assert not missing, "store these in campaign.py, and run `python -m tests.releases`"


def keeps(new, old):
    """A default would hide a renamed field, were it enough that a document can be loaded."""
    if isinstance(old, dict):
        return all(key in new and keeps(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(keeps, new, old))
    return new == old


@every_release
@pytest.mark.usefixtures("env")
async def test_every_document_is_read_whole(upgraded):
    for name, stored in documents_in(await dump(upgraded)):
        form = FORMATS[name]
        # Some kinds are stored without their defaults, which an older document spells out.
        whole = TypeAdapter(form.shape).dump_python(form.load(stored), mode="json")
        assert form.version > stored["version"] or keeps(whole, stored["data"]), name


@every_release
async def test_no_name_has_gone(release, env):
    promised = (release / "interface.txt").read_text("utf-8").splitlines()
    assert set(promised) - set(interface_of(env.bot)) == set()


@every_release
@pytest.mark.parametrize("name", ["bout", "clash", "unfinished-brawl", "unfinished-clash"])
def test_a_record_replays_to_the_same_result(release, name):
    record = saved(release, f"record-{name}")
    # An unfinished fight's seed is still secret, so its dice cannot be checked.
    summary = replay(record, SYSTEMS).summary if "unfinished" in name else verified(record)
    assert keeps(summary, saved(release, "results")[name])


@every_release
async def test_posted_controls_still_work(release, upgraded, old_table):
    presses = map(json.loads, (release / "presses.jsonl").read_text().splitlines())
    outcomes = {
        press["custom_id"]: await old_table.outcome_of(press, upgraded.url.database)
        for press in presses
    }
    assert outcomes
    assert outcomes == dict.fromkeys(outcomes, "done")


@every_release
@pytest.mark.parametrize("engine", ENGINES)
async def test_the_games_go_on_from_a_restored_copy(release, upgraded, old_table):
    table, gm = old_table, old_table.gm
    await restore(table.bot.database, release / "database.sqlite")
    assert await dump(table.bot.database) == await dump(upgraded)
    await table.restart()

    for command, name, thread_name in [("fight", "brawl", "Alley"), ("clash", "clash", "Mei")]:
        thread = next(it for it in table.channel.threads if thread_name in it.name)
        await gm.run(f"{command} board", at=thread)
        earlier = saved(release, f"record-unfinished-{name}")["steps"]
        await move(table, at=thread)
        if (await exported(gm, command, at=thread))["steps"] == earlier:
            await move(table, at=thread)  # An attack in a clash is a step only with its defence.
        await gm.run(f"{command} end", at=thread)
        record = await exported(gm, command, at=thread)
        verified(record)
        assert record["steps"][:-1] == earlier

    await gm.run("initiative show")
    assert acting(table) == "Ana"
    await gm.run("initiative next")
    assert acting(table) == "Wolf"
    assert "Strength" in (await table.alice.run("roll", dice="Stat")).text
    assert "Rope" in (await gm.run("supply add", name="Rope")).text

    await table.env.advance_time(5 * 60)
    assert any("Patrol" in text_of(it) for it in gm.actor.user.dm_channel.history())
