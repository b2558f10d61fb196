"""Rests: their length on the game's clock, hit dice, and none in a fight."""

import pytest

from rules.encounters.game_time import Span
from storage.features.game_time import GAME_TIME
from tests.bot.cogs.initiative.playing import card, d20_fight
from tests.support.table import labels_of
from tests.support.trackers import write_sheet

HURT = "HP 4/30, DEX 16, CON 14, Level 5, Hit_die 10, Slots1 0/2"


async def hours_passed(table):
    async with table.bot.database.read() as session:
        time = await GAME_TIME.value_in(session, table.channel.id)
    return time.elapsed / time.length(Span(1, "hour"))


async def rest_from_screen(table, **form):
    return await table.gm.fill(await table.gm.press(await table.gm.run("screen"), "Rest"), **form)


@pytest.fixture
async def hurt(table):
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Quill", HURT)
    return table


@pytest.mark.parametrize(
    ("kind", "span", "hours", "slots"),
    [
        ("long", "1 round", 8, 2),
        ("long", "", 8, 2),
        ("long", "12 hours", 12, 2),
        ("short", "", 1, 0),
    ],
)
async def test_the_screen_moves_the_clock_by_at_least_the_rests_length(
    hurt, kind, span, hours, slots
):
    await rest_from_screen(hurt, kind=[kind], span=span)
    assert await hours_passed(hurt) == hours
    assert f"**Slots1** {slots}/2" in await card(hurt.alice)


async def test_an_hour_does_not_give_cairns_week(table):
    await table.gm.run("game rulebook", name="cairn")
    await write_sheet(table.alice, "Quill", "HP 1/4, STR 5/12")
    await rest_from_screen(table, kind=["short"], span="1 hour")
    assert "**HP** 4/4 · **STR** 5/12" in await card(table.alice)
    await rest_from_screen(table, kind=["week"], span="1 hour")
    assert await hours_passed(table) == 1 + 7 * 24
    assert "**STR** 12/12" in await card(table.alice)


async def test_only_a_rest_that_the_gm_runs_moves_the_clock(hurt):
    await hurt.alice.pick(
        await hurt.alice.press(await hurt.alice.run("character show"), "Rest"), "long"
    )
    assert "**HP** 30/30" in await card(hurt.alice)
    assert await hours_passed(hurt) == 0
    await hurt.gm.run("character rest", party=True, kind="long")
    assert await hours_passed(hurt) == 8


@pytest.mark.parametrize(("options", "points", "left"), [({}, 30, 2), ({"dice": 1}, 14, 4)])
async def test_a_short_rest_spends_hit_dice_while_they_are_needed(hurt, options, points, left):
    hurt.dice.load(*[8, 8, 8][: 5 - left])
    await hurt.alice.pick(await hurt.alice.run("character rest", **options), "short")
    sheet = await card(hurt.alice)
    assert f"**HP** {points}/30" in sheet
    assert f"**Hit dice** {left}/5" in sheet
    await hurt.alice.run("character rest", kind="long")
    assert "**Hit dice** 5/5" in await card(hurt.alice)


@pytest.mark.parametrize("kind", ["long rest", "Long Rest", "long-rest"])
async def test_a_rest_can_be_called_a_rest(hurt, kind):
    await hurt.alice.run("character rest", kind=kind)
    assert "**HP** 30/30" in await card(hurt.alice)


async def test_an_unknown_rest_is_refused_with_the_choices(hurt):
    assert (
        "The choices are: long, short." in (await hurt.alice.run("character rest", kind="nap")).text
    )


async def test_nobody_rests_in_a_fight_by_any_route(table):
    await d20_fight(table, HURT)
    alice = table.alice
    for refused in (
        await alice.pick(await alice.press(await alice.run("character show"), "Rest"), "long"),
        await alice.run("character rest", kind="short"),
        await table.gm.run("character rest", party=True, kind="long"),
    ):
        assert "is in a fight" in refused.text
    assert "**HP** 4/30" in await card(alice)
    assert await hours_passed(table) == 0


async def test_a_rest_form_that_was_opened_before_the_fight_is_refused(table):
    form = await table.gm.press(await table.gm.run("screen"), "Rest")
    await d20_fight(table, HURT)
    assert (await table.gm.fill(form, span="8 hours")).private
    assert "**HP** 4/30" in await card(table.alice)


async def test_the_table_hears_of_a_death_that_a_rest_or_a_wait_brings(table):
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Quill", "HP 0/9\nConditions: Dying")
    table.dice.load(2, 2, 2)
    await table.gm.run("character rest", kind="short", party=True)
    assert "**Quill**: Death save · **Dies**" in table.spectator.sees()

    await write_sheet(table.bob, "Bo", "HP 0/9\nConditions: Dying")
    table.dice.load(2, 2, 2)
    await table.gm.press(await table.gm.run("screen"), "+1 hour")
    assert "**Bo**: Death save · **Dies**" in table.spectator.sees()


async def test_a_death_save_as_time_passes_does_not_make_the_gms_screen_public(hurt):
    await hurt.gm.run("encounter start", name="Ambush")
    await write_sheet(hurt.bob, "Bo", "HP 0/9\nConditions: Unconscious")
    screen = await hurt.gm.run("screen")
    await hurt.gm.press(
        screen, next(label for label in labels_of(screen) if "turn" in label.lower())
    )
    assert "Death save" in hurt.spectator.sees()
    assert "Ambush" not in hurt.spectator.sees()


async def test_a_rest_tells_the_maximum_that_is_left_once_a_spell_has_run_out(hurt):
    await write_sheet(hurt.bob, "Bo", "HP 9, Slots2 1/1\nHas: Aid")
    await hurt.bob.run("action", name="Aid", target="Quill")
    assert "/35" in await card(hurt.alice)
    told = await hurt.gm.run("character rest", party=True, kind="long")
    assert "30/30" in told.text
    assert "35/35" not in told.text
