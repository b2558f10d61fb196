"""The rules of `cairn` and `old-school`, and the morale that they share."""

import pytest

from rules.combat.decisions import Act, ClearCondition, HordeTurn, Leave
from rules.combat.events import Resolved
from rules.combat.fight import Fight
from rules.combat.legal import checks_for
from rules.combat.state import Tracker
from rules.kit.maneuvering import Maneuver
from rules.refusal import Refusal
from rules.rulebooks.reader import shipped
from tests.rules.combat.arena import CAIRN, Arena, labels, of_type, outcomes, points

OLD_SCHOOL = shipped("old-school")
WOLF = "HP 6, DEX 12\nBite: attack, damage d6"


def wolves(count=3):
    arena = Arena(CAIRN)
    pack, ada = arena.npc("Wolf", WOLF, count=count), arena.player("Ada", "HP 20")
    arena.next()
    return arena, pack, ada


def standing(side):
    return [each.is_standing for each in side]


def test_the_party_acts_first_however_quick_its_foes_are():
    arena = Arena(CAIRN)
    arena.fight = Fight(Tracker(track="HP"), CAIRN)
    _, ada = arena.npc("Wolf", "DEX 18"), arena.player("Ada", "DEX 3")
    arena.next(1)
    assert arena.acting is ada


@pytest.mark.parametrize(("face", "acts"), [(10, True), (11, False)])
def test_a_player_loses_the_first_turn_unless_they_pass_a_dex_save(face, acts):
    arena, wolf, ada = wolves(1)
    arena.next(face)
    assert arena.acting is (ada if acts else wolf)
    arena.skip(1 + acts)
    assert (arena.acting, arena.fight.tracker.now.round, labels(ada)) == (ada, 2, [])


def test_only_the_highest_die_counts_for_a_horde():
    arena, _, ada = wolves()
    arena.do(HordeTurn(attack=True), 4, 3, 5)
    assert points(ada) == 15


def test_only_the_highest_die_counts_for_copies_who_act_one_after_another():
    arena, pack, ada = wolves()
    for wolf, face in zip(pack, [4, 5, 3], strict=True):
        assert points(ada) == 20
        arena.act(wolf, "Bite", ada, dice=[face])
        arena.next(*[1] * (wolf is pack[-1]))
    assert points(ada) == 15


def test_attacks_that_were_gathered_land_even_if_the_last_copy_passes():
    arena, pack, ada = wolves(2)
    arena.act(pack[0], "Bite", ada, dice=[4])
    arena.next()
    arena.next(1)
    assert points(ada) == 16


def test_each_target_takes_the_highest_of_its_own_attackers():
    arena, _, ada = wolves(4)
    bo = arena.player("Bo", "HP 20, Armor 1")
    arena.do(HordeTurn(attack=True, aim="spread"), 4, 3, 2, 6)
    assert points(ada, bo) == (16, 15)


@pytest.mark.parametrize(("together", "left"), [(True, 15), (False, 11)])
def test_players_attack_together_when_they_say_so(together, left):
    arena = Arena(CAIRN)
    ada, bo = (arena.player(name, WOLF) for name in ("Ada", "Bo"))
    ogre = arena.npc("Ogre", "HP 20")
    arena.next(1)
    arena.act(ada, "Bite", ogre, dice=[5], together=together)
    arena.next(1)
    arena.act(bo, "Bite", ogre, dice=[4])
    assert points(ogre) == left


@pytest.mark.parametrize(
    ("words", "options", "dice", "left"),
    [
        ("d8+d8", {}, [3, 5], 15),
        ("2d8", {}, [3, 5], 12),
        ("d8", {"edge": 1}, [12], 8),
        ("d8", {"edge": -1}, [4], 16),
    ],
)
def test_an_attacks_dice(words, options, dice, left):
    arena = Arena(CAIRN)
    ada, ogre = arena.player("Ada", f"Hit: attack, damage {words}"), arena.npc("Ogre", "HP 20")
    arena.act(ada, "Hit", ogre, dice=dice, **options)
    assert points(ogre) == left


def test_a_blast_is_rolled_for_each_target_and_armour_counts_up_to_three():
    arena = Arena(CAIRN)
    ada = arena.player("Ada", "Bomb: attack, damage d8, area")
    foes = arena.npc("Imp", "HP 9"), arena.npc("Golem", "HP 9, Armor 5")
    arena.act(ada, "Bomb", *foes, dice=[2, 8])
    assert points(*foes) == (7, 4)


