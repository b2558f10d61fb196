"""Offers: when they are made, who answers, and how the decision that waited goes on."""

import pytest

from rules.combat import legal
from rules.combat.decisions import (
    Act,
    AnswerOffer,
    Delay,
    EndFight,
    EndTurn,
    GoBack,
    HordeTurn,
    Leave,
)
from rules.combat.events import Abandoned, Offered, Overstepped, Paid, Resolved
from rules.combat.odds import chance_to_land
from rules.combat.questions import RollResult
from rules.refusal import Refusal
from tests.rules.combat.arena import Arena, labels, of_type, outcomes, points, state_of

SCREEN = (
    "Screen: gives AC +5 until the start of my next turn, when I am about to be hit, reaction, "
    "costs 1 Mana"
)
MAGE = f"HP 30, Mana 2/2\n{SCREEN}"
ROLL_AWAY = "Roll away: halves, when I am about to be hit, reaction"
SLY = "Sly: harm, damage d6, when I hit, 1 per turn"
SEAR = "Sear: harm, damage d8 radiant, when I hit, costs 1 Mana"
AXE = "HP 30\nAxe: attack, damage d6"
WYRM = """HP 90, Legend 3/3 per turn
Tail: attack, damage 2, when another's turn ends, at a foe, costs 1 Legend
Wing: attack, damage 5, when another's turn ends, at a foe, costs 2 Legend"""


def orc_and(sheet=MAGE, orc=AXE, **options):
    """It is the orc's turn."""
    arena = Arena()
    attacker, ada = arena.npc("Orc", orc, **options), arena.player("Ada", sheet)
    arena.next()
    return arena, attacker, ada


def ada_and(sheet, orc="HP 30", **options):
    """It is Ada's turn."""
    arena = Arena()
    ada, target = arena.player("Ada", sheet), arena.npc("Orc", orc, **options)
    arena.next()
    return arena, ada, target


def mana(who):
    return who.tracks["Mana"].current


@pytest.mark.parametrize(
    ("dice", "is_offered"),
    [([9], False), ([10, 3], True), ([14, 3], True), ([15, 3], False), ([20, 3, 3], False)],
)
def test_an_offer_is_made_only_when_it_could_change_the_result(dice, is_offered):
    arena, orc, ada = orc_and()
    arena.act(orc, "Axe", ada, dice=dice)
    assert arena.asked() == (("Ada", "Screen") if is_offered else None)


def test_an_offer_stops_the_action_and_says_what_it_would_change():
    arena, orc, ada = orc_and()
    before = state_of(arena.fight)
    *_, offered = arena.act(orc, "Axe", ada, dice=[12, 4])
    assert (state_of(arena.fight), arena.fight.journal) == (before, [])
    question, [offer] = offered.question, offered.question.offers
    assert (question.about, question.actor.name, question.target.name) == ("Axe", "Orc", "Ada")
    assert (question.result, offer.result) == (RollResult("Hit", 4), RollResult("Miss", 0))
    assert (offer.costs, offer.budget, offer.is_certain) == ({"Mana": 1}, ("reaction",), True)
    assert legal.legal(arena.fight) == [AnswerOffer("Screen"), AnswerOffer()]


@pytest.mark.parametrize(("label", "left"), [("Screen", (30, 1)), ("", (26, 2))])
def test_an_answer_plays_the_action_with_the_same_dice(label, left):
    arena, orc, ada = orc_and()
    arena.act(orc, "Axe", ada, dice=[12, 4])
    arena.answer(label)
    assert (points(ada), mana(ada), arena.question, arena.turn.paid) == (*left, None, ("action",))


def test_what_an_offer_gives_lasts_and_its_reaction_comes_back_with_its_owners_turn():
    arena, orc, ada = orc_and(f"{MAGE}\n{ROLL_AWAY}")
    arena.act(orc, "Axe", ada, dice=[12, 4])
    assert arena.asked() == ("Ada", "Screen", "Roll away")
    arena.answer("Screen")
    assert outcomes(arena.act(orc, "Axe", ada, dice=[14])) == ["Miss"]
    arena.act(orc, "Axe", ada, dice=[16, 4])
    assert (points(ada), arena.question) == (26, None)
    arena.skip(2)
    arena.act(orc, "Axe", ada, dice=[16, 5])
    assert (labels(ada), arena.asked()) == ([], ("Ada", "Roll away"))
    arena.answer("Roll away")
    assert points(ada) == 24


