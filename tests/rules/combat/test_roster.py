"""Who is in a fight, what they bring to it, and what may be known of them."""

from dataclasses import replace

import pytest

from rules.combat.decisions import Join, Revise
from rules.combat.events import Harmed, Resolved
from rules.combat.roster import give_sheet
from rules.combat.view import view_of
from rules.randomness import ScriptedDice
from rules.refusal import Refusal
from rules.rulebooks.sheet import Track
from tests.rules.combat.arena import HIT, Arena, labels, of_type, points

NO_DICE = ScriptedDice(())


def test_what_is_done_to_a_saved_npc_before_a_fight_goes_to_its_next_copy_alone():
    arena = Arena()
    waiting = arena.fight.meet("Ogre", arena.sheet("Ogre", "HP 30/30"), character_id=7)
    arena.harm(waiting, 12)
    arena.give(waiting, "Poisoned")
    ogres = arena.npc("Ogre", "HP 30/30", count=3, character_id=7)
    assert [(points(ogre), labels(ogre)) for ogre in ogres] == [
        (18, ["Poisoned"]),
        (30, []),
        (30, []),
    ]


def test_each_copy_rolls_its_own_hit_points_and_keeps_its_wounds():
    arena = Arena()
    first, second = arena.npc("Ogre", "HP 2d8", 8, 7, 1, 2, count=2)
    arena.harm(first, 4)
    assert (first.points, second.points) == (Track(11, 15), Track(3, 3))


def test_a_character_who_was_renamed_cannot_join_a_second_time():
    arena = Arena()
    petra = arena.player("Petra")
    arena.do(Revise(petra, name="Bear"))
    again = Join("Petra", owner_id=1, character_id=petra.character_id, lasting=True)
    with pytest.raises(Refusal, match="already in the order"):
        arena.do(again)
    assert [each.name for each in arena.fight.everyone] == ["Bear"]


def test_a_sheet_that_changes_in_mid_fight_gives_its_new_numbers_and_keeps_the_wounds():
    arena = Arena()
    ogre = arena.npc("Ogre", "HP 30")
    arena.harm(ogre, 12)
    give_sheet(arena.fight, ogre, arena.sheet("Ogre", "HP 40, AC 17, DEX 15, Rage 2/2"), NO_DICE)
    assert ogre.tracks == {"HP": Track(28, 40), "Rage": Track(2, 2)}
    assert (ogre.profile.stat("AC", ogre.tracks), ogre.stats.speed) == (17, 15)


def test_a_typed_speed_is_kept_when_the_sheet_has_no_say_in_it():
    arena = Arena()
    ogre = arena.npc("Ogre")
    arena.do(Revise(ogre, replace(ogre.stats, speed=17)))
    give_sheet(arena.fight, ogre, arena.sheet("Ogre", "HP 30, AC 12"), NO_DICE)
    assert ogre.stats.speed == 17


def test_all_of_a_hidden_combatants_act_is_secret_and_it_spends_that_combatants_uses():
    arena = Arena()
    ada = arena.player("Ada")
    ogre = arena.npc("Ogre", "HP 30\nClub: attack, damage 5, 2 per fight", hidden=True)
    events = arena.act(ogre, "Club", ada, dice=[HIT])
    assert of_type(events, Resolved)
    assert of_type(events, Harmed)
    assert all(event.secret for event in events)
    assert (points(ada), ogre.tracks["Club_uses"]) == (25, Track(1, 2))


def test_a_hidden_foe_is_never_the_usual_target():
    arena = Arena()
    ada = arena.player("Ada", "Axe: attack")
    arena.npc("Ogre", hidden=True)
    with pytest.raises(Refusal, match="no foe is standing"):
        arena.act(ada, "Axe")


@pytest.mark.parametrize(
    ("harm", "looks"),
    [
        (0, "unhurt"),
        (1, "hurt"),
        (9, "hurt"),
        (10, "badly hurt"),
        (15, "barely standing"),
        (20, ""),
    ],
)
def test_players_see_a_word_for_how_hurt_an_npc_is_and_the_gm_sees_the_number(harm, looks):
    arena = Arena()
    arena.harm(arena.npc("Ogre", "HP 20", secrecy="roughly"), harm)
    [seen], [known] = view_of(arena.fight).lines, view_of(arena.fight, secrets=True).lines
    assert (seen.hp, seen.looks, seen.down) == (None, looks, harm == 20)
    assert known.hp == (20 - harm, 20)
