"""`ringside rulebook`: checks a rulebook and shows the odds of its examples."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from bot.cli.files import add_file_arguments, for_each_file, read_file
from rules.combat.odds import example_odds
from rules.refusal import placed
from rules.rulebooks.reader import SHIPPED, read_rulebook, shipped
from rules.saved_files import read_text


def configure(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser, f"a TOML file, or {', '.join(SHIPPED)}")


def run(options: argparse.Namespace) -> int:
    def report(path: Path) -> str:
        is_shipped = str(path) in SHIPPED and not path.is_file()
        book = shipped(str(path)) if is_shipped else read_rulebook(read_text(read_file(path)))
        examples = []
        for number, example in enumerate(book.examples, 1):
            with placed(f"examples[{number}]"):
                examples.append((example.name, example_odds(book, example)))
        if options.json:
            return json.dumps(
                {"examples": [{"name": name, **asdict(it.rounded())} for name, it in examples]}
            )
        kinds = ", ".join(it.name for it in book.kinds.values())
        lines = (f"\n{name}\n  {odds}" for name, odds in examples)
        return "\n".join([f"{book.name} has no faults. Its kinds of action: {kinds}.", *lines])

    return for_each_file(options.files, report)
