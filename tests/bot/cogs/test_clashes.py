import json

import pytest

from rules.clash.house_rules import HouseRules
from rules.fights.records import replay
from rules.systems import SYSTEMS
from tests.support.clashes import (
    load_fight_dice,
    next_move,
    press,
    start_duel,
    start_open_clash,
    write_heroes,
)
from tests.support.fights import arena, board, exported, up, verified
from tests.support.heroes import LARGEST, import_hero, long_name
from tests.support.table import labels_of, text_of

HIT_FOR_2 = (9, 1, 2, 1)
MISS = (1, 1, 3, 3)
KITTED = {
    "knacks": {"Boxing": ["Jab"]},
    "external": {"Gloves": 6},
    "energy": 3,
    "powers": [{"name": "Comet", "cost": 3, "bonus": "2d6"}],
}


@pytest.fixture
def dice(monkeypatch):
    return load_fight_dice(monkeypatch)


@pytest.fixture
async def table(table):
    """With the board in words."""
    await table.change_setting("Fights", "Pictures", "Off")
    return table


@pytest.fixture
async def duel(table, dice):
    await write_heroes(table)
    await start_duel(table)
    return table


async def exchange(table, dice, move, *faces):
    await press(table, move)
    dice.load(*faces)
    return await next_move(table)


async def pin(table, dice):
    await exchange(table, dice, "Attack", *HIT_FOR_2)
    form = await press(table, "Seize control")
    return await table.alice.fill(form, advantage="Pinned", traits=["0"])


async def claim(table):
    form = await press(table, "Stunt")
    return await table.alice.fill(
        form, stunt="I *tickle* @everyone", move=["attack"], claim=["yes"]
    )


async def test_a_spar_needs_no_set_up_and_its_dice_can_be_proved(new_table):
    await new_table.alice.run("clash spar")
    assert "⭐" in (await press(new_table, "Coach")).text
    while board(new_table):
        await next_move(new_table)
    assert verified(await exported(new_table.alice, "clash"))["over"]


async def test_an_exchange_is_one_press_each_and_two_calls_a_press(duel, dice):
    assert labels_of(board(duel))[:3] == ["Attack 45%", "Build 45%", "Stunt…"]
    assert len((await press(duel, "Attack")).calls) == 2
    assert "only their player" in (await duel.alice.press(board(duel), "Stone")).text
    dice.load(*HIT_FOR_2)
    rolled = await duel.bob.press(board(duel), "Stone d10 55%")
    assert len(rolled.calls) == 2
    assert "Rock is at 2 of 5" in (await duel.alice.press(board(duel), "Deal 2")).text
    (step,) = (await exported(duel.bob, "clash"))["steps"]
    assert step == {
        **{"by": "Mei", "move": "attack", "target": "Rock", "trait": "Boxing", "against": "Stone"},
        "dice": list(HIT_FOR_2),
    }


async def test_building_fills_the_gauge_and_unleashing_shows_every_die(duel, dice):
    await exchange(duel, dice, "Build", *HIT_FOR_2)
    assert "▰▰▰▰▰▰▰▱▱▱ 7" in text_of(board(duel))
    await exchange(duel, dice, "Attack", *MISS)
    finisher = await exchange(duel, dice, "Unleash 7d6", 9, 1, 6, 5, 4, 3, 2, 1, 6, 2, 1)
    assert "6 5 4 3 2 1 6" in finisher.text
    assert "\n## 🔥 Mei lets fly 7 dice: +27!\n6️⃣ 6️⃣ 5️⃣" in f"\n{finisher.text}"
    assert "Mei wins in round 2" in finisher.text


async def test_extras_change_the_odds_and_an_impossible_choice_spends_nothing(table, dice):
    await table.change_setting("Clash house rules", "Energy momentum", "On")
    await write_heroes(table, KITTED)
    await table.gm.run("hero approve", name="Mei")
    await table.gm.run("clash scene", scenery="the bell, the gate")
    await start_duel(table)
    alice, usual = table.alice, labels_of(board(table))[0]

    for ticks, cause in ((("the bell", "the gate"), "only one"), (("Comet", "Buy"), "4 Energy")):
        refused = await alice.pick(board(table), *ticks)
        assert refused.private
        assert cause in refused.text
    await alice.pick(board(table), "Gloves", "Comet", "the bell")
    await alice.pick(board(table), "Wits", menu="Choose a trait")
    assert labels_of(board(table))[0] != usual
    await exchange(table, dice, "Build", 1, 1, 2, 3, 4, 5, 6, 1)
    (step,) = (await exported(alice, "clash"))["steps"]
    assert step.items() >= {"trait": "Wits", "power": "Comet", "wrecks": "the bell"}.items()
    assert "▱ 9 momentum · 0 Energy" in text_of(board(table))
    assert "Scenery: the gate" in text_of(board(table))