@pytest.mark.parametrize(
    ("harm", "dice", "strength", "is_down", "is_dead"),
    [(6, [7], 7, False, False), (6, [8], 7, True, False), (13, [], 0, True, True)],
)
def test_harm_past_hp_comes_off_str_and_forces_a_save(harm, dice, strength, is_down, is_dead):
    arena = Arena(CAIRN)
    ada = arena.player("Ada", "HP 3")
    arena.harm(ada, harm, *dice)
    assert (ada.tracks["STR"].current, ada.is_down, ada.is_dead) == (strength, is_down, is_dead)


@pytest.mark.parametrize(
    ("harm", "dice", "scars"), [(2, [], []), (3, [], ["entry 3"]), (4, [1], [])]
)
def test_a_player_taken_to_exactly_no_hp_looks_up_a_scar(harm, dice, scars):
    arena = Arena(CAIRN)
    events = arena.harm(arena.player("Ada", "HP 3"), harm, *dice)
    assert [event.detail for event in of_type(events, Resolved) if event.detail] == scars


def test_the_deprived_are_bandaged_but_recover_nothing():
    arena = Arena(CAIRN)
    ada = arena.player("Ada", "HP 0/3\nConditions: Deprived, Critical damage")
    arena.act(arena.player("Bo", "Tend: heal, amount 2"), "Tend", ada)
    assert (points(ada), labels(ada)) == (0, ["Deprived"])


@pytest.mark.parametrize(("face", "stays"), [(10, True), (11, False)])
def test_a_lone_foe_at_no_hp_saves_or_flees(face, stays):
    arena, wolf, _ = wolves(1)
    arena.harm(wolf, 6, face)
    assert wolf.is_standing == stays


def test_each_enemy_saves_at_the_first_loss_and_again_at_half():
    arena, pack, _ = wolves(8)
    arena.harm(pack[0], 99, 11, *[10] * 6)
    assert standing(pack) == [False] * 2 + [True] * 6
    arena.harm(pack[2], 99)
    arena.harm(pack[3], 99, 10, 10, 10, 11)
    arena.harm(pack[4], 99)
    assert standing(pack) == [False] * 5 + [True, True, False]


def test_a_first_loss_that_is_already_half_is_the_only_check():
    arena, pack, _ = wolves(2)
    arena.harm(pack[0], 99, 1)
    late = arena.npc("Wolf", WOLF)
    arena.harm(late, 99)
    assert pack[1].is_standing


def test_those_who_fled_at_the_first_check_count_towards_half_at_the_next_loss():
    arena, pack, _ = wolves(5)
    arena.harm(pack[0], 99, 20, 20, 1, 1)
    arena.harm(pack[3], 99, 20)
    assert not any(standing(pack))


def test_the_fallen_still_count_once_they_are_cleared_away():
    arena, pack, _ = wolves(4)
    arena.harm(pack[3], 99, 1, 1, 1)
    arena.do(Leave([pack[3]]))
    assert outcomes(arena.harm(pack[2], 99, 1, 1))[-2:] == ["Saves", "Saves"]


def test_the_gm_can_overrule_a_rout_and_the_players_side_never_checks():
    arena, pack, ada = wolves(2)
    friend = arena.npc("Dog", WOLF, side="Party")
    arena.harm(ada, 99)
    arena.harm(pack[1], 99, 20)
    arena.do(ClearCondition(pack[0], "Fled"))
    assert standing([friend, pack[0]]) == [True, True]


def test_old_school_morale_is_one_roll_for_each_kind_and_twelve_never_checks():
    arena = Arena(OLD_SCHOOL)
    side = arena.npc("Imp", "HP 1, morale 7", count=3) + arena.npc("Orc", "HP 1, morale 8", count=2)
    side += arena.npc("Husk", "HP 1, morale 12", count=2)
    arena.harm(side[0], 1, 4, 4, 4, 4)
    assert standing(side) == [False] * 3 + [True] * 4


def test_a_morale_of_two_never_fights():
    arena = Arena(OLD_SCHOOL)
    mouse, ada = arena.npc("Mouse", "HP 1, morale 2"), arena.player("Ada")
    arena.next()
    assert (labels(mouse), arena.acting) == (["Fled"], ada)


