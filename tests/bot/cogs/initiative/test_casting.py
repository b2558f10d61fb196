"""Picking a spell, its slot and its targets, on the board and on the card."""

import pytest

from rules.rulebooks.library import entry_of
from rules.rulebooks.reader import shipped
from tests.bot.cogs.initiative.playing import MIRA, amend, card, d20_fight, options_of
from tests.support.table import controls_of, labels_of
from tests.support.trackers import acting, board, board_text, write_sheet

CASTER = "AC 13, HP 30, DEX 16, INT 18, Level 5, Slots1 4/4, Slots2 3/3, Slots3 2/2"
WIZARD = f"{CASTER}\nHas: Fire Bolt, Magic Missile, Burning Hands, Bless, Shield"
ARCHMAGE = "HP 99, DEX 16, INT 20, Level 20, " + ", ".join(f"Slots{n} 2/2" for n in range(1, 10))


def listing(names):
    return "\n".join(f"Has: {', '.join(names[at : at + 20])}" for at in range(0, len(names), 20))


def spells(count):
    """Return the names of library spells that are cast on one's own turn, ending with Fireball."""
    book = shipped("d20")
    firsts = {name: entry_of(book, name).actions[:1] for name, _ in book.library.values()}
    names = [
        name
        for name, actions in firsts.items()
        if any(
            each.name == name and each.level is not None and not each.trigger for each in actions
        )
    ]
    names.remove("Fireball")
    assert len(names) >= count
    return [*names[: count - 1], "Fireball"]


def page_links(table):
    """Return the id of the board's menu of actions, and its options that lead to other pages."""
    [menu] = (each for each in controls_of(board(table)) if each.get("placeholder") == "Act…")
    return menu["custom_id"], [each for each in menu["options"] if each["label"] == "More…"]


@pytest.fixture
async def wizard(table):
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    await d20_fight(table, WIZARD, count=2)
    return table


async def test_a_spell_its_targets_and_its_slot_are_three_presses_on_the_board(wizard):
    alice = wizard.alice
    await alice.press(board(wizard), "Burning Hands…")
    assert labels_of(board(wizard))[:4] == [
        *(f"Burning Hands, slot {n} 65%" for n in "123"),
        "Cancel",
    ]
    await alice.pick(board(wizard), "Ogre 1", "Ogre 2", menu="Target")
    wizard.dice.load(1, 2, 2, 2, 2, 20)
    await alice.press(board(wizard), "Burning Hands, slot 2")
    assert "51/59 HP" in board_text(wizard)
    assert "55/59" in (await wizard.gm.run("initiative details")).text
    assert "**Slots1** 4/4 · **Slots2** 2/3" in await card(alice)


async def test_they_are_three_presses_on_the_card_too(wizard):
    alice = wizard.alice
    slots = await alice.press(await alice.run("character show"), "Burning Hands")
    assert labels_of(slots) == ["Slot 1", "Slot 2", "Slot 3"]
    targets = await alice.press(slots, "Slot 3")
    wizard.dice.load(1, 2, 2, 2, 2, 2, 1)
    await alice.pick(targets, "Ogre 1", "Ogre 2")
    assert "49, 49 HP" in board_text(wizard)
    assert "**Slots3** 1/2" in await card(alice)


async def test_a_slot_that_is_used_up_is_not_offered(table):
    await d20_fight(table, WIZARD.replace("Slots1 4/4", "Slots1 0/4"))
    slots = await table.alice.press(await table.alice.run("character show"), "Bless")
    assert labels_of(slots) == ["Slot 2", "Slot 3"]
    await table.alice.press(board(table), "Bless")
    assert labels_of(board(table))[:3] == ["Bless, slot 2", "Bless, slot 3", "Cancel"]


async def test_cancel_puts_the_spell_down_and_only_the_caster_picks(wizard):
    before = controls_of(board(wizard))
    assert "Only Quill's player" in (await wizard.bob.press(board(wizard), "Bless")).text
    await wizard.alice.press(board(wizard), "Bless")
    await wizard.restart()
    await wizard.alice.press(board(wizard), "Cancel")
    assert controls_of(board(wizard)) == before


