from dataclasses import replace
from itertools import combinations, pairwise

import pytest

from bot.pictures import palette
from bot.pictures.sides import draw_sides, drawn_name
from bot.pictures.zone_crowd import arrange, fold
from bot.pictures.zone_layout import Plot, plan_of
from bot.pictures.zone_map import draw_map, teams_of
from rules.combat.battle_text import read_battle
from rules.combat.battles import staged
from rules.combat.view import view_of
from rules.combat.zones import LAYOUTS, Ground, Zone
from tests.bot.pictures.grounds import (
    copies,
    hero,
    npc,
    plain_ground,
    random_crowd,
    random_ground,
    view_on,
)
from tests.bot.pictures.looking import opened, pixels_of

TWO_ROOMS = plain_ground(2, [(0, 1)])
COMPLETE = plain_ground(12, combinations(range(12), 2))
SHEETS = """
# Ada
WS 50, Toughness 3, Wounds 9
Sword: attack, damage d6+3

# Rat
WS 20, Toughness 1, Wounds 2
Bite: attack, damage d6
"""


def fight_on(zones, line_up="Party: Ada\nEnemies: 2 Rat"):
    text = f"Battle: Test\nRulebook: percentile\nZones:\n{zones}\n\n{line_up}\n{SHEETS}"
    return staged(read_battle(text))


def pixels_in(view, place, colour):
    plot = plan_of(view.ground).plots[place]
    region = tuple(round(2 * edge) for edge in (plot.x, plot.y, plot.right, plot.bottom))
    return pixels_of(draw_map(view), colour, region)


def apart(one, other):
    return (
        one.right <= other.x
        or other.right <= one.x
        or one.bottom <= other.y
        or other.bottom <= one.y
    )


def touches(plot, point):
    return plot.x <= point[0] <= plot.right and plot.y <= point[1] <= plot.bottom


@pytest.mark.parametrize("ground", [COMPLETE, plain_ground(12, []), *map(random_ground, range(25))])
def test_zones_never_overlap_and_each_link_is_drawn_or_written(ground):
    plan = plan_of(ground)
    assert len(plan.plots) == len(ground.zones)
    assert all(apart(*pair) for pair in combinations(plan.plots, 2))
    assert sorted([*dict(plan.roads), *plan.undrawn]) == list(ground.links)
    for link, ends in plan.roads:
        touched = [
            place for place, plot in enumerate(plan.plots) for end in ends if touches(plot, end)
        ]
        assert tuple(touched) == link


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_every_link_of_a_ready_made_layout_is_drawn(layout):
    first = layout.partition(" - ")[0].partition(" (")[0]
    ground = fight_on(layout, f"Party: Ada at {first}\nEnemies: Rat at {first}").tracker.ground
    assert plan_of(ground).undrawn == ()


def test_every_link_of_a_ring_of_twelve_is_drawn():
    assert plan_of(plain_ground(12, [*pairwise(range(12)), (0, 11)])).undrawn == ()


def test_neither_a_crowd_nor_the_order_of_play_moves_the_zones():
    lines = random_crowd(1, 30, 1)
    crowded = view_on(TWO_ROOMS, [*lines, hero("Orm", 1)])
    assert draw_map(crowded) == draw_map(replace(crowded, lines=crowded.lines[::-1]))
    quiet = view_on(TWO_ROOMS, [hero("Orm", 1)])
    assert pixels_in(crowded, 1, palette.BLUE) == pixels_in(quiet, 1, palette.BLUE) > 100


def test_copies_fold_only_within_a_side_a_zone_and_a_fate():
    lines = [
        *copies("Wolf", 2, side="Party"),
        *copies("Wolf", 3, first=3),
        npc("Wolf 6", down=True),
        npc("Wolf 7", gone=True),
        *copies("Wolf", 4, zone=1, first=8),
    ]
    assert draw_map(view_on(TWO_ROOMS, lines)).alt == (
        "Map. Round 3. In Room 0, Party: Wolf ×2; Enemies: Wolf ×3, Wolf 6 (down), Wolf 7 (gone). "
        "In Room 1, Enemies: Wolf ×4. Links: Room 0 to Room 1."
    )


def test_a_hero_and_whoever_is_up_stand_apart_from_copies():
    lines = [
        hero("Wolf", side="Enemies"),
        npc("Wolf 1", standing="acting"),
        *copies("Wolf", 2, 0, 2),
    ]
    assert sorted(len(huddle.members) for huddle in fold(lines, teams_of(lines))) == [1, 1, 2]


def test_whoever_is_up_is_gold_until_the_fight_ends():
    view = view_on(TWO_ROOMS, [hero("Ada"), npc("Rat", 1, standing="acting")])
    assert pixels_in(view, 0, palette.GOLD) == 0
    assert pixels_in(view, 1, palette.GOLD) > 200
    assert pixels_of(draw_map(replace(view, ended=True)), palette.GOLD) == 0


def test_the_standing_the_fallen_and_the_fled_look_different():
    fates = [{}, {"down": True}, {"gone": True}]
    views = [view_on(TWO_ROOMS, [npc("Rat", **fate)]) for fate in fates]
    assert (
        len(
            {
                opened(draw_map(view)).convert("RGB").crop((0, 60, 660, 200)).tobytes()
                for view in views
            }
        )
        == 3
    )