def test_a_morale_of_twelve_holds_even_when_the_gm_calls_for_a_check():
    arena = Arena(OLD_SCHOOL)
    husk, ada = arena.npc("Husk", "morale 12"), arena.player("Ada", "Roar: morale")
    assert outcomes(arena.act(ada, "Roar", husk, modifier=-2)) == ["Holds"]


@pytest.mark.parametrize("save", ["death", "wands", "paralysis", "breath", "spells"])
@pytest.mark.parametrize("own", ["{}_save 8", "saving_throw 8"])
def test_there_are_five_saving_throws_or_one_for_all(save, own):
    arena = Arena(OLD_SCHOOL)
    ada, hag = arena.player("Ada", own.format(save)), arena.npc("Hag", f"Hex: {save} save")
    results = [outcomes(arena.act(hag, "Hex", ada, dice=[face])) for face in (7, 8)]
    assert results == [["Fails"], ["Saves"]]


@pytest.mark.parametrize(
    ("modifier", "face", "outcome"),
    [(0, 10, "Success"), (0, 11, "Failure"), (15, 20, "Failure"), (-15, 1, "Success")],
)
def test_a_check_passes_on_a_one_and_fails_on_a_twenty(modifier, face, outcome):
    arena = Arena(OLD_SCHOOL)
    ada = arena.player("Ada")
    act = Act(ada, checks_for(arena.fight, ada)[:1], modifier=modifier)
    assert outcomes(arena.do(act, face)) == [outcome]


def test_an_old_school_character_is_dead_at_no_hit_points():
    arena = Arena(OLD_SCHOOL)
    ada, bo = arena.player("Ada", "HP 3"), arena.player("Bo", "Cure: heal")
    arena.harm(ada, 3)
    with pytest.raises(Refusal, match="Ada is dead"):
        arena.act(bo, "Cure", ada)


def test_morale_is_checked_once_after_the_whole_of_a_blast():
    arena = Arena(CAIRN)
    ada = arena.npc("Ada", "HP 9, DEX 18\nBomb: attack, damage 9, area", side="Party")
    thugs = arena.npc("Thug", "HP 1, STR 2, WIL 10", count=4)
    arena.next()
    events = arena.act(ada, "Bomb", *thugs[:2], dice=[5, 15])
    checks = [event.who for event in of_type(events, Resolved) if event.move.name == "Morale"]
    assert (checks, standing(thugs)) == (thugs[2:], [False, False, True, False])


def test_a_creature_that_is_printed_with_no_will_is_not_down():
    arena = Arena(CAIRN)
    bones, thug = arena.npc("Bones", "HP 5, WIL 0"), arena.npc("Thug", "HP 5, WIL 3", side="Thugs")
    arena.harm(thug, "3 WIL")
    assert (standing([bones, thug]), points(thug)) == ([True, False], 5)


def test_a_typed_amount_can_name_another_track():
    arena = Arena(CAIRN)
    ada = arena.player("Ada", "HP 3, STR 10")
    arena.harm(ada, "4 STR")
    arena.heal(ada, "1 str")
    assert (points(ada), ada.tracks["STR"].current) == (3, 7)
    with pytest.raises(Refusal, match="STR by itself"):
        arena.harm(ada, "1 STR + 2 fire")


def test_a_maneuver_is_not_one_of_several_attacks_that_are_made_together():
    arena, pack, ada = wolves()
    arena.act(pack[0], "Bite", ada, dice=[5])
    arena.next()
    with pytest.raises(Refusal, match="made together"):
        arena.act(pack[1], "Bite", ada, plugins=(Maneuver("trip", "force"),))


@pytest.mark.parametrize(("words", "dice", "left"), [("", [1], 7), (", range 30 ft", [2], 9)])
def test_someone_paralysed_is_hit_in_melee_whatever_the_roll(words, dice, left):
    arena = Arena(OLD_SCHOOL)
    ada, orc = arena.player("Ada", "HP 9"), arena.npc("Orc", f"Jab: attack, damage 2{words}")
    arena.give(ada, "Paralysed")
    arena.act(orc, "Jab", ada, dice=dice)
    assert points(ada) == left


@pytest.mark.parametrize(("face", "outcome"), [(35, "Success"), (36, "Failure")])
def test_a_thiefs_skill_is_rolled_on_d100(face, outcome):
    arena = Arena(shipped("old-school"))
    thief = arena.player("Ivy", "HP 5\nOpen Locks 35%")
    assert outcomes(arena.act(thief, "Open Locks", dice=[face])) == [outcome]
