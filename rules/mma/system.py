"""MMA behind the interface that every kind of fight shares."""

from collections.abc import Sequence

from rules.fights.system import Contender, Line, Standing, System
from rules.mma import record_form
from rules.mma.actions import make_move
from rules.mma.commentary import tell
from rules.mma.decisions import AnyDecision, Concede, Decision
from rules.mma.events import Event, Play
from rules.mma.interventions import intervene
from rules.mma.moves import legal_moves, objection
from rules.mma.setup import Setup
from rules.mma.state import Fight, Fighter
from rules.mma.turns import advance, start_round
from rules.randomness import Dice
from rules.refusal import Refusal, refusing_invalid
from rules.saved_files import Json


class Mma(System[Fight, AnyDecision, Event]):
    name = "mma"
    can_kill = True

    def begin(self, setup: Json, dice: Dice) -> tuple[Fight, list[Event]]:
        with refusing_invalid():
            checked = Setup.model_validate(setup)
        fighters = [Fighter.entering(each, seat) for seat, each in enumerate(checked.fighters)]
        play = Play(Fight(checked.kind, checked.surface, checked.rules, fighters), dice, [])
        start_round(play)
        advance(play)
        return play.fight, play.events

    def legal(self, state: Fight) -> list[AnyDecision]:
        return [*legal_moves(state)]

    def apply(self, state: Fight, decision: AnyDecision, dice: Dice) -> list[Event]:
        play = Play(state, dice, [])
        if not isinstance(decision, Decision):
            intervene(play, decision)
        elif reason := objection(state, decision):
            raise Refusal(reason)
        else:
            make_move(play, decision)
            if decision.move != "release":
                advance(play)
        return play.events

    def standing(self, state: Fight) -> Standing:
        fighters = tuple(
            [Contender(each.name, each.side, each.in_fight) for each in state.fighters]
        )
        decider = None if state.turn is None else fighters[state.turn]
        return Standing(state.round, fighters, decider, state.winner)

    def concession(self, state: Fight, fighter: str) -> AnyDecision:
        return Concede(by=state.named(fighter).name)

    def forgone(self, state: Fight) -> AnyDecision:
        return Decision("skip")

    def tell(self, state: Fight, events: Sequence[Event], variety: int) -> list[Line]:
        return tell(state, events, variety)

    def summary(self, state: Fight) -> Json:
        return record_form.summary(state)

    def save(self, state: Fight) -> Json:
        return record_form.save(state)

    def load(self, saved: Json) -> Fight:
        return record_form.load(saved)

    def write_decision(self, state: Fight, decision: AnyDecision) -> Json:
        return record_form.write_decision(state, decision)

    def read_decision(self, state: Fight, written: Json) -> AnyDecision:
        return record_form.read_decision(state, written)


MMA = Mma()