def test_health_is_shown_only_as_far_as_the_view_tells_it():
    known = [{}, {"looks": "barely standing"}, {"hp": (5, 9)}, {"looks": "hurt"}, {"hp": (9, 9)}]
    views = [view_on(TWO_ROOMS, [npc("Ogre", **health)]) for health in known]
    reds = [pixels_in(view, 0, palette.RED) for view in views]
    assert reds == sorted(set(reds))
    told = ["Ogre.", "Ogre (barely standing).", "Ogre (5/9).", "Ogre (hurt).", "Ogre (9/9)."]
    assert all(words in draw_map(view).alt for words, view in zip(told, views, strict=True))


def test_a_hidden_group_and_a_wave_leave_no_trace_for_players():
    seen = "Party: Ada at Hall\nEnemies:\n2 Rat at Hall"
    plain = fight_on("Hall - Loft", seen)
    trap = fight_on("Hall - Loft", f"{seen}\n3 Rat at Loft; hidden\n4 Rat at Hall; from round 3")
    assert draw_map(view_of(trap)) == draw_map(view_of(plain))
    assert "In Loft, Enemies: Rat ×3 (hidden" in draw_map(view_of(trap, secrets=True)).alt


def test_cover_and_high_ground_keep_their_own_colours():
    ground = Ground((Zone("Wall", ("Cover",)), Zone("Hill", ("High",)), Zone("Field")))
    image = opened(draw_map(view_on(ground, []))).convert("RGB")
    spots = [(2 * plot.x + 20, 2 * plot.bottom - 20) for plot in plan_of(ground).plots]
    assert len({image.getpixel(spot) for spot in spots}) == 3


@pytest.mark.parametrize("room", [Plot(0, 0, 86, 22), Plot(0, 0, 142, 80), Plot(0, 0, 308, 60)])
@pytest.mark.parametrize(("count", "sides"), [(1, 1), (8, 2), (30, 2), (150, 2), (150, 40)])
def test_labels_count_everyone_once_and_stay_apart_inside_their_zone(room, count, sides):
    lines = random_crowd(count, count, 1, sides, kinds=12)
    labels = arrange(lines, teams_of(lines), room)
    counted = [line.label for label in labels for line in label.huddle.members]
    assert sorted(counted) == sorted(line.label for line in lines)
    boxes = [Plot(label.x, label.y, label.width, label.bottom - label.y) for label in labels]
    assert all(touches(room, (box.right, box.bottom)) for box in boxes)
    assert all(apart(*pair) for pair in combinations(boxes, 2))
    assert min(label.type.size for label in labels) >= 10


def test_thirty_in_one_zone_of_five_keep_their_names():
    party = [hero(name) for name in ("Hilda", "Orm", "Lael", "Fen", "Dunn", "Pim")]
    lines = [*party, *copies("Goblin", 15), *copies("Archer", 8), npc("Ogre")]
    labels = arrange(lines, teams_of(lines), Plot(0, 0, 142, 80))
    assert {label.text for label in labels} == {
        *(line.label for line in party),
        *("Goblin ×15", "Archer ×8", "Ogre"),
    }


@pytest.mark.parametrize("letter", ["W", "🐉", "龍", "م", "\u0334", "\u202e"])
def test_the_largest_fight_fits_a_phone_and_its_alt_text_reaches_the_last_zone(letter):
    features = ("Cover", "High", "Prone", "Restrained")
    zones = tuple(Zone(f"{place:02}{letter * 28}", features, 2) for place in range(12))
    lines = [*random_crowd(1, 149, 12, sides=9, kinds=40), npc(letter * 30, side=letter * 30)]
    picture = draw_map(view_on(replace(COMPLETE, zones=zones), lines))
    assert opened(picture).width == 660
    assert opened(picture).height <= 960
    assert not opened(picture).has_transparency_data
    assert picture.alt.startswith("Map. Round 3. Hilda is up.")
    assert f"11{letter}" in picture.alt
    assert picture.alt.endswith(".")


def test_with_no_zones_everyone_is_in_one():
    assert (
        "Party: Ada (9/9); Enemies: Rat."
        in draw_map(view_on(None, [hero("Ada"), npc("Rat", 3)])).alt
    )


@pytest.mark.parametrize(
    ("name", "drawn"), [("🐉", "dragon"), ("🐉 Smaug", "Smaug"), ("\u202e", "?")]
)
def test_a_name_of_only_emoji_is_spelled_out(name, drawn):
    assert drawn_name(name) == drawn


def test_the_sides_give_no_hit_points_for_one_who_has_fled():
    hale, hurt = (draw_sides({"Enemies": [npc("Rat", gone=True, hp=(hp, 9))]}) for hp in (9, 1))
    assert hale == hurt


def test_the_sides_tell_the_dead_from_the_dying():
    dying, dead = (draw_sides({"Party": [hero("Ada", down=True, dead=n > 0)]}) for n in (0, 1))
    assert dying != dead
