"""Fights under a rulebook, as people play them, with their presses counted."""

import re

import pytest

from rules.rulebooks.reader import SHIPPED, shipped
from tests.bot.cogs.initiative.playing import amend, options_of
from tests.support.table import labels_of, text_of
from tests.support.trackers import acting, board, board_text, story, write_sheet

MIRA = """AC 16, HP 20/24, DEX 18, WIS 16, Stealth +4, Slots 3/3
Mace: attack, bonus +4, damage 1d6+2 bludgeoning
Fireball: DEX save, DC 13, damage 3d6 fire, area, costs 1 Slots
Cure wounds: heal, amount 1d8 + WIS_mod, costs 1 Slots
Bless: gives Blessed for 10 rounds, area
Hold: WIS save, DC 13, gives Paralyzed until saved
Items: rope, 12 gold"""
GOBLIN = "AC 15, HP 7, DEX 14\nScimitar: attack, bonus +4, damage 1d6+2 slashing"
GOBLINS = [f"Goblin {number}" for number in range(1, 6)]


@pytest.fixture
async def fight(table):
    """Mira, five goblins and Bo, in that order, with Mira up."""
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Mira", MIRA)
    await write_sheet(table.bob, "Bo", "AC 12, HP 11, DEX 8\nAxe: attack, bonus +5, damage 1d8")
    await write_sheet(table.gm, "Goblin", GOBLIN, npc=True)
    await table.gm.run("initiative start", mode="speed")
    for player in (table.alice, table.bob):
        await player.press(board(table), "Join")
    await table.gm.run("npc add", name="5 Goblins")
    await table.gm.press(board(table), "Next")
    return table


def on_the_token(answer):
    return len(answer.calls) == 2 and not any("/channels/" in it.path for it in answer.calls)


async def test_a_goblin_attacks_and_the_turn_passes_in_one_press_and_two_calls(fight):
    assert "Mace 50%" in options_of(board(fight), "Act")
    await fight.alice.press(board(fight), "Next")
    assert "Only the GM" in (await fight.bob.press(board(fight), "Scimitar")).text
    pressed = board(fight)
    fight.dice.load(14, 3)
    blow = await fight.gm.press(pressed, "Scimitar 45%")
    assert on_the_token(blow)
    assert "**Hit** · **5** damage · 15/24 HP" in blow.text
    assert "total 14 + 4 = 18 · AC 16" in blow.text
    assert "**Goblin 2** is up" in blow.text
    await fight.gm.run("initiative end")
    assert "15/24" in (await fight.alice.run("character show")).text


async def test_typed_damage_makes_one_limited_call_and_no_follow_up_to_its_private_answer(fight):
    for _ in range(2):
        harm = await fight.gm.run("initiative damage", name="Bo", amount="2")
        assert harm.private
        assert sum("/channels/" in call.path for call in harm.calls) <= 1
        assert not any(call.method == "POST" and "/webhooks/" in call.path for call in harm.calls)
    assert [it.filename for message in fight.bob.history() for it in message.attachments] == [
        "sides.png"
    ]
    await fight.env.advance_time(15 * 60)
    await fight.gm.run("initiative damage", name="Bo", amount="2")
    assert "Bo · 5/11 HP" in board_text(fight)


async def test_a_fireball_on_five_goblins_takes_two_presses_and_the_fallen_lose_their_turns(fight):
    await fight.alice.pick(board(fight), *GOBLINS)
    fight.dice.load(1, 3, 3, 3, 1, 1, 20, 1)
    blast = await fight.alice.pick(board(fight), "Fireball")
    assert blast.text.count("is down") == 4
    assert "2/3 Slots" in blast.text
    assert "**Goblin 4** · 3/7 HP · 1 of 5 standing" in board_text(fight)
    assert "**Goblin 4** · 3/7 HP" in (await fight.bob.run("initiative details")).text
    assert acting(fight) == "Goblin 4"
    assert "1 of 5 standing" in (await fight.spectator.press(board(fight), "Catch me up")).text
    await fight.gm.press(board(fight), "Clear fallen")
    assert "3 combatants" in board_text(fight)


