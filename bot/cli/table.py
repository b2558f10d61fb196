"""`ringside table`: shows how a file of random tables is read, without importing it."""

import argparse
import json
from pathlib import Path

from bot.cli.files import add_file_arguments, for_each_file, read_file
from rules.dice.odds import percent
from rules.tables.links import plain
from rules.tables.readers import MAX_FILE_BYTES, Reading, read_tables


def configure(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(
        parser, "Markdown, CSV, Excel, text, HTML, or an export from Foundry, Roll20 or Datasworn"
    )


def run(options: argparse.Namespace) -> int:
    def report(path: Path) -> str:
        reading = read_tables(read_file(path, MAX_FILE_BYTES), path.name)
        return _as_json(reading) if options.json else _as_text(reading)

    return for_each_file(options.files, report)


def _as_json(reading: Reading) -> str:
    tables = [
        {
            "name": table.name,
            "die": table.die,
            "entries": [
                {"text": plain(entry.text), "chance": float(chance)}
                for entry, chance in zip(table.entries, table.chances(), strict=True)
            ],
        }
        for table in reading.tables
    ]
    return json.dumps({"tables": tables, "warnings": reading.warnings})


def _as_text(reading: Reading) -> str:
    lines = []
    for table in reading.tables:
        lines.append(f"{table.name} ({table.die}{'' if table.repeats else ', no repeats'})")
        width = max(len(entry.rolls) for entry in table.entries)
        for entry, chance in zip(table.entries, table.chances(), strict=True):
            text = entry.text.replace("\n", " / ")
            lines.append(f"  {entry.rolls:>{width}}  {percent(float(chance)):>7}  {text}")
        lines.append("")
    return "\n".join([*lines, *(f"Warning: {warning}" for warning in reading.warnings)]).rstrip()
