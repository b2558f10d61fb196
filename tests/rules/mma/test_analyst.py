from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from random import Random

import pytest

from rules.fights.analyst import STRENGTHS
from rules.mma.actions import make_move, settle
from rules.mma.analyst import MMA_ANALYST
from rules.mma.contests import contest_for, opponent_in, roll_contest
from rules.mma.decisions import Concede, Decision
from rules.mma.events import Play
from rules.mma.moves import legal_moves, variants
from rules.mma.odds import chance_of_lead
from rules.mma.system import MMA
from rules.randomness import RandomDice, ScriptedDice
from tests.rules.mma.support import CLUB, KNIFE, PISTOL, bout, brawl, fighter, setup
from tests.rules.mma.test_random_play import play


class _AnotherDie(Exception):
    pass


class _Prefix(ScriptedDice):
    def roll(self, sides, /):
        if not self.left_over:
            raise _AnotherDie(sides)
        return super().roll(sides)


def every_roll(action, fight, faces=(), chance=Fraction(1)):
    """Each way that the dice can fall: its chance, the action's result, and the fight after."""
    trial = Play(fight.copy(), _Prefix(faces), [])
    try:
        yield chance, action(trial), trial.fight
    except _AnotherDie as needed:
        (sides,) = needed.args
        if chance > 1e-9:
            for face in range(1, sides + 1):
                yield from every_roll(action, fight, (*faces, face), chance / sides)


def states_from(seeds):
    states = []
    for seed in seeds:
        play(seed, lambda fight, _: states.append(fight.copy()))
    return states


class _Enough(Exception):
    pass


class _UpToTheVerdict(list):
    """Stops a move as soon as the referee has said whether it worked."""

    def append(self, moved):
        raise _Enough(moved.succeeded)


def succeeds(decision):
    def action(trial):
        trial.events = _UpToTheVerdict()
        with pytest.raises(_Enough) as verdict:
            make_move(trial, decision)
        return verdict.value.args[0]

    return action


def test_button_odds_equal_the_referee_on_every_roll():
    rng = Random(0)
    states = [fight for fight in states_from(range(60)) if not fight.over]
    tried = set()
    for fight in rng.sample([each for each in states if not each.rules.exploding_tens], 250):
        moves = legal_moves(fight)
        move = rng.choice([each for each in moves if each.move not in tried] or moves)
        move = rng.choice([move, move, *variants(fight, move)[:4]])
        exact = sum(chance for chance, worked, _ in every_roll(succeeds(move), fight) if worked)
        assert MMA_ANALYST.chance(fight, move) == float(exact)
        tried.add(move.move)
    assert len(tried) >= 18


@pytest.mark.parametrize("dodge", [0, 4, 10])
def test_odds_with_exploding_tens(dodge):
    fight, move = (
        bout(b={"skills": {"dodge": dodge}}, exploding_tens=True).fight,
        Decision("dirty", "B"),
    )
    exact = sum(chance for chance, worked, _ in every_roll(succeeds(move), fight) if worked)
    assert MMA_ANALYST.chance(fight, move) == pytest.approx(exact, abs=1e-6)


HURT = {"wounds": {"lethal": 11, "nonlethal": 1}, "armor": {"head": 3}, "body": 8}


@pytest.mark.parametrize(
    ("scripted", "move"),
    [
        (bout(b={"body": 3}, double_head=True), Decision("strike", "B", location="face")),
        (bout(a={"weapon": CLUB}, b=HURT), Decision("weapon", "B")),
        (bout(a={"weapon": KNIFE}, b={"wounds": {"lethal": 38}}), Decision("weapon", "B")),
        (bout(b={**HURT, "cool": 9}, position="clinch", stun="cool"), Decision("takedown", "B")),
        (bout(position="top"), Decision("choke", "B", force=True)),
        (bout(position="top", sport=True), Decision("lock", "B", force=True)),
        (bout(b={"weapon": CLUB}), Decision("kick", "B", disarm=True)),
    ],
)
def test_the_coachs_figures_equal_the_referee_on_every_roll(scripted, move):
    fight = scripted.fight

    def margin_of(trial):
        victim = opponent_in(trial.fight, move)
        return roll_contest(trial, contest_for(trial.fight, move, victim), victim)[2]

    margins = defaultdict(int)
    for chance, margin, _ in every_roll(margin_of, fight):
        margins[max(0, min(margin, 5))] += chance
    damage = stunned = finished = 0
    for margin, share in margins.items():

        def follow(trial, margin=margin):
            settle(trial, move, opponent_in(trial.fight, move), margin)

        for chance, _, after in every_roll(follow, fight, chance=share):
            victim = after.named("B")
            damage += chance * (victim.damage - scripted.b.damage)
            stunned += chance * (victim.state == "lightly_stunned")
            finished += chance * (not victim.in_fight)
    option = MMA_ANALYST.explain(fight, move)
    told = option.expected_damage, option.stun_chance, option.finish_chance
    assert told == pytest.approx((damage, stunned, finished))


