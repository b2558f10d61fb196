"""After any press or command in a fight, `/initiative undo` restores the tracker and the sheets."""

import os
from random import Random

import pytest

from storage.features.character_sheets import SHEETS
from storage.features.trackers import TRACKERS
from tests.scenarios.test_undoing_anything import differences, stored, typing, without
from tests.support.table import controls_of
from tests.support.trackers import board, write_sheet

SEEDS = range(int(os.environ.get("UNDO_SEEDS", 1)))
STEPS = 30

MIRA = """AC 14, HP 60, DEX 18, Slots 9/9
Mace: attack, bonus +6, damage 1d6+2, twice
Hold: WIS save, DC 14, gives Frightened until saved, costs 1 Slots
Cure: heal, amount 1d8, bonus action, costs 1 Slots"""
BO = "AC 12, HP 15, DEX 8\nAxe: attack, bonus +5, damage 1d8; on a hit: gives Prone for 2 rounds"
TROLL = """AC 12, HP 4d10, DEX 12
Bite: attack, bonus +5, damage 1d4; on a hit: CON save, DC 12, gives Poisoned for 1 minute
Spit: DEX save, DC 12, damage 1d6 acid, recharge 5
Routine: 2 Bite
Mend: heal, amount 2, when my turn starts, if HP < HP_max"""
NAMES = ("Mira", "Bo", "Troll 1", "Troll 2", "Troll (hidden)")
ONLY_OPENING = ("Join", "Damage / heal", "Details", "Catch me up", "More…")


async def press_a_button(table, chance):
    controls = controls_of(board(table))
    labels = [each["label"] for each in controls if "label" in each and not each["disabled"]]
    await table.gm.press(
        board(table), chance.choice([each for each in labels if each not in ONLY_OPENING])
    )


CHANGES = [
    *[press_a_button] * 12,
    typing("action", by="alice", name=("Mace", "Hold", "Cure"), target=NAMES[:4]),
    typing("action", by="bob", name="Axe", target=NAMES[2:4]),
    typing("initiative damage", name=NAMES, amount=("1d4", "9 fire")),
    typing("initiative heal", name=NAMES, amount="1d8"),
    typing("initiative condition", name=NAMES, condition=("Stunned", "Prone"), rounds=(0, 1, 30)),
    typing("initiative edit", name=NAMES, speed=(1, 20), temporary=(0, 4), hp=("+3", "30")),
    typing("initiative remove", name=NAMES),
    typing("initiative add", name=("Troll", "Bo")),
    typing("initiative reveal", name="Troll"),
    typing("initiative mode", mode=("rolled each round", "sides")),
    typing("initiative end"),
]


async def fight_and_sheets(table):
    game, _ = await stored(table)
    kinds = (TRACKERS.format.name, SHEETS.kind)
    kept = {key: row for key, row in game.items() if row.get("kind") in kinds}
    # A round that has begun stays on the clock, to be counted once.
    return without(kept, {"furthest_round"})


@pytest.mark.parametrize("seed", SEEDS)
async def test_undo_after_each_press_or_command_restores_the_tracker_and_sheets(table, seed):
    gm, chance, undone = table.gm, Random(seed), 0
    await gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Mira", MIRA)
    await write_sheet(table.bob, "Bo", BO)
    await write_sheet(gm, "Troll", TROLL, npc=True)
    await gm.run("initiative party")
    await gm.run("npc add", name="2 Trolls")
    await gm.run("npc add", name="Troll", hidden=True)
    await gm.press(board(table), "Next")

    for change in chance.choices(CHANGES, k=STEPS):
        before = await fight_and_sheets(table)
        assert len(before) == 4
        await change(table, chance)
        if await fight_and_sheets(table) != before:
            undo = await gm.run("initiative undo")
            assert not differences(await fight_and_sheets(table), before), undo.text
            undone += 1
        # A press that stands moves the fight on.
        await press_a_button(table, chance)
    assert undone > STEPS // 2
