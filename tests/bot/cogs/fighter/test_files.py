import json
from pathlib import Path

from rules.mma.tables import LOCATIONS
from tests.bot.cogs.fighter.making import create, exported, upload

PLAIN = {"name": "Ann", "body": 6, "ref": 7, "cool": 4, "skills": {"strike": 5}}
KNIFE = {"name": "*" * 40, "kind": "knife", "damage": "1d6", "skill": "_" * 40}
LARGEST = {
    "format": 1,
    "sheet": "fighter",
    "name": "*" * 100,
    "build": "campaign",
    "skill_points": 5,
    **{"body": 10, "ref": 10, "cool": 10},
    "skills": {"strike": 5} | {f"{number:02}" + "_" * 38: 10 for number in range(19)},
    "wounds": {"lethal": 40, "nonlethal": 9999, "broken": ["left_arm"], "blinded": ["left"]},
    "fate": "paralysed",
    "hand": "both",
    "weapon": KNIFE,
    "stowed": [KNIFE] * 3,
    "armor": dict.fromkeys(LOCATIONS, 100),
    "earned_points": 2,
    "advances": {"strike": 2, "kick": 1},
}


async def test_the_largest_fighter_fits_and_survives_a_file_and_the_builder(table):
    gm = table.gm
    assert "Imported" in (await upload(gm, LARGEST)).text
    panel = await gm.run("fighter edit")
    form = await gm.press(panel, "Type")
    typed = form.form["components"][0]["component"]["value"]
    await gm.press(await gm.fill(form, scores=typed), "Save")
    assert await exported(gm, LARGEST["name"]) == LARGEST
    assert not (await gm.run("fighter show", public=True)).private


async def test_a_player_imports_only_the_build_into_a_gms_game(table):
    await create(table.alice)
    await table.gm.run("fighter wound", name="Ann", lethal=5)
    file = PLAIN | {"wounds": {}, "hand": "both", "earned_points": 9}
    assert "already a fighter" in (await upload(table.alice, file)).text
    assert "stay behind" in (await upload(table.alice, file, overwrite=True)).text
    kept = {"format": 1, "sheet": "fighter", "build": "fight_club", "wounds": {"lethal": 5}}
    assert await exported(table.alice) == PLAIN | kept


async def test_a_sheet_from_a_record_gets_the_build_that_fits(table):
    record = json.loads((Path(__file__).parents[3] / "cases/mma-alley.json").read_text("utf-8"))
    for sheet in record["fighters"]:
        assert "Free build" in (await upload(table.gm, sheet, npc=True)).text
        file = await exported(table.gm, sheet["name"])
        assert (file["skills"], "weapon" in file) == (sheet["skills"], "weapon" in sheet)
    assert "does not hold a fighter" in (await upload(table.gm, record)).text
    strong = await upload(table.alice, PLAIN | {"body": 10, "build": "free"})
    assert "Campaign build, 5 skill points" in strong.text


async def test_files_read_the_same_however_they_were_saved(table):
    text = json.dumps(PLAIN | {"name": "Zoë"}, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    answers = {
        (await upload(table.alice, text.encode(encoding), overwrite=True)).text
        for encoding in ("utf-8", "utf-8-sig", "utf-16")
    }
    assert [answer.splitlines()[0] for answer in answers] == ["Imported **Zoë**."]


async def test_a_bad_file_names_its_fault_and_stores_nothing(table):
    for content, cause in [
        (b"Body 6", "not valid JSON"),
        (b" " * 70_000, "larger than the limit"),
        (PLAIN | {"sheet": "hero"}, "does not hold a fighter"),
        (PLAIN | {"name": None}, "no name"),
        (PLAIN | {"body": 11}, "body: Input should be less than or equal to 10"),
        (PLAIN | {"kick": 3}, "no field called “kick”"),
        (PLAIN | {"build": ["campaign"]}, "build: Input should be"),
        (PLAIN | {"build": "fight_club", "cool": 6}, "this is 2 over"),
        (PLAIN | {"skill_points": 4}, "may exceed 4"),
        (PLAIN | {"skill_points": 5, "advances": {"kick": 1}}, "more advances"),
    ]:
        refused = await upload(table.gm, content)
        assert refused.private
        assert cause in refused.text
    assert await table.gm.suggestions("fighter show", "name") == []
