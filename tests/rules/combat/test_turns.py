"""A turn's budget, routines, follow-ups, hordes and limited uses."""

import pytest

from rules.combat.decisions import (
    Act,
    Delay,
    EndFight,
    EndTurn,
    GoBack,
    HordeTurn,
    Refund,
    TakeRest,
)
from rules.combat.engine import decide
from rules.combat.events import Overstepped, RechargeRolled, Resolved, TurnLost
from rules.combat.legal import legal
from rules.refusal import Refusal
from rules.rulebooks.reader import read_rulebook
from tests.rules.combat.arena import (
    CRITICAL,
    D20,
    HIT,
    MISS,
    Arena,
    EveryDie,
    labels,
    of_type,
    outcomes,
    points,
)

MAULER = """HP 40
Bite: attack, damage 5
Claw: attack, damage 2
Stamp: attack, damage 7
Routine: Bite, 2 Claws"""
STINGER = "HP 9\nSting: attack, damage d4; on a hit: CON save, DC 11, damage d6 poison, half"
DRAKE = "HP 30\nSpit: attack, always hits, damage 4, recharge 5"
IF_SPENT = EndTurn(if_spent=True)


def duel(sheet, foe="HP 30", book=D20):
    arena = Arena(book)
    actor, target = arena.npc("Beast", sheet), arena.player("Ada", foe)
    arena.next()
    return arena, actor, target


def oversteps(events):
    return [event.how for event in of_type(events, Overstepped)]


def test_after_the_bite_of_a_routine_two_claws_remain():
    arena, beast, ada = duel(MAULER)
    assert arena.offered() == ["Bite, Claw, Claw", "Bite", "Claw", "Stamp"]
    for name, left in (("Bite", ["Claw, Claw", "Claw"]), ("Claw", ["Claw"])):
        assert oversteps(arena.act(beast, name, dice=[HIT])) == []
        arena.do(IF_SPENT)
        assert (arena.acting, arena.offered()) == (beast, left)
    arena.act(beast, "Claw", dice=[HIT])
    arena.do(IF_SPENT)
    assert (arena.acting, points(ada)) == (ada, 21)


def test_an_attack_outside_the_routine_takes_the_whole_action():
    arena, beast, _ = duel(MAULER)
    arena.act(beast, "Stamp", dice=[HIT])
    assert arena.offered() == []


def test_the_first_attack_narrows_the_choice_of_routines():
    arena, beast, _ = duel(f"{MAULER}\nRoutine: Claw, Stamp")
    arena.act(beast, "Claw", dice=[MISS])
    assert arena.offered() == ["Bite, Claw", "Bite", "Claw", "Stamp"]
    arena.act(beast, "Stamp", dice=[MISS])
    assert arena.offered() == []


def test_twice_is_a_routine_of_two():
    arena, beast, _ = duel("HP 9\nJab: attack, twice")
    assert arena.offered() == ["Jab, Jab", "Jab"]
    said = [oversteps(arena.act(beast, "Jab", dice=[HIT])) for _ in range(3)]
    assert said == [[], [], ["beyond the budget"]]


def test_a_routine_moves_to_the_next_foe_when_its_target_falls():
    arena, beast, ada = duel(MAULER, "HP 5")
    bo = arena.player("Bo")
    arena.act(beast, "Bite, Claw, Claw", ada, dice=[HIT] * 3)
    assert points(ada, bo) == (0, 26)


def test_a_routine_stops_when_no_foe_is_left():
    arena, beast, ada = duel(MAULER, "HP 5")
    assert outcomes(arena.act(beast, "Bite, Claw, Claw", ada, dice=[HIT])) == ["Hit", "Unconscious"]


def test_a_bonus_action_keeps_the_turn_open_and_a_reaction_does_not():
    arena, beast, ada = duel(
        "HP 9\nAxe: attack\nKick: attack, bonus action\nRiposte: attack, reaction"
    )
    arena.act(beast, "Axe", dice=[HIT])
    arena.do(IF_SPENT)
    assert arena.offered() == ["Kick", "Riposte"]
    arena.act(beast, "Kick", dice=[HIT])
    arena.do(IF_SPENT)
    assert arena.acting is ada


@pytest.mark.parametrize(("hit_points", "stays"), [("9/9", False), ("4/9", True)])
def test_a_heal_keeps_the_turn_open_only_if_someone_is_hurt(hit_points, stays):
    arena = Arena()
    ada = arena.player("Ada", f"HP {hit_points}\nAxe: attack\nRally: heal, bonus action")
    arena.npc("Rat")
    arena.next()
    arena.act(ada, "Axe", dice=[HIT])
    arena.do(IF_SPENT)
    assert (arena.acting is ada) == stays


