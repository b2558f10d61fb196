"""The fifteen conditions of `d20`, and the actions that everyone has, against SRD 5.2."""

import pytest

from rules.combat import legal
from rules.combat.decisions import Act, ClearCondition, EndFight, PassTime
from rules.combat.odds import chance_to_land
from rules.refusal import Refusal
from rules.rulebooks.characters import value_of
from tests.rules.combat.arena import D20, Arena, labels, outcomes, points

ACTIONS = """HP 30
Axe: attack, bonus -1, damage 4
Bow: attack, bonus -1, damage 4, range 80 ft
Push: STR save, DC 11
Gust: DEX save, DC 11
Hex: WIS save, DC 11
Climb: check, stat STR_mod, DC 11
Mend: heal, amount 5"""
EVEN, UP, DOWN, NEVER = 0.5, 0.75, 0.25, 0
HELPLESS = {"axed": UP, "shot": UP, "STR": NEVER, "DEX": NEVER}
EFFECTS = {
    "Blinded": {"attacks": DOWN, "axed": UP, "shot": UP},
    "Charmed": {},
    "Deafened": {},
    "Exhaustion 2": dict.fromkeys(["attacks", "checks", "STR", "DEX", "WIS"], 0.3),
    "Frightened": {"attacks": DOWN, "checks": DOWN},
    "Grappled": {},
    "Incapacitated": {},
    "Invisible": {"attacks": UP, "axed": DOWN, "shot": DOWN},
    "Paralyzed": HELPLESS,
    "Petrified": HELPLESS,
    "Poisoned": {"attacks": DOWN, "checks": DOWN},
    "Prone": {"attacks": DOWN, "axed": UP, "shot": DOWN},
    "Restrained": {"attacks": DOWN, "axed": UP, "shot": UP, "DEX": DOWN},
    "Stunned": HELPLESS,
    "Unconscious": HELPLESS | {"shot": EVEN, "attacks": DOWN},
    "Dodging": {"axed": DOWN, "shot": DOWN, "DEX": UP},
}
INCAPACITATING = ["Incapacitated", "Paralyzed", "Petrified", "Stunned", "Unconscious"]


def pair(more=""):
    arena = Arena()
    ada, orc = arena.player("Ada", f"{ACTIONS}\n{more}"), arena.npc("Orc", ACTIONS)
    arena.next()
    return arena, ada, orc


def chance(arena, actor, name, target):
    act = Act(actor, arena.moves(actor, name), [target])
    return round(chance_to_land(arena.fight, act, target), 6)


@pytest.mark.parametrize("condition", EFFECTS)
def test_a_condition_changes_just_these_attacks_saves_and_checks(condition):
    arena, ada, orc = pair()
    arena.give(ada, condition)
    found = {
        "attacks": chance(arena, ada, "Axe", orc),
        "checks": chance(arena, ada, "Climb", ada),
        "axed": chance(arena, orc, "Axe", ada),
        "shot": chance(arena, orc, "Bow", ada),
    }
    for stat, name in (("STR", "Push"), ("DEX", "Gust"), ("WIS", "Hex")):
        found[stat] = round(1 - chance(arena, orc, name, ada), 6)
    assert found == dict.fromkeys(found, EVEN) | EFFECTS[condition]


@pytest.mark.parametrize("condition", INCAPACITATING)
def test_nobody_who_is_incapacitated_acts_dodges_or_takes_a_turn(condition):
    arena, ada, orc = pair()
    arena.act(ada, "Dodge")
    arena.give(ada, condition)
    assert ("Dodging" in labels(ada), legal.payable(arena.fight, ada)) == (False, [])
    with pytest.raises(Refusal, match="cannot act"):
        arena.act(ada, "Axe", orc)
    arena.skip(2)
    assert arena.acting is orc


@pytest.mark.parametrize("condition", ["Grappled", "Restrained"])
def test_one_who_cannot_move_neither_dodges_nor_stands_up(condition):
    arena, ada, _ = pair()
    for name in ("Dodging", "Prone", condition):
        arena.give(ada, name)
    arena.skip(2)
    assert labels(ada) == sorted(["Prone", condition])
    arena.do(ClearCondition(ada, condition))
    arena.skip(2)
    assert labels(ada) == []


