"""Legendary actions that use the sheet's own spells and attacks."""

import pytest

from rules.combat import legal
from rules.combat.decisions import Act
from rules.combat.events import ConditionGiven
from rules.rulebooks.sheet_text import write_sheet
from tests.rules.combat.arena import HIT, MISS, Arena, labels, of_type, points
from tests.rules.creatures.blocks import attack, described, newt

CASTER = (
    "Spellcasting. The newt is a 3rd-level spellcaster (spell save DC 13, +5 to hit with spell "
    "attacks).\nCantrips (at will): fire bolt\n1st level (2 slots): shield, burning hands"
)
ROUTES = pytest.mark.parametrize("is_automatic", [True, False])


def legend(text, *actions):
    return newt(attack("Nip"), *actions, "Legendary Actions", text, above=CASTER).sheet


def used(text, name, is_automatic, *faces):
    """Use a legendary action as the first hero's turn ends. Return the fight and the events."""
    arena = Arena()
    arena.npc("Hero", "HP 8, DEX 12", count=2, side="Party")
    answer = f"Always: {name}" * is_automatic
    creature = arena.npc("Newt", f"{answer}\n{text}", side="Enemies")
    arena.next()
    if is_automatic:
        return arena, arena.next(*faces)
    arena.next()
    move = next(move for move in legal.between_turns(arena.fight, creature) if move.name == name)
    return arena, arena.do(Act(creature, (move,), ()), *faces)


def written(text):
    return write_sheet(legend(text), heading=False)


@ROUTES
def test_every_ray_of_a_spell_is_rolled_for_one_use(is_automatic):
    text = written("Sparks. The newt uses Spellcasting to cast Scorching Ray.")
    arena, _ = used(text, "Sparks", is_automatic, HIT, 4, 4, MISS, HIT, 1, 2)
    first, second, creature = arena.fight.everyone
    assert (points(first, second), creature.tracks["Legendary"].current) == ((0, 5), 2)


@pytest.mark.parametrize(
    ("choice", "names"),
    [
        ("a cantrip", ["Legendary Fire Bolt"]),
        ("a spell from its list", ["Legendary Fire Bolt", "Legendary Burning Hands"]),
    ],
)
def test_a_choice_of_spells_offers_the_sheets_own(choice, names):
    sheet = legend(f"Conjure. The newt casts {choice}.")
    assert [action.name for action in sheet.actions if action.trigger] == [*names, "Conjure"]


def test_a_prepared_spell_takes_its_slot():
    text = written("Conjure. The newt casts a spell from its list, using a spell slot as normal.")
    arena, _ = used(text, "Legendary Burning Hands", True, MISS, 1, 1, 1, MISS)
    assert arena.fight.everyone[-1].tracks["Slots1"].current == 1


def test_a_spell_keeps_the_save_dc_that_it_is_printed_with():
    sheet = legend("Glare. The newt casts Fear, using Charisma (spell save DC 16).")
    assert "DC 16" in described(sheet)["Glare"]


def test_an_attack_that_needs_a_held_target_is_rolled_and_has_a_reminder():
    gnaw = attack("Gnaw", target="one creature that is grappled by the newt")
    sheet = legend("Chew. The newt makes one gnaw attack.", gnaw)
    assert sheet.action("Chew").kind == "attack"
    assert any("Chew" in reminder for reminder in sheet.reminders)


@ROUTES
def test_one_that_is_left_to_the_gm_leaves_no_label(is_automatic):
    text = written("Skitter. The newt moves up to its speed.")
    arena, events = used(text, "Skitter", is_automatic)
    creature = arena.fight.everyone[-1]
    assert (of_type(events, ConditionGiven), creature.tracks["Legendary"].current) == ([], 2)


@ROUTES
def test_what_is_given_between_turns_for_this_turn_is_over_by_the_next(is_automatic):
    text = "HP 9\nCurl: gives AC +2 until the end of this turn, when another's turn ends, optional"
    arena, events = used(text, "Curl", is_automatic)
    assert of_type(events, ConditionGiven)[0].ends_with_this_turn
    assert labels(arena.fight.everyone[-1]) == []
