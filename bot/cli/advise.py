"""`ringside advise`: looks at an unfinished fight as a coach would."""

import argparse
import json
from pathlib import Path
from typing import Any

from bot.cli.files import add_file_arguments, for_each_file, read_file
from rules.fights.analyst import Option
from rules.fights.records import Replay, replay
from rules.randomness import RandomDice
from rules.saved_files import Json, read_json_object
from rules.systems import ANALYSTS, SYSTEMS


def configure(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser, "a fight record")


def run(options: argparse.Namespace) -> int:
    def report(path: Path) -> str:
        advice = _Advice(replay(read_json_object(read_file(path)), SYSTEMS))
        return json.dumps(advice.as_json()) if options.json else f"== {path} ==\n{advice}\n"

    return for_each_file(options.files, report)


class _Advice:
    def __init__(self, fight: Replay) -> None:
        analyst = ANALYSTS[fight.system.name]
        self._fight = fight
        self._standing = fight.system.standing(fight.state)
        self._win = analyst.win_chances(fight.state)
        self._options: list[Option[Any]] = []
        self._best = None
        if not self._standing.over:
            self._options = analyst.options(fight.state)
            # Seeded, so that the same record always gets the same advice.
            self._best = analyst.choose(fight.state, "champion", RandomDice.seeded(0))

    def as_json(self) -> Json:
        moves = [{**self._fields(each.decision), "chance": each.chance} for each in self._options]
        best = None if self._best is None else self._fields(self._best)
        return {"moves": moves, "best": best, "win": self._win}

    def _fields(self, decision: object) -> Json:
        step = self._fight.system.write_decision(self._fight.state, decision)
        return {key: value for key, value in step.items() if key != "by"}

    def __str__(self) -> str:
        standing = self._standing
        if standing.decider is None:
            result = f"{standing.winner} won" if standing.winner else "nobody won"
            return f"This fight is over: {result}."
        width = max(len(option.title) for option in self._options)
        lines = [
            f"Round {standing.round}: {standing.decider.name} is up. * is the autopilot's choice.",
            f"  {'Move':{width}}  Works  Damage  Stuns  Finishes  Roll",
        ]
        lines += [
            f"{'*' if option.decision == self._best else ' '} {option.title:{width}}"
            f"  {option.chance:5.0%}  {option.expected_damage:6.1f}  {option.stun_chance:5.0%}"
            f"  {option.finish_chance:8.0%}  {option.modifiers}"
            for option in self._options
        ]
        chances = ", ".join(f"{side} {chance:.0%}" for side, chance in self._win.items())
        return "\n".join([*lines, f"Chance of winning: {chances}"])