@pytest.mark.parametrize("hindrance", ["Stunned", "Incapacitated", None])
def test_nothing_is_offered_to_someone_who_cannot_react_or_pay(hindrance):
    sheet = f"{MAGE}\nConditions: {hindrance}" if hindrance else MAGE.replace("2/2", "0/2")
    arena, orc, ada = orc_and(sheet)
    arena.act(orc, "Axe", ada, dice=[12] * (1 + (hindrance == "Stunned")) + [4])
    assert (points(ada), arena.question) == (26, None)


@pytest.mark.parametrize(("answer", "left"), [("Always", (30, 1)), ("Never", (26, 2))])
def test_a_standing_answer_is_not_asked_for(answer, left):
    arena, orc, ada = orc_and(f"{MAGE}\n{answer}: Screen")
    arena.act(orc, "Axe", ada, dice=[12, 4])
    assert (points(ada), mana(ada), arena.question) == (*left, None)


def test_an_npc_takes_its_offers_and_a_player_the_free_ones_unless_told_to_ask():
    arena, ada, orc = ada_and(f"{AXE}\n{SLY}", MAGE)
    arena.act(ada, "Axe", orc, dice=[12, 4])
    assert (points(orc), mana(orc), ada.tracks["Sly_uses"].current) == (30, 1, 1)
    arena.act(ada, "Axe", orc, dice=[16, 4, 2])
    assert points(orc) == 24
    arena, ada, orc = ada_and(f"{AXE}\n{SLY}\nAsk: Sly")
    arena.act(ada, "Axe", orc, dice=[16, 4])
    assert arena.asked() == ("Ada", "Sly")


def test_harm_that_an_immune_target_would_not_feel_is_not_offered():
    arena, ada, orc = ada_and(f"{AXE}\nMana 1/1\n{SEAR}", "HP 30\nImmune: radiant")
    arena.act(ada, "Axe", orc, dice=[16, 4])
    assert (points(orc), arena.question) == (26, None)


def test_several_offers_in_one_action_are_asked_in_turn_and_halving_comes_last():
    arena, ada, orc = ada_and(
        f"{AXE}\nMana 1/1\n{SLY}\n{SEAR}", f"HP 40\n{ROLL_AWAY}\nAsk: Roll away"
    )
    arena.act(ada, "Axe", orc, dice=[20, 1, 2, 3, 4])
    assert arena.asked() == ("Ada", "Sear")
    arena.answer("Sear", 5, 6)
    assert (arena.asked(), arena.question.result.harm) == (("Orc", "Roll away"), 21)
    assert (points(orc), mana(ada), arena.question.serial) == (40, 1, 2)
    arena.answer("Roll away")
    assert (points(orc), mana(ada)) == (30, 0)


def test_harm_that_strikes_back_at_a_critical_does_not_double_its_dice():
    for moment in ("when I am harmed", "when I am about to be hit"):
        arena, ada, orc = ada_and(AXE, f"HP 30\nBarbs: harm, damage d4, {moment}")
        arena.act(ada, "Axe", orc, dice=[20, 1, 1, 3])
        assert points(ada, orc) == (27, 28)


def test_a_horde_waits_for_each_offer_and_then_counts_once():
    arena, orcs, ada = orc_and(count=3)
    arena.do(HordeTurn(attack=True), 11, 1)
    arena.answer("", 12, 2)
    assert (arena.question.actor.name, points(ada), arena.acting) == ("Orc 2", 30, orcs[0])
    events = arena.answer("Screen", 13)
    assert outcomes(events) == ["Hit", "Done", "Miss", "Miss"]
    assert (points(ada), mana(ada)) == (29, 1)
    arena.next()
    assert arena.acting is ada


def test_each_target_of_an_area_is_asked_about_their_own_save():
    lucky = "HP 30\nLuck: rerolls, when I have rolled, if this.failed, 1 per long rest"
    arena, orc, ada = orc_and(lucky, "HP 9\nGust: DEX save, DC 12, damage 2d6, area")
    bo = arena.player("Bo", lucky)
    arena.act(orc, "Gust", ada, bo, dice=[3, 4, 4])
    arena.answer("Luck", 15, 2)
    assert arena.asked() == ("Bo", "Luck")
    arena.answer()
    assert points(ada, bo) == (26, 22)


def test_a_save_at_a_turns_end_can_wait_for_an_offer():
    sheet = "HP 30\nGrit: succeeds, when I have rolled, if this.save and this.failed, 1 per fight"
    arena, orc, ada = orc_and(sheet, "HP 9\nHex: WIS save, DC 15, gives Poisoned until saved")
    arena.act(orc, "Hex", ada, dice=[2])
    arena.answer()
    arena.next()
    arena.next(3)
    assert (arena.acting, arena.asked()) == (ada, ("Ada", "Grit"))
    arena.answer("Grit")
    assert (arena.acting, labels(ada)) == (orc, [])


