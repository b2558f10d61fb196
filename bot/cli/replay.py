"""`ringside replay`: tells saved fights again, or prints how they stand."""

import argparse
import json
from pathlib import Path

from bot.cli.files import add_file_arguments, for_each_file, read_file
from rules.fights.provable import verify
from rules.fights.records import Replay, replay
from rules.saved_files import read_json_object
from rules.systems import SYSTEMS


def configure(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser, "a fight record")
    parser.add_argument(
        "--verify", action="store_true", help="check every die against the fight's revealed seed"
    )


def run(options: argparse.Namespace) -> int:
    def report(path: Path) -> str:
        record = read_json_object(read_file(path))
        fight = replay(record, SYSTEMS, told=not options.json)
        if not options.verify:
            return json.dumps(fight.summary) if options.json else _story(path, fight)
        proof = verify(record, fight.dice)
        commitments = [seed.commitment for seed in proof.seeds]
        if options.json:
            verified = {"dice": proof.dice_count, "commitments": commitments}
            return json.dumps(fight.summary | {"verified": verified})
        return (
            f"{_story(path, fight)}\nVerified all {proof.dice_count} dice. "
            f"The fight should have opened with this hash: {', then '.join(commitments)}\n"
        )

    return for_each_file(options.files, report)


def _story(path: Path, fight: Replay) -> str:
    lines = [f"== {path} =="]
    for line in fight.story:
        lines.append(f"\n{line.text}" if line.tone == "round" else line.text)
        lines += [f"    {sums}" for sums in line.arithmetic.splitlines()]
    standing = fight.system.standing(fight.state)
    if standing.decider:
        lines.append(f"\nUnfinished: {standing.decider.name} is next, in round {standing.round}.")
    return "\n".join(lines) + "\n"
