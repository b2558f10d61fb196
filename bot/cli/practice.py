"""`ringside try`: the real bot in a browser, with no token or Discord account."""

import argparse
import logging
import threading
import webbrowser
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli.stopping import run_until_stopped
from rules.refusal import Refusal

_NO_EXTRA = """\
The practice table needs the `try` extra. In Ringside's folder, run:

    pip install ".[try]"
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, help="listen on this port (default: any free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument(
        "--keep", metavar="FILE", type=Path, help="keep the game in this database for next time"
    )


def run(options: argparse.Namespace) -> int:
    if find_spec("simcord") is None:
        raise Refusal(_NO_EXTRA)
    logging.basicConfig(level=logging.ERROR)
    with TemporaryDirectory(prefix="ringside-") as folder:
        run_until_stopped(_serve(options.keep or Path(folder, "practice.db"), options))
    print("The practice table is closed.")
    return 0


async def _serve(database: Path, options: argparse.Namespace) -> None:
    from bot.practice.table import practice_table

    async with practice_table(f"sqlite:///{database}", options.port) as table:
        print(f"The practice table is open at {table.url}\nCtrl-C closes it.", flush=True)
        if not options.no_browser:
            # A browser that runs in the terminal does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[table.url], daemon=True).start()
        await table.wait_closed()


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)
