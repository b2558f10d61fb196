from fractions import Fraction

import pytest

from rules.dice import odds as odds_module
from rules.dice import parse
from rules.dice.odds import odds_of, percent
from rules.refusal import Refusal
from tests.support.enumeration import enumerate_dice

FINITE = """2d6+3 4d6kh3 3d6kl1 4d4dl1dh1 4dF d66 2d6ro<3 3d4mi2ma3 3d6>=5f1 3d6kh2>=5 2d4!o
2d4!ot3f1 d4ro1!o d6/2 -d6/2 ceil(d6/d3) round(d6/4+d2/3) ceil(d6//2/2) 2d4*1.5 d6%4
abs(2*d4-5) d4*(d4-3) (d6+1)>=d6 (d3)=2 max(d4,d6-1,2) {d4,d6,2d2}kl2 {d4+1,d6}>3
0d6 d66ro<30>=44 d4ro<5 (d6)>=floor(d6/2) 2dFmin0 d20dis+1"""
ENDLESS = "d4! d3!p 2d3!k1 2d3!kl1 d4rr1 d4ro1! d3!1 2d3!t2f1 2d3!!t4 5-d3! d3!*(d3-2) 7/d3!"


@pytest.mark.parametrize("typed", FINITE.split())
def test_exact_odds_match_every_way_the_dice_can_fall(typed):
    expression = parse(typed)
    counted = enumerate_dice(expression.total)
    assert expression.distribution() == counted
    odds = odds_of(expression)
    assert (odds.minimum, odds.maximum, odds.samples) == (min(counted), max(counted), None)


@pytest.mark.parametrize("typed", ENDLESS.split())
def test_endless_rolls_match_their_first_ten_dice(typed):
    expression = parse(typed)
    counted, exact = enumerate_dice(expression.total, 10), expression.distribution()
    unseen = 1 - sum(counted.values())
    assert unseen < 0.002
    assert all(0 <= exact[result] - counted[result] <= unseen for result in counted)
    assert expression.minimum in (None, min(counted))
    assert expression.maximum in (None, max(counted))


@pytest.mark.parametrize("sides", [4, 6, 8, 10, 12, 20])
def test_an_open_ended_die_has_its_known_mean_and_no_maximum(sides):
    odds = odds_of(parse(f"d{sides}!"))
    assert odds.mean == pytest.approx(sides * (sides + 1) / (2 * (sides - 1)), abs=1e-9)
    assert (odds.minimum, odds.maximum) == (1, None)
    assert sides not in odds.chances


def test_chances_of_reaching_a_number():
    odds = odds_of(parse("2d6"))
    assert odds.at_least(7) == pytest.approx(Fraction(21, 36))
    assert odds.at_most(3) == pytest.approx(Fraction(3, 36))
    assert [odds.at_least(2), odds.at_least(13), odds.at_most(1), odds.at_most(12)] == [1, 0, 0, 1]
    assert percent(odds_of(parse("d6!")).at_least(1000)) == "under 0.01%"


def test_a_costly_roll_is_estimated_and_says_so():
    expression = parse("1000d1000")
    with pytest.raises(Refusal, match="too many outcomes"):
        expression.distribution()
    odds = odds_of(expression)
    assert (odds.mean, odds.minimum, odds.maximum) == (500_500, 1000, 1_000_000)
    assert odds.at_least(500_500) == pytest.approx(0.5, abs=0.04)
    assert odds.accuracy.startswith("Estimated")
    assert odds.in_words(odds.at_least(999_999)) == "under 1%"


@pytest.mark.parametrize(
    "typed", ["3d6!-2", "d6!p*-d4", "2d6ro1!o", "4d10!t8f1", "3d6rr<3>4", "2d66+4dF"]
)
def test_an_estimate_keeps_the_exact_mean_where_means_add_up(typed, monkeypatch):
    exact = odds_of(parse(typed))
    monkeypatch.setattr(odds_module, "is_affordable", lambda node: False)
    monkeypatch.setattr(odds_module, "MAX_SAMPLES", 100)
    estimate = odds_of(parse(typed))
    assert estimate.samples == 100
    assert estimate.mean == pytest.approx(exact.mean)


@pytest.mark.parametrize("typed", ["d20", "3d6*10", "d6!", "50d6", "d1000", "7", "-d6!"])
def test_bars_fit_and_hold_nearly_every_roll(typed):
    bands = odds_of(parse(typed)).bands(40)
    assert len(bands) <= 40
    assert 0.999 <= sum(band.chance for band in bands) <= 1 + 1e-9


def test_a_pool_that_drops_dice_is_exact_only_while_its_binomials_are_small():
    assert odds_of(parse("200d2kh2")).samples is None
    assert odds_of(parse("201d2kh2")).samples
