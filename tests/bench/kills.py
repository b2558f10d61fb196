"""Kills the bot during play and audits every game: `python -m tests.bench.kills`."""

import argparse
import asyncio
import shutil
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from tests.support.kills.evening import Report, evening_of_kills
from tests.support.kills.hasty import FLAWS

KILLS_PER_DATABASE = 25


async def run(report, kills, seed, flaw):
    """Ctrl-C or SIGTERM ends it early."""
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, asyncio.current_task().cancel)
    began = time.monotonic()
    for done in range(0, kills, KILLS_PER_DATABASE):
        if done:
            print(f"{done} of {kills} kills in {time.monotonic() - began:.0f} s", flush=True)
        folder, count = Path(tempfile.mkdtemp()), min(KILLS_PER_DATABASE, kills - done)
        try:
            await evening_of_kills(folder, count, f"{seed} {done}", flaw, report)
        finally:
            if not report.faults:
                shutil.rmtree(folder)
        if report.faults:
            report.faults.append(f"The database is kept in {folder}")
            return


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--flaw", choices=FLAWS, help="plant a bug, which the audit should find")
    options, report = parser.parse_args(), Report()
    try:
        with suppress(asyncio.CancelledError):
            asyncio.run(run(report, **vars(options)))
    finally:
        print(", ".join(f"{count:,} {name}" for name, count in report.counts.items()))
    if waits := report.recoveries:
        print(f"From ready to all shown: median {median(waits):.1f} s, longest {max(waits):.1f} s")
    kills = report.counts["kills"]
    print("\n".join(report.faults) or f"No faults in {kills} of {options.kills} kills")
    return bool(report.faults) or kills < options.kills


if __name__ == "__main__":
    sys.exit(main())
