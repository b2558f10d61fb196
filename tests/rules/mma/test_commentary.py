from string import Formatter

from rules.mma.phrases import PHRASES
from rules.mma.system import MMA
from tests.rules.mma.support import CLUB, PISTOL, Scripted, bout, fighter


def test_a_move_is_one_line_with_its_sums_underneath():
    a = {"body": 10, "skills": {"melee": 8}, "weapon": CLUB}
    fight = bout(a, {"skills": {"dodge": 9}, "armor": {"left_leg": 1}})
    (line,) = fight.do("weapon", "B", 7, 5, 10, 5, 3).lines
    assert all(word in line.text for word in ("A", "B", "pipe", "left leg"))
    assert line.tone == "hit"
    assert line.arithmetic.splitlines() == [
        "Attack: rolled 7 + reflexes 5 + Melee 8 = 20",
        "Defence: rolled 5 + reflexes 5 + Dodge 9 = 19",
        "Damage: rolled 5, so 1d6+2 is 7 + strength 2 − armour 1 − toughness 2 = 6 non-lethal",
        "To avoid a stun: rolled 3, needing 5 or less (Body 6 − wounds 1)",
    ]


def test_sums_that_would_look_wrong_say_why():
    assert "a tie goes to the defender" in bout().do("strike", "B", 5, 5).lines[0].arithmetic
    assert "the minimum, 1" in bout().do("strike", "B", 9, 1, 1, 1, 1).lines[0].arithmetic
    assert "rolled 5, halved to 3" in bout().do("strike", "B", 9, 1, 1, 5, 1).lines[0].arithmetic
    doubled = bout(double_head=True).do("kick", "B", 9, 1, 1, 3, 1).lines[0]
    assert "rolled 3, doubled to 6 − toughness 2 = 4" in doubled.arithmetic
    shot = bout({"weapon": PISTOL}).do("shoot", "B", 1, range="long").lines[0]
    assert (shot.arithmetic, shot.tone) == (
        "Attack: rolled 1 + reflexes 5 + Handgun 0 = 6, needing 25 at long range",
        "miss",
    )


def test_rounds_and_endings_have_lines_of_their_own():
    fight = bout(round_limit=2).do("kick", "B", 9, 1, 3, 6, 1).skip()
    assert (fight.lines[-1].text, fight.lines[-1].tone) == ("Round 2, the last", "round")
    ending = fight.skip().skip().lines[-1]
    assert (ending.text, ending.tone) == ("A wins on points in round 2!", "decisive")
    assert ending.arithmetic == "Damage taken: A 0, B 4"


def test_variety_changes_the_words_and_repeats_exactly():
    fight = bout().do("strike", "B", 1, 10)
    tellings = [MMA.tell(fight.fight, fight.events, variety)[0].text for variety in range(20)]
    assert len(set(tellings)) >= 3
    assert tellings[7] == MMA.tell(fight.fight, fight.events, 7)[0].text


def test_a_name_is_never_read_as_a_template():
    fight = Scripted(fighter("{b}"), fighter("{0} %s")).do("strike", "{0} %s", 1, 10)
    assert "{b}" in fight.lines[0].text
    assert "{0} %s" in fight.lines[0].text


def test_phrases_use_only_known_blanks():
    phrases = [phrase for stock in PHRASES.values() for phrase in stock]
    blanks = {blank for phrase in phrases for _, blank, _, _ in Formatter().parse(phrase)}
    assert blanks == {None, "a", "b", "part", "weapon"}
