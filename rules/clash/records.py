"""A clash as JSON: its setup, its decisions, and the steps that gather them into exchanges."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, model_validator

from rules.clash import engine
from rules.clash.decisions import (
    Concede,
    Decision,
    Declare,
    DropClaim,
    FullDamage,
    GainMomentum,
    GmRuling,
    SetStandingAnswer,
)
from rules.clash.events import Event
from rules.clash.heroes import Entrant, Name, without_nulls
from rules.clash.house_rules import HouseRules
from rules.clash.state import Clash, Fighter
from rules.fights.system import MAX_FIGHTERS
from rules.randomness import Dice
from rules.refusal import Refusal, refusing_invalid
from rules.saved_files import Json

_DECISION: TypeAdapter[Decision] = TypeAdapter(Annotated[Decision, Field(discriminator="move")])
_ANSWER_KEYS = {"against": "trait", "against_knacks": "knacks", "against_external": "external"}
_EXCHANGE_MOVES = ("attack", "build")
_STEP_MOVES = (*_EXCHANGE_MOVES, "break_free", "lose_turn", "concede", "momentum", "lift", "gm_add")


class _Setup(BaseModel):
    model_config = ConfigDict(strict=True)

    house_rules: HouseRules = HouseRules()
    fighters: list[Entrant] = Field(max_length=MAX_FIGHTERS)
    scenery: list[Name] | None = None

    @model_validator(mode="after")
    def _can_be_fought(self) -> Self:
        names = [entrant.name for entrant in self.fighters]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"two fighters are called “{name}”")
        if len({entrant.side for entrant in self.fighters}) < 2:
            raise ValueError("a clash needs fighters on at least two sides")
        return self


def read_setup(setup: Json) -> Clash:
    with refusing_invalid():
        given = _Setup.model_validate(without_nulls(setup))
    by_speed = sorted(given.fighters, key=lambda entrant: -entrant.speed)
    scenery = None if given.scenery is None else tuple(dict.fromkeys(given.scenery))
    return Clash(given.house_rules, [Fighter.entering(entrant) for entrant in by_speed], scenery)


def write_decision(clash: Clash, decision: Decision) -> Json:
    """Whichever decision sets the dice rolling also carries the answer that they roll against."""
    fields = _DECISION.dump_python(decision, mode="json", exclude_defaults=True)
    by = None if isinstance(decision, GmRuling) else clash.decider.name
    written = {"by": by, "move": decision.move, **fields}
    if isinstance(decision, Declare):
        written["trait"] = decision.trait
    if answer := engine.final_answer(clash, decision):
        written["against"] = answer.trait
        for key, field in _ANSWER_KEYS.items():
            if value := getattr(answer, field):
                written[key] = value
    return written


def read_decision(clash: Clash, written: Json) -> Decision:
    if clash.phase == "over":
        raise Refusal("The clash is over.")
    decision = _parse(written)
    out_of_turn = isinstance(decision, Concede | SetStandingAnswer | GainMomentum | GmRuling)
    if not out_of_turn and (by := written.get("by")) != clash.decider.name:
        mover = f"not {by}'s" if isinstance(by, str) else "but “by” names nobody"
        raise Refusal(f"It is {clash.decider.name}'s turn, {mover}.")
    return decision


def play_step(clash: Clash, step: Json, dice: Dice) -> list[Event]:
    if step.get("move") not in _STEP_MOVES:
        raise Refusal(f"“{step.get('move')}” is not a move in a clash: attack or build.")
    decision = read_decision(clash, step)
    events = engine.apply(clash, decision, dice)
    if not isinstance(decision, Declare):
        return events

    answer = {field: step.get(key) for key, field in _ANSWER_KEYS.items()}
    events += engine.apply(clash, _parse({**answer, "move": "answer"}, "against"), dice)
    if clash.phase == "dispute":
        events += engine.apply(clash, DropClaim(), dice)
    if (seize := step.get("seize")) is not None:
        return events + engine.apply(clash, _read_seizure(clash, seize), dice)
    if clash.phase == "seize":
        events += engine.apply(clash, FullDamage(), dice)
    return events


def _read_seizure(clash: Clash, seize: object) -> Decision:
    if not isinstance(seize, dict):
        raise Refusal("seize must be an object with advantage and traits")
    if clash.phase != "seize":
        raise Refusal("Control can be seized only after damage that leaves something to hold.")
    return _parse({**seize, "move": "seize"}, "seize")


def as_steps(decisions: Sequence[Json]) -> list[Json]:
    """Fold each exchange into one step. One whose dice were never rolled leaves no step.

    Any other step in mid-exchange goes before it, which comes to the same.
    """
    steps: list[Json] = []
    exchange: Json = {}
    for written in decisions:
        move = written["move"]
        if move in _EXCHANGE_MOVES:
            exchange = dict(written)
        elif move in _STEP_MOVES:
            steps.append(written)
        elif move == "overrule" and written["role"] == "attacker":
            exchange["trait"] = written.get("trait")
            exchange.pop("knacks", None)
        elif move in ("seize", "full_damage"):
            if move == "seize":
                exchange["seize"] = {key: written[key] for key in ("advantage", "traits")}
            steps = [*(step for step in steps if step is not exchange), exchange]
        if "against" in written:
            exchange |= _roll_fields(written)
            steps.append(exchange)
    return steps


def _roll_fields(written: Json) -> Json:
    """The answer, the dice and whatever a host has noted about them."""
    own = {"by", "move", "trait", "knacks", "external", "answer", "role", "upheld"}
    return {key: value for key, value in written.items() if key not in own}


def _parse(written: Json, subject: str = "") -> Decision:
    with refusing_invalid(subject):
        return _DECISION.validate_python(without_nulls(written))