async def test_unapproved_powers_stay_home_and_the_budget_binds_a_gms_clash(table):
    await write_heroes(table, KITTED | {"speed": 3})
    assert "over budget: speed 3" in (await start_duel(table)).text
    assert "Comet" not in text_of(board(table))
    form = await table.alice.press(await table.gm.run("clash start"), "Change hero")
    mei = next(it for it in _options(form) if it["label"] == "Mei")
    assert "/hero budget" in (await table.alice.fill(form, fighter=[mei["value"]], side="A")).text


def _options(form):
    return form.form["components"][0]["component"]["options"]


async def test_every_house_rule_goes_from_the_settings_to_the_record(table):
    for switch in ("Minimum momentum", "Pain momentum", "Deadly weapons", "Energy momentum"):
        await table.change_setting("Clash house rules", switch, "On")
    await table.change_setting("Clash house rules", "Damage", "By doubling")
    await table.alice.run("clash spar")
    chosen = (await exported(table.alice, "clash"))["house_rules"]
    assert chosen == dict.fromkeys(HouseRules.model_fields, True) | {"damage": "doubling"}


async def test_a_standing_answer_saves_the_wait_but_never_skips_a_claim(duel, dice):
    await press(duel, "Attack")
    dice.load(*MISS)
    await duel.bob.pick(board(duel), "Looming", menu="Always")
    await exchange(duel, dice, "Attack", *MISS)
    dice.load(*MISS)
    assert "against Looming d8" in (await press(duel, "Attack")).text
    await exchange(duel, dice, "Attack", *MISS)

    claimed = await claim(duel)
    assert r"I \*tickle\* \@everyone" in claimed.text
    assert "against no trait d4" in (await duel.bob.press(board(duel), "None of them")).text
    panel = await duel.bob.press(await duel.bob.press(board(duel), "More"), "Standing answer")
    assert "asked for each" in (await duel.bob.press(panel, "Ask me")).text


async def test_only_the_gm_settles_a_dispute_and_only_once(duel, dice):
    await claim(duel)
    await press(duel, "Stone")
    dispute = board(duel)
    assert "Only the GM" in (await duel.alice.press(dispute, "GM: no trait")).text
    dice.load(*MISS)
    await duel.gm.press(dispute, "GM: no trait")
    assert "against no trait d4" in duel.spectator.sees(arena(duel))
    assert "GM: no trait fits" not in duel.spectator.sees(arena(duel))


async def test_the_gm_overrules_either_side(duel, dice):
    await press(duel, "Attack")
    dice.load(*MISS)
    for role, trait in (("attacker", ["1"]), ("defender", [])):
        more = await duel.gm.press(board(duel), "More")
        await duel.gm.fill(await duel.gm.press(more, f"Overrule the {role}"), trait=trait)
    (step,) = (await exported(duel.gm, "clash"))["steps"]
    assert (step["trait"], step["against"]) == ("Wits", None)


async def test_an_advantage_shuts_a_trait_off_until_the_target_breaks_free(duel, dice):
    await pin(duel, dice)
    assert "Pinned: no Stone" in text_of(board(duel))
    assert "Stone d10" not in text_of(board(duel))
    dice.load(7, 1, 3, 1)
    assert "breaks free" in (await press(duel, "Break free")).text
    summary = replay(await exported(duel.bob, "clash"), SYSTEMS).summary
    assert summary["fighters"]["Rock"] == {"damage": 1, "momentum": 0, "state": "active"}


async def test_the_gm_lifts_an_advantage_and_can_undo_that(duel, dice):
    await pin(duel, dice)
    form = await duel.gm.press(await duel.gm.press(board(duel), "More"), "Lift")
    await duel.gm.fill(form, lift0=["0"])
    assert "Stone d10" in text_of(board(duel))
    await duel.gm.run("clash undo")
    assert "Pinned: no Stone" in text_of(board(duel))


async def test_momentum_lasts_to_the_next_clash_and_goes_with_the_scene(duel, dice):
    await exchange(duel, dice, "Build", *HIT_FOR_2)
    await duel.bob.press(await duel.bob.run("clash concede"), "Yes")
    assert "7 **Mei**" in (await duel.spectator.run("clash scene")).text
    assert "7 dice of momentum" in (await start_open_clash(duel)).text
    assert "Unleash 7d6" in text_of(board(duel))

    assert "Only the GM" in (await duel.alice.run("clash scene", end=True)).text
    assert "stays until that ends: 7 dice" in (await duel.gm.run("clash scene", end=True)).text
    await duel.gm.run("clash end")
    await start_open_clash(duel)
    assert "Unleash" not in text_of(board(duel))