async def test_a_cleric_blesses_and_heals_by_herself_until_her_slots_run_out(fight):
    await fight.alice.pick(board(fight), "Mira", "Bo")
    await fight.alice.pick(board(fight), "Bless")
    assert board_text(fight).count("Blessed (10)") == 2
    await fight.gm.run("initiative damage", name="Bo", amount="10")
    await fight.gm.press(board(fight), "All pass")
    await fight.bob.press(board(fight), "Next")
    await fight.alice.pick(board(fight), "Bo")
    fight.dice.load(4)
    assert "heals **7** · 8/11 HP" in (await fight.alice.pick(board(fight), "Cure")).text
    for _ in range(2):
        await fight.alice.run("action", name="cure", target="bob")
    refused = await fight.alice.run("action", name="cure")
    assert refused.private
    assert "costs 1 Slots, and Mira has 0" in refused.text


async def test_a_result_can_be_amended_and_undone_with_its_cost(fight):
    fight.dice.load(1, 4, 4, 4)
    blast = await fight.alice.run("action", name="Fireball", target="Bo")
    account = blast.messages[0]
    assert "Only a target's player" in (await fight.alice.press(account, "Amend")).text
    await fight.gm.press(account, "Undo")
    assert "Bo · 11/11 HP" in board_text(fight)
    assert "**Slots** 3/3" in (await fight.alice.run("character show")).text

    fight.dice.load(1, 4, 4, 4)
    account = (await fight.alice.run("action", name="Fireball", target="Bo")).messages[0]
    amended = await amend(fight.bob, account, "half")
    awake = "no longer Dying · no longer Prone · **Bo** is up again"
    assert f"**6** damage · 5/11 HP · {awake}" in amended.text


async def test_the_gm_can_confirm_results_first(fight):
    await fight.change_setting("Initiative", "Confirm results", "On")
    fight.dice.load(15, 1)
    account = (await fight.alice.pick(board(fight), "Mace")).messages[0]
    assert "7, 7, 7, 7, 7 HP" in board_text(fight)
    assert "Only the GM" in (await fight.alice.press(account, "Apply")).text
    await fight.gm.press(account, "Apply")
    assert "**Goblin 1** · 4/7 HP" in board_text(fight)


async def test_conditions_end_on_a_save_or_with_anyones_turn_and_temporary_points_go_first(fight):
    fight.dice.load(2)
    await fight.alice.run("action", name="Hold")
    await fight.gm.run(
        "initiative condition", name="Bo", condition="Dodging", whose="Goblin 3", at_start=True
    )
    fight.dice.load(19)
    turn = await fight.alice.press(board(fight), "Next")
    assert "**Goblin 1** loses the turn" in turn.text
    assert "shakes off Paralyzed" in turn.text
    assert "Dodging ends on **Bo**" in (await fight.gm.press(board(fight), "Next")).text
    await fight.bob.run("initiative edit", name="Bo", temporary=5)
    assert "9/11 HP" in (await fight.gm.run("initiative damage", name="Bo", amount="7")).text


async def test_a_maneuver_is_the_defenders_choice_and_momentum_adds_to_a_blow(fight):
    await fight.alice.pick(board(fight), "Maneuver: knock down")
    fight.dice.load(15, 6)
    account = await fight.alice.pick(board(fight), "Mace")
    assert "1d6" not in account.text
    assert fight.gm.id in account.pings
    accepted = await fight.gm.press(account.messages[0], "Accept")
    assert "✅ **Goblin 1**: Prone" in accepted.text
    assert "**Goblin 1**: Stands up" in board_text(fight)
    assert "**Goblin 1** · 7/7 HP · 5 of 5" in board_text(fight)
    await fight.gm.press(board(fight), "All pass")
    await fight.bob.press(board(fight), "Next")
    fight.dice.load(20)
    await fight.bob.run("maneuver", maneuver="disarm", npc="Goblin 2")
    assert "Disarmed ×1" in board_text(fight)

    await fight.alice.run("momentum gain", dice=2, character="Mira")
    await fight.alice.run("initiative show")
    assert "🔥 2" in board_text(fight)
    await fight.alice.pick(board(fight), "Unleash")
    fight.dice.load(1, 2, 15, 1)
    assert "**6** damage" in (await fight.alice.pick(board(fight), "Mace")).text
    assert "🔥 2" not in board_text(fight)


