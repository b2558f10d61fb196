import pytest

from bot.cogs.fighter.scores import as_typed
from rules.mma.builds import campaign, least_skill_points
from rules.mma.ready_made import ALL_ROUNDER, READY_MADE
from rules.mma.typed_sheets import read_typed
from rules.refusal import Refusal
from tests.bot.cogs.fighter.making import create, exported
from tests.support.table import controls_of


def disabled(answer):
    return {control["label"] for control in controls_of(answer) if control.get("disabled")}


async def test_a_fighter_takes_one_command_and_one_press_and_no_gm(new_table):
    alice = new_table.alice
    panel = await alice.run("fighter create")
    assert panel.private
    assert "**0 left** of 17" in panel.text
    assert "Saved **alice**" in (await alice.press(panel, "Save")).text
    assert (await exported(alice, "alice"))["skills"] == ALL_ROUNDER.sheet.skills
    assert "alice 2" in (await alice.run("fighter create")).text


async def test_buttons_move_points_and_an_overspent_build_cannot_be_saved(table):
    alice = table.alice
    panel = await alice.press(await alice.run("fighter create", name="Ann"), "+1")
    assert "**1 over** 17" in panel.text
    assert disabled(panel) == {"Save"}
    await table.restart()
    panel = await alice.press(await alice.press(panel, "▼"), "−1")
    panel = await alice.press(await alice.pick(panel, "Choke"), "−1")
    assert "**1 left** of 30" in panel.text
    await alice.press(panel, "Save")
    file = await exported(alice)
    assert (file["body"], file["ref"], file["skills"]["choke"]) == (7, 6, 2)


async def test_a_campaign_build_is_cut_to_its_points_and_capped(table):
    alice = table.alice
    panel = await alice.run("fighter create", name="Ann", start_from="Kicker", skill_points=7)
    assert "**0 left** of 21" in panel.text
    panel = await alice.pick(await alice.pick(panel, "Street brawler"), "Strike")
    assert disabled(panel) == {"+1"}
    panel = await alice.fill(await alice.press(panel, "Type"), scores="Body 10, REF 10\nMelee: 8")
    await alice.press(panel, "Save")
    file = await exported(alice)
    assert (file["build"], file["skill_points"], file["body"]) == ("campaign", 7, 10)
    assert file["skills"] == {"strike": 7, "dodge": 7, "kick": 4, "takedown": 3, "melee": 8}


async def test_editing_renames_and_rebuilds_and_cancelling_changes_nothing(table):
    alice = table.alice
    await create(alice)
    before = await exported(alice)
    await alice.press(await alice.pick(await alice.run("fighter edit"), "Grappler"), "Cancel")
    assert await exported(alice) == before

    panel = await alice.run("fighter edit")
    details = {"name": "Anna", "build": ["campaign"]}
    refused = await alice.fill(await alice.press(panel, "Name"), points="99", **details)
    assert "from 0 to 34" in refused.text
    await alice.press(await alice.fill(await alice.press(panel, "Name"), **details), "Save")
    changes = {"name": "Anna", "build": "campaign", "skill_points": 10}
    assert await exported(alice, "Anna") == before | changes


async def test_an_older_builder_cannot_overwrite_a_newer_save(table):
    alice = table.alice
    await create(alice)
    older, newer = await alice.run("fighter edit"), await alice.run("fighter edit")
    await alice.press(await alice.pick(newer, "Brawler"), "Save")
    assert "out of date" in (await alice.press(older, "Save")).text
    assert (await exported(alice))["body"] == 9


async def test_a_build_is_its_owners_alone(table):
    await create(table.alice)
    assert "already a fighter" in (await table.alice.run("fighter create", name="ANN")).text
    assert "another player's" in (await table.gm.run("fighter edit", name="Ann")).text
    assert "no fighter called" in (await table.gm.run("fighter delete", name="Ann")).text
    await table.alice.press(await table.alice.run("fighter delete", name="Ann"), "Delete")
    assert "No fighter to use yet" in (await table.alice.run("fighter show")).text


