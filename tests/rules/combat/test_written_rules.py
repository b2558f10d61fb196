"""The worked examples in the manual's “Writing rules”, played as the page tells them."""

import re
from pathlib import Path

import pytest

from rules.combat.decisions import Act
from rules.combat.odds import chance_to_land
from tests.rules.combat.arena import Arena, d20_with, labels, outcomes, points

PAGE = (Path(__file__).parents[3] / "docs/gms/writing-rules.md").read_text("utf-8")
SHEETS = dict(re.findall(r"```text\n# (.+?)\n(.*?)```", PAGE, re.DOTALL))
HERO = "HP 30\nSword: attack, damage 10 slashing\nMace: attack, damage 1 bludgeoning"


def test_the_trait():
    arena = Arena()
    hero, toad = arena.player("Hero", HERO), arena.npc("Toad", SHEETS["Cinder toad"])
    arena.next()
    arena.act(hero, "Sword", dice=[15, 5, 2, 3])
    assert points(hero, toad) == (25, 10)
    arena.skip(3)
    assert points(toad) == 13
    assert outcomes(arena.act(hero, "Mace", dice=[15])) == ["Hit"]


def test_the_reaction():
    arena = Arena()
    toad, wren = arena.npc("Toad", SHEETS["Cinder toad"]), arena.player("Wren", SHEETS["Wren"])
    arena.next()
    arena.act(toad, "Bite", dice=[2])
    assert arena.question is None
    arena.act(toad, "Bite", dice=[15, 5])
    arena.answer("Deflect", 3)
    assert points(wren) == 22
    arena.act(toad, "Bite", dice=[15, 5])
    assert points(wren) == 15


def test_the_condition():
    arena = Arena(d20_with(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1]))
    wisp, hero = arena.npc("Wisp", SHEETS["Rime wisp"]), arena.player("Hero", HERO)
    arena.next()
    arena.act(wisp, "Chill", dice=[5])
    for left, chance in ((28, 0.45), (27, 0.5), (27, 0.55)):
        arena.next()
        found = chance_to_land(arena.fight, Act(hero, arena.moves(hero, "Sword")), wisp)
        assert (points(hero), found) == (left, pytest.approx(chance))
        arena.next()
    assert labels(hero) == []