async def test_a_hidden_npcs_numbers_show_in_no_odds_or_arithmetic(fight):
    await write_sheet(fight.gm, "Lich", "AC 17, HP 8642, DEX 1\nTouch: attack, bonus 777", npc=True)
    await fight.gm.run("initiative add", name="Lich", hide_hp=True)
    await fight.alice.pick(board(fight), "Lich")
    assert "Mace" in options_of(board(fight), "Act")
    fight.dice.load(15, 3, 9)
    assert "total 15 + 4 = 19" in (await fight.alice.pick(board(fight), "Mace")).text
    await fight.gm.run("action", name="Touch", by="Lich", target="Bo")
    assert not re.search(r"AC 17|86\d\d|777", fight.spectator.sees())


async def test_a_hero_stays_hurt_until_he_rests(fight):
    await fight.gm.run("initiative damage", name="Bo", amount="15")
    assert "Fallen: Bo" in (await fight.gm.run("initiative end")).text
    await fight.gm.run("initiative start")
    await fight.bob.press(board(fight), "Join")
    assert "0/11 HP · down · Dying" in board_text(fight)
    fight.dice.load(15)
    await fight.alice.run("action", name="Stabilize", target="Bo")
    assert "Only the GM" in (await fight.bob.run("character rest", party=True, kind="long")).text
    await fight.gm.run("character rest", party=True, kind="long")
    assert "Bo · 11/11 HP" in board_text(fight)


async def test_six_heroes_fight_sixteen_foes_in_a_few_presses(table):
    gm, players = table.gm, [table.join(f"player{number}") for number in range(6)]
    await gm.run("game rulebook", name="percentile")
    for number, player in enumerate(players):
        await write_sheet(player, f"Hero {number}", "Wounds 200, Initiative 40\nSword: attack")
    foes = "# Mutant\nWounds 50\nClub: attack\n# Beastman\nWounds 50, Initiative 20\nHorns: attack"
    await write_sheet(gm, "", foes, npc=True)
    await gm.run("initiative start")
    await gm.run("npc add", name="14 Mutants")
    await gm.run("npc add", name="2 Beastman")
    for player in players:
        await player.press(board(table), "Join")
    assert len(board(table).embeds[0].description.splitlines()) == 8

    presses = [await gm.press(board(table), "Next")]
    for player in players:
        presses.append(await player.press(board(table), "Sword"))
    presses.append(await gm.pick(board(table), "All attack: spread"))
    presses += [await gm.press(board(table), label) for label in ("All 14 attack", "All 2 attack")]
    assert len(presses) == 10
    assert len(re.findall(r"\*\*(?:Hit|Miss)\*\*", story(table))) == 22
    assert "**Mutant 2**: Club → **Hero 1**" in table.spectator.sees()
    assert "Round 2: **Hero 0** is up" in board_text(table)


async def test_a_phaser_is_an_action_and_downs_an_orc_and_a_tactic_counts(table):
    gm, alice = table.gm, table.alice
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    await gm.run("game rulebook", name="percentile")
    await write_sheet(alice, "Ana", "BS 50, Wounds 9, Initiative 50")
    await alice.run("gear give", item="handheld")
    await write_sheet(gm, "Orc", "Wounds 10, Toughness 3, BS 20\nBow: attack, skill BS", npc=True)
    await alice.run("initiative join")
    await gm.run("npc add", name="2 Orcs")
    await gm.press(board(table), "Next")
    form = await alice.press(board(table), "Handheld phaser")
    table.dice.load(40, 4)
    shot = await alice.fill(form, range="10", charges="3")
    assert "**11** damage" in shot.text
    assert "**Orc 1** is down" in shot.text
    await gm.press(shot.messages[0], "Undo")
    assert "10, 10 Wounds" in board_text(table)
    assert "phaser 10/10" in (await alice.run("character show")).text

    await gm.run("tactics use", tactic="Spread out and shoot")
    await alice.press(board(table), "Next")
    assert "Bow 40%" in labels_of(board(table))


