"""Weapons and armour that are chosen for a brawl, and the moves that they give."""

import re

from tests.support.clashes import load_fight_dice
from tests.support.fights import board, exported
from tests.support.table import controls_of, labels_of


def chosen_in(form):
    menus = [row["component"] for row in form.form["components"]]
    options = [choice for menu in menus for choice in menu.get("options", ())]
    return [choice["label"] for choice in options if choice["default"]]


def special_moves(table):
    [menu] = [control for control in controls_of(board(table)) if "options" in control]
    return [choice["label"] for choice in menu["options"]]


async def test_the_form_opens_with_what_was_chosen(table):
    lobby = await table.gm.run("fight brawl")
    kit = {"Weapon": ["baton"], "Armour": ["open helmet"]}
    form = await table.alice.press(lobby, "Change fighter")
    await table.alice.fill(form, fighter=["Wrestler"], side="Party", **kit)
    form = await table.alice.press(lobby, "Change fighter")
    assert chosen_in(form) == ["Wrestler", "baton", "open helmet"]


async def test_a_ready_made_gunman_has_skill_odds_and_every_called_shot(table, monkeypatch):
    load_fight_dice(monkeypatch).load(10, 1)
    await table.gm.run("fight add", npc="Striker", weapon="heavy pistol")
    lobby = await table.gm.run("fight add", npc="Brawler", side="Guards", weapon="baton")
    await table.gm.press(lobby, "Start")
    striker, brawler = (await exported(table.gm))["fighters"]
    assert (striker["skills"]["handgun"], brawler["skills"]["melee"]) == (7, 8)
    assert [label for label in labels_of(board(table)) if re.fullmatch(r"Shoot.* 100%", label)]

    first = special_moves(table)
    await table.gm.pick(board(table), "Other moves")
    second = special_moves(table)
    moves = first[:-1] + second[:-1]
    assert len(set(moves)) == len(moves) > 25
    shots = [label for label in first if label.startswith("Shoot")]
    assert len(shots) == 4 + 7
    assert all(label.endswith("%") for label in shots)
    assert not (await table.gm.pick(board(table), second[-2])).private
    assert (await exported(table.gm))["steps"][0]["location"] == "left_leg"
