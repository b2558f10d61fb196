from itertools import pairwise

import pytest

from bot.pictures import palette
from bot.pictures.forecast import draw_forecast, histogram
from tests.bot.pictures.looking import opened, pixels_of

ROUNDS = {3: 5, 4: 25, 5: 40, 6: 25, 7: 5}
HEADLINE, GAUGE = (0, 60, 240, 140), (0, 150, 660, 186)


def test_the_alt_text_has_every_figure_and_the_likeliest_to_fall_first():
    assert draw_forecast(0.63, 0.03, ROUNDS, [("Ada", 0.1), ("Bo", 0.8)]).alt == (
        "Forecast. The party: 63% chance of winning, ±3 points. Length: usually 4 to 6 rounds. "
        "Chance of falling: Bo 80%, Ada 10%."
    )


@pytest.mark.parametrize(("chance", "told"), [(0, "<1%"), (1, ">99%")])
def test_a_sample_is_never_called_certain(chance, told):
    alt = draw_forecast(chance, 0, {1: 50}, [("Ada", chance)]).alt
    assert f"{told} chance of winning, ±1 point." in alt
    assert alt.endswith(f"usually 1 round. Chance of falling: Ada {told}.")


@pytest.mark.parametrize(
    ("chance", "colour"), [(0.95, palette.GREEN), (0.75, palette.AMBER), (0.4, palette.RED)]
)
def test_easy_fair_and_deadly_fights_have_their_own_colours(chance, colour):
    assert pixels_of(draw_forecast(chance, 0.03, ROUNDS, []), colour, HEADLINE) > 1000


def test_the_margin_is_drawn_to_scale():
    narrow, wide = (
        pixels_of(draw_forecast(0.5, margin, ROUNDS, []), palette.TEXT, GAUGE)
        for margin in (0.05, 0.15)
    )
    assert wide - narrow == pytest.approx(0.2 * 612 * 3, rel=0.4)


@pytest.mark.parametrize(
    ("rounds", "told"),
    [
        (ROUNDS | {100: 25}, "usually 4 to 6 rounds, 20% drawn"),
        (ROUNDS | {100: 300}, "75% drawn, or else 4 to 6 rounds"),
        ({100: 40}, "all drawn after 100 rounds"),
    ],
)
def test_draws_are_told_and_charted_apart(rounds, told):
    picture = draw_forecast(0.1, 0.03, rounds, [])
    assert picture.alt.endswith(f"Length: {told}.")
    assert pixels_of(picture, palette.VIOLET) > 2000


@pytest.mark.parametrize(
    "rounds",
    [ROUNDS, {0: 3}, {99: 1}, {5: 999, 99: 1}, {16: 999, 17: 1}, dict.fromkeys(range(1, 100), 2)],
)
def test_the_bars_hold_every_fight_and_stop_at_the_limit(rounds):
    bars = histogram(rounds)
    assert sum(bar.fights for bar in bars) == sum(rounds.values())
    assert all(bar.last + 1 == following.first for bar, following in pairwise(bars))
    assert len(bars) <= 17
    assert bars[-1].last < 100


@pytest.mark.parametrize("count", [1, 4, 14, 15, 30])
def test_each_hero_has_a_bar(count):
    falls = [(f"Hero {number}", 0.9) for number in range(count)]
    picture = draw_forecast(0.95, 0.03, ROUNDS, falls)
    safe = draw_forecast(0.95, 0.03, ROUNDS, [*falls[1:], ("Ada", 0.5)])
    assert pixels_of(picture, palette.AMBER) == 0
    assert pixels_of(safe, palette.AMBER) > 400
    assert picture.alt.count("90%") == count
    assert opened(picture).height <= 960


def test_alt_text_counts_the_heroes_that_it_has_no_room_to_name():
    alt = draw_forecast(0.7, 0.03, ROUNDS, [("🐉" * 30, 0.5)] * 30).alt
    assert alt.endswith(f"And {30 - alt.count('🐉' * 30)} more, at up to 50%.")


def test_a_forecast_of_no_fights_has_only_its_chance():
    assert draw_forecast(0.5, 1, {}, []).alt.endswith("±100 points.")
