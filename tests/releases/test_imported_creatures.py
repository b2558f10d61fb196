"""Games of 0.2.0 get the corrected rulebook, and their creatures are read again."""

import json

import pytest

from tests.releases import FOLDER
from tests.releases.databases import start_on
from tests.releases.imported_creatures import exported_rulebook, exported_sheet
from tests.releases.server import OldTable
from tests.support.campaigns import elsewhere, export_of, import_into
from tests.support.postgres import ENGINES
from tests.support.table import text_of
from tests.support.trackers import acting, board, board_text, pass_turns

KEPT = FOLDER / "imported-creatures"
SERVER, SEEN = (json.loads((KEPT / f"{name}.json").read_text()) for name in ("server", "seen"))
NEWS = "now has the corrected"


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    """PostgreSQL's backup goes there."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=SEEN)
def game(request):
    return request.param


@pytest.fixture(params=["database", "game file"])
def source(request):
    return request.param


@pytest.fixture
async def old(env, game, source):
    table = OldTable(env, SERVER)
    table.channel = dict(zip(SEEN, table.channels.values(), strict=True))[game]
    await env.settle()
    if source == "database":
        await start_on(table, KEPT / "database.sqlite")
    else:
        await table.gm.run("game gm")
        assert "Imported" in (await import_into(table, (KEPT / f"{game}.zip").read_bytes())).text
    return table


def times_told(table):
    directs = map(text_of, table.gm.actor.user.dm_channel.history())
    return "\n".join([table.gm.sees(), *directs]).count(NEWS)


on_each_engine = pytest.mark.parametrize("engine", ENGINES)
only_shipped = pytest.mark.parametrize("game", ["shipped"])


@on_each_engine
async def test_only_an_unedited_rulebook_is_corrected_and_its_gm_is_told_once(old, game):
    await old.alice.run("initiative show")
    await old.alice.run("initiative next")
    await pass_turns(old, 2)
    await old.gm.run("undo")
    await old.restart()
    await old.gm.run("initiative next")
    assert times_told(old) == (game == "shipped")
    assert NEWS not in old.alice.sees()
    book = await exported_rulebook(old.gm)
    assert (book == SEEN[game]["rulebook"]) == (game == "edited")
    assert ("Death save" in book) == (game == "shipped")


@only_shipped
@pytest.mark.parametrize("source", ["database"])
@pytest.mark.parametrize(
    "first", ["delete a sheet", "edit a sheet", "pass time", "fight in a thread"]
)
async def test_the_gm_is_told_whatever_they_do_first(old, first):
    gm = old.gm
    if first == "delete a sheet":
        await gm.press(await gm.run("character delete", name="Fen Adder"), "Delete")
    elif first == "edit a sheet":
        await gm.fill(await gm.run("character edit", name="Fen Adder"), sheet="HP 3")
    elif first == "pass time":
        await gm.fill(await gm.press(await gm.run("screen"), "Wait"), span="1 hour")
    await gm.run("initiative end")
    await gm.run("initiative start", thread=first == "fight in a thread")
    assert times_told(old) == 1


@only_shipped
async def test_a_gm_who_has_been_told_is_not_told_again_after_moving_the_game(old):
    await old.gm.run("initiative next")
    other = await elsewhere(old)
    await import_into(other, await export_of(old))
    await other.gm.run("initiative next")
    assert (times_told(old), other.gm.sees().count(NEWS)) == (1, 0)


async def test_a_running_tracker_keeps_its_order(old, game):
    await old.gm.run("initiative show")
    assert board(old).embeds[0].description == SEEN[game]["board"]
    a_round = ["Fen Adder 1", "Fen Adder 2", "Bog Warden", "Mira"]
    assert await pass_turns(old, 8) == a_round * 2
    assert "Fastest first" in board_text(old)


@only_shipped
async def test_the_next_fight_rolls_its_order(old):
    await old.gm.run("initiative end")
    assert "Rolled once" in (await old.gm.run("initiative start")).text


@on_each_engine
async def test_creatures_gain_routines_and_follow_ups_and_keep_the_gms_edits(old):
    warden, adder = [await exported_sheet(old.gm, name) for name in ("Bog Warden", "Fen Adder")]
    assert "AC 17" in warden
    assert "Bite: attack, bonus 6, damage 1d8+4 piercing" in warden
    assert "Routine: Bite, Rake, Rake" in warden
    assert "bonus 9, damage 1d4+2 piercing; on a hit: CON save, DC 11, damage 2d6" in adder
    assert "Fang effect" not in adder


async def test_they_fight_with_what_they_have_gained(old, game):
    await old.gm.run("initiative next")
    advantage = [1] * (game == "shipped")  # From Pack Tactics.
    old.dice.load(5, *advantage, 1, 2, 3, 3)
    await old.gm.press(board(old), "Fang")
    assert "Mira · 51/60 HP" in board_text(old)
    await old.gm.run("initiative next")
    assert acting(old) == "Bog Warden"
    regenerated = 45 if game == "shipped" else 40
    assert f"{regenerated}/60 HP" in (await old.gm.run("initiative details")).text
    old.dice.load(15, 8, 15, 1, 15, 1)
    await old.gm.press(board(old), "Routine")
    assert "**Mira** · 29/60 HP" in board_text(old)


@pytest.mark.parametrize("source", ["database"])
async def test_the_last_changes_can_still_be_undone(old):
    assert "Took back editing Fen Adder" in (await old.gm.run("undo")).text
    adder = await exported_sheet(old.gm, "Fen Adder")
    assert "bonus 4, damage 1d4+2 piercing; on a hit: CON save" in adder
    await old.gm.run("undo")
    assert "60/60 HP" in (await old.gm.run("initiative details")).text.splitlines()[1]