async def test_npcs_take_any_values_and_stay_secret(table):
    gm, alice = table.gm, table.alice
    assert "Only the GM" in (await alice.run("fighter create", npc=True)).text
    assert "for the GM's NPCs" in (await alice.run("fighter create", build="free")).text
    panel = await gm.run("fighter create", name="Smasher", npc=True)
    panel = await gm.fill(await gm.press(panel, "Type"), scores="body 10, ref 10, strike 10")
    assert "Free build · NPC" in (await gm.press(panel, "Save")).text
    assert (await gm.run("fighter weapon", name="Smasher", weapon="sabre")).private
    assert "Smasher" in (await gm.run("fighter list")).text

    await alice.run("fighter list")
    await alice.run("fighter export", name="Smash")
    assert await alice.suggestions("fighter show", "name") == []
    assert "Smasher" not in alice.sees()


async def test_the_catalogue_opens_the_builder(table):
    catalogue = await table.bob.run("fighter ready-made")
    assert all(fighter.blurb in catalogue.text for fighter in READY_MADE)
    assert " 8` Takedown" in (await table.bob.pick(catalogue, "Ground-and-pound")).text


async def test_long_lists_turn_pages(table):
    for number in range(11):
        await create(table.alice, f"{number:02}" + "*" * 98)
    first = await table.bob.run("fighter list")
    assert first.text.count("Fight Club build · Body 6") == 10
    assert "**10\\*" in (await table.bob.press(first, "Next")).text


@pytest.mark.parametrize("fighter", READY_MADE, ids=lambda it: it.name)
def test_any_ready_made_fighter_fits_any_campaign(fighter):
    for points in range(12):
        build = campaign(points)
        assert build.faults(build.trimmed(fighter.sheet)) == []
        assert least_skill_points(build.trimmed(fighter.sheet)) <= points
    assert campaign(least_skill_points(fighter.sheet)).trimmed(fighter.sheet) == fighter.sheet


def test_typed_scores_read_back_and_take_the_rules_names():
    sheet = read_typed(ALL_ROUNDER.sheet, " enter  clinch=5;\r\n\r\nREF:9, Heavy Weapons +2,").sheet
    assert (sheet.skill("clinch"), sheet.ref, sheet.skill("heavy weapons")) == (5, 9, 2)
    assert read_typed(READY_MADE[1].sheet, as_typed(sheet)).sheet == sheet


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Body", "cannot read “Body”"),
        ("Stirke 4", "Did you mean Strike"),
        ("Kick 2.5", "cannot read"),
        ("Body 0", "from 1 to 10, not 0"),
        ("Kick -1", "from 0 to 10, not -1"),
        ("Lock 1, Joint Lock 2", "given twice"),
    ],
)
def test_bad_scores_name_their_fault(typed, cause):
    with pytest.raises(Refusal, match=cause):
        read_typed(ALL_ROUNDER.sheet, typed)


AUTHORS_SHEET = """Alley Thug
Body:6 Ref:9 CL:9 BTM:-2 SB: +0
Skills:
• Dodge Blow-9
- Grappling Counter: 4
* Melee-8
Lead Pipe(1d6+2)"""


async def test_the_authors_sheet_pastes_as_it_stands_once_a_slip_is_mended(table):
    builder = await table.gm.run("fighter create", name="Thug", npc=True)
    form = await table.gm.press(builder, "Type scores")
    refused = await table.gm.fill(form, scores=f"{AUTHORS_SHEET}\nStirke 4")
    assert refused.private
    form = await table.gm.press(refused, "Fix it")
    assert form.form["title"] == "Type scores"
    assert form.form["components"][0]["component"]["value"].endswith("(1d6+2)\nStirke 4")
    builder = await table.gm.fill(form, scores=f"{AUTHORS_SHEET}\nStrike 4")
    card = (await table.gm.press(builder, "Save")).text
    for shown in (" 6` Body", " 9` REF", " 9` Cool", " 9` Dodge", " 4` Counter", " 4` Strike"):
        assert shown in card
    assert "Melee 8" in card
    assert "Lead Pipe" in card