def test_an_act_off_turn_lands_says_so_and_costs_nobody_their_action():
    arena, beast, ada = duel(MAULER, "HP 30\nAxe: attack, damage 3")
    assert oversteps(arena.act(ada, "Axe", beast, dice=[HIT])) == ["off turn"]
    assert (points(beast), arena.turn.paid) == (37, ())
    arena.next()
    assert arena.offered() == ["Axe"]


def test_one_reaction_lasts_until_its_owners_turn_starts():
    arena, beast, ada = duel(MAULER, "HP 30\nRiposte: attack, reaction")

    def riposte():
        return oversteps(arena.act(ada, "Riposte", beast, dice=[MISS]))

    assert [riposte(), riposte()] == [[], ["beyond the budget"]]
    arena.skip(2)
    assert riposte() == []


def test_a_rulebook_may_give_a_turn_three_actions():
    book = read_rulebook(D20.text.replace("turn = { action = 1,", "turn = { action = 3,"))
    arena, beast, _ = duel("HP 9\nJab: attack\nHeave: attack, 2 actions", book=book)
    left = []
    for _ in range(3):
        arena.act(beast, "Jab", dice=[MISS])
        left.append(arena.offered())
    assert left == [["Jab", "Heave"], ["Jab"], []]


def test_back_reopens_a_turn_without_renewing_its_budget():
    arena, beast, _ = duel(MAULER)
    arena.act(beast, "Bite", dice=[HIT])
    arena.next()
    arena.do(GoBack())
    assert (arena.acting, arena.offered()) == (beast, ["Claw, Claw", "Claw"])


def test_the_legal_decisions_are_what_can_be_paid_for_then_ending_and_delaying():
    arena, _, _ = duel("HP 9\nJab: attack")
    common = ["Dodge", "Dash", "Disengage", "Help", "Grapple", "Shove", "Stabilize"]
    assert (arena.offered(), arena.offered(common=True)) == (["Jab"], common)
    assert [type(decision) for decision in legal(arena.fight)] == [*[Act] * 8, EndTurn, Delay]
    arena.next()
    assert Delay() not in legal(arena.fight)


@pytest.mark.parametrize(("state", "said"), [("HP 0/9", "is down"), ("HP 9", "cannot act")])
def test_nobody_who_is_down_or_incapacitated_can_act(state, said):
    arena, beast, ada = duel(MAULER, f"{state}\nAxe: attack\nConditions: Stunned")
    with pytest.raises(Refusal, match=f"Ada {said}"):
        arena.act(ada, "Axe", beast)


def test_the_turn_of_someone_incapacitated_passes_by_itself():
    arena, beast, ada = duel(MAULER)
    arena.give(ada, "Paralyzed", 1)
    assert [event.who for event in of_type(arena.next(), TurnLost)] == [ada]
    assert (arena.acting, labels(ada)) == (beast, [])


@pytest.mark.parametrize(
    ("dice", "taken", "causes"),
    [
        ([MISS], 0, ["action"]),
        ([HIT, 3, 10, 5], 8, ["action", "follow-up"]),
        ([HIT, 3, 11, 5], 5, ["action", "follow-up"]),
        ([CRITICAL, 3, 4, 10, 5], 12, ["action", "follow-up"]),
    ],
)
def test_a_follow_up_is_rolled_with_the_hit_and_is_not_doubled(dice, taken, causes):
    arena, beast, ada = duel(STINGER)
    events = arena.act(beast, "Sting", dice=dice)
    assert [event.cause for event in of_type(events, Resolved)] == causes
    assert points(ada) == 30 - taken


def test_a_blow_that_downs_its_target_has_no_follow_up():
    arena, beast, _ = duel(STINGER, "HP 3")
    assert outcomes(arena.act(beast, "Sting", dice=[HIT, 3])) == ["Hit", "Unconscious"]


def test_a_follow_up_save_gives_its_condition_only_on_a_failure():
    arena, beast, ada = duel("HP 9\nRake: attack; on a hit: CON save, DC 10, gives Paralyzed")
    arena.act(beast, "Rake", dice=[HIT, 10])
    assert labels(ada) == []
    arena.act(beast, "Rake", dice=[HIT, 9])
    assert labels(ada) == ["Paralyzed"]