@pytest.mark.parametrize(
    ("condition", "weapon", "dice", "outcome"),
    [
        ("Paralyzed", "Axe", [11, 2], "Critical hit"),
        ("Paralyzed", "Axe", [10, 2], "Miss"),
        ("Paralyzed", "Bow", [11, 2], "Hit"),
        ("Unconscious", "Axe", [11, 2], "Critical hit"),
        ("Stunned", "Axe", [11, 2], "Hit"),
    ],
)
def test_a_hit_from_close_by_on_the_helpless_is_critical(condition, weapon, dice, outcome):
    arena, ada, orc = pair()
    arena.give(orc, condition)
    assert outcomes(arena.act(ada, weapon, orc, dice=dice)) == [outcome]


def test_someone_who_wakes_is_still_prone():
    arena, ada, _ = pair()
    arena.give(ada, "Unconscious")
    arena.do(ClearCondition(ada, "Unconscious"))
    assert labels(ada) == ["Prone"]


def test_petrified_resists_everything_once_and_cannot_be_poisoned():
    arena, ada, _ = pair("Resists: fire")
    arena.give(ada, "Petrified")
    arena.give(ada, "Poisoned")
    arena.harm(ada, "8 fire + 4 cold")
    assert (points(ada), labels(ada)) == (24, ["Petrified"])


def test_the_charmed_cannot_harm_their_charmer():
    arena, ada, orc = pair("Smile: gives Charmed")
    bo = arena.player("Bo")
    arena.act(ada, "Smile", orc)
    with pytest.raises(Refusal, match="cannot harm Ada"):
        arena.act(orc, "Axe", ada)
    arena.act(orc, "Axe", dice=[15])
    assert points(ada, bo) == (30, 26)


def test_exhaustion_adds_up_slows_initiative_and_kills_at_six():
    arena, ada, _ = pair()
    arena.give(ada, "Exhaustion 4")
    arena.give(ada, "Exhaustion")
    assert (labels(ada), ada.is_down) == (["Exhaustion 5"], False)
    assert value_of(D20, ada.profile.sheet, "initiative") == -10
    arena.give(ada, "Exhaustion")
    assert ada.is_dead


def grappled():
    arena, ada, orc = pair("STR 16")
    assert outcomes(arena.act(ada, "Grapple", orc, dice=[12])) == ["Fails"]
    return arena, ada, orc


def test_a_grapple_hinders_attacks_on_others_until_it_is_escaped():
    arena, ada, orc = grappled()
    bo = arena.player("Bo")
    assert [chance(arena, orc, "Axe", target) for target in (ada, bo)] == [EVEN, DOWN]
    arena.act(orc, "Escape", dice=[12])
    assert labels(orc) == ["Grappled 13"]
    arena.act(orc, "Escape", dice=[13])
    assert labels(orc) == []


def test_a_grapple_ends_when_the_grappler_is_incapacitated():
    arena, ada, orc = grappled()
    arena.give(ada, "Stunned")
    assert labels(orc) == []


def test_a_grapple_outlasts_neither_the_fight_nor_time_outside_one():
    arena, ada, _ = pair()
    arena.give(ada, "Grappled")
    arena.do(EndFight())
    assert labels(ada) == []
    arena.give(ada, "Grappled")
    arena.do(PassTime(600))
    assert labels(ada) == []


def test_a_shove_knocks_prone():
    arena, ada, orc = pair()
    arena.act(ada, "Shove", orc, dice=[9])
    assert labels(orc) == ["Prone"]


def test_help_gives_advantage_to_an_allys_next_attack_roll():
    arena, ada, orc = pair()
    bo = arena.player("Bo", f"{ACTIONS}\nDart: attack, always hits")
    arena.act(ada, "Help", orc)
    arena.act(bo, "Dart", orc)
    assert [chance(arena, actor, "Axe", orc) for actor in (ada, bo)] == [EVEN, UP]
    arena.act(bo, "Axe", orc, dice=[1, 1])
    assert labels(orc) == []


@pytest.mark.parametrize(
    ("action", "turns"), [("Dodge", 2), ("Dash", 1), ("Disengage", 1)], ids=str
)
def test_dodge_dash_and_disengage_take_the_action_and_last_so_long(action, turns):
    arena, ada, _ = pair()
    arena.act(ada, action)
    assert arena.offered() == []
    arena.skip(turns - 1)
    assert len(labels(ada)) == 1
    arena.next()
    assert labels(ada) == []