async def test_a_cantrip_is_one_press(wizard):
    wizard.dice.load(15, 3, 4)
    await wizard.alice.press(board(wizard), "Fire Bolt")
    assert "52/59 HP" in board_text(wizard)


async def test_darts_go_round_their_targets_for_one_slot(wizard):
    alice = wizard.alice
    await alice.press(board(wizard), "Magic Missile")
    await alice.pick(board(wizard), "Ogre 1", "Ogre 2", menu="Target")
    wizard.dice.load(1, 4, 1)
    await alice.press(board(wizard), "Magic Missile, slot 1")
    details = (await wizard.gm.run("initiative details")).text
    assert "Ogre 1** · 55/59" in details
    assert "Ogre 2 · 54/59" in details
    assert "**Slots1** 3/4" in await card(alice)


async def test_more_targets_than_darts_are_refused_and_cost_nothing(table):
    await d20_fight(table, WIZARD, count=4)
    await table.alice.press(board(table), "Magic Missile")
    await table.alice.pick(board(table), *(f"Ogre {n}" for n in "1234"), menu="Target")
    refused = await table.alice.press(board(table), "Magic Missile, slot 1")
    assert "at most 3 targets" in refused.text
    assert "**Slots1** 4/4" in await card(table.alice)


async def test_with_sixty_spells_the_last_is_one_more_press_away(table):
    await d20_fight(table, f"{ARCHMAGE}\n{listing(spells(60))}")
    alice = table.alice
    menu, links = page_links(table)
    spans = {link["value"]: link["description"].split(" – ") for link in links}
    [page] = (value for value, (first, last) in spans.items() if first <= "Fireball" <= last)
    await alice.actor.select(board(table), [page], custom_id=menu)
    await alice.pick(board(table), "Fireball")
    await alice.pick(board(table), "Ogre", menu="Target")
    await alice.pick(board(table), "Fireball, slot 9")
    assert "**Slots9** 1/2" in await card(alice)

    more = await alice.pick(await alice.run("character show"), "More…", menu="More actions")
    targets = await alice.press(await alice.pick(more, "Fireball"), "Slot 8")
    await alice.pick(targets, "Ogre")
    assert "**Slots8** 1/2" in await card(alice)


async def test_every_action_of_the_longest_sheet_is_within_reach_and_discords_limits(table):
    names = spells(150)
    await d20_fight(table, f"{ARCHMAGE}\n{listing(names)}")
    alice, shown = table.alice, options_of(board(table), "Act…")
    menu, links = page_links(table)
    for link in links:
        await alice.actor.select(board(table), [link["value"]], custom_id=menu)
        shown += options_of(board(table), "Act…")
        await alice.pick(board(table), "Back to the first page")
    assert [name for name in names if not any(each.startswith(name) for each in shown)] == []

    sheet = await alice.run("character show")
    more = await alice.pick(sheet, "More…", menu="More actions")
    controls = [
        *controls_of(sheet),
        *(each for sent in more.messages for each in controls_of(sent)),
    ]
    shown = [each["label"] for control in controls for each in control.get("options", [control])]
    assert [name for name in names if not any(each.startswith(name) for each in shown)] == []
    assert "Fireball" in str((await alice.run("character edit")).form)
    assert await alice.suggestions("action", "name", "Fireb")


async def test_what_everyone_can_do_is_behind_more(table):
    await d20_fight(table, MIRA)
    assert "Dodge" not in board_text(table)
    await table.alice.press(board(table), "More…")
    await table.alice.pick(board(table), "Dodge")
    assert "Dodging" in board_text(table)
    assert acting(table) == "Ogre"
    assert "More…" in labels_of(board(table))


