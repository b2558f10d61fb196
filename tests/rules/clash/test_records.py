import json
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from rules.clash.decisions import (
    AddFighter,
    Answer,
    Declare,
    GainMomentum,
    Lift,
    Overrule,
    SetStandingAnswer,
    Settle,
)
from rules.clash.heroes import Entrant
from rules.clash.system import CLASH
from rules.fights.records import replay
from rules.randomness import RandomDice, RecordingDice
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from tests.rules.clash.builders import NO_DICE, random_setup, random_sheet

FINISHER = json.loads((Path(__file__).parents[2] / "cases/clash-finisher.json").read_text())


def test_the_finisher_is_45_against_5_for_9_damage():
    fight = replay(FINISHER, SYSTEMS, told=True)
    sums = "\n".join(line.arithmetic for line in fight.story)
    assert "9d6 [6 5 4 4 3 6 2 5 1] = 36" in sums
    assert "= 45\nagainst Made Of Rocks d10 rolled 5 and 3, keeps 5: beaten by 40" in sums
    assert "so damage is 1 + 8 (1 for each full 5) = 9" in sums
    assert fight.summary["fighters"]["Giant Rock Guy"]["damage"] == 9


def any_decision(clash, generator):
    """Mostly a legal move, sometimes something out of turn or in a player's own words."""
    fighter = generator.choice([fighter for fighter in clash.fighters if fighter.active])
    unusual = [
        SetStandingAnswer(fighter.name, Answer(next(iter(fighter.usable_traits), None))),
        SetStandingAnswer(fighter.name),
        CLASH.forgone(clash),
        *(Lift(fighter.name, advantage.name) for advantage in fighter.held_by),
    ]
    if generator.random() < 0.3:
        unusual.append(CLASH.concession(clash, fighter.name))
    if not (clash.exchange and fighter is clash.attacker):
        unusual.append(GainMomentum(fighter.name, generator.randint(-fighter.momentum, 3)))
    if clash.phase in ("answer", "dispute"):
        unusual += [Overrule("attacker"), Overrule("defender")]
    if clash.phase != "seize" and len(clash.fighters) < 6:
        late = random_sheet(generator, f"Late {len(clash.fighters)}", generator.choice("XY"))
        unusual.append(AddFighter(Entrant.model_validate(late)))
    if clash.phase == "dispute":
        unusual += [Settle(True), Settle(False)]
    decision = generator.choice(unusual if generator.random() < 0.3 else CLASH.legal(clash))
    if isinstance(decision, Declare) and generator.random() < 0.3:
        return replace(decision, claim=True, stunt="From the rafters")
    return decision


@pytest.mark.parametrize("seed", range(40))
def test_any_clash_replays_from_its_export_and_survives_saving(seed):
    generator = Random(seed)
    setup = random_setup(generator, generator.randint(2, 5))
    setup["house_rules"]["energy_momentum"] = True
    setup["scenery"] = ["the bell", "the gate"]
    setup["fighters"][0] |= {"energy": 3, "powers": [{"name": "P", "cost": 1, "bonus": "d6+1"}]}
    clash, _ = CLASH.begin(setup, NO_DICE)
    decisions = []
    while clash.phase != "over":
        decision = any_decision(clash, generator)
        written = json.loads(json.dumps(CLASH.write_decision(clash, decision)))
        assert CLASH.read_decision(clash, written) == decision
        dice = RecordingDice(RandomDice(generator))
        assert CLASH.tell(clash, CLASH.apply(clash, decision, dice), seed)
        decisions.append({**written, "dice": dice.faces})
        assert CLASH.load(json.loads(json.dumps(CLASH.save(clash)))) == clash
        if CLASH.between_steps(clash) and (clash.phase == "over" or len(decisions) % 5 == 0):
            record = {**setup, "steps": CLASH.as_steps(decisions)}
            assert replay(record, SYSTEMS).summary == CLASH.summary(clash)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"by": "Giant Rock Guy"}, "It is Sarah's turn"),
        ({"move": "strike"}, "not a move"),
        ({"against": "Boxing"}, "no trait called"),
        ({"dice": [9, 2, 4, 1, 3]}, "a d8 lacks"),
        ({"dice": [6, 2, 4, 1]}, "missing"),
        ({"dice": [6, 2, 4, 1, 3, 1]}, "left over"),
        ({"knacks": True}, "knacks"),
        ({"scenery": "yes"}, "scenery"),
        ({"seize": {"advantage": "Pinned", "traits": ["Big And Scary"]}}, "only after damage"),
    ],
)
def test_a_wrong_step_is_named(change, cause):
    record = deepcopy(FINISHER)
    record["steps"][0] |= change
    with pytest.raises(Refusal, match=f"step 1: .*{cause}"):
        replay(record, SYSTEMS)


def test_unknown_keys_and_nulls_are_ignored():
    record = deepcopy(FINISHER)
    record["house_rules"]["note"] = "none"
    record["fighters"][0] |= {"portrait": 1, "form": None, "external": None}
    record["steps"][0] |= {"note": "feint", "external": None, "knacks": 0, "unleash": False}
    assert replay(record, SYSTEMS).summary == replay(FINISHER, SYSTEMS).summary


@pytest.mark.parametrize("junk", [None, True, -1, 1.5, "", "x", [], [[]], {}, {"x": []}, 10**30])
def test_junk_in_any_field_is_refused_or_harmless(junk):
    places = {
        (): ("house_rules", "fighters", "scenery"),
        ("house_rules",): ("damage", "pain_momentum"),
        ("fighters", 0): ("name", "side", "traits", "knacks", "external", "form", "powers"),
        ("fighters", 0, "traits"): ("Boxing",),
        ("steps", 8): ("by", "move", "target", "trait", "against", "knacks", "unleash", "seize"),
    }
    for path, keys in places.items():
        for key in keys:
            record = holder = deepcopy(FINISHER)
            for part in path:
                holder = holder[part]
            holder[key] = junk
            try:
                winner = replay(record, SYSTEMS, told=True).summary["winner"]
            except Refusal:
                continue
            assert winner == "Sarah"
