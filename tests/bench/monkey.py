"""The monkey's long run: `python -m tests.bench.monkey [INTERACTIONS [SEED]]`."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import suppress
from functools import partial
from time import process_time

from tests.support.browser import scripted_table
from tests.support.monkey import Monkey


async def main(interactions=10_000, seed=1):
    logging.getLogger().addHandler(logging.NullHandler())
    # Ctrl-C is ignored in the background, so SIGTERM too ends the run with its report.
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    async with scripted_table() as table:
        monkey = Monkey(table, seed)

        def between_games():
            # Or going through all that the simulation keeps would be taken for a slow step.
            gc.collect()
            gc.freeze()
            print(f"{monkey.watch.interactions:,} after {process_time():.0f} s", file=sys.stderr)

        try:
            await monkey.play(interactions, partial(print, end="\n\n", flush=True), between_games)
        finally:
            report(monkey)
    return bool(monkey.faults)


def report(monkey):
    """Also of a run that is cut short."""
    watch, targets = monkey.watch, monkey.targets
    tried, done = (sum(count[it] for it in targets) for count in (monkey.tried, monkey.done))
    print(f"{watch.interactions:,} interactions in {process_time():.0f} s of CPU")
    print(f"{1 - done / tried:.0%} refused; {watch.secrets.planted} secrets planted")
    print(f"Slowest: {watch.slowest[0]:.2f} s on the event loop, for {watch.slowest[1]}")
    print(f"Of {len(targets)} commands, context menus, autocompletes (?) and actions:")
    print("  never tried:", ", ".join(monkey.never_tried()) or "none")
    for target in monkey.always_refused():
        print(f"  always refused: {target}, last with {monkey.refusals.get(target, '')[:120]!a}")
    print(f"{len(monkey.faults)} faults")


if __name__ == "__main__":
    with suppress(asyncio.CancelledError, KeyboardInterrupt):
        sys.exit(asyncio.run(main(*map(int, sys.argv[1:]))))
    sys.exit("Cut short")