@pytest.mark.parametrize("name", SHIPPED)
async def test_a_fight_in_each_shipped_rulebook_outlasts_a_restart(table, name):
    await table.gm.run("game rulebook", name=name)
    for person, who, npc in ((table.alice, "Ana", False), (table.gm, "Rat", True)):
        await write_sheet(person, who, "Hit: attack, damage 2d6 + 9", npc=npc)
    await table.alice.run("initiative join")
    await table.gm.run("npc add", name="Rat")
    await table.gm.run("initiative next")
    await table.restart()
    for _ in range(60):
        if "· down" in board_text(table):
            break
        await table.gm.press(board(table), "Hit")
    assert "Fallen" in (await table.gm.run("initiative end")).text


async def test_the_card_checks_hands_over_and_keeps_two_editors_apart(fight):
    alice, gm = fight.alice, fight.gm
    card = await alice.run("character show")
    fight.dice.load(11)
    assert "= 15" in (await alice.pick(card, "Stealth check")).text
    form = await alice.press(card, "Items")
    assert "has only 12" in (await alice.fill(form, lose="13 gold")).text
    form = await alice.press(card, "Items")
    to = form.form["components"][2]["component"]["options"][0]["value"]
    await alice.fill(form, lose="5 gold", to=[to])
    assert "5 gold" in (await fight.bob.run("character show")).text
    assert "Play as" not in labels_of(card)
    await alice.fill(await alice.run("character create"), name="Spare", sheet="HP 5")
    card = await alice.run("character show", name="Mira")
    assert "You play" in (await alice.press(card, "Play as")).text

    first, second = await alice.run("character edit"), await gm.run("character edit", name="Mira")
    await alice.fill(first, sheet="HP 30")
    assert "has changed since" in (await gm.fill(second, sheet="HP 1")).text
    assert "30/30 HP" in board_text(fight)
    assert "no character" in (await alice.run("character show", name="Goblin")).text


async def test_a_rulebook_is_asked_for_imported_and_exported(table):
    assert "/game rulebook" in (await table.alice.run("character create")).text
    text = shipped("d20").text.replace('name = "d20"', 'name = "House"')
    assert "Only the GM" in (await table.alice.run("game rulebook", name="d20")).text
    refused = await table.gm.run(
        "game rulebook", file=("a.toml", text.replace("+ to_hit", "+ tohit").encode())
    )
    assert "Did you mean" in refused.text
    assert (
        "Hit 50%"
        in (await table.gm.run("game rulebook", file=("a.toml", text.encode("utf-16")))).text
    )
    assert "rulebook.toml" in (await table.alice.run("game rulebook")).text
    form = await table.alice.run("character create")
    starter = form.form["components"][1]["component"]["value"]
    assert "Weapon" in labels_of(await table.alice.fill(form, name="Ana", sheet=starter))


async def test_a_fight_can_have_a_thread(table):
    await table.gm.run("initiative start", thread=True)
    [thread] = table.channel.threads
    await table.gm.run("initiative add", name="Rat")
    assert "Rat" in text_of(board(table, thread))


async def test_stats_work_in_the_dice_of_the_tracker_and_of_a_maneuver(fight):
    fight.dice.load(1)
    assert (
        "takes 5 damage"
        in (await fight.alice.run("initiative damage", name="Mira", amount="d4 + Stealth")).text
    )
    fight.dice.load(10)
    tried = await fight.alice.run(
        "maneuver", maneuver="knock down", attack="d20 + Stealth", to_hit=99, damage="d6"
    )
    assert "+ 4 = 14" in tried.text


@pytest.fixture
async def shootout(table):
    """Ana, who has a phaser and a suit and is up, and two orcs."""
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    await table.gm.run("game rulebook", name="percentile")
    await write_sheet(table.alice, "", "Ana\nBS 50, Wounds 9, Toughness 2, Initiative 50")
    for item in ("handheld", "suit"):
        await table.alice.run("gear give", item=item)
    orc = "Wounds 10, Toughness 3, BS 27\nBow: attack, skill BS, damage d6 + 1"
    await write_sheet(table.gm, "Orc", orc, npc=True)
    await table.alice.run("initiative join")
    await table.gm.run("npc add", name="2 Orcs")
    await table.gm.press(board(table), "Next")
    return table


