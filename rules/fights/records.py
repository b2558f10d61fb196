"""Referees a saved fight again, decision by decision and die by die."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from json import dumps
from typing import Any

from rules.fights.system import AnySystem, Line
from rules.names import shortened
from rules.randomness import Dice, RecordingDice, ScriptedDice
from rules.refusal import Refusal, placed
from rules.saved_files import Json

RECORD_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Replay:
    system: AnySystem
    state: Any
    story: list[Line]
    dice: list[tuple[int, int]]
    """The sides and the face of every die, in order."""

    @property
    def summary(self) -> Json:
        return self.system.summary(self.state)


def replay(record: Json, systems: Mapping[str, AnySystem], *, told: bool = False) -> Replay:
    """The fight after its last step, with commentary if `told`. A refusal names the step."""
    rolled: list[tuple[int, int]] = []
    with placed("before step 1"):
        system = system_of(record, systems)
        steps = record.get("steps", [])
        if not isinstance(steps, list):
            raise Refusal("steps must be a list")
        with rolling_exactly(record.get("dice", []), rolled) as dice:
            state, events = system.begin(setup_of(record), dice)
    story = system.tell(state, events, 0) if told else []

    for number, step in enumerate(steps, start=1):
        with placed(f"step {number}"):
            if not isinstance(step, dict):
                raise Refusal("a step must be an object with by, move and dice")
            with rolling_exactly(step.get("dice", []), rolled) as dice:
                events = system.play_step(state, step, dice)
            if step.get("expect") is not None:
                _check_expected(step["expect"], system.summary(state), "expect")
        if told:
            story += system.tell(state, events, number)
    return Replay(system, state, story, rolled)


def setup_of(record: Json) -> Json:
    return {key: value for key, value in record.items() if key not in ("dice", "steps")}


def system_of(record: Json, systems: Mapping[str, AnySystem]) -> AnySystem:
    version, name = record.get("format"), record.get("system")
    if version != RECORD_FORMAT or isinstance(version, bool):
        raise Refusal(f"format is {_shown(version)}; this release reads format {RECORD_FORMAT}")
    if not isinstance(name, str) or name not in systems:
        raise Refusal(f"system is {_shown(name)}; it must be {' or '.join(systems)}")
    return systems[name]


@contextmanager
def rolling_exactly(faces: object, rolled: list[tuple[int, int]]) -> Iterator[Dice]:
    """Dice that show these faces, every one of which must be used. They are added to `rolled`."""
    if not isinstance(faces, list) or any(type(face) is not int for face in faces):
        raise Refusal("dice must be a list of whole numbers")
    script = ScriptedDice(faces)
    dice = RecordingDice(script)
    yield dice
    if script.left_over:
        raise Refusal(f"dice are left over: {_shown(script.left_over)}")
    rolled += zip(dice.sides, dice.faces, strict=True)


def _check_expected(expected: object, actual: object, path: str) -> None:
    """Only the keys that a record chose to expect are compared."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, value in expected.items():
            if key not in actual:
                raise Refusal(f"{path}.{key} is not part of the summary")
            _check_expected(value, actual[key], f"{path}.{key}")
    elif expected != actual or isinstance(expected, bool) != isinstance(actual, bool):
        raise Refusal(f"{path} is {_shown(expected)}, but the rules give {_shown(actual)}")


def _shown(value: object) -> str:
    return shortened(dumps(value, ensure_ascii=False), 80)
