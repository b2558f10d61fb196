"""Other rollers' habits, targets and names."""

import pytest

from rules.dice import parse_requests, parse_single
from rules.dice.names import expand
from rules.refusal import Refusal


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("-d20+3", "d20+3 dis?"),
        ("-d% - 10", "d% - 10 dis?"),
        ("+d8", "d8 adv?"),
        ("1d20 adv1", "1d20 adv?"),
        ("2d6 dis1", "change the roll"),
        ("4d6 i1", "change the roll"),
        ("4d3 fudge", "4df?"),
        ("5d10 t8 f1 c", "change the roll"),
        ("3 sw8", "change the roll"),
        ("2 vtm8h3", "change the roll"),
        ("3 dndstats", "no dice"),
        ("2d20+5 d1", "2d20d1+5?"),
        ("10d6+2 d4", "drop dice or add"),
        ("1d20cs>19", "mean 1d20?"),
        ("1d8cf<4", "mean 1d8?"),
        ("3d6r!=5", "not equal"),
        ("3d6cs!=5", "not equal"),
        ("1d20+5 t6", "1d20t6+5 or 1d20+5 vs 6?"),
        ("repeat(4d6d1, 7)", "7x 4d6d1?"),
        ("!rr 3 1d20", "3x 1d20?"),
        ("1d66%", "1d66 or 1d%?"),
        ("4d6-L", "4d6dl1?"),
    ],
)
def test_a_habit_is_refused_with_our_spelling(typed, hint):
    with pytest.raises(Refusal) as refusal:
        parse_requests(typed)
    assert hint in str(refusal.value).replace("dF", "df")


@pytest.mark.parametrize(
    ("typed", "target", "label"),
    [
        ("1d20+5 vs 15", 15, ""),
        ("1d20+5 VS. AC 15 # Bite", 15, "Bite"),
        ("1d20+5 Stealth DC15", 15, "Stealth DC15"),
        ("1d20+5 # vs 15", None, "vs 15"),
    ],
)
def test_a_number_to_reach(typed, target, label):
    request = parse_single(typed)
    assert (str(request.expression), request.target, request.label) == ("1d20+5", target, label)
    if target:
        assert (request.verdict(15), request.verdict(14)) == ("reaches 15", "falls short of 15")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Longsword adv", "2d20kh1+5"),
        ("longsword + 1d4", "1d20+5+1d4"),
        ("2*Longsword", "2*(1d20+5)"),
        ("10 - Longsword", "10-(1d20+5)"),
        ("Longsword damage*2", "(1d8+3)*2"),
        ("d10 + REF", "1d10+8 [REF]"),
        ("d20 + dex mod # a + REF", "1d20+-1 [DEX_mod]"),
        ("(REF)d6", "8d6"),
        ("d20 Longsword", "1d20"),
    ],
)
def test_a_name_stands_wherever_a_number_can(typed, read):
    names = {"Longsword": "1d20+5 # hit", "Longsword damage": "1d8+3", "REF": "8", "DEX_mod": "-1"}
    assert str(parse_single(expand(typed, names)[0]).expression) == read
