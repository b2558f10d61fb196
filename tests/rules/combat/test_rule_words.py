"""The smaller words for conditions and actions, and how a slip in one is refused."""

import re

import pytest

from rules.combat.decisions import ClearCondition
from rules.combat.events import ConditionStopped
from rules.refusal import Refusal
from rules.rulebooks.sheet_text import read_sheets
from tests.rules.combat.arena import D20, Arena, d20_with, labels, of_type, outcomes, points

BOOK = d20_with("""
[conditions.Spellbound]
includes = ["Incapacitated"]
stopped_by = ["Charmed"]
[conditions.Scaly]
AC = "max(17 - AC, 0)"
[conditions.Hale]
HP_max = 5
""")
KIND = (
    '[actions.x]\nrolls = { pool = "%s" }\noutcomes = [{ name = "A", grade = "hit", harm = "%s" }]'
)
TRIGGER = '[[conditions.X.triggers]]\nname = "T"\non = "harmed"\n'


def test_immunity_to_one_condition_can_stop_another_whole():
    arena = Arena(BOOK)
    husk = arena.npc("Husk", "HP 9\nImmune: Charmed")
    assert of_type(arena.give(husk, "Spellbound"), ConditionStopped)
    assert (labels(husk), husk.can_act) == ([], True)


@pytest.mark.parametrize(("own", "armour"), [(12, 17), (19, 19)])
def test_a_condition_reads_the_stat_that_it_changes_as_it_was(own, armour):
    imp = Arena(BOOK).npc("Imp", f"AC {own}\nConditions: Scaly")
    assert imp.profile.stat("AC", imp.tracks) == armour


def test_a_raised_maximum_makes_room_for_healing_until_it_ends():
    arena = Arena(BOOK)
    ada = arena.player("Ada", "HP 9\nFeast: heal, amount 5, gives Hale")
    arena.act(ada, "Feast")
    assert points(ada) == 14
    arena.do(ClearCondition(ada, "Hale"))
    assert points(ada) == 9


@pytest.mark.parametrize(("left", "held"), [(10, ["Stunned"]), (11, [])])
def test_a_condition_is_given_only_if_its_test_holds_before_the_blow(left, held):
    arena = Arena()
    ada = arena.player("Ada", "Word: harm, damage 5, gives Stunned for 1 round if target.HP <= 10")
    arena.act(ada, "Word", imp := arena.npc("Imp", f"HP {left}"))
    assert labels(imp) == held


@pytest.mark.parametrize(("tilt", "outcome"), [(1, "Hit"), (-1, "Miss")])
def test_an_action_can_tilt_its_own_roll(tilt, outcome):
    arena = Arena()
    ada = arena.player("Ada", f"Cut: attack, tilt {tilt}")
    assert outcomes(arena.act(ada, "Cut", arena.npc("Imp"), dice=[3, 15])) == [outcome]


@pytest.mark.parametrize(
    ("extra", "place", "said"),
    [
        ('[conditions.X]\nbrings = ["Pronne"]', "conditions.X.brings", "Did you mean Prone?"),
        ('[conditions.X]\nstoped_by = ["Prone"]', "conditions.X.stoped_by", "mean stopped_by?"),
        ('[conditions.X]\nends = { on = ["atacks"] }', "conditions.X.ends.on", "mean attacks?"),
        ('[conditions.X]\ntags = ["magicl"]', "conditions.X.tags", "Did you mean magical?"),
        (f'{TRIGGER}kind = "harm"\ntakes = ["reacton"]', "triggers[1].takes", "mean reaction?"),
        (f'{TRIGGER}kind = "harm"\nwhen = "this.exces"', "triggers[1].when", "mean excess?"),
        (f'{TRIGGER}kind = "haarm"', "triggers[1].kind", "Did you mean harm?"),
        (f'{TRIGGER}kind = "harm"\nwith = {{ damag = 1 }}', "triggers[1]", "Did you mean damage?"),
        ('[rests.nap]\nlenght = "1 hour"', "rests.nap.lenght", "Did you mean length?"),
        ('[library]\nX = "attack, bonus action, magicl"', "library: X", "Did you mean magical?"),
        (KIND % ("3d6", "highest_die(AC)"), "actions.x.outcomes[1].harm", "takes or rolls"),
        (KIND % ("3d6 + 1", "highest_die(pool)"), "actions.x.rolls.pool", "nothing added"),
        (KIND % ("3d6", "count_dice(pool)"), "actions.x.outcomes[1].harm", "count_dice(pool, 6)"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_slip_in_a_rulebook_is_refused_by_key_with_the_nearest_word(extra, place, said):
    with pytest.raises(Refusal, match=f"(?s){re.escape(place)}: .*{re.escape(said)}"):
        d20_with(extra)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("Has: Sneek Attack", "Sneak Attack"),
        ("Zap: attack, when I am hurt", "when I am harmed"),
        ("Zap: attack, concentraton", "concentration"),
        ("Zap: atack, damage 1", "attack"),
        ("Zap: harm, when I hit, if this.critcal", "critical"),
        ("Zap: attack, damage STR_mdo", "STR_mod"),
        ("Never: Concentraton", "Concentration"),
    ],
)
def test_a_slip_on_a_sheet_is_refused_by_line_with_the_nearest_word(line, meant):
    with pytest.raises(Refusal, match=f"^Line 3: .*Did you mean {meant}"):
        read_sheets(f"# Ada\nHP 9\n{line}", D20)


@pytest.mark.parametrize("words", ["4 targets, (Level) targets", "(Level) targets, 4 targets"])
def test_a_count_cannot_be_both_a_number_and_a_formula(words):
    with pytest.raises(Refusal, match="number of targets twice"):
        read_sheets(f"Zap: attack, {words}", D20, "Ada")
