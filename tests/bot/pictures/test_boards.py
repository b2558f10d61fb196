from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from bot.pictures import palette
from bot.pictures.clashes import draw_clash
from bot.pictures.fights import draw_fight
from bot.pictures.frame import percent
from bot.pictures.views import FighterView, HeroView, Scoreboard
from tests.bot.pictures.looking import opened, pixels_of
from tests.bot.pictures.samples import HOLDS, LOCATIONS, OPPOSITE, SAMPLES

ANN, BO = FighterView("Ann", "Ann"), FighterView("Bo", "Bo")
SCORE = Scoreboard(2, "Ann", {"Ann": 0.75, "Bo": 0.25})
MAT = (224, 66, 436, 190)
LEFT_BODY, RIGHT_BODY = (0, 66, 70, 190), (590, 66, 660, 190)


def crop(picture, region):
    return opened(picture).convert("RGB").crop(region).tobytes()


def paired(position, holding=None):
    return (
        replace(ANN, position=position, partner="Bo", holding=holding),
        replace(BO, position=OPPOSITE[position], partner="Ann"),
    )


@pytest.mark.parametrize("kind", SAMPLES)
def test_every_picture_fits_its_budget(kind):
    picture = SAMPLES[kind](3)
    assert len(picture.png) < 100_000
    assert 20 < len(picture.alt) <= 1024
    assert opened(picture).height <= 1.6 * opened(picture).width


def test_threads_draw_the_same_pictures():
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(SAMPLES["brawl of 7"], range(8)))
    assert together == [SAMPLES["brawl of 7"](seed) for seed in range(8)]


@pytest.mark.parametrize("position", OPPOSITE)
@pytest.mark.parametrize("holding", HOLDS)
def test_a_hold_is_marked_from_either_corner(position, holding):
    fighters = paired(position, holding)
    for order in (fighters, fighters[::-1]):
        assert bool(pixels_of(draw_fight(SCORE, order), palette.GOLD, MAT)) == bool(holding)


@pytest.mark.parametrize(
    ("position", "above", "below"),
    [("top", palette.RED, palette.BLUE), ("bottom", palette.BLUE, palette.RED)],
)
def test_whoever_is_on_top_is_drawn_on_top(position, above, below):
    picture, upper_half = draw_fight(SCORE, paired(position)), (224, 66, 436, 140)
    assert pixels_of(picture, above, upper_half) > 100
    assert pixels_of(picture, below, upper_half) == 0


def test_each_way_of_standing_or_falling_has_a_pose():
    changes = [{"state": state} for state in ("lightly_stunned", "stunned", "tapped", "fled")]
    fighters = [ANN, replace(ANN, guard=True), *(replace(ANN, **change) for change in changes)]
    assert len({crop(draw_fight(SCORE, [fighter, BO]), MAT) for fighter in fighters}) == 6


@pytest.mark.parametrize("location", LOCATIONS)
def test_a_wound_shows_on_its_owner_only(location):
    picture = draw_fight(SCORE, [replace(ANN, nonlethal=9, wounds={location: 9}), BO])
    assert pixels_of(picture, palette.CRIMSON, LEFT_BODY) > 50
    assert pixels_of(picture, palette.CRIMSON, RIGHT_BODY) == 0


def test_the_bar_is_shared_out_by_chance_and_can_be_left_out():
    picture = draw_fight(SCORE, [ANN, BO])
    height = opened(picture).height
    bar = (0, 52, 660, 60)
    red, blue = (pixels_of(picture, colour, bar) for colour in (palette.RED, palette.BLUE))
    assert red / (red + blue) == pytest.approx(0.75, abs=0.02)
    plain = draw_fight(replace(SCORE, chances=None), [ANN, BO])
    assert opened(plain).height < height
    assert "%" not in plain.alt


def test_alt_text_tells_what_the_picture_shows():
    ann, bo = paired("top", "left_arm")
    bo = replace(bo, nonlethal=5, lethal=2, wounds={"face": 7}, broken=frozenset({"left_leg"}))
    assert draw_fight(SCORE, [ann, bo]).alt == (
        "Round 2, Ann to move. Win chance: Ann 75%, Bo 25%. "
        "Ann: on top with Bo, holding the left arm, unhurt. "
        "Bo: underneath with Ann, 7 damage, 2 lethal, face 7, left leg broken."
    )


def test_alt_text_keeps_a_name_that_cannot_be_drawn():
    over = Scoreboard(4, None, winner="李")
    alt = draw_fight(over, [FighterView("李", "李"), replace(BO, state="tapped")]).alt
    assert alt == "Ended in round 4. Winner: 李. 李: unhurt. Bo: tapped out, unhurt."


@pytest.mark.parametrize("size", [1, 2, 3, 20])
def test_a_board_with_one_side_left_still_draws(size):
    over = Scoreboard(1, None, {"A": 1.0}, "A")
    assert "Winner: A." in draw_fight(over, [FighterView(f"F{n}", "A") for n in range(size)]).alt
    assert "Winner: A." in draw_clash(over, [HeroView(f"H{n}", "A") for n in range(size)]).alt


@pytest.mark.parametrize("bystanders", [0, 3])
def test_clash_gauges_grow_with_damage_and_momentum(bystanders):
    def filled(damage, momentum):
        others = [HeroView(f"H{n}", "Bo") for n in range(bystanders + 1)]
        picture = draw_clash(SCORE, [HeroView("Ann", "Ann", damage, momentum), *others])
        return pixels_of(picture, palette.CRIMSON), pixels_of(picture, palette.VIOLET)

    assert filled(0, 0) == (0, 0)
    low, high = filled(1, 4), filled(4, 16)
    assert high[0] == pytest.approx(4 * low[0], rel=0.1)
    assert high[1] > 2.5 * low[1]


def test_percentages_keep_a_doubt():
    assert [percent(p) for p in (0, 0.004, 0.5, 0.996, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]
