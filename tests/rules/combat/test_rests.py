"""The shipped rulebooks' rests."""

from dataclasses import replace

import pytest

from rules.combat.decisions import EndFight, TakeRest
from rules.combat.events import Resolved, Rested, RestMissed
from rules.encounters.game_time import GameTime, Span
from rules.refusal import Refusal
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet_text import write_sheet
from tests.rules.combat.arena import CAIRN, D20, Arena, labels, of_type, points


def resting(text, book=D20):
    arena = Arena(book)
    return arena, arena.outsider("Ada", text)


def rest(arena, who, name, *faces, most=None):
    [kind] = (each for each in arena.fight.book.rests if each.name == name)
    return arena.do(TakeRest(who, kind, most), *faces)


@pytest.mark.parametrize(
    ("book", "name", "hours"),
    [("d20", "short", 1), ("d20", "long", 8), ("cairn", "week", 168), ("old-school", "day", 24)],
)
def test_a_rest_has_its_games_length(book, name, hours):
    [kind] = (each for each in shipped(book).rests if each.name == name)
    assert GameTime().length(kind.length) == GameTime().length(Span(hours, "hour"))


def test_nobody_rests_in_a_fight():
    arena = Arena()
    ada = arena.player("Ada", "HP 1/9")
    arena.next()
    with pytest.raises(Refusal, match="in a fight"):
        rest(arena, ada, "long")
    assert points(ada) == 1


def test_a_long_rest_restores_everything_but_temporary_points_and_eases_exhaustion():
    sheet = "HP 1/9, Level 3, Slots1 0/2\nTemporary: 5\nConditions: Exhaustion 2, Grappled"
    arena, ada = resting(sheet)
    rest(arena, ada, "short", 1, most=1)
    rest(arena, ada, "long")
    assert all(track.current == track.maximum for track in ada.tracks.values())
    assert (ada.temporary, labels(ada)) == (0, ["Exhaustion 1"])


@pytest.mark.parametrize(
    ("most", "faces", "left"), [(None, [3, 10], (20, 1)), (1, [3], (10, 2)), (0, [], (5, 3))]
)
def test_a_short_rest_spends_hit_dice_while_they_are_needed(most, faces, left):
    arena, ada = resting("HP 5/20, Level 3, CON 14, Hit_die 10")
    [rested] = of_type(rest(arena, ada, "short", *faces, most=most), Rested)
    assert (points(ada), ada.tracks["Hit_dice"].current) == left
    assert rested.rolls == tuple(face + 2 for face in faces)


def test_a_short_rest_gives_back_only_the_uses_that_say_so():
    uses = {"A": "short rest", "B": "long rest", "C": "long rest or 1 per short rest"}
    arena, ada = resting("HP 9\n" + "\n".join(f"{name} 0/3 per {uses[name]}" for name in uses))
    rest(arena, ada, "short")
    assert [ada.tracks[name].current for name in uses] == [3, 0, 1]
    rest(arena, ada, "long")
    assert [ada.tracks[name].current for name in uses] == [3, 3, 3]


@pytest.mark.parametrize(
    ("book", "text", "name"),
    [
        (D20, "HP 0/9\nConditions: Dead", "long"),
        (D20, "HP 0/9, Level 3\nConditions: Stable", "short"),
        (CAIRN, "HP 0/3\nConditions: Deprived", "short"),
        (CAIRN, "HP 0/3\nConditions: Critical damage", "short"),
        (CAIRN, "HP 0/3, STR 0/9", "week"),
        (shipped("old-school"), "HP 0/9", "day"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_rest_does_nothing_for_those_who_cannot_recover(book, text, name):
    arena, ada = resting(text, book)
    assert (list(map(type, rest(arena, ada, name))), points(ada)) == ([RestMissed], 0)


def test_uses_that_never_come_back_outlast_a_fight_a_rest_and_being_written_out():
    arena = Arena()
    ada = arena.player("Ada", "HP 1/9\nTonic: heal, 2 uses\nHas: Potion of Healing")
    arena.next()
    arena.act(ada, "Tonic")
    arena.act(ada, "Potion of Healing", dice=[1, 1])
    arena.do(EndFight())
    rest(arena, ada, "long")
    with pytest.raises(Refusal, match="no uses left"):
        arena.act(ada, "Potion of Healing")
    text = write_sheet(replace(ada.profile.build.written, tracks=ada.tracks), heading=False)
    assert "Tonic_uses 1/2 in all" in text
    assert arena.sheet("Ada", text).refills["Tonic_uses"] == "never"


def test_cairns_short_rest_restores_hit_protection_and_its_week_the_attributes():
    arena, ada = resting("HP 0/4, STR 3/9", CAIRN)
    rest(arena, ada, "short")
    assert (points(ada), ada.tracks["STR"].current) == (4, 3)
    rest(arena, ada, "week")
    assert ada.tracks["STR"].current == 9


def test_an_old_school_day_heals_a_d3():
    arena, ada = resting("HP 1/9", shipped("old-school"))
    rest(arena, ada, "day", 3)
    assert points(ada) == 4


@pytest.mark.parametrize(("face", "left", "is_dead"), [(2, 0, True), (12, 9, False)])
def test_someone_who_is_dying_makes_their_death_saves_before_a_rest(face, left, is_dead):
    arena, ada = resting("HP 0/9\nConditions: Dying")
    saves = of_type(rest(arena, ada, "long", face, face, face), Resolved)
    assert (len(saves), points(ada), ada.is_dead) == (3, left, is_dead)


def test_hit_dice_heal_up_to_a_raised_maximum():
    arena, ada = resting("HP 8/9, Level 3\nConditions: Aid 5")
    rest(arena, ada, "short", 4, 4)
    assert points(ada) == 14


def test_a_rest_is_told_with_the_raised_maximum():
    arena, ada = resting("HP 8/9, Level 3\nConditions: Aid 5")
    [news] = of_type(rest(arena, ada, "short", 4, 4), Rested)
    assert (str(news.before["HP"]), str(news.after["HP"])) == ("8/14", "14/14")
