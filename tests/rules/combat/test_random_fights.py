"""Random fights, in which every route to an act must give the same state."""

import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from rules.combat import hordes, legal, order
from rules.combat.blows import Blow, HeldBlow
from rules.combat.decisions import (
    Act,
    Amend,
    AnswerOffer,
    ClearCondition,
    Delay,
    EndTurn,
    GiveCondition,
    GoBack,
    Harm,
    HordeTurn,
    LandHeld,
    Revise,
)
from rules.combat.engine import decide
from rules.combat.events import RuleFailed, Withheld
from rules.combat.plugins import Plugin
from rules.kit.armoury import Armoury, Shot
from rules.kit.attacks import Figures, HouseLocations, sheet_attack
from rules.kit.gear import Loadout, Weapon, give
from rules.kit.maneuvering import Maneuver
from rules.kit.tactics import Tactics
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.rulebooks.compiled import move_of
from rules.rulebooks.reader import read_rulebook
from rules.rulebooks.sheet import Action, Condition
from tests.rules.combat.arena import (
    CAIRN,
    D20,
    PERCENTILE,
    Arena,
    EveryDie,
    labels,
    of_type,
    points,
    state_of,
    vitals,
)

SEEDS = range(int(os.environ.get("FUZZ_ROUNDS", 100)) // 5)
BOOKS = pytest.mark.parametrize("book", [D20, CAIRN], ids=lambda book: book.name)
# An attack that is gathered with others lands later than a held or a typed one, on purpose.
UNGATHERED = read_rulebook(CAIRN.text.replace("together = true", ""))
BOOKS_OF_SINGLE_BLOWS = pytest.mark.parametrize("book", [D20, UNGATHERED], ids=["d20", "cairn"])
AMOUNTS = ["3", "2d6 fire", "d8 cold + 2 slashing", "12 slashing"]
DEFENCES = ["Resists: fire", "Immune: cold", "Vulnerable: slashing", "Temporary: 4"]
ACTIONS = {
    "d20": [
        "Rake: attack, damage d4; on a hit: CON save, DC 13, gives Poisoned until saved",
        "Gust: DEX save, DC 12, damage 2d6 cold, area, recharge 5",
        "Daze: WIS save, DC 11, gives Stunned for 1d2 rounds, bonus action, 2 per fight",
        "Mend: heal, amount d8, bonus action, 3 per fight",
        "Ward: gives AC +2 until the start of my next turn",
        "Hymn: gives Blessed for 3 rounds, 2 targets, concentration, bonus action",
        "Bind: WIS save, DC 13, gives Restrained until saved, concentration",
    ],
    "cairn": ["Blast: attack, damage d6 cold, area, 1 per fight", "Mend: heal, amount d4"],
}
OWN_TRIGGERS = {
    "d20": [
        "Cling: heal, amount d4, when I go down, 1 per fight",
        "Flinch: WIS save, DC 12, gives Frightened, when I am harmed, at me, if this.fire_harm",
    ],
    "cairn": ["Cling: heal, amount d4, when I go down, 1 per fight"],
}
OTHER_TRIGGERS = {
    "d20": [
        "Knit: heal, amount 2, when my turn starts",
        "Burst: DEX save, damage d6 fire, when I go down, 1 per fight",
        "Lash: attack, damage d4, when I am harmed, reaction",
        "Reek: CON save, DC 8, gives Poisoned for 1 round, when my turn ends",
    ],
    "cairn": ["Knit: heal, when my turn starts", "Burst: attack, when I go down, 1 per fight"],
}
JOINING_TRIGGERS = [
    "Sly: attack, always hits, damage d6, when I hit, 1 per turn",
    "Parry: gives AC +3 until the end of this turn, when I am about to be hit, reaction",
]
TURNING_TRIGGERS = [
    "Sear: harm, damage d8 fire, when I hit, 2 per fight",
    "Duck: halves, when I am about to be hit, reaction",
    "Luck: rerolls, when I have rolled, if this.failed, 2 per fight",
    "Tail: attack, damage 2, when another's turn ends, at a foe, 2 per turn",
]
LOOP = "Thorns: attack, always hits, when I am harmed"


def random_sheet(random, book, extras, answer):
    most = random.randint(8, 40) if book is D20 else random.randint(2, 9)
    lines = [
        f"HP {most}, DEX {random.randint(8, 16)}",
        "Bite: attack, damage d8 slashing + d4 fire",
        "Claw: attack, damage d6 cold",
        "Routine: Bite, Claw, Claw",
    ]
    optional = [*DEFENCES, *ACTIONS[book.name], *OWN_TRIGGERS[book.name], *extras]
    lines += [line for line in optional if random.random() < 0.4]
    triggers = [line.partition(":")[0] for line in lines if ", when " in line]
    return "\n".join(lines + [f"{answer}: {name}" for name in triggers])


def random_arena(seed, book, extras=None, *, recording=True, answer="Always", takes=True):
    """`answer` is the players' standing answer to every offer."""
    random, arena = Random(seed), Arena(book, recording=recording)
    if extras is None:
        extras = OTHER_TRIGGERS[book.name] + (JOINING_TRIGGERS + TURNING_TRIGGERS) * (book is D20)
    for name in ("Ada", "Bo"):
        arena.player(name, random_sheet(random, book, extras, answer))
    arena.npc("Imp", random_sheet(random, book, extras, "Always"), count=random.randint(2, 4))
    arena.npc("Lurker", random_sheet(random, book, extras, "Always"), hidden=random.random() < 0.5)
    answering(arena.fight, EndTurn(), RandomDice.seeded(seed), takes)
    return arena


def answering(fight, decision, dice, takes=True):
    """Play a decision, taking or declining each offer. Return how many there were."""
    before, asked = (state_of(fight), list(fight.journal)), 0
    attempt(fight, decision, dice)
    while question := fight.tracker.question:
        assert (state_of(fight), fight.journal) == before
        decide(fight, AnswerOffer(question.offers[0].label if takes else ""), dice)
        asked += 1
    return asked


def random_decision(random, fight):
    """Return something that a table might try, which need not be allowed."""
    everyone = fight.everyone
    someone, target = random.choice(everyone), random.choice(everyone)
    name = random.choice(["Prone", "Poisoned", "Blessed", "Stunned"])
    return random.choice(
        [
            *[random.choice(legal.legal(fight))] * 8,
            *[EndTurn()] * 3,
            Act(someone, (random.choice(legal.moves_of(fight, someone)),), [target]),
            Harm([target], random.choice(AMOUNTS), healing=random.random() < 0.6),
            GiveCondition(target, name, random.randint(0, 3)),
            ClearCondition(target, name),
            random.choice([GoBack(), Delay(someone), HordeTurn(attack=True, aim="random")]),
        ]
    )


def attempt(fight, decision, dice):
    """Play a decision, and return its events, or None if it is refused."""
    try:
        return decide(fight, decision, dice)
    except Refusal:
        return None


def in_mid_fight(seed, book, extras=None):
    arena, random = random_arena(seed, book, extras), Random(seed)
    dice = RandomDice.seeded(seed)
    for _ in range(random.randrange(10)):
        attempt(arena.fight, random_decision(random, arena.fight), dice)
    decide(arena.fight, EndTurn(), dice)
    return arena


def assert_routes_agree(book, *routes, extras=None, compared=state_of):
    """Play each route from the same random states with the same dice."""
    changed = 0
    for seed in SEEDS:
        states = []
        for route in routes:
            arena = in_mid_fight(seed, book, extras)
            before, actor = vitals(arena.fight), arena.acting
            foes = legal.foes_of(arena.fight, actor)
            if foes and not legal.hindrance(actor):
                route(arena, actor, foes[0], RandomDice.seeded(f"route {seed}"))
            states.append(compared(arena.fight))
        assert states[1:] == states[:-1], f"seed {seed}"
        changed += vitals(arena.fight) != before
    assert changed > len(SEEDS) / 4


@BOOKS
def test_a_whole_routine_is_the_same_as_its_attacks_one_by_one(book):
    def whole(arena, actor, foe, dice):
        decide(arena.fight, Act(actor, arena.moves(actor, "Bite, Claw, Claw"), [foe]), dice)

    def one_by_one(arena, actor, foe, dice):
        for move in arena.moves(actor, "Bite, Claw, Claw"):
            attempt(arena.fight, Act(actor, (move,), [foe] if foe.is_standing else []), dice)

    assert_routes_agree(book, whole, one_by_one)


@BOOKS
def test_a_horde_is_the_same_as_its_members_one_by_one(book):
    def is_split(tracker):
        return any(turn.delayed for turn in tracker.round.turns)

    def together(arena, actor, foe, dice):
        if not is_split(arena.fight.tracker):
            decide(arena.fight, HordeTurn(attack=True), dice)
            decide(arena.fight, EndTurn(), dice)

    def singly(arena, actor, foe, dice):
        fight, number = arena.fight, arena.fight.tracker.now.round
        members, foes = order.horde_of(fight.tracker, actor), legal.foes_of(fight, actor)
        members = [] if is_split(fight.tracker) else members
        while arena.acting in members and fight.tracker.now.round == number:
            standing = [each for each in foes if each.is_standing]
            if standing and (moves := hordes.attack_of(fight, arena.acting)):
                decide(fight, Act(arena.acting, moves, standing[:1], standing), dice)
            else:
                decide(fight, EndTurn(), dice)

    assert_routes_agree(
        book, together, singly, compared=lambda fight: (vitals(fight), fight.tracker.now)
    )


@BOOKS_OF_SINGLE_BLOWS
def test_a_blow_is_the_same_whether_direct_held_or_a_maneuver_that_is_declined(book):
    def route(waits=False, plugins=tuple):
        def play(arena, actor, foe, dice):
            moves = arena.moves(actor, "Rake" if "Rake" in arena.offered() else "Bite")
            act = Act(actor, moves, [foe], plugins=plugins(), waits=waits)
            for withheld in of_type(decide(arena.fight, act, dice), Withheld):
                decide(arena.fight, LandHeld(withheld.held, foe), dice)

        return play

    assert_routes_agree(
        book,
        route(),
        route(waits=True),
        route(plugins=lambda: (Plugin(), Tactics({}), Armoury(Figures()))),
        route(plugins=lambda: (Maneuver("trip", "never"),)),
    )


@pytest.mark.parametrize("amount", AMOUNTS)
@BOOKS_OF_SINGLE_BLOWS
def test_typed_harm_is_the_same_as_that_blow_from_an_action(book, amount):
    def typed(arena, actor, foe, dice):
        decide(arena.fight, Harm([foe], amount), dice)

    def struck(arena, actor, foe, dice):
        move = move_of(book, Action("Hurt", "attack", {"damage": amount}, always_hits=True))
        decide(arena.fight, Act(actor, (move,), [foe]), dice)

    assert_routes_agree(book, typed, struck, extras=[], compared=vitals)


def test_a_shot_is_the_same_from_a_sheet_a_ray_gun_or_a_tactics_attack():
    def by_sheet(arena, ada):
        return arena.moves(ada, "Zap"), ()

    def by_gun(arena, ada):
        armoury = arena.fight.plugins[0]
        armoury.loadouts[ada.character_id] = give(Loadout(), Weapon("Ray", 9, 9, 9, "d6+3 fire"))
        return arena.moves(ada, "Ray"), (Shot(armoury, "Ray", 1),)

    def by_tactics(arena, ada):
        return (sheet_attack(arena.fight, ada, "shot", 70, "d6+3 fire", False),), ()

    def result(route, seed):
        random, figures = Random(seed), Figures()
        arena = Arena(PERCENTILE, Armoury(figures), HouseLocations(figures), Tactics({}))
        wounds = random.choice(["0/9", *["9/9"] * 4])
        ada = arena.player(
            "Ada", f"Wounds {wounds}, BS 70\nZap: attack, skill BS, damage d6+3 fire"
        )
        defence = random.choice(["Immune: fire", "Resists: fire", "Temporary: 2", ""])
        foe = arena.npc("Foe", f"Wounds 7, Toughness {random.randrange(3)}\n{defence}")
        moves, plugins = route(arena, ada)
        act = Act(ada, moves, [foe], plugins=plugins)
        is_allowed = attempt(arena.fight, act, RandomDice.seeded(seed)) is not None
        assert is_allowed != ada.is_down
        assert points(foe) == 7 or (is_allowed and defence != "Immune: fire")
        return points(foe), foe.temporary

    results = [[result(route, seed) for seed in SEEDS] for route in (by_sheet, by_gun, by_tactics)]
    assert results[0] == results[1] == results[2]
    assert len(set(results[0])) > 4


@BOOKS
def test_a_fight_that_nobody_reads_plays_the_same_as_one_that_is_recorded(book):
    for seed in SEEDS:
        fights = [random_arena(seed, book, recording=each).fight for each in (True, False)]
        sources = [(Random(seed), RandomDice.seeded(seed)) for _ in fights]
        for step in range(40):
            for fight, (random, dice) in zip(fights, sources, strict=True):
                events = attempt(fight, random_decision(random, fight), dice)
                assert of_type(events or [], RuleFailed) == []
            assert state_of(fights[0]) == state_of(fights[1]), f"seed {seed}, step {step}"
            for each in fights[0].everyone:
                assert each.is_down == each.profile.is_down(each.tracks)
                assert all(0 <= track.current <= track.maximum for track in each.tracks.values())


@pytest.mark.parametrize("answer", ["Always", "Never"])
def test_asking_changes_nothing_and_answering_is_the_same_as_a_standing_answer(answer):
    asked, seen, takes = 0, set(), answer == "Always"
    for seed in SEEDS[::2]:
        fights = [
            random_arena(seed, D20, answer=each, takes=takes).fight for each in (answer, "Ask")
        ]
        sources = [(Random(seed), RandomDice.seeded(seed)) for _ in fights]
        for step in range(40):
            counts = [
                answering(fight, random_decision(random, fight), dice, takes)
                for fight, (random, dice) in zip(fights, sources, strict=True)
            ]
            assert state_of(fights[0]) == state_of(fights[1]), f"seed {seed}, step {step}"
            assert counts[0] == 0
            asked += counts[1]
            seen |= {held.name for each in fights[1].everyone for held in each.conditions}
    assert asked > len(SEEDS)
    assert seen >= {"Concentrating", "Dying", "Failures", "Successes"}


def test_dying_and_concentration_always_agree_with_the_rest_of_the_state():
    seen = Counter()
    for seed in SEEDS:
        fight, random, dice = random_arena(seed, D20).fight, Random(seed), RandomDice.seeded(seed)
        for step in range(80):
            attempt(fight, random_decision(random, fight), dice)
            kept = {
                fight.bond_of(each) for each in fight.everyone if "Concentrating" in labels(each)
            }
            for each in fight.everyone:
                names, where = labels(each), f"seed {seed}, step {step}, {each.name}"
                assert {held.bond for held in each.conditions} - {""} <= kept, where
                assert each.can_act or "Concentrating" not in names, where
                states = {"Dying", "Stable", "Dead"}.intersection(names)
                assert len(states) == (each.lasting and not points(each)), where
                seen.update(names)
    assert seen.keys() >= {"Concentrating", "Dying", "Stable", "Dead"}


def test_a_refused_decision_changes_nothing():
    refused = Counter()
    for seed in SEEDS:
        fight = random_arena(seed, D20, [*OTHER_TRIGGERS["d20"], *JOINING_TRIGGERS, LOOP]).fight
        random, dice = Random(seed), RandomDice.seeded(seed)
        for step in range(40):
            decision = random_decision(random, fight)
            before = state_of(fight), list(fight.journal)
            if attempt(fight, decision, dice) is None:
                assert (state_of(fight), fight.journal) == before, f"seed {seed}, step {step}"
                refused[type(decision)] += 1
    assert refused.keys() >= {Act, HordeTurn, GiveCondition, ClearCondition, Delay}


def random_blow(random):
    harm = [(2 * random.randint(1, 5), name) for name in random.sample(["fire", "cold", ""], 2)]
    venom = Action("Venom", "save", {"damage": "d6"})
    return random.choice(
        [
            Blow(tuple(harm), "hit", is_attack=True),
            Blow(tuple(harm[:1]), "hit", is_attack=True, follow_up=venom),
            Blow(tuple(harm[:1]), "hit", gives=(Condition("Petrified", source="Gaze"),)),
            Blow(grade="hit", heal=2 * random.randint(1, 6), clears=("Critical damage",)),
        ]
    )


def scaled(blow, instead):
    def share(amount):
        return amount // 2 if instead == "half" else amount * 2

    harm = tuple((share(amount), name) for amount, name in blow.harm)
    blow = replace(blow, harm=harm, heal=share(blow.heal), follow_up_share=(share(2), 2))
    return Blow() if instead == "none" else blow


def told_story(seed, book, changed=None):
    """Land random blows on one character among other changes. `changed` scales some, by place."""
    arena, random = random_arena(seed, book, []), Random(seed)
    fight, (ada, bo, *_) = arena.fight, arena.fight.everyone
    dice = EveryDie(random.randint(2, 19))
    decide(fight, Revise(bo, temporary=999), dice)
    if seed % 2 and book is D20:
        decide(fight, Revise(ada, hit_points="300"), dice)
    for place in range(6):
        blow = random_blow(random)
        blow = scaled(blow, changed[place]) if changed and place in changed else blow
        decide(fight, LandHeld(HeldBlow(fight.whom(bo), fight.whom(ada), blow), ada), dice)
        others = [
            Harm([ada, bo], random.choice(AMOUNTS), healing=random.random() < 0.7),
            Revise(ada, temporary=random.randint(1, 6)),
            GiveCondition(ada, random.choice(["Prone", "Blessed"]), random.randint(1, 2)),
            LandHeld(HeldBlow(fight.whom(bo), fight.whom(bo), Blow(heal=1)), bo),
        ]
        attempt(fight, random.choice(others), dice)
        # Amend invents no death save for a turn gone by, so turns pass only where Ada cannot die.
        if random.random() < 0.5 and seed % 2:  # By rounds, as it can change who loses a turn.
            decide(fight, EndTurn(), dice)
            for _ in range(20):
                if arena.acting is not bo:
                    decide(fight, EndTurn(), dice)
    results = [entry for entry in fight.journal if entry.is_result and entry.target.name == "Ada"]
    return fight, results, dice


@BOOKS
def test_amending_equals_a_replay_with_those_blows_changed(book):
    mattered = 0
    for seed in range(3 * len(SEEDS)):
        random = Random(f"amend {seed}")
        changed = {
            place: random.choice(["none", "half", "double"]) for place in random.sample(range(6), 2)
        }
        fight, results, dice = told_story(seed, book)
        before = vitals(fight)
        for place, instead in changed.items():
            decide(fight, Amend(results[place], instead), dice)
        assert vitals(fight) == vitals(told_story(seed, book, changed)[0]), f"seed {seed}"
        mattered += vitals(fight) != before
    assert mattered > len(SEEDS)


@BOOKS
def test_amending_a_blow_and_putting_it_back_restores_the_state(book):
    restored = 0
    for seed in SEEDS:
        fight, random = random_arena(seed, book).fight, Random(seed)
        dice = RandomDice.seeded(seed)
        for _ in range(25):
            attempt(fight, random_decision(random, fight), dice)
        for entry in [entry for entry in fight.journal if entry.is_result][:3]:
            before, blow = vitals(fight), entry.blow
            instead = "double" if blow.follow_up or blow.gives else "none"
            if attempt(fight, Amend(entry, instead), dice) is None:
                assert vitals(fight) == before, f"seed {seed}"
            elif attempt(fight, Amend(entry, blow), dice) is not None:
                assert vitals(fight) == before, f"seed {seed}"
                restored += 1
    assert restored > len(SEEDS)


def test_a_whole_fight_is_played_with_only_the_rules_imported():
    program = """
import sys
from pathlib import Path
from rules.combat.battle_text import read_battle
from rules.autopilot.rehearsal import Rehearsal
from rules.kit import armoury, maneuvering, tactics, unleashing
from rules.randomness import RandomDice

battle = read_battle(Path("tests/inputs/battles/ford.txt").read_text("utf-8"))
print(Rehearsal.of(battle).play(RandomDice.seeded(1)).winner)
print(*{name.partition(".")[0] for name in sys.modules})
"""
    root = Path(__file__).parents[3]
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=root, text=True)
    winner, *packages = printed.split()
    assert winner in ("Party", "Enemies")
    assert set(packages).isdisjoint({"bot", "storage", "discord", "sqlalchemy"})
