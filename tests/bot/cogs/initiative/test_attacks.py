"""Routines, follow-ups, hordes and typed damage, as they are pressed and typed."""

import re

from tests.bot.cogs.initiative.playing import begin, card, details, save_npc
from tests.support.table import labels_of
from tests.support.trackers import acting, board, board_text, write_sheet

TROLL = """AC 15, HP 84, DEX 20
Bite: attack, bonus +7, damage 1d6 piercing
Claw: attack, bonus +7, damage 1d4 slashing
Routine: Bite, 2 Claw"""
GHOUL = """HP 22, DEX 20
Claws: attack, bonus +4, damage 1d4 slashing; on a hit: CON save, DC 10, gives Paralyzed"""


def action_labels(table):
    return [control.label for control in board(table).components[0].children]


async def test_a_trolls_bite_leaves_it_two_claws(d20):
    await save_npc(d20, "Troll", TROLL)
    await begin(d20, "Troll")
    d20.dice.load(15, 1, 15, 2, 15, 3)
    await d20.gm.press(board(d20), "Bite")
    for _ in range(2):
        assert acting(d20) == "Troll"
        assert not any(label.startswith("Bite") for label in action_labels(d20))
        await d20.gm.press(board(d20), "Claw")
    assert acting(d20) == "Mira"
    assert "14/20 HP" in board_text(d20)


async def test_three_trolls_make_nine_attacks_in_one_press(d20):
    await save_npc(d20, "Troll", TROLL)
    await begin(d20, "3 Trolls")
    d20.dice.load(*[15, 1] * 9)
    attacks = await d20.gm.press(board(d20), "All 3 attack")
    assert (attacks.text.count(": Bite →"), attacks.text.count(": Claw →")) == (3, 6)
    assert "**Mira** · 11/20 HP" in board_text(d20)


async def test_a_ghouls_hit_rolls_its_save_before_the_turn_passes(d20):
    await save_npc(d20, "Ghoul", GHOUL)
    await d20.bob.run("initiative join")
    await begin(d20, "Ghoul")
    await d20.gm.pick(board(d20), "Bo")
    d20.dice.load(15, 3, 9)
    blow = await d20.gm.press(board(d20), "Claws")
    assert "↳ CON save · **Fails** · Paralyzed" in blow.text
    assert "Bo · 8/11 HP · Paralyzed" in board_text(d20)
    assert acting(d20) == "Mira"


async def test_a_hundred_who_attack_twice_make_two_hundred_attacks(table):
    await table.gm.run("game rulebook", name="d20")
    await table.gm.run("initiative start", mode="speed")
    await write_sheet(table.alice, "Mira", "HP 999, DEX 1")
    await save_npc(table, "Rat", "HP 1\nNip: attack, always hits, damage 1, twice")
    await begin(table, "100 Rats")
    attacks = await table.gm.press(board(table), "All 100 attack")
    assert "**Mira**: 200 attacks (200 × Hit) · **200** damage" in attacks.text
    assert "**Mira** · 799/999 HP" in board_text(table)


async def test_typed_damage_meets_defences_by_command_and_by_button(d20):
    await save_npc(d20, "Imp", "HP 30\nResists: fire")
    await begin(d20, "Imp")
    typed = await d20.gm.run("initiative damage", name="Imp", amount="9 fire")
    assert "takes 4 fire damage: 9 before resistance · 26/30 HP" in typed.text
    form = await d20.gm.press(board(d20), "Damage / heal")
    [imp] = re.findall(r"'label': 'Imp', 'value': '(\w+)'", str(form.form))
    await d20.gm.fill(form, who=[imp], damage="9 fire")
    assert "22/30 HP" in await details(d20.gm)


async def test_typed_damage_past_hit_points_comes_off_strength_with_its_save(table):
    await table.gm.run("game rulebook", name="cairn")
    await write_sheet(table.alice, "Ana", "HP 3, STR 12")
    await begin(table)
    table.dice.load(8)
    await table.gm.run("initiative damage", name="Ana", amount="8")
    assert "STR save · **Fails**" in table.spectator.sees()
    assert "**HP** 0/3 · **STR** 7/12" in await card(table.alice)
    assert "down · Critical damage" in board_text(table)


async def test_the_odds_setting_reaches_the_buttons(d20):
    await save_npc(d20, "Imp", "AC 15, HP 30")
    await begin(d20, "Imp")
    assert "Mace 50%" in labels_of(board(d20))
    await d20.change_setting("Fights and clashes", "Odds", "Off")
    await d20.alice.run("initiative show")
    assert action_labels(d20)[:3] == ["Mace", "Scorch", "Taint"]
    assert "%" not in board_text(d20)
