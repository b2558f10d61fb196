"""`python -m tests.releases` plays a campaign and keeps it as the fixtures of this version."""

import asyncio
import json
import shutil
import sqlite3
import sys
import tomllib
from collections import Counter
from contextlib import asynccontextmanager, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.config import Config
from rules.fights.records import replay
from rules.systems import SYSTEMS
from storage.engine.restoring import back_up
from tests.releases import FOLDER
from tests.releases.campaign import play
from tests.releases.contents import missing_from
from tests.releases.interface import interface_of
from tests.releases.server import OldTable, describe, presses_on_offer
from tests.support.dumps import dump
from tests.support.simulation import Simulation
from tests.support.table import LoadedDice, Table, bot_with

_TRIES_FOR_AN_ACTION = 12


@asynccontextmanager
async def simulation(path):
    config = Config(_env_file=None, database_url=f"sqlite:///{path}", ringside_defer_after=0)
    env = Simulation(bot_with(config, LoadedDice()))
    await env.start()
    try:
        yield env
    finally:
        await env.shutdown()
        await env.bot.database.close()


async def make(release, scratch):
    database_file = release / "database.sqlite"
    async with simulation(scratch / "played.db") as env:
        table = Table(env)
        await env.settle()
        await table.gm.run("game gm")
        env.bot.traffic.watchers.append(report_trouble)
        records = await play(table)
        if missing := missing_from(await dump(env.bot.database)):
            return f"Extend tests/releases/campaign.py. It stores no: {', '.join(missing)}"
        await back_up(env.bot.database, database_file)
        server, presses = describe(table), list(presses_on_offer(table))
        interface = interface_of(env.bot)
    database_file.chmod(0o644)
    with closing(sqlite3.connect(database_file)) as connection:
        connection.executescript("VACUUM; PRAGMA journal_mode=DELETE")

    async with simulation(scratch / "pressed.db") as env:
        table = OldTable(env, server)
        await env.settle()
        working = await one_for_each_action(table, presses, database_file)

    (release / "interface.txt").write_text("\n".join(interface) + "\n", "utf-8")
    (release / "presses.jsonl").write_text("".join(f"{json.dumps(it)}\n" for it in working))
    files = {f"record-{name}": record for name, record in records.items()}
    results = {name: replay(record, SYSTEMS).summary for name, record in records.items()}
    for name, content in (files | {"results": results, "server": server}).items():
        (release / f"{name}.json").write_text(json.dumps(content) + "\n")
    print(f"Kept {len(records)} records, {len(working)} presses and {len(interface)} names.")
    return None


def report_trouble(handling):
    if handling.fault:
        print(f"{handling.name} was {handling.outcome}: {handling.fault}", file=sys.stderr)


async def one_for_each_action(table, presses, database_file):
    working, tries = {}, Counter()
    for press in presses:
        name = press["custom_id"].partition(":")[0]
        tries[name] += 1
        wanted = name not in working and tries[name] <= _TRIES_FOR_AN_ACTION
        if wanted and await table.outcome_of(press, database_file) == "done":
            working[name] = press
    return [working[name] for name in sorted(working)]


def main():
    project = tomllib.loads((FOLDER.parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    with TemporaryDirectory() as scratch:
        draft = Path(scratch, "release")
        draft.mkdir()
        if complaint := asyncio.run(make(draft, Path(scratch))):
            return complaint
        shutil.rmtree(FOLDER / project["version"], ignore_errors=True)
        shutil.copytree(draft, FOLDER / project["version"])
    return 0


if __name__ == "__main__":
    sys.exit(main())