async def test_a_latecomer_brings_their_momentum_into_the_gms_clash(duel, dice):
    await exchange(duel, dice, "Build", *HIT_FOR_2)
    await duel.gm.run("clash end")
    lobby = await duel.gm.run("clash start", npcs="Temple Thug")
    await duel.bob.press(lobby, "Join")
    await duel.gm.press(lobby, "Start")
    await duel.gm.run("clash add", player=duel.alice, at=arena(duel))
    await duel.gm.run("clash add", npc="Paper Assassin", at=arena(duel))
    fighters = replay(await exported(duel.gm, "clash"), SYSTEMS).summary["fighters"]
    assert list(fighters) == ["Paper Assassin", "Temple Thug", "Mei", "Rock"]
    assert fighters["Mei"]["momentum"] == 7


@pytest.mark.parametrize(
    ("faces", "result"), [((6, 1, 7, 1), "overcomes"), ((5, 1, 7, 1), "stopped")]
)
async def test_an_obstacle_needs_the_higher_total(table, faces, result):
    await write_heroes(table, KITTED)
    options = {"die": "d8", "hero": "Mei", "trait": "box", "knacks": 1, "name": "the cliff"}
    assert await table.gm.suggestions("clash obstacle", "trait", hero="Mei") == ["Boxing", "Wits"]
    assert "Only Mei's player" in (await table.bob.run("clash obstacle", **options)).text
    table.dice.load(*faces)
    assert result in (await table.gm.run("clash obstacle", **options)).text


async def test_the_largest_heroes_and_a_pool_of_500_dice_fit(table, dice):
    """Every request is checked against Discord's limits when the test ends."""
    await table.change_setting("Clash house rules", "Energy momentum", "On")
    await table.gm.run("hero budget", traits="25d12", knacks=10, external="5d12", energy=99)
    await table.gm.run("clash scene", scenery=", ".join(f"{n}{'*' * 49}" for n in range(10)))
    for person in (table.alice, table.bob):
        await import_hero(person, LARGEST)
        await table.gm.run("hero approve", name="Hero", player=person)
    await table.bob.press(await table.alice.run("clash challenge", opponent=table.bob), "Accept")

    await exchange(table, dice, "Build", *[12] * 42, 1, 1, 1, 1, 1, 5)
    assert "▰ 500 🔥" in text_of(board(table))
    await press(table, "Coach")
    await exchange(table, dice, "Attack", 9, 1, 1, 2, 1, 1)
    places = [str(place) for place in range(25)]
    form = await press(table, "Seize")
    await up(table).fill(form, advantage="*" * 40, traits=places[1:], external=places[1:5])
    player = up(table)
    await player.fill(await press(table, "Stunt"), stunt="*" * 300, move=["unleash"])
    await press(table, "Coach")
    dice.load(1, 1, 1, *[4] * 500)
    await up(table).pick(board(table), "T24", menu="Answer with another")
    assert " ".join("4" * 500) in table.spectator.sees(arena(table))


async def test_twenty_fighters_with_long_names_are_all_on_the_board(table):
    await import_hero(table.gm, LARGEST | {"name": long_name("N")}, npc=True)
    lobby = await table.gm.run("clash start", npcs="19 N @")
    await table.alice.press(lobby, "Join")
    assert "At most 20" in (await table.bob.press(lobby, "Join")).text
    await table.gm.press(lobby, "Start")
    await press(table, "Coach")
    assert board(table).embeds[-1].description.count("▱ 0") == 20
    assert len(json.dumps(await exported(table.gm, "clash"))) > 20 * 2500


async def test_a_hero_who_is_over_budget_is_not_replaced_in_silence(table):
    await import_hero(table.alice, {"name": "Titan", "traits": dict.fromkeys("ABCDE", 12)})
    lobby, cup = await table.gm.run("clash start"), await table.gm.run("clash tournament")
    answers = [
        await table.alice.press(lobby, "Join"),
        await table.alice.press(cup, "Enter"),
        await table.alice.run("clash challenge", opponent=table.bob),
        await table.bob.run("clash challenge", opponent=table.alice),
    ]
    await table.alice.press(lobby, "Leave")
    await table.bob.press(lobby, "Join")
    await table.gm.press(await table.gm.run("clash add", npc="Temple Thug"), "Start")
    answers.append(await table.gm.run("clash add", player=table.alice, at=arena(table)))
    for answer in answers:
        assert "Titan is over budget" in answer.text
        assert "In their place: " in answer.text
