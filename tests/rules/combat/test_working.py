"""The arithmetic that a result shows is what a person would do in their head."""

import re
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from rules.combat import legal
from rules.combat.decisions import Act, EndTurn
from rules.combat.engine import decide
from rules.combat.events import Resolved
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.rulebooks.reader import SHIPPED, shipped
from tests.rules.combat.arena import D20, PERCENTILE, Arena, of_type

NOISE = re.compile(
    r"[%<>]|=.*=|\(.*\(|[-+*/] [-+]|(?<![\w\]])0 [-+*/]|[-+*/] 0\b|[*/].*[*/]|^[a-z ]+ 0$"
    r"|^(helped|hindered|helpless|evades|automatic failure|swapped|spot|location)\b"
)


def noisy(events):
    results = of_type(events, Resolved)
    steps = [str(step) for result in results for step in result.deciding + result.amounts]
    return steps, [step for step in steps if NOISE.search(re.sub(r"\[.*?\]", "[]", step))]


def told(arena, actor, name, target, *faces):
    return noisy(arena.act(actor, name, target, dice=faces))[0]


def played(arena, seed, steps):
    """Return the events of random decisions, in which checks and modifiers take part."""
    fight, random, dice, events = arena.fight, Random(seed), RandomDice.seeded(seed), []
    for _ in range(steps):
        actor, decision = arena.acting, random.choice(legal.legal(fight))
        if isinstance(decision, Act):
            moves = (*actor.profile.build.moves, *legal.checks_for(fight, actor)[:1])
            edge, modifier = random.randint(-1, 1), random.randint(-1, 1)
            decision = Act(actor, (random.choice(moves),), modifier=modifier, edge=edge)
        with suppress(Refusal):
            events += decide(fight, decision, dice)
    return events


@pytest.mark.parametrize("book", [*map(shipped, SHIPPED)], ids=SHIPPED)
def test_every_kind_and_trigger_of_a_shipped_rulebook_shows_plain_arithmetic(book):
    lines = [f"{book.first_track} 5", *(f"Use {kind}: {kind}" for kind in book.kinds)]
    if "half" in getattr(book.kinds.get("save"), "takes", ()):
        lines += ["Burn: save, damage 2d6", "Sting: save, damage 2d6, no half"]
    events = []
    for seed in range(25):
        arena = Arena(book)
        conditions = [rule.name for rule in book.conditions.values() if rule.stats]
        held = Random(seed).sample(conditions, min(len(conditions), seed % 3))
        arena.player("Ada", "\n".join([*lines, f"Conditions: {', '.join(held)}"]))
        arena.npc("Imp", "\n".join(lines), count=3)
        events += played(arena, seed, 30)
    steps, faults = noisy(events)
    assert faults == []
    assert len(steps) > 100
    assert {each.move.kind for each in of_type(events, Resolved)} >= set(book.kinds.values())


def test_every_action_in_the_library_shows_plain_arithmetic():
    events, dice = [], RandomDice.seeded(1)
    arena = Arena()
    caster = arena.sheet("Ada", "HP 50, Level 11, STR 14, INT 16, Slots9 9/9")
    for entry, _ in D20.library.values():
        arena = Arena()
        ada, orc = arena.player("Ada"), arena.npc("Orc", "HP 500")
        arena.fight.dress(ada, arena.fight.build(replace(caster, traits=(entry,))))
        decide(arena.fight, EndTurn(), dice)
        for move in ada.profile.build.moves:
            with suppress(Refusal):
                events += decide(arena.fight, Act(ada, (move,), [orc]), dice)
    steps, faults = noisy(events)
    assert faults == []
    assert len(steps) > 200


def test_a_roll_shows_its_dice_its_bonuses_and_what_it_had_to_reach():
    arena = Arena()
    ada = arena.player("Ada", "Axe: attack, damage d8 + 2 * 2\nConditions: to_hit -d4")
    orc = arena.npc("Orc", "HP 30\nConditions: Paralyzed")
    assert told(arena, ada, "Axe", orc, 15, 3, 2, 5, 6) == [
        "die 2d20kh1 [15, (3)] = 15",
        "total 15 - 1d4 [2] = 13",
        "AC 10",
        "damage 1d8 [5] + 4 = 9",
        "harm 9 + 1d8 [6] = 15",
    ]


def test_a_hit_location_is_named_without_its_arithmetic():
    arena = Arena(PERCENTILE)
    ada, orc = arena.player("Ada", "Axe: attack"), arena.npc("Orc", "Wounds 9, Toughness 2")
    assert told(arena, ada, "Axe", orc, 14, 2) == [
        "die 1d100 [14]",
        "needed 30",
        "damage 1d6 [2] + 3 = 5",
        "harm 5 - 2 = 3",
    ]
