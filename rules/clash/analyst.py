"""The odds, the coach and the autopilot of a clash."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from rules.clash import autopilot, contest, legality, odds
from rules.clash.arithmetic import bonus_text
from rules.clash.commentary import answer_text
from rules.clash.decisions import Answer, BreakFree, Decision, Declare, DropClaim, Seize
from rules.clash.odds import Forecast, Side
from rules.clash.state import OUT_AT, Clash
from rules.clash.win_chances import win_chances
from rules.fights.analyst import Analyst, Option, Strength
from rules.randomness import Dice, ScriptedDice


class ClashAnalyst(Analyst[Clash, Decision]):
    def chance(self, state: Clash, decision: Decision) -> float:
        """A move is quoted against the best answer. An answer succeeds if the move fails."""
        match decision:
            case Declare():
                forecast = _forecast(state, decision)
                return _clamped(odds.success(forecast.attack, forecast.defence))
            case Answer():
                forecast = _forecast(state, state.open_exchange.declared, decision)
                return _clamped(1 - odds.success(forecast.attack, forecast.defence))
            case DropClaim():
                exchange = state.open_exchange
                forecast = _forecast(state, exchange.declared, exchange.disputed_with)
                return _clamped(odds.success(forecast.attack, forecast.defence))
            case BreakFree(advantage, trait):
                fighter = state.attacker
                hold = Side(fighter.advantage(advantage).die)
                return odds.success(Side(fighter.hero.die(trait)), hold)
        return 1.0

    def options(self, state: Clash) -> list[Option[Decision]]:
        return [self.explain(state, decision) for decision in legality.legal(state)]

    def main_options(self, state: Clash) -> list[Option[Decision]]:
        """Each trait with all that it gets for free, and whatever the autopilot would add."""
        if state.phase == "over":
            return []
        decisions = [autopilot.choose(state, "champion", ScriptedDice(())), *_main_decisions(state)]
        return [self.explain(state, decision) for decision in dict.fromkeys(decisions)]

    def explain(self, state: Clash, decision: Decision) -> Option[Decision]:
        """An answer's damage and chance to finish are those that the defender risks."""
        chance = self.chance(state, decision)
        match decision:
            case Declare():
                title, modifiers = _describe_move(state, decision)
                damage, finish = _harm(state, decision)
            case Answer():
                title = f"Answer with {answer_text(decision)}"
                bonuses = contest.effort_bonuses(state.defender.hero, decision)
                modifiers = _modifiers(state.defender.hero.die(decision.trait), bonuses)
                damage, finish = _harm(state, state.open_exchange.declared, decision)
            case BreakFree(advantage, trait):
                title = f"Break free of “{advantage}” with {trait or 'no trait'}"
                hold = state.attacker.advantage(advantage)
                modifiers = f"d{state.attacker.hero.die(trait)} against d{hold.die}"
                damage = finish = 0.0
            case DropClaim():
                exchange = state.open_exchange
                title, modifiers = "Accept the answer", ""
                damage, finish = _harm(state, exchange.declared, exchange.disputed_with)
            case _:
                seizing = isinstance(decision, Seize)
                damage = state.open_exchange.damage - seizing
                finish = float(state.defender.damage + damage >= OUT_AT)
                title, modifiers = "Deal full damage", ""
                if isinstance(decision, Seize):
                    title = f"Seize control of {', '.join(decision.traits)}"
        return Option(decision, title, chance, modifiers, damage, 0.0, finish, _purpose(decision))

    def choose(self, state: Clash, strength: Strength, dice: Dice) -> Decision:
        return autopilot.choose(state, strength, dice)

    def win_chances(self, state: Clash) -> dict[str, float]:
        return win_chances(state)


def _purpose(decision: Decision) -> str:
    match decision:
        case Declare(unleash=True):
            return "Spend all your momentum on one huge attack. It is gone even if you miss."
        case Declare(move="build"):
            return (
                "Deal no damage, but bank a die for each point that you win by, to unleash later."
            )
        case Declare():
            return f"Deal damage now. At {OUT_AT} they are out."
        case Answer():
            return "Defend with it. Any damage shown is what you risk."
        case BreakFree():
            return "Spend your turn to get back the traits that it shuts off."
        case DropClaim():
            return "Let them defend with the trait that they named."
        case Seize():
            return "Deal 1 damage less, and they cannot use that until they break free."
    return "Bring them closer to being out."


def _main_decisions(clash: Clash) -> Iterator[Decision]:
    if clash.phase == "answer":
        for trait in (*clash.defender.usable_traits, None):
            yield legality.fullest_answer(clash.defender, trait)
    elif clash.phase == "declare":
        attacker = clash.attacker
        yield from legality.escapes(attacker)
        for foe, trait in product(clash.opponents(attacker), legality.attack_traits(attacker)):
            effort = legality.fullest_answer(attacker, trait)
            attack = Declare("attack", foe.name, trait, effort.knacks, effort.external)
            yield from (attack, replace(attack, move="build"))
            if attacker.momentum:
                yield replace(attack, unleash=True)
    else:
        yield from legality.legal(clash)


def _forecast(clash: Clash, declared: Declare, answer: Answer | None = None) -> Forecast:
    answer = answer or autopilot.best_answer(clash, declared)
    defence = odds.answering(clash.named(declared.target).hero, answer)
    return Forecast(clash.house_rules, odds.attacking(clash.attacker, declared), defence)


def _harm(clash: Clash, declared: Declare, answer: Answer | None = None) -> tuple[float, float]:
    """The expected damage, and the chance that it puts the target out."""
    if declared.move == "build":
        return 0.0, 0.0
    forecast = _forecast(clash, declared, answer)
    needed = OUT_AT - clash.named(declared.target).damage
    return odds.expected_damage(forecast), _clamped(forecast.deals(needed))


def _describe_move(clash: Clash, declared: Declare) -> tuple[str, str]:
    attacker = clash.attacker
    verb = "Unleash on" if declared.unleash else declared.move.title()
    verb += " against" if declared.move == "build" else ""
    bonuses = contest.attack_bonuses(attacker, declared)
    modifiers = _modifiers(attacker.hero.die(declared.trait), bonuses)
    modifiers += f", against {answer_text(autopilot.best_answer(clash, declared))}"
    if declared.move == "build":
        modifiers += f"; gains {odds.gains(_forecast(clash, declared)).mean:.1f} dice on average"
    means = (declared.trait or "no trait", "scenery" if declared.scenery else None, declared.power)
    return f"{verb} {declared.target} with {' and '.join(filter(None, means))}", modifiers


def _modifiers(die: int, bonuses: list[contest.Bonus]) -> str:
    return ", ".join([f"d{die}", *map(bonus_text, bonuses)])


def _clamped(chance: float) -> float:
    return min(1.0, max(0.0, chance))
