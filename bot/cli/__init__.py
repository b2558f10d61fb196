"""The `ringside` command. Each subcommand is a module here with `configure` and `run`."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from rules.refusal import Refusal

# name: (module, summary). Only the one in use is imported, so `replay` never loads discord.py.
SUBCOMMANDS = {
    "run": ("run", "connect to Discord"),
    "try": ("practice", "open the practice table in a browser, with no token"),
    "check": ("check", "try the token, the settings and a channel against Discord"),
    "health": ("health", "check that the running bot is well"),
    "backup": ("backup", "copy the database to a file, even while the bot runs"),
    "restore": ("restore", "copy a backup or a SQLite database into SQLite or PostgreSQL"),
    "roll": ("roll", "roll dice"),
    "odds": ("odds", "work out the odds of a roll"),
    "replay": ("replay", "referee saved fights again"),
    "advise": ("advise", "show the odds and the best move in an unfinished fight"),
    "simulate": ("simulate", "play a match-up many times to see how it is balanced"),
    "rulebook": ("rulebook", "check a rulebook and show the odds of its examples"),
    "creatures": ("creatures", "show how stat blocks and sheets are read"),
    "table": ("table", "show how a file of random tables is read"),
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name in any script must not crash a terminal that cannot show it.
            stream.reconfigure(errors="backslashreplace")

    parser = argparse.ArgumentParser(
        prog="ringside", description="A Discord bot that referees live tabletop play."
    )
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (module_name, summary) in SUBCOMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if arguments and arguments[0] == name:
            module = import_module(f"{__name__}.{module_name}")
            module.configure(subparser)
            subparser.set_defaults(run=module.run)

    if arguments and arguments[0] in ("roll", "odds"):
        # argparse would take dice such as -1d4+5 for an option, unless they hold a space.
        arguments = [f"{it} " if re.match(r"-[0-9(d]", it) else it for it in arguments]
    try:
        try:
            options = parser.parse_args(arguments)
            return int(options.run(options))
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return 1