async def test_a_ray_gun_takes_a_maneuver_momentum_a_tactic_and_an_amendment(shootout):
    gm, alice = shootout.gm, shootout.alice
    await gm.run("tactics use", tactic="high ground")
    await alice.pick(board(shootout), "Maneuver: disarm")
    form = await alice.press(board(shootout), "Handheld phaser 30%")
    shootout.dice.load(30, 6)
    shot = await alice.fill(form, range="10", charges="1")
    assert "20 cover" in shot.text
    assert "**3** damage" not in shot.text
    assert "10, 10 Wounds" in board_text(shootout)
    await gm.press(shot.messages[0], "Accept")
    assert "**Orc 1** · 10/10 Wounds · Disarmed" in board_text(shootout)
    await gm.press(board(shootout), "All pass")

    await alice.run("momentum gain", dice=2, character="Ana")
    shootout.dice.load(2, 3, 30, 6)
    shot = await alice.run("action", name="phaser", target="Orc 2", unleash=True)
    assert "**8** damage" in shot.text
    account = shot.messages[0]
    amended = await gm.fill(await gm.press(account, "Amend"), who=["0"], amount="half")
    assert "10, 6 Wounds" in board_text(shootout)
    await gm.run("initiative undo")
    assert "10, 2 Wounds" in board_text(shootout)
    await gm.run("initiative undo")
    assert "10, 10 Wounds" in board_text(shootout)
    assert "🔥 2" in board_text(shootout)
    [marked] = [each for each in gm.history() if each.id == amended.messages[0].id]
    assert "Undone by" in marked.content
    assert labels_of(marked) == []
    assert "Handheld phaser" in (await gm.run("recap")).text


async def test_a_shot_waits_for_a_gm_who_confirms_results(shootout):
    await shootout.change_setting("Initiative", "Confirm results", "On")
    shootout.dice.load(30, 6)
    shot = await shootout.alice.run("gear fire", range=5, target="Orc 1")
    assert "10, 10 Wounds" in board_text(shootout)
    applied = await shootout.gm.press(shot.messages[0], "Apply")
    assert labels_of(applied.messages[0]) == ["Amend", "Undo (GM)", "Fire again"]
    assert "7, 10 Wounds" in board_text(shootout)


async def test_any_hit_ruins_a_suit_and_lands_where_the_gms_table_says(shootout):
    gm = shootout.gm
    await gm.run("gear locations", head=30)
    shootout.dice.load(2, 1)
    blow = await gm.run("action", name="Bow", by="Orc 1")
    assert "**Hit** (head)" in blow.text
    assert "**Ana**'s space suit is **ruined**" in blow.text
    await gm.press(blow.messages[0], "Suit holds")
    assert "ruined" not in (await shootout.alice.run("gear show")).text

    await shootout.change_setting("Referee's kit", "Hit location", "Roll again")
    shootout.dice.load(2, 1, 95)
    blow = await gm.run("action", name="Bow", by="Orc 1")
    assert "**Hit** (left leg)" in blow.text
    halved = await gm.fill(await gm.press(blow.messages[0], "Amend"), who=["0"], amount="half")
    assert halved.text.count("is **ruined**") == 1
    await gm.fill(await gm.press(halved.messages[0], "Amend"), who=["0"], amount="none")
    assert "ruined" not in (await shootout.alice.run("gear show")).text


async def test_a_tactics_attack_takes_skill_damage_and_target_from_the_sheets(shootout):
    await shootout.alice.press(board(shootout), "Next")
    shootout.dice.load(27, 5)
    await shootout.gm.run("tactics attack")
    assert "Ana · 5/9 Wounds" in board_text(shootout)
    await shootout.gm.run("initiative edit", name="Orc 1", hide_hp=True)
    shootout.dice.load(90)
    before = shootout.spectator.sees().count("27")
    await shootout.gm.run("tactics attack")
    assert "**Miss**" in shootout.spectator.sees()
    assert shootout.spectator.sees().count("27") == before


