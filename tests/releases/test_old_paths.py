"""A program that was written against an earlier release's modules still runs."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from storage.compat.table import MOVED
from tests.releases.python_names import find

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("line", ["from storage.pieces import Shelf", "import bot.fights.hosted"])
def test_an_old_path_can_be_a_programs_first_import(line):
    subprocess.run([sys.executable, "-c", line], cwd=ROOT, check=True)


def test_every_row_of_the_table_leads_somewhere_and_hides_no_module():
    assert [it for it in MOVED if (ROOT / f"{it.replace('.', '/')}.py").exists()] == []
    for path in MOVED:
        assert (find(path) if ":" in path else __import__(path)) is not None


def test_no_code_of_ours_imports_an_old_path():
    sources = [path for layer in ("bot", "storage") for path in (ROOT / layer).rglob("*.py")]
    lines = (re.findall(r"^from (\S+) import (\w+)", it.read_text("utf-8"), re.M) for it in sources)
    imported = {
        name for found in lines for module, first in found for name in (module, f"{module}.{first}")
    }
    assert "bot.core.base" in imported
    assert imported & MOVED.keys() == set()


def test_a_moved_name_is_the_same_object_and_can_be_patched(monkeypatch):
    from bot.core import optional_work, studio

    assert studio.Studio is optional_work.OptionalWork
    usual = studio.MOST_IN_HAND
    with monkeypatch.context() as patch:
        patch.setattr(studio, "MOST_IN_HAND", 99)
        assert optional_work.MOST_IN_HAND == 99
    assert usual == optional_work.MOST_IN_HAND


async def test_the_adapters_do_the_old_jobs(table):
    from bot.core.slow_work import slowly
    from storage.game_files.soundness import require_sound
    from storage.kit import LOADOUTS
    from storage.privacy.anonymising import Anonymiser
    from storage.trackers import TRACKERS

    from rules.encounters.supplies import Supply
    from rules.kit.gear import Loadout
    from rules.refusal import Refusal
    from storage.characters import ensure_character
    from storage.games import find_game
    from storage.viewer import Viewer

    assert await slowly(max, 1, 2) == 2
    with pytest.raises(Refusal, match="does not hold together"):
        require_sound(Supply(7, 7))
    await table.alice.run("initiative join", name="Zara")
    async with table.bot.database.write(table.guild.id) as session:
        viewer = Viewer(table.alice.id, await find_game(session, table.channel.id))
        zara = await ensure_character(session, viewer, "Zara")
        for skill in (10, 20):
            await LOADOUTS.record(
                session, viewer, f"skill {skill}", {zara: Loadout(skill=skill)}, public=True
            )
        entry, touched = await LOADOUTS.undo(session, viewer)
        assert (entry.what, entry.by_user_id, touched) == ("skill 20", viewer.user_id, [zara])
        assert (await LOADOUTS.load(session, viewer, zara)).value.skill == 10
        tracker = (await TRACKERS.get(session, viewer.game.id)).value
    [anonymous] = Anonymiser(viewer.user_id, "Nobody", tracker).value(tracker).seen()
    assert (anonymous.name, anonymous.owner_user_id) == ("Nobody", None)


def test_a_fight_system_of_an_earlier_release_keeps_its_names():
    from bot.fights.commands import FightCommands, suggest_fighters
    from bot.mma.discipline import FIGHTS

    class Commands(FightCommands, name="old"):
        discipline = FIGHTS

    assert Commands.fight_type is FIGHTS
    assert callable(suggest_fighters(discipline=FIGHTS))


async def test_a_shot_can_still_be_fired_in_the_callers_own_transaction(table):
    from bot.kit.gear.firing import fire
    from storage.kit import FireOrder

    from storage.characters import characters_for
    from storage.games import find_game
    from storage.viewer import Viewer

    await table.alice.run("gear give", item="handheld", character="Ana")
    async with table.bot.database.write(table.guild.id) as session:
        viewer = Viewer(table.alice.id, await find_game(session, table.channel.id))
        [ana] = await characters_for(session, viewer)
        account = await fire(session, viewer, table.dice, ana, FireOrder("", 5), 50)
    assert "**Ana** fires" in account.text
    assert "9/10" in (await table.alice.run("gear show")).text