@pytest.mark.parametrize(
    ("sheet", "count", "attacks", "harm"),
    [(MAULER, 3, 9, 27), ("HP 4\nJab: attack, twice", 100, 200, 200)],
)
def test_a_horde_makes_every_attack_of_every_member(sheet, count, attacks, harm):
    arena = Arena()
    arena.npc("Beast", sheet, count=count)
    ada = arena.player("Ada", "HP 300")
    arena.next()
    events = decide(arena.fight, HordeTurn(attack=True), EveryDie(HIT))
    assert (len(of_type(events, Resolved)), points(ada)) == (attacks, 300 - harm)
    arena.next()
    assert arena.acting is ada


def test_a_horde_finishes_the_routine_that_its_leader_began_and_leaves_out_the_stunned():
    arena = Arena()
    first, second, third = arena.npc("Beast", MAULER, count=3)
    arena.player("Ada", "HP 300")
    arena.next()
    arena.give(second, "Stunned")
    arena.act(first, "Bite", dice=[HIT])
    events = arena.do(HordeTurn(attack=True), *[HIT] * 5)
    assert [event.actor for event in of_type(events, Resolved)] == [first] * 2 + [third] * 3


def test_a_horde_can_spread_its_attacks_evenly():
    arena = Arena()
    arena.npc("Rat", "HP 2\nNip: attack", count=6)
    party = [arena.player(name) for name in ("Ada", "Bo", "Cy")]
    arena.next()
    arena.do(HordeTurn(attack=True, aim="spread"), *[HIT] * 6)
    assert points(*party) == (28, 28, 28)


def test_a_recharging_action_starts_ready_and_is_rolled_for_only_once_spent():
    arena, beast, ada = duel(DRAKE)
    arena.act(beast, "Spit")
    with pytest.raises(Refusal, match="Spit has not recharged"):
        arena.act(beast, "Spit")
    for face, offered in ((4, []), (5, ["Spit"])):
        arena.next()
        [rolled] = of_type(arena.next(face), RechargeRolled)
        assert (rolled.face, rolled.needed, arena.offered()) == (face, 5, offered)
    assert of_type(arena.skip(2), RechargeRolled) == []
    assert points(ada) == 26


def test_back_and_next_do_not_roll_a_recharge_again():
    arena, beast, _ = duel(DRAKE)
    arena.act(beast, "Spit")
    arena.next()
    arena.next(1)
    arena.do(GoBack())
    assert of_type(arena.next(), RechargeRolled) == []


def test_each_copy_has_its_own_uses():
    arena = Arena()
    first, second = arena.npc("Drake", DRAKE, count=2)
    arena.act(first, "Spit", arena.player("Ada"))
    assert [each.tracks["Spit_uses"].current for each in (first, second)] == [0, 1]


def test_a_cost_is_paid_on_a_miss_and_refused_when_the_track_is_short():
    arena, beast, _ = duel("HP 9, Slots 3/3\nBolt: attack, costs 2 Slots")
    arena.act(beast, "Bolt", dice=[MISS])
    with pytest.raises(Refusal, match="Bolt costs 2 Slots, and Beast has 1"):
        arena.act(beast, "Bolt")


def test_a_refund_gives_back_the_cost_and_the_action():
    arena, beast, _ = duel("HP 9, Slots 3/3\nBolt: attack, costs 2 Slots")
    arena.act(beast, "Bolt", dice=[MISS])
    arena.do(Refund(beast, {"Slots": 2}, ((), (), 0)))
    assert (beast.tracks["Slots"].current, arena.offered()) == (3, ["Bolt"])


def test_each_track_refills_at_its_own_moment():
    arena = Arena(book := D20)
    rests = {rest.name: rest for rest in book.rests}
    arena.npc("Rat")
    ada = arena.player(
        "Ada",
        "HP 9, Wind 0/1 per turn, Grit 0/2 per fight, Ki 0/3 per short rest, "
        "Luck 0/4 per long rest",
    )
    filled = []
    for decision in (
        EndTurn(),
        EndTurn(),
        EndFight(),
        TakeRest(ada, rests["short"]),
        TakeRest(ada, rests["long"]),
    ):
        arena.do(decision)
        filled.append(sum(ada.tracks[name].current for name in ("Wind", "Grit", "Ki", "Luck")))
    assert filled == [0, 1, 3, 6, 10]


def test_back_does_not_give_a_lost_turn_back():
    arena = Arena()
    arena.npc("Orc")
    ada = arena.player("Ada", "HP 30\nAxe: attack")
    arena.npc("Imp")
    arena.next()
    arena.give(ada, "Paralyzed", 1)
    arena.next()
    arena.do(GoBack())
    assert (arena.acting, labels(ada), arena.offered()) == (ada, [], [])
