import pytest

from bot.pictures import palette
from bot.pictures.bracket import Bracket, draw_bracket
from bot.pictures.recap import Recap, draw_recap
from tests.bot.pictures.looking import pixels_of

SIX = ("A", None, "B", "C", "D", "E", "F", None)


def duel(*shares):
    return [{"Ann": share, "Bo": 1 - share} for share in shares]


def test_the_turning_point_is_marked_at_its_move():
    picture = draw_recap(Recap(("Ann", "Bo"), duel(0.5, 0.2, 0.3, 0.9, 1), "Ann", 3))
    assert pixels_of(picture, palette.GOLD, (480, 70, 510, 330)) > 200
    assert pixels_of(picture, palette.GOLD, (0, 70, 470, 330)) == 0
    assert picture.alt == (
        "Chart of the chance of winning, from the start to move 4. Winner: Ann. "
        "Ann went from 50% to 100%. Bo went from 50% to 0%. The turning point was move 3."
    )


def test_a_fight_with_no_moves_is_charted_as_flat_lines():
    picture = draw_recap(Recap(("Ann", "Bo"), duel(0.75)))
    assert pixels_of(picture, palette.RED, (90, 135, 620, 150)) > 2000
    assert "No winner." in picture.alt


@pytest.mark.parametrize(
    ("winners", "told"),
    [
        ([], "Quarter-finals. Still in: A, B, C, D, E, F."),
        ([[None, 3, None, None]], "Quarter-finals. Still in: A, C, D, E, F. Out: B."),
        ([[None, 3, 4, None]], "Semi-finals. Still in: A, C, D, F. Out: B, E."),
        ([[0, 3, 4, 6], [0, 6]], "Final. Still in: A, F. Out: B, C, D, E."),
        ([[0, 3, 4, 6], [0, 6], [0]], "Champion: A. Out: B, C, D, E, F."),
    ],
)
def test_a_bracket_follows_byes_and_results(winners, told):
    assert draw_bracket(Bracket("Cup", SIX, winners)).alt == f"Cup: a knockout bracket of 6. {told}"


@pytest.mark.parametrize(("winner", "path"), [(0, (236, 60, 305, 140)), (1, (355, 60, 424, 140))])
def test_the_champions_path_is_gold(winner, path):
    assert pixels_of(draw_bracket(Bracket("Cup", ("A", "B"), [[winner]])), palette.GOLD, path) > 200
    assert pixels_of(draw_bracket(Bracket("Cup", ("A", "B"))), palette.GOLD, path) == 0
