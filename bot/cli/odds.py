"""`ringside odds`: the mean, range and distribution of a roll."""

import argparse
import json

from bot.cli.roll import add_dice_argument
from rules.dice import parse_single
from rules.dice.odds import Odds, odds_of

_ROWS = 40
_BAR_WIDTH = 40


def configure(parser: argparse.ArgumentParser) -> None:
    add_dice_argument(parser)
    parser.add_argument("--target", type=int, help="also give the chance of this number or more")
    parser.add_argument("--json", action="store_true", help="print the mean, min and max as JSON")


def run(options: argparse.Namespace) -> int:
    request = parse_single(" ".join(options.dice))
    expression = request.expression
    if options.target is None:
        options.target = request.target
    odds = odds_of(expression)
    if options.json:
        print(json.dumps(_summary(odds, options.target)))
        return 0
    print(f"{expression}: {odds.summary}")
    if notes := expression.notes:
        print("; ".join(notes))
    print(odds.accuracy)
    if options.target is not None:
        print(f"{options.target} or more: {odds.in_words(odds.at_least(options.target))}")
    bands = odds.bands(_ROWS)
    tallest = max(band.chance for band in bands)
    width = max(len(str(band)) for band in bands)
    for band in bands:
        bar = "#" * round(_BAR_WIDTH * band.chance / tallest)
        print(f"{band!s:>{width}} {band.chance:7.2%} {bar}".rstrip())
    return 0


def _summary(odds: Odds, target: int | None) -> dict[str, float | None]:
    summary = {"mean": round(odds.mean, 4) or 0.0, "min": odds.minimum, "max": odds.maximum}
    if target is not None:
        summary["chance"] = round(odds.at_least(target), 6)
    if odds.samples:
        summary["estimated"] = True
    return summary
