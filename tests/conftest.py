import gc
import logging
import pickle
import shutil

import pytest
from hypothesis import settings

from bot.config import Config
from bot.play import forecasts
from rules.refusal import Refusal
from storage.engine import workers
from storage.engine.database import Database
from tests.support.limits import check_requests
from tests.support.loopback import FakeDiscord
from tests.support.postgres import ENGINES, finish, open_once, scratch_database
from tests.support.simulation import Simulation
from tests.support.table import LoadedDice, Table, bot_with

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def pickled_work(monkeypatch):
    """The real bot runs these in other processes, so what they take and give must pickle."""

    def copied(value):
        return pickle.loads(pickle.dumps(value))

    for worker in workers.PROCESS_WORKERS:

        async def run(work, *arguments, worker=worker, **options):
            try:
                return copied(
                    await workers.Worker.run(worker, *copied((work, *arguments)), **options)
                )
            except Refusal as refusal:
                raise copied(refusal) from None

        monkeypatch.setattr(worker, "run", run)


@pytest.fixture(autouse=True)
def brief_forecasts(monkeypatch):
    """A test that needs a forecast's figures gives it more time."""
    monkeypatch.setattr(forecasts, "SECONDS", dict.fromkeys(forecasts.SECONDS, 0))


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """Migrating once and copying the file saves a moment in every test."""
    path = tmp_path_factory.mktemp("migrated") / "ringside.db"
    finish(open_once(f"sqlite:///{path}"))
    return path


@pytest.fixture(scope="session")
def migrated_server():
    with scratch_database() as url:
        finish(open_once(url))
        yield url


def pytest_addoption(parser):
    parser.addoption(
        "--engine", choices=ENGINES, default="sqlite", help="the database under the feature tests"
    )


def pytest_collection_finish():
    """The collector would otherwise go through every imported module, again and again."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


def pytest_generate_tests(metafunc):
    """The storage and scenario tests run once on each engine."""
    package = metafunc.module.__name__.split(".")[1]
    if "engine" in metafunc.fixturenames and package in ("storage", "scenarios"):
        metafunc.parametrize("engine", ENGINES)


@pytest.fixture
def engine(request):
    return request.config.getoption("engine")


@pytest.fixture
def database_url(engine, request, tmp_path):
    if engine == "sqlite":
        file = shutil.copy(request.getfixturevalue("migrated_file"), tmp_path)
        yield f"sqlite+aiosqlite:///{file}"
    else:
        with scratch_database(like=request.getfixturevalue("migrated_server")) as url:
            yield url


@pytest.fixture
async def database(database_url):
    database = Database(database_url)
    yield database
    await database.close()


@pytest.fixture
def config(database_url):
    # Without the late acknowledgement, a busy machine cannot change the shape of an answer.
    return Config(_env_file=None, database_url=database_url, ringside_defer_after=0)


@pytest.fixture
async def env(config, caplog, request):
    """The simulated server with the bot in it. Any error in the log fails the test."""
    env = Simulation(bot_with(config, LoadedDice()))
    if request.module.__name__.startswith("tests.releases"):
        # The ids of the first millisecond are left for the old release's server to have again.
        env.backend.advance_clock(0.002)
    await env.start()
    yield env
    await env.shutdown()
    await env.bot.database.close()
    env.raise_errors()
    check_requests(env.http_requests)
    errors = [it for it in caplog.get_records("call") if it.levelno >= logging.ERROR]
    assert not errors, "\n".join(logging.Formatter().format(error) for error in errors)


@pytest.fixture
async def new_table(env):
    """A table whose game nobody has claimed."""
    table = Table(env)
    await env.settle()
    return table


@pytest.fixture
async def table(new_table):
    """A table whose GM has claimed the game."""
    await new_table.gm.run("game gm")
    return new_table


@pytest.fixture
async def fake(tmp_path):
    """Discord on loopback, for a bot that runs as a process of its own in `tmp_path`."""
    async with FakeDiscord(tmp_path) as fake:
        yield fake


@pytest.fixture
def unconfigured(tmp_path, monkeypatch):
    """An empty working folder, and none of the developer's own settings."""
    monkeypatch.chdir(tmp_path)
    for name in Config.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)