@pytest.mark.parametrize(("has_moved", "points"), [(True, 13), (False, 17)])
async def test_a_charge_counts_only_for_one_who_has_just_moved(table, has_moved, points):
    rush = "Rush: harm, damage 4, when I hit, if this.moved"
    boar = f"HP 30, DEX 20\nTusk: attack, bonus 9, damage 3\n{rush}"
    await d20_fight(table, MIRA, boar)
    if has_moved:
        await table.gm.pick(board(table), "Has just moved")
    table.dice.load(15)
    await table.gm.press(board(table), "Tusk")
    assert f"{points}/20 HP" in board_text(table)
    assert "Has just moved" not in board_text(table)


@pytest.mark.parametrize("is_fighting", [True, False])
async def test_lost_concentration_ends_its_spell_on_someone_who_is_in_no_fight(table, is_fighting):
    await d20_fight(table, WIZARD)
    await write_sheet(table.bob, "Bo", "HP 9")
    if not is_fighting:
        await table.gm.run("initiative end")
    await table.alice.run("action", name="Bless", target="Quill, Bo")
    assert "Blessed" in await card(table.bob)
    table.dice.load(15, 6, 1, 1)
    await table.gm.run("action", name="Club", by="Ogre", target="Quill")
    assert "no longer Concentrating" in table.spectator.sees()
    assert "Blessed" not in await card(table.bob)
    await table.gm.run("undo")
    assert "Blessed" in await card(table.bob)


async def test_an_npcs_spells_reach_only_the_gm_until_one_is_cast(table):
    await d20_fight(table, "HP 50, DEX 3", f"{WIZARD}\nStaff: attack, damage 1")
    assert labels_of(board(table))[:3] == ["Staff", "Spells (GM)", "More…"]
    assert "Only the GM" in (await table.alice.press(board(table), "Spells")).text
    await table.gm.press(board(table), "More")
    assert "Magic Missile" not in table.alice.sees()

    spells = await table.gm.pick(board(table), "Spells")
    assert spells.private
    slots = await table.gm.press(spells, "Magic Missile")
    await table.gm.run("initiative show")
    assert "Magic Missile" not in table.alice.sees()
    table.dice.load(1, 1, 1, 1)
    await table.gm.press(slots, "Magic Missile, slot 2")
    assert "42/50 HP" in board_text(table)
    assert acting(table) == "Quill"
    assert "Magic Missile" in table.alice.sees()
    assert "Burning Hands" not in table.alice.sees()


async def test_darts_never_go_at_a_foe_whom_the_caster_did_not_pick(table):
    await d20_fight(table, "HP 30, DEX 20, Level 1, Slots1 2/2\nHas: Magic Missile")
    await table.gm.run("initiative add", name="Imp", hp="1")
    told = (await table.alice.run("action", name="Magic Missile", target="Imp")).messages[0].content
    assert "**Imp** is down" in told
    assert "Ogre" not in told


async def test_points_from_aid_outlast_an_edit_and_show_in_an_amendment(table):
    await d20_fight(table, "AC 10, HP 20, DEX 20, Level 3, Slots2 2/2\nHas: Aid")
    await table.alice.run("action", name="Aid", target="Quill")
    form = await table.alice.run("character edit")
    [written] = (
        field["component"]["value"]
        for field in form.form["components"]
        if field["component"]["custom_id"] == "sheet"
    )
    await table.alice.fill(form, sheet=written.replace("AC 10", "AC 11"))
    assert "25/25" in board_text(table)
    table.dice.load(15, 9)
    account = (await table.gm.run("action", name="Club", by="Ogre", target="Quill")).messages[0]
    assert "23/25 HP" in (await amend(table.gm, account, "2")).messages[0].content


async def test_a_hidden_casters_blessing_on_its_ally_is_not_shown_to_players(table):
    await d20_fight(table, "HP 30, DEX 20")
    await write_sheet(table.gm, "Imp", "HP 9, Level 1, Slots1 2/2\nHas: Shield of Faith", npc=True)
    await table.gm.run("initiative add", name="Imp", hidden=True)
    await table.gm.run("action", name="Shield of Faith", by="Imp", target="Ogre")
    assert "Shield of Faith" in (await table.gm.run("initiative details")).text
    await table.alice.run("initiative details")
    await table.gm.run("initiative end")
    assert "Faith" not in table.alice.sees()
