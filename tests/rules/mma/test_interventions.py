import pytest

from rules.mma.decisions import (
    AddFighter,
    Concede,
    ModifyRoll,
    RemoveFighter,
    SetDamage,
    SetPosition,
    SetState,
)
from rules.mma.setup import Entrant
from rules.refusal import Refusal
from tests.rules.mma.support import Scripted, bout, brawl, fighter


def newcomer(name, **fields):
    return AddFighter(fighter=Entrant(**fighter(name, "A", **fields)))


def test_anyone_may_concede_on_turn_or_not():
    fight = bout(position="top").decide(Concede(by="B"))
    assert (fight.b.state, fight.fight.winner, fight.fight.finish) == ("tapped", "A", "concession")
    assert brawl().decide(Concede(by="B")).up == "A"
    assert brawl().decide(Concede(by="A")).up == "B"


def test_a_newcomer_acts_from_the_next_round_and_makes_a_bout_a_brawl():
    fight = bout().decide(newcomer("N", ref=10))
    assert [fight.up, fight.skip().up, fight.skip().up] == ["A", "B", "N"]
    assert fight.fight.kind == "brawl"


def test_a_removed_fighter_leaves_their_pair_and_makes_no_death_saves():
    fight = brawl({"wounds": {"lethal": 20}}, position="top").decide(RemoveFighter(fighter="A"))
    assert (fight.a.state, fight.b.position, fight.up) == ("removed", "standing", "B")
    assert fight.skip().skip().skip().fight.round == 2


def test_setting_damage_calls_for_no_check_but_over_40_lethal_kills():
    fight = bout(b={"wounds": {"lethal": 2}}).decide(SetDamage(fighter="B", nonlethal=30))
    assert (fight.b.lethal, fight.b.nonlethal, fight.b.state) == (2, 30, "active")
    assert fight.decide(SetDamage(fighter="B", lethal=41)).b.state == "dead"


def test_stunning_whoever_is_up_costs_them_this_turn_only():
    fight = bout().decide(SetState(fighter="A", state="lightly_stunned"))
    assert fight.up == "B"
    assert fight.skip(1).up == "A"


def test_a_fighter_can_be_brought_back():
    fight = brawl().do("flee").decide(SetState(fighter="A", state="active"))
    assert fight.skip().skip().skip().up == "A"


def test_setting_a_position_parts_any_pair_in_the_way():
    fight = brawl(position="clinch").decide(SetPosition(fighter="C", position="top", partner="B"))
    assert [each.position for each in fight.fight.fighters[:3]] == ["standing", "bottom", "top"]
    assert fight.decide(SetPosition(fighter="B", position="ground")).c.position == "ground"
    assert fight.decide(SetPosition(fighter="B", position="standing")).c.partner is None


def test_a_modifier_is_spent_on_the_fighters_next_roll_whether_attack_or_defence():
    fight = bout().decide(ModifyRoll(fighter="A", modifier=3))
    fight.decide(ModifyRoll(fighter="B", modifier=-2)).do("clinch", "B", 1, 10)
    assert (fight.events[0].attack.total, fight.events[0].defence.total) == (9, 13)
    assert fight.do("clinch", "A", 1, 1).events[0].attack.total == 6


@pytest.mark.parametrize(
    ("intervention", "told"),
    [
        (Concede(by="B"), "B concedes."),
        (newcomer("N"), "The GM brings in N, for A."),
        (RemoveFighter(fighter="B"), "The GM takes B out of the fight."),
        (
            SetDamage(fighter="B", lethal=0, nonlethal=4),
            "The GM sets B's damage to 0 lethal and 4 non-lethal.",
        ),
        (SetState(fighter="B", state="dead"), "The GM sets B's state to dead."),
        (SetPosition(fighter="A", position="top", partner="B"), "The GM puts A on top of B."),
        (ModifyRoll(fighter="A", modifier=2), "The GM gives A's next roll +2."),
    ],
)
def test_each_is_shown_in_the_log(intervention, told):
    (line,) = brawl().decide(intervention).lines
    assert (line.text, line.tone) == (told, "referee")


@pytest.mark.parametrize(
    ("intervention", "reason"),
    [
        (Concede(by="Z"), "Nobody in this fight"),
        (newcomer("B"), "already called"),
        (SetDamage(fighter="B"), "Give the lethal"),
        (SetState(fighter="B", state="active"), "already"),
        (SetPosition(fighter="A", position="top"), "Name the opponent"),
        (SetPosition(fighter="A", position="top", partner="C"), "not an opponent"),
    ],
)
def test_refusals(intervention, reason):
    with pytest.raises(Refusal, match=reason):
        brawl().decide(intervention)


def test_nobody_joins_a_full_fight_or_one_that_is_over():
    full = Scripted(*(fighter(f"F{seat}") for seat in range(20)), kind="brawl")
    with pytest.raises(Refusal, match="at most 20"):
        full.decide(newcomer("N"))
    with pytest.raises(Refusal, match="over"):
        bout().do("tap").decide(newcomer("N"))