@pytest.mark.parametrize(
    ("typed", "faces", "working", "harm"),
    [
        ({"attack": "d20 + Stealth + 1"}, (10, 3), "= 15 · needed 15", 5),
        ({"to_hit": 9}, (5, 3), "= 9 · needed 9", 5),
        ({"damage": "d4 + Stealth"}, (11, 2), "= 15 · AC 15", 6),
        ({"attack": "d100", "to_hit": 40, "roll_under": True}, (40, 1), "needed 40", 3),
    ],
)
async def test_a_maneuver_takes_each_missing_number_from_the_sheets(
    fight, typed, faces, working, harm
):
    fight.dice.load(*faces)
    tried = await fight.alice.run("maneuver", maneuver="disarm", npc="Goblin 1", **typed)
    assert working in tried.text
    assert f"**{harm}** damage" in (await fight.gm.press(tried.messages[0], "Take Damage")).text


STEP_DICE = """format = 1
name = "Steps"
tracks = ["HP", "Mana"]
down = "HP <= 0"
stats = { HP = 9, Mana = 3, Might = 1, order = "Might" }
[actions.attack]
rolls = { swing = "pick(Might, d4, d6, d12)", parry = "pick(target.Might, d4, d8, d10)" }
outcomes = [
  { name = "Hit", grade = "hit", when = "swing > parry", harm = 1 },
  { name = "Miss", grade = "miss" },
]
[actions.mend]
outcomes = [{ name = "Mended", grade = "hit", heal = 2, change = { Mana = -1 } }]
[actions.wrestle]
outcomes = [
  { name = "Wins", grade = "hit", when = "d6 > target.Might" },
  { name = "Loses", grade = "miss" },
]"""


@pytest.fixture
async def duel(table):
    """In a GM's own rulebook: Ana, who is up, and a troll whose numbers are secret."""
    await table.gm.run("game rulebook", file=("steps.toml", STEP_DICE.encode()))
    ana = "HP 5/9, Might 3\nAxe: attack\nSalve: mend\nGrab: wrestle, gives Held"
    await write_sheet(table.alice, "Ana", ana)
    await write_sheet(table.gm, "Troll", "Might 2", npc=True)
    await table.alice.run("initiative join")
    await table.gm.run("initiative add", name="Troll", hide_hp=True)
    await table.gm.run("initiative next")
    return table


async def test_a_secret_npcs_step_die_is_left_out_of_the_arithmetic(duel):
    duel.dice.load(7, 3)
    blow = await duel.alice.press(board(duel), "Axe")
    assert "d12" in blow.text
    assert "d8" not in blow.text


async def test_healing_that_costs_is_for_oneself_and_a_contest_is_with_a_foe(duel):
    assert "7/9 HP, 2/3 Mana" in (await duel.alice.press(board(duel), "Salve")).text
    await duel.gm.press(board(duel), "Next")
    duel.dice.load(6)
    await duel.alice.press(board(duel), "Grab")
    assert "**Troll** · Held" in board_text(duel)


async def test_a_dismissed_action_costs_nothing(fight):
    await fight.change_setting("Initiative", "Confirm results", "On")
    account = (await fight.alice.pick(board(fight), "Fireball")).messages[0]
    await fight.gm.press(account, "Dismiss")
    assert "**Slots** 3/3" in (await fight.alice.run("character show")).text


async def test_a_repeated_save_keeps_the_secret_dc_of_a_caster_who_is_not_in_the_order(fight):
    hag = "HP 9, Power 17\nHex: WIS save, DC Power, gives Cursed until saved"
    await write_sheet(fight.gm, "Hag", hag, npc=True)
    fight.dice.load(1)
    await fight.gm.run("action", name="Hex", by="Hag", target="Mira")
    fight.dice.load(13)
    await fight.alice.press(board(fight), "Next")
    assert "fails to shake off Cursed (total 1d20 \\[13\\] + 3 = 16)." in board_text(fight)
    await fight.gm.press(board(fight), "Back")
    assert "shake" not in (await fight.alice.press(board(fight), "Next")).text.split("Back one")[-1]
    await fight.gm.press(board(fight), "All pass")
    await fight.bob.press(board(fight), "Next")
    fight.dice.load(14)
    assert "shakes off Cursed" in (await fight.alice.press(board(fight), "Next")).text
    assert "DC 17" not in fight.spectator.sees()