@pytest.mark.parametrize("decision", [EndTurn(), Delay(), GoBack(), HordeTurn(attack=True), None])
def test_play_does_not_go_on_past_an_offer(decision):
    arena, orc, ada = orc_and()
    arena.act(orc, "Axe", ada, dice=[12, 4])
    with pytest.raises(Refusal, match="An offer is waiting"):
        arena.do(decision or Act(orc, arena.moves(orc, "Axe")))


def test_only_an_open_offer_can_be_taken():
    arena, orc, ada = orc_and()
    arena.act(orc, "Axe", ada, dice=[12, 4])
    with pytest.raises(Refusal, match="no longer open"):
        arena.answer("Parry")
    arena.answer("Screen")
    with pytest.raises(Refusal, match="no longer open"):
        arena.answer("Screen")
    assert mana(ada) == 1


def test_an_action_that_is_refused_after_its_answer_spends_nothing():
    arena, orc, ada = orc_and()
    arena.act(orc, "Axe", ada, dice=[12, 4])
    arena.give(orc, "Stunned")
    before = state_of(arena.fight)
    [abandoned] = arena.answer("Screen")
    assert (type(abandoned), abandoned.reason) == (Abandoned, "Orc cannot act.")
    assert (state_of(arena.fight), arena.question) == (before, None)


def test_a_rule_that_fails_after_an_answer_takes_back_what_the_offer_cost():
    thorns = "Thorns: harm, damage 1 / (this.harm - 2), when I am harmed"
    arena, orc, ada = orc_and(f"HP 30, Mana 1/1\n{ROLL_AWAY}, costs 1 Mana\n{thorns}")
    before = state_of(arena.fight)
    arena.act(orc, "Axe", ada, dice=[12, 4])
    assert list(map(type, arena.answer("Roll away"))) == [Abandoned]
    assert state_of(arena.fight) == before


def test_an_answer_never_passes_to_someone_else_after_a_ruling():
    arena, orc, ada = orc_and(orc=f"{AXE}, twice")
    bo = arena.player("Bo", MAGE)
    arena.act(orc, "Axe, Axe", ada, bo, dice=[12, 4])
    arena.give(ada, "Incapacitated")
    arena.answer("Screen", 12, 4)
    assert (arena.asked(), mana(bo)) == (("Bo", "Screen"), 2)


@pytest.mark.parametrize("leaver", [0, 1])
def test_an_offer_is_withdrawn_when_its_owner_or_whoever_is_up_leaves(leaver):
    arena, *both = orc_and()
    arena.npc("Rat")
    arena.act(both[0], "Axe", both[1], dice=[12, 4])
    assert type(arena.do(Leave([both[leaver]]))[-1]) is Abandoned
    assert (arena.question, points(both[1])) == (None, 30)
    arena.next()


def test_an_offer_ends_with_the_fight():
    arena, orc, ada = orc_and()
    arena.act(orc, "Axe", ada, dice=[12, 4])
    arena.do(EndFight())
    assert (arena.question, arena.fight.postponed, points(ada)) == (None, None, 30)


@pytest.mark.parametrize(
    ("options", "is_secret"),
    [
        ({}, False),
        ({"secrecy": "roughly"}, True),
        ({"secrecy": "hidden"}, True),
        ({"hidden": True}, True),
    ],
)
def test_what_a_secret_npc_is_offered_is_for_the_gm_alone(options, is_secret):
    arena, ada, orc = ada_and(AXE, f"{MAGE}\nAsk: Screen", **options)
    [offered] = of_type(arena.act(ada, "Axe", orc, dice=[12, 4]), Offered)
    assert (offered.secret, offered.question.is_secret) == (is_secret, is_secret)


def test_a_player_is_asked_without_being_told_of_a_hidden_attacker():
    arena, orc, ada = orc_and(hidden=True)
    [offered] = arena.act(orc, "Axe", ada, dice=[12, 4])
    assert (offered.secret, offered.question.about, offered.question.actor) == (False, "", None)
    assert all(event.secret for event in of_type(arena.answer(), Resolved))


def test_a_hidden_owners_offer_is_taken_in_secret():
    arena, ada, orc = ada_and(AXE, MAGE, hidden=True)
    events = arena.act(ada, "Axe", orc, dice=[12, 4])
    assert of_type(events, Paid)
    assert all(event.secret for event in events)


