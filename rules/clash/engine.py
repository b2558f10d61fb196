"""Applies decisions to a clash. Dice are rolled before anything changes."""

from dataclasses import replace

from rules.clash import contest
from rules.clash.decisions import (
    AddFighter,
    Answer,
    BreakFree,
    Concede,
    Decision,
    Declare,
    DropClaim,
    FullDamage,
    GainMomentum,
    GmRuling,
    Lift,
    LoseTurn,
    Overrule,
    Seize,
    SetStandingAnswer,
    Settle,
)
from rules.clash.events import (
    Declared,
    Disputed,
    Event,
    Hurt,
    Rolled,
    RoundBegan,
    Seized,
    Struggled,
    TurnLost,
    Won,
)
from rules.clash.legality import check, energy_cost
from rules.clash.state import OUT_AT, Advantage, Clash, Exchange, Fighter
from rules.randomness import Dice


def apply(clash: Clash, decision: Decision, dice: Dice) -> list[Event]:
    check(clash, decision)
    answer = final_answer(clash, decision)
    if answer is None:
        return _take(clash, decision, dice)
    declared = _with_scenery_named(clash, decision) if isinstance(decision, Declare) else None
    rolled = _roll(clash, declared or clash.open_exchange.declared, answer, dice)
    events = [] if isinstance(decision, Answer) else _take(clash, decision, dice)
    return events + _resolve(clash, rolled)


def final_answer(clash: Clash, decision: Decision) -> Answer | None:
    """The defender's answer, if this decision settles it and so sets the dice rolling."""
    match decision:
        case Declare(target=target, claim=False):
            return _standing_answer(clash.named(target))
        case Answer() if decision.bare or not clash.open_exchange.declared.claim:
            return decision
        case DropClaim() | Settle(upheld=False):
            return clash.open_exchange.disputed_with
        case Settle(upheld=True):
            return Answer()
        case Overrule("defender", trait):
            return Answer(trait)
        case SetStandingAnswer(by, answer) if clash.phase == "answer":
            declared = clash.open_exchange.declared
            return answer if declared.target == by and not declared.claim else None
    return None


def concession(clash: Clash, name: str) -> Decision:
    """Giving up, unless a blow that has already landed settles the matter first."""
    if clash.phase == "seize" and name in (clash.attacker.name, clash.defender.name):
        landed = clash.copy()
        _land(landed, clash.open_exchange.damage)
        if landed.winner is not None or not landed.named(name).active:
            return FullDamage()
    return Concede(name)


def _standing_answer(defender: Fighter) -> Answer | None:
    answer = defender.standing_answer
    if answer is None or {answer.trait, answer.external} & defender.shut_off:
        return None
    return answer


def _take(clash: Clash, decision: Decision, dice: Dice) -> list[Event]:
    """Everything that a decision does, apart from rolling an exchange."""
    match decision:
        case Declare():
            clash.exchange = Exchange(_with_scenery_named(clash, decision))
            return [Declared(clash.attacker.name, clash.exchange.declared)]
        case Answer():
            clash.exchange = replace(clash.open_exchange, disputed_with=decision)
            return [Disputed(clash.defender.name, decision)]
        case Seize():
            return _seize(clash, decision)
        case FullDamage():
            return _land(clash, clash.open_exchange.damage)
        case BreakFree():
            return _break_free(clash, decision, dice)
        case LoseTurn():
            return [TurnLost(clash.attacker.name), *_end_turn(clash)]
        case Concede():
            return _concede(clash, decision)
    _adjust(clash, decision)
    return [decision]


def _adjust(
    clash: Clash, decision: DropClaim | SetStandingAnswer | GainMomentum | GmRuling
) -> None:
    """The decisions that leave the turn where it is."""
    match decision:
        case SetStandingAnswer(by, answer):
            clash.named(by).standing_answer = answer
        case GainMomentum(by, count):
            clash.named(by).momentum += count
        case Overrule("attacker", trait):
            declared = replace(clash.open_exchange.declared, trait=trait, knacks=0)
            clash.exchange = replace(clash.open_exchange, declared=declared)
        case Lift(target, advantage):
            _release(clash.named(target), advantage)
        case AddFighter(entrant):
            place = sum(fighter.hero.speed >= entrant.speed for fighter in clash.fighters)
            clash.fighters.insert(place, Fighter.entering(entrant))
            clash.turn += place <= clash.turn