async def test_a_foe_with_no_hit_points_is_the_last_resort_and_a_hit_on_it_says_so(table):
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Mira", MIRA)
    await table.gm.run("initiative start", mode="speed")
    await table.alice.run("initiative join")
    await table.gm.run("initiative add", name="2 Wolves")
    await table.gm.run("initiative add", name="Bear", hp="30")
    await table.gm.run("initiative next")
    assert "→ **Bear**" in (await table.alice.pick(board(table), "Mace")).text
    table.dice.load(15, 2)
    blow = await table.alice.run("action", name="Mace", target="Wolves 1")
    assert "**4** damage · not counted, as they have no HP" in blow.text


async def test_a_horde_fights_on_when_one_of_it_falls_by_its_own_attack(table):
    await table.gm.run("game rulebook", name="2d6")
    await write_sheet(table.alice, "Ana", "HP 90, order 1")
    await write_sheet(table.gm, "Rat", "HP 1, order 9\nBite: attack, twice", npc=True)
    await table.alice.run("initiative join")
    await table.gm.run("npc add", name="2 Rats")
    await table.gm.run("initiative next")
    table.dice.load(*[4] * 20)
    bites = await table.gm.press(board(table), "All 2 attack")
    assert bites.text.count("Trade blows") == bites.text.count("is down") == 2


async def test_healing_amended_to_nothing_gives_back_the_condition_that_it_cleared(table):
    await table.gm.run("game rulebook", name="cairn")
    await write_sheet(table.alice, "Ana", "HP 1/4\nConditions: Critical damage")
    await write_sheet(table.bob, "Bo", "Tend: heal")
    await table.alice.run("initiative join")
    account = (await table.bob.run("action", name="Tend", target="Ana")).messages[0]
    assert "Critical damage" not in board_text(table)
    await table.gm.fill(await table.gm.press(account, "Amend"), who=["0"], amount="none")
    assert "down · Critical damage" in board_text(table)


async def test_each_copy_of_an_npc_has_a_battery_of_its_own(shootout):
    gm = shootout.gm
    await gm.run("gear give", item="handheld", character="Orc")

    async def fire(by):
        shootout.dice.load(100)
        return (await gm.run("action", name="phaser", by=by, target="Ana", charges=5)).text

    assert "5/10" in await fire("Orc 1")
    assert "0/10" in await fire("Orc 1")
    assert "5/10" in await fire("Orc 2")
    assert "is empty" in await fire("Orc 1")
    await gm.run("gear recharge", character="Orc")
    assert "5/10" in await fire("Orc 1")


async def test_a_roll_with_an_unknown_stat_says_where_stats_come_from(fight):
    assert "/character create" in (await fight.spectator.run("roll", dice="d20 + STR_mod")).text
    assert "/character edit" in (await fight.alice.run("roll", dice="d20 + Juggling")).text


async def test_a_secret_npcs_skill_shows_in_neither_a_volley_nor_a_shot(shootout):
    gm = shootout.gm
    await gm.run("initiative edit", name="Orc 1", hide_hp=True)
    await gm.run("gear give", item="laser", character="Orc")
    await gm.run("tactics use", tactic="Spread out and shoot")
    volley = await gm.run("action", name="Bow", by="Orc 1")
    shot = await gm.run("gear fire", character="Orc", range=5, target="Ana")
    assert "(packed group)" in volley.text
    assert "Laser rifle → **Ana**" in shot.text
    assert not re.search("27|needed 54", shootout.spectator.sees())


async def test_a_condition_with_the_longest_name_that_a_rulebook_allows_lands(table):
    name = "Bewitched " * 5 + "and gagged"
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Mira", f"HP 9\nHex: gives {name}")
    await table.alice.run("initiative join")
    await table.alice.run("action", name="Hex", target="Mira")
    assert name in board_text(table)