def test_the_odds_count_what_lasts_and_no_offer():
    arena, orc, ada = orc_and(f"{MAGE}\nAlways: Screen")
    act = Act(orc, arena.moves(orc, "Axe"), [ada])
    assert chance_to_land(arena.fight, act, ada) == pytest.approx(0.55)
    arena.do(act, 12, 4)
    assert chance_to_land(arena.fight, act, ada) == pytest.approx(0.3)


def test_amending_a_blow_takes_again_the_offer_that_was_taken():
    arena, orc, ada = orc_and("HP 5\nCling: heal, amount 1, when I go down, 1 per long rest")
    arena.act(orc, "Axe", ada, dice=[12, 6])
    arena.answer("Cling")
    arena.amend(0, "double")
    assert (points(ada), arena.question) == (1, None)
    arena.amend(0, 2)
    assert (points(ada), ada.tracks["Cling_uses"].current) == (3, 1)


def wyrm_among_three(more=""):
    arena = Arena()
    ada, bo, _ = (arena.player(name) for name in ("Ada", "Bo", "Cy"))
    wyrm = arena.npc("Wyrm", f"{WYRM}\n{more}")
    arena.next()
    return arena, ada, bo, wyrm


def between(arena, wyrm):
    return {move.name: (move,) for move in legal.between_turns(arena.fight, wyrm)}


def test_legendary_actions_open_after_each_turn_without_holding_the_table_up():
    arena, ada, bo, wyrm = wyrm_among_three()
    assert between(arena, wyrm) == {}
    arena.next()
    assert (arena.acting, arena.question, [*between(arena, wyrm)]) == (bo, None, ["Tail", "Wing"])
    events = arena.do(Act(wyrm, between(arena, wyrm)["Wing"], [ada]), 15)
    assert (points(ada), of_type(events, Overstepped), between(arena, wyrm)) == (25, [], {})
    assert arena.turn.paid == ()
    arena.next()
    assert [*between(arena, wyrm)] == ["Tail"]


def test_a_legendary_action_just_before_its_owners_turn_spends_the_last_rounds_uses():
    arena, ada, _, wyrm = wyrm_among_three()
    arena.next()
    arena.do(Act(wyrm, between(arena, wyrm)["Wing"], [ada]), 15)
    arena.skip(2)
    assert (arena.acting, [*between(arena, wyrm)]) == (wyrm, ["Tail"])
    arena.do(Act(wyrm, between(arena, wyrm)["Tail"], [ada]), 15)
    assert arena.turn.paid == ()
    arena.next()
    assert (wyrm.tracks["Legend"].current, between(arena, wyrm)) == (3, {})


def test_a_standing_answer_takes_one_legendary_action_after_each_turn():
    arena, ada, _, wyrm = wyrm_among_three("Always: Tail")
    arena.next(15)
    assert (points(ada), wyrm.tracks["Legend"].current, between(arena, wyrm)) == (28, 2, {})


def test_an_incapacitated_creature_has_no_legendary_actions():
    arena, *_ = wyrm_among_three("Conditions: Stunned")
    arena.next()
    assert arena.fight.tracker.openings == ()


@pytest.mark.parametrize("effect", ["damage 9 fire", "gives Poisoned"])
def test_nothing_is_spent_on_a_save_that_could_do_no_harm(effect):
    foe = "HP 30\nImmune: fire, Poisoned\nHas: Legendary Resistance"
    arena, ada, orc = ada_and(f"HP 9\nBane: DEX save, DC 20, {effect}", foe)
    assert of_type(arena.act(ada, "Bane", orc, dice=[2]), Paid) == []


def test_a_use_for_each_turn_comes_back_on_anothers_turn():
    arena, ada, orc = ada_and(f"{AXE}\n{SLY}")
    arena.act(ada, "Axe", orc, dice=[15, 1, 4])
    arena.act(ada, "Axe", orc, dice=[15, 1])
    arena.next()
    arena.act(ada, "Axe", orc, dice=[15, 1, 4])
    assert points(orc) == 30 - 5 - 1 - 5


def test_a_blow_that_broke_a_concentration_on_oneself_can_be_amended():
    arena, ada, orc = ada_and("HP 30\nWard: gives AC +2, concentration", AXE)
    arena.act(ada, "Ward", ada)
    arena.act(orc, "Axe", ada, dice=[15, 3, 2])
    assert labels(ada) == []
    arena.amend(-1, "none")
    assert (points(ada), labels(ada)) == (30, ["AC +2", "Concentrating"])


