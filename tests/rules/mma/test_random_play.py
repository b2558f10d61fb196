"""What must hold at every step of any fight."""

import json
import re
from itertools import pairwise
from random import Random

import pytest

from rules.fights.records import replay
from rules.mma.decisions import Decision
from rules.mma.moves import legal_moves, objection, variants
from rules.mma.system import MMA
from rules.mma.tables import EYES, LOCATIONS, MOVES, PARTNERS_POSITION, RANGE_NUMBERS
from rules.randomness import RandomDice, RecordingDice, ScriptedDice
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from tests.rules.mma.support import random_intervention, random_move, random_setup


def play(seed, watch=lambda fight, events: None):
    """A random fight with a meddling GM, and its record."""
    rng = Random(seed)
    head, source = random_setup(rng), RandomDice(rng)
    dice = RecordingDice(source)
    fight, events = MMA.begin(head, dice)
    record = {**head, "dice": dice.faces, "steps": []}
    watch(fight, events)
    while not fight.over:
        meddling = rng.random() < 0.1
        decision = random_intervention(rng, fight) if meddling else random_move(rng, fight)
        before, step = fight.copy(), MMA.write_decision(fight, decision)
        assert MMA.read_decision(fight, step) == decision
        dice = RecordingDice(source)
        try:
            events = MMA.apply(fight, decision, dice)
        except Refusal:
            assert meddling
            assert fight == before
            assert not dice.faces
            continue
        record["steps"].append({**step, "dice": dice.faces, "expect": MMA.summary(fight)})
        watch(fight, events)
    return fight, record


def test_there_is_always_a_move_and_pairs_stay_symmetric():
    def watch(fight, _):
        assert bool(MMA.legal(fight)) != fight.over
        sides = {each.side for each in fight.fighters if each.in_fight}
        assert fight.over or (fight.actor.state == "active" and len(sides) > 1)
        for each in fight.fighters:
            partner = fight.partner_of(each)
            if partner is None:
                assert (each.position, each.hold) == ("standing", None)
                continue
            assert fight.partner_of(partner) is each
            assert partner.position == PARTNERS_POSITION[each.position]
            assert each.in_fight or (each.state == "unconscious" and partner.hold.kind == "choke")
            assert not each.hold or (each.state == "active" and not partner.hold)
            assert (each.state, each.position) != ("lightly_stunned", "clinch")

    for seed in range(200):
        play(seed, watch)


def test_saving_and_copying_are_exact_and_share_nothing_that_changes():
    seen = []

    def watch(fight, _):
        saved = json.dumps(MMA.save(fight))
        assert MMA.load(json.loads(saved)) == fight == fight.copy()
        seen.append((fight.copy(), saved))

    for seed in range(200, 230):
        play(seed, watch)
    assert all(json.dumps(MMA.save(copy)) == saved for copy, saved in seen)


def test_undo_restores_each_state_exactly_and_play_goes_on_the_same_from_it():
    for seed in range(250, 270):
        history = []

        def watch(fight, _, history=history):
            history.append((fight.copy(), json.dumps(MMA.save(fight))))

        _, record = play(seed, watch)
        for step, ((before, saved), (after, _)) in zip(
            record["steps"], pairwise(history), strict=True
        ):
            undone = MMA.load(json.loads(saved))
            assert undone == before
            MMA.play_step(undone, step, ScriptedDice(step["dice"]))
            assert undone == after


def test_a_fight_written_as_a_record_replays_the_same():
    for seed in range(300, 380):
        fight, record = play(seed)
        assert replay(json.loads(json.dumps(record)), SYSTEMS).state == fight


def test_every_event_is_told_in_full_sentences_without_gendered_pronouns():
    def watch(fight, events):
        lines = MMA.tell(fight, events, len(events) + fight.round)
        for line in lines:
            assert line.text
            assert not re.search(r"None|[{}_]|  | [.,]|\b(he|she|his|her|him)\b", line.text)
        assert (lines[-1].tone == "decisive") == fight.over

    for seed in range(400, 550):
        play(seed, watch)


def test_exactly_the_listed_moves_and_their_variants_are_accepted():
    rng = Random(1)

    def watch(fight, _):
        plain = legal_moves(fight)
        listed = {*plain, *(variant for move in plain for variant in variants(fight, move))}
        assert len(set(plain)) == len(plain)
        assert not any(objection(fight, move) for move in listed)
        names = [None, "Nobody", *(each.name for each in fight.fighters)]
        extras = [{}] * 12 + [{"force": True}, {"disarm": True}, {"weapon": "pocket knife"}]
        extras += [{"eye": rng.choice(EYES)}, {"location": rng.choice(LOCATIONS)}]
        extras += [{"range": rng.choice(list(RANGE_NUMBERS))}]
        before = fight.copy()
        for move in (move for move in MOVES if move != "skip"):
            decision = Decision(move, rng.choice(names), **rng.choice(extras))
            if decision not in listed:
                with pytest.raises(Refusal):
                    MMA.apply(fight, decision, RandomDice(rng))
        assert fight == before

    for seed in range(600, 620):
        play(seed, watch)


def test_a_skipped_turn_is_always_allowed():
    def watch(fight, _):
        if not fight.over:
            assert objection(fight, MMA.forgone(fight)) is None

    for seed in range(700, 730):
        play(seed, watch)
