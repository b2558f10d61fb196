"""Files that were damaged, edited or forged."""

import codecs
import json
import zipfile

import pytest

from storage.user_data.game_files import archives
from tests.support import fights
from tests.support.campaigns import elsewhere, export_of, import_into, packed, unpacked
from tests.support.dumps import dump
from tests.support.random_tables import saved


@pytest.fixture
async def files(table):
    await table.gm.run("encounter start", name="Night", clock="real minutes")
    await table.gm.run("roll", dice="d6", save_as="Mine")
    await saved(table, "One\nTwo", name="Few")
    await table.alice.run("gear give", item="laser", character="Zara")
    await table.alice.run("gear fire", skill=50, range=10)
    await fights.start_bout(table)
    await fights.move(table)
    return unpacked(await export_of(table))


def piece(files, kind):
    return next(it for it in files["pieces.jsonl"] if it["kind"] == kind)


def data(files, kind):
    return piece(files, kind)["document"]["data"]


def card(files):
    return files["fights.jsonl"][0]["card"]["data"]


def header(files, **changes):
    files["game.json"] = json.dumps(json.loads(files["game.json"]) | changes)


FORGERIES = {
    "a newer Ringside wrote it": lambda it: header(it, version=99),
    "saved by a newer Ringside": lambda it: piece(it, "table")["document"].update(version=9),
    "moves.jsonl is missing": lambda it: it.pop("moves.jsonl"),
    "knows no “spaceship”": lambda it: piece(it, "table").update(kind="spaceship"),
    "line 1: owner\\_user\\_id": lambda it: it["characters.jsonl"][0].update(owner_user_id=2**63),
    "cannot be blank": lambda it: it["characters.jsonl"][0].update(name=" "),
    "same name": lambda it: it["pieces.jsonl"].append(piece(it, "table") | {"id": 999}),
    "chance is out of range": lambda it: data(it, "encounter.timers")["all"][0]["wait"].update(
        chance=0
    ),
    "since is out of range": lambda it: data(it, "encounter.timers")["all"][0].update(since="NaN"),
    "saved rolls must be private": lambda it: piece(it, "saved_rolls").update(name="1234"),
    "size that its card says": lambda it: data(it, "table").update(size=1),
    "at most 50": lambda it: it["pieces.jsonl"].extend(
        piece(it, "gear.shot") | {"id": number} for number in range(100, 150)
    ),
    "suit": lambda it: it["progress_history.jsonl"][0]["after"]["data"].update(suit=3),
    "has no seat": lambda it: card(it)["seats"].pop(),
    "does not match its moves": lambda it: it["fights.jsonl"][0].update(status="over"),
    "must open with its setup": lambda it: it["moves.jsonl"].pop(0),
    "dice are missing": lambda it: it["moves.jsonl"][-1]["move"]["data"].update(draws=[]),
    "its fight is missing": lambda it: it["moves.jsonl"][-1].update(fight_id=77),
    "line 1: it is too large": lambda it: it.update({"alarms.jsonl": [[[]] * 400_000]}),
}


async def test_a_bad_file_is_refused_with_its_cause_and_changes_nothing(table, files, monkeypatch):
    bad = {
        "not a file from /game export": b"{}",
        "Upload the .zip": packed({"notes.txt": "Hello"}),
        "damaged or incomplete": packed(files)[:-40],
        "unusual way": packed(files, zipfile.ZIP_BZIP2),
        "unpacks to more than 4 MB": packed(files | {"filler": bytes(5 * 2**20)}),
    }
    monkeypatch.setattr(archives, "MAX_EXPANDED_BYTES", 4 * 2**20)
    for cause, forge in FORGERIES.items():
        forged = unpacked(packed(files))
        forge(forged)
        bad[cause] = packed(forged)

    before = await dump(table.bot.database)
    for cause, content in bad.items():
        answer = await import_into(table, content, replace=True)
        assert answer.private
        assert cause in answer.text
    assert await dump(table.bot.database) == before


async def test_a_forged_file_reaches_nothing_outside_its_own_game(table, files):
    await table.gm.run("npc save", name="Lich")
    before = await dump(table.bot.database)
    lich = before["character"][-1]["id"]
    data(files, "gear.shot")["target_character_id"] = card(files)["seats"][0]["character_id"] = lich
    card(files)["seeds"][0]["secret"] = known_seed = "0" * 64
    files["alarms.jsonl"].append(
        {"kind": "server.purge", "subject_id": table.guild.id, "due_at": 0}
    )
    planted = piece(files, "saved_rolls") | {"id": 99, "owner_user_id": table.bob.id}
    files["pieces.jsonl"].append(planted | {"name": str(table.bob.id)})

    other = await elsewhere(table)
    await import_into(other, packed(files))
    after = await dump(table.bot.database)
    assert all(row in after[name] for name, rows in before.items() for row in rows)
    assert all(alarm["kind"] != "server.purge" for alarm in after["alarm"])
    assert f"character_id': {lich}" not in str(after["piece"] + after["fight"])
    assert after["fight"][-1]["data"]["data"]["seeds"][-1]["secret"] not in (known_seed, None)
    assert "Mine" not in (await other.bob.run("roll", dice="saved")).text
    assert "Mine" in (await other.gm.run("roll", dice="saved")).text


async def test_a_file_that_was_unpacked_edited_and_packed_again_reads_the_same(table, files):
    def as_notepad_saves(entries):
        return codecs.BOM_UTF8 + "".join(f"{json.dumps(it)}\r\n\r\n" for it in entries).encode()

    repacked = {"__MACOSX/game/._game.json": b"\0", "game/.DS_Store": b"\0"} | {
        f"game/{name}": as_notepad_saves(it) if isinstance(it, list) else it
        for name, it in files.items()
    }
    receipts = [
        (await import_into(await elsewhere(table), packed(it))).messages[0].content
        for it in (files, repacked)
    ]
    assert "Imported 1 character, 1 fight" in receipts[0]
    assert receipts[0] == receipts[1]
