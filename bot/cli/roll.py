"""`ringside roll`: rolls dice in a terminal."""

import argparse
import json
from random import Random

from rules.dice import parse_requests
from rules.randomness import RandomDice


def add_dice_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dice", metavar="EXPR", nargs="+", help="dice notation, such as 4d6kh3")


def configure(parser: argparse.ArgumentParser) -> None:
    add_dice_argument(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON line per roll")
    parser.add_argument("--seed", type=int, help="the same seed gives the same dice")


def run(options: argparse.Namespace) -> int:
    dice = RandomDice(Random(options.seed))
    for request in parse_requests(" ".join(options.dice)):
        expression, label = request.expression, request.label
        if not options.json and (notes := expression.notes):
            print(f"{expression}: {'; '.join(notes)}")
        for _ in range(request.repeats):
            roll = expression.roll(dice)
            verdict = request.verdict(roll.total)
            if options.json:
                read: dict[str, object] = {"expression": str(expression), "label": label}
                if request.target is not None:
                    read |= {"target": request.target, "reached": roll.total >= request.target}
                print(json.dumps({**read, "total": roll.total, "faces": roll.faces}))
            else:
                line = f"{label}{': ' if label else ''}{roll.breakdown} = {roll.total}"
                print(f"{line}, which {verdict}" if verdict else line)
    return 0