def test_a_forced_lock_finishes_on_the_neck_and_otherwise_deals_4d6():
    fight = bout(position="ground").fight
    option = MMA_ANALYST.explain(fight, Decision("lock", "B", force=True))
    assert option.finish_chance == pytest.approx(0.45 * 0.2)
    assert option.expected_damage == pytest.approx(0.45 * 0.8 * 14)
    assert option.modifiers == "d10 + reflexes 5 + Lock 0 against d10 + reflexes 5 + Counter 0"


def test_a_shot_is_unopposed_and_a_concession_is_certain():
    fight = bout(a={"weapon": PISTOL, "skills": {"handgun": 3}}).fight
    assert MMA_ANALYST.chance(fight, Decision("shoot", "B", range="close")) == 0.4
    assert MMA_ANALYST.chance(fight, Concede(by="B")) == 1


def test_any_state_can_be_analysed_and_is_left_as_it_was():
    dice = RandomDice.seeded(0)
    for fight in states_from(range(1000, 1008)):
        before, legal = fight.copy(), legal_moves(fight)
        chances = MMA_ANALYST.win_chances(fight)
        assert set(chances) == {fighter.side for fighter in fight.fighters}
        assert sum(chances.values()) == pytest.approx(1)
        assert all(0 <= chance <= 1 for chance in chances.values())
        assert [option.decision for option in MMA_ANALYST.options(fight)] == legal
        for strength in STRENGTHS if legal else ():
            choice = MMA_ANALYST.choose(fight, strength, dice)
            assert choice in legal
            assert choice.move not in ("tap", "flee")
        assert fight == before


def champion(scripted):
    return MMA_ANALYST.choose(scripted.fight, "champion", RandomDice.seeded(0))


def test_the_champion_chokes_out_a_stunned_partner():
    fight = bout(position="ground").do("strike", "B", 10, 1, 1, 6, 10)
    assert champion(fight) == Decision("choke", "B", force=True)
    assert MMA_ANALYST.win_chances(fight.fight) == {"A": 1, "B": 0}


def test_the_champion_guards_a_lead_only_as_the_bell_nears():
    def leading(round_limit):
        fight = bout(b={"skills": {"strike": 5}}, round_limit=round_limit)
        fight.b.nonlethal = 9
        return champion(fight).move

    assert leading(1) == "defend"
    assert leading(25) != "defend"


def test_the_champion_takes_up_a_better_weapon():
    gunner = {"stowed": [PISTOL], "skills": {"handgun": 10}}
    assert champion(bout(a=gunner)) == Decision("draw", weapon="pistol")
    assert champion(brawl(a=gunner)) == Decision("draw", weapon="pistol")


def test_in_a_brawl_the_champion_goes_for_whoever_is_vulnerable():
    fight = brawl()
    fight.d.opening = True
    assert champion(fight).target == "D"
    fight.b.opening, fight.d.guard, fight.d.opening = False, True, False
    assert champion(fight).target == "B"


def test_in_a_brawl_the_champion_lets_go_of_someone_choked_out():
    fight = brawl(position="top").do("choke", "B", 10, 1, force=True).skip().skip()
    assert champion(fight) == Decision("release")


def test_a_held_fighter_is_expected_to_be_choked_unless_they_escape():
    fight = bout(b={"ref": 4}, a={"skills": {"counter": 10}}, position="top")
    fight.do("choke", "B", 10, 1)
    assert MMA_ANALYST.win_chances(fight.fight)["B"] == 0


def test_a_last_round_is_valued_exactly():
    """With one move left and no damage yet, B wins if it lands and draws if not."""
    fight = bout(b={"skills": {"strike": 6}}, round_limit=1).skip()
    lands = chance_of_lead(1 - 6)
    assert MMA_ANALYST.win_chances(fight.fight)["B"] == pytest.approx(lands + (1 - lands) / 2)


@pytest.mark.parametrize("initiative", ["speed", "rolled"])
def test_the_win_chance_is_what_self_play_bears_out(initiative):
    head = setup(
        [fighter("A", skills={"kick": 4, "clinch": 3}), fighter("B", ref=6, cool=8, body=4)],
        initiative=initiative,
    )
    dice, forecast, wins = RandomDice.seeded(1), 0, 0
    for _ in range(150):
        fight, _ = MMA.begin(head, dice)
        forecast += MMA_ANALYST.win_chances(fight)["A"]
        while not fight.over:
            MMA.apply(fight, MMA_ANALYST.choose(fight, "champion", dice), dice)
        wins += fight.winner == "A"
    assert wins / 150 == pytest.approx(forecast / 150, abs=0.08)


def test_threads_thinking_at_once_agree():
    fights = [
        bout(a={"body": 1 + number % 3, "cool": 1}, b={"body": 2}).fight for number in range(9)
    ]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(MMA_ANALYST.win_chances, fights))
    assert together == [MMA_ANALYST.win_chances(fight) for fight in fights]
