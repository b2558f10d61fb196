"""Clashes, as a kind of fight that can be hosted and replayed."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from rules.clash import commentary, engine, legality, records
from rules.clash.decisions import Answer, Decision, DropClaim, FullDamage, LoseTurn
from rules.clash.events import Event, RoundBegan
from rules.clash.state import Clash, Fighter
from rules.fights.system import Contender, Line, Standing, System
from rules.randomness import Dice
from rules.saved_files import Json

_SAVED = TypeAdapter(Clash)
_SAVED_VERSION = 1


class ClashSystem(System[Clash, Decision, Event]):
    name = "clash"

    def begin(self, setup: Json, dice: Dice) -> tuple[Clash, list[Event]]:
        return records.read_setup(setup), [RoundBegan(1)]

    def legal(self, state: Clash) -> list[Decision]:
        return legality.legal(state)

    def apply(self, state: Clash, decision: Decision, dice: Dice) -> list[Event]:
        return engine.apply(state, decision, dice)

    def standing(self, state: Clash) -> Standing:
        winner = state.winner
        decider = _contender(state.decider) if winner is None else None
        return Standing(state.round, tuple(map(_contender, state.fighters)), decider, winner)

    def concession(self, state: Clash, fighter: str) -> Decision:
        return engine.concession(state, fighter)

    def forgone(self, state: Clash) -> Decision:
        match state.phase:
            case "answer" if state.open_exchange.declared.claim:
                return Answer()
            case "answer":
                return Answer(legality.attack_traits(state.defender)[0])
            case "dispute":
                return DropClaim()
            case "seize":
                return FullDamage()
        return LoseTurn()

    def tell(self, state: Clash, events: Sequence[Event], variety: int) -> list[Line]:
        return commentary.tell(state, events, variety)

    def summary(self, state: Clash) -> Json:
        winner = state.winner
        return {
            "round": state.round,
            "turn": state.decider.name if winner is None else None,
            "over": winner is not None,
            "winner": winner,
            "fighters": {fighter.name: _summary(fighter) for fighter in state.fighters},
        }

    def save(self, state: Clash) -> Json:
        saved = _SAVED.dump_python(state, mode="json", exclude_defaults=True)
        return {"version": _SAVED_VERSION, **saved}

    def load(self, saved: Json) -> Clash:
        return _SAVED.validate_python(saved)

    def write_decision(self, state: Clash, decision: Decision) -> Json:
        return records.write_decision(state, decision)

    def read_decision(self, state: Clash, written: Json) -> Decision:
        return records.read_decision(state, written)

    def play_step(self, state: Clash, step: Json, dice: Dice) -> list[Event]:
        return records.play_step(state, step, dice)

    def as_steps(self, decisions: Sequence[Json]) -> list[Json]:
        return records.as_steps(decisions)

    def between_steps(self, state: Clash) -> bool:
        return state.exchange is None


def _contender(fighter: Fighter) -> Contender:
    return Contender(fighter.name, fighter.side, fighter.active)


def _summary(fighter: Fighter) -> Json:
    summary: Json = {
        "damage": fighter.damage,
        "momentum": fighter.momentum,
        "state": "active" if fighter.active else "out",
    }
    if fighter.hero.energy:
        summary["energy"] = fighter.energy
    if fighter.held_by:
        summary["shut_off"] = sorted(fighter.shut_off)
    return summary


CLASH = ClashSystem()