@pytest.mark.parametrize(("words", "left"), [("", 29), (", range 30 ft", 30)])
def test_a_trigger_on_harm_knows_what_kind_of_action_dealt_it(words, left):
    spines = "Spines: harm, damage 1, when I am harmed, if not this.ranged"
    arena, ada, orc = ada_and(f"HP 30\nJab: attack, damage 2{words}", f"HP 30\n{spines}")
    arena.act(ada, "Jab", orc, dice=[15])
    assert points(ada) == left


def test_extra_attack_mixes_weapons_and_a_grapple():
    arena, ada, orc = ada_and("HP 30\nHas: Extra Attack, Longsword, Mace")
    arena.act(ada, "Grapple", orc, dice=[1])
    assert {"Longsword", "Mace"} <= set(arena.offered())
    assert of_type(arena.act(ada, "Mace", orc, dice=[1]), Overstepped) == []
    assert arena.offered() == []


def test_a_hidden_creature_can_act_after_the_turn_before_its_own():
    arena = Arena()
    arena.player("Ada")
    wyrm = arena.npc("Wyrm", WYRM, hidden=True)
    arena.skip(2)
    assert [move.name for move in legal.between_turns(arena.fight, wyrm)] == ["Tail", "Wing"]


def test_a_trigger_can_be_for_its_owners_turn_alone():
    arena, ada, orc = ada_and(f"{AXE}\nFury: harm, damage 4, when I hit, if this.my_turn")
    arena.act(ada, "Axe", orc, dice=[15, 1])
    arena.next()
    arena.act(ada, "Axe", orc, dice=[15, 1])
    assert points(orc) == 30 - 5 - 1


LASHER = (
    "HP 99, Legend 3/3 per turn\n"
    "Tail: attack, damage 8, when another's turn ends, costs 1 Legend, at a foe"
)


def before_adas_turn(sheet):
    arena = Arena()
    arena.player("Bo")
    ada, wyrm = arena.player("Ada", sheet), arena.npc("Wyrm", LASHER)
    arena.skip(2)
    return arena, ada, wyrm


def test_someone_downed_just_before_her_turn_makes_its_death_save():
    arena, ada, wyrm = before_adas_turn("HP 5")
    arena.do(Act(wyrm, between(arena, wyrm)["Tail"], [ada]), 15, 4)
    assert (labels(ada), arena.acting) == (["Dying", "Failures 1", "Prone"], wyrm)


def test_a_shield_against_a_legendary_action_ends_as_the_turn_starts():
    arena, ada, wyrm = before_adas_turn("HP 30, Slots1 2/2\nHas: Shield")
    arena.do(Act(wyrm, between(arena, wyrm)["Tail"], [ada]), 12)
    arena.answer("Shield")
    assert (points(ada), labels(ada), arena.turn.paid) == (30, [], ())


def test_what_lasts_until_a_turn_starts_still_meets_a_legendary_action_before_it():
    arena, ada, wyrm = before_adas_turn("HP 30")
    arena.act(ada, "Dodge")
    arena.skip(3)
    assert (arena.acting, labels(ada)) == (ada, [])
    arena.do(Act(wyrm, between(arena, wyrm)["Tail"], [ada]), 15, 2)
    assert (points(ada), labels(ada)) == (30, [])


@pytest.mark.parametrize(
    ("sheet", "rider", "left"),
    [
        ("HP 30", "", []),
        ("HP 30", ", gives Prone", []),
        ("HP 30", ", gives Grappled", ["Grappled", "Prone"]),
        ("HP 8", "", ["Dying", "Failures 1", "Prone"]),
    ],
)
def test_someone_who_has_just_stood_up_is_prone_for_a_legendary_action(sheet, rider, left):
    arena = Arena()
    arena.player("Bo")
    ada, wyrm = arena.player("Ada", sheet), arena.npc("Wyrm", LASHER + rider)
    arena.next()
    arena.give(ada, "Prone")
    arena.next()
    assert (arena.acting, labels(ada)) == (ada, [])
    death_save = [4] * ("Dying" in left)
    arena.do(Act(wyrm, between(arena, wyrm)["Tail"], [ada]), 2, 15, *death_save)
    assert (points(ada), sorted(labels(ada))) == (int(sheet[3:]) - 8, left)


def test_a_turn_that_passes_by_itself_leaves_an_opening_of_its_own():
    arena, ada, bo, wyrm = wyrm_among_three()
    arena.give(bo, "Stunned")
    arena.next()
    for _ in range(2):
        arena.do(Act(wyrm, between(arena, wyrm)["Tail"], [ada]), 15)
    assert (points(ada), between(arena, wyrm)) == (26, {})