def _with_scenery_named(clash: Clash, declared: Declare) -> Declare:
    if declared.scenery and declared.wrecks is None and clash.scenery:
        return replace(declared, wrecks=clash.scenery[0])
    return declared


def _roll(clash: Clash, declared: Declare, answer: Answer, dice: Dice) -> Rolled:
    hero, rules = clash.attacker.hero, clash.house_rules
    bonuses = contest.attack_bonuses(clash.attacker, declared)
    attack = contest.roll_trait(declared.trait, hero.die(declared.trait), bonuses, dice)
    defence = contest.roll_answer(clash.named(declared.target).hero, answer, dice)

    total = contest.counted(hero.form, attack.low, attack.high, defence.high) + attack.extra
    margin = total - defence.total
    damage = gained = 0
    if declared.move == "build":
        gained = contest.momentum_gained(rules, margin)
    elif margin > 0:
        damage = contest.damage_dealt(rules, hero.deadly, margin, defence.total)
    elif contest.grazes(hero.form, attack.low, defence.low):
        damage = contest.GRAZE_DAMAGE
    return Rolled(hero.name, declared, attack, defence, total, damage, gained)


def _resolve(clash: Clash, rolled: Rolled) -> list[Event]:
    attacker, target, declared = clash.attacker, clash.defender, rolled.declared
    attacker.energy -= energy_cost(attacker.hero, declared)
    attacker.momentum = 0 if declared.unleash else attacker.momentum + declared.buy + rolled.gained
    if declared.scenery and declared.wrecks and clash.scenery:
        clash.wrecked += (declared.wrecks,)
        clash.scenery = tuple(piece for piece in clash.scenery if piece != declared.wrecks)

    survives_a_hold = target.damage + rolled.damage - 1 < OUT_AT
    if rolled.damage and survives_a_hold and (target.usable_traits or target.usable_external):
        clash.exchange = Exchange(declared, damage=rolled.damage)
        return [rolled]
    return [rolled, *_land(clash, rolled.damage)]


def _seize(clash: Clash, seize: Seize) -> list[Event]:
    attacker, target, exchange = clash.attacker, clash.defender, clash.open_exchange
    die = attacker.hero.die(exchange.declared.trait)
    advantage = Advantage(seize.advantage, attacker.name, die, tuple(dict.fromkeys(seize.traits)))
    target.held_by += (advantage,)
    return [Seized(target.name, advantage), *_land(clash, exchange.damage - 1)]


def _land(clash: Clash, damage: int) -> list[Event]:
    """Make the exchange final."""
    target = clash.defender
    target.damage += damage
    pain = damage if clash.house_rules.pain_momentum and target.active else 0
    target.momentum += pain
    hurt: list[Event] = [Hurt(target.name, damage, target.damage, pain)] if damage else []
    return hurt + _end_turn(clash)


def _break_free(clash: Clash, attempt: BreakFree, dice: Dice) -> list[Event]:
    fighter = clash.attacker
    advantage = fighter.advantage(attempt.advantage)
    roll = contest.roll_off(fighter.hero, Answer(attempt.trait), advantage.die, dice)
    if roll.won:
        _release(fighter, advantage.name)
    return [Struggled(fighter.name, advantage, roll), *_end_turn(clash)]


def _release(fighter: Fighter, advantage: str) -> None:
    fighter.held_by = tuple(held for held in fighter.held_by if held.name != advantage)


def _concede(clash: Clash, decision: Concede) -> list[Event]:
    fighter = clash.named(decision.by)
    events: list[Event] = []
    if clash.exchange and (fighter is clash.attacker or fighter is clash.defender):
        if clash.exchange.damage:
            events = _land(clash, clash.exchange.damage)
        clash.exchange = None
    if clash.winner is not None:
        return events
    fighter.conceded = True
    events.append(decision)
    if fighter is clash.attacker or clash.winner is not None:
        events += _end_turn(clash)
    return events


def _end_turn(clash: Clash) -> list[Event]:
    clash.exchange = None
    if (winner := clash.winner) is not None:
        return [Won(winner)]
    events: list[Event] = []
    while True:
        clash.turn = (clash.turn + 1) % len(clash.fighters)
        if clash.turn == 0:
            clash.round += 1
            events.append(RoundBegan(clash.round))
        if clash.attacker.active:
            return events
