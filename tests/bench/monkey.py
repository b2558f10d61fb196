"""The monkey's long run: `python -m tests.bench.monkey [INTERACTIONS [SEED]]`."""

import argparse
import asyncio
import gc
import logging
import signal
import sys
from contextlib import nullcontext, suppress
from time import process_time

from tests.support.browser import scripted_table
from tests.support.monkey import Monkey
from tests.support.monkey.flaws import FLAWS
from tests.support.monkey.twins import play_twins

_ROUNDS_OF_TWINS = 60


async def run(interactions, seed, twins, flaw):
    """Return whether a fault was found. With a flaw, the first one ends the run."""
    logging.getLogger().addHandler(logging.NullHandler())
    task = asyncio.current_task()
    # Ctrl-C is ignored in the background, so SIGTERM too ends the run with its report.
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)

    def tell(fault):
        print(fault, end="\n\n", flush=True)
        if flaw:
            task.cancel()

    with FLAWS[flaw]() if flaw else nullcontext():
        among_twins = round(interactions * twins)
        faults = await _play_twins(among_twins, seed, tell) if among_twins else 0
        if interactions > among_twins:
            faults += await _play(interactions - among_twins, seed, tell)
    return bool(faults)


async def _play_twins(interactions, seed, tell):
    played = pairs = found = 0
    try:
        while played < interactions:
            faults, count = await play_twins(f"{seed} {pairs}", _ROUNDS_OF_TWINS)
            played, pairs, found = played + count, pairs + 1, found + len(faults)
            for fault in faults:
                tell(fault)
    finally:
        print(f"{played:,} interactions in {pairs} pairs of twin games, with {found} faults")
    return found


async def _play(interactions, seed, tell):
    async with scripted_table() as table:
        monkey = Monkey(table, seed)

        def between_games():
            # Or going through all that the simulation keeps would be taken for a slow step.
            gc.collect()
            gc.freeze()
            print(f"{monkey.watch.interactions:,} after {process_time():.0f} s", file=sys.stderr)

        try:
            await monkey.play(interactions, tell, between_games)
        finally:
            report(monkey)
    return len(monkey.faults)


def report(monkey):
    """Also of a run that is cut short."""
    watch, targets = monkey.watch, monkey.targets
    tried, done = (sum(count[it] for it in targets) for count in (monkey.tried, monkey.done))
    print(f"{watch.interactions:,} interactions, after {process_time():.0f} s of CPU")
    print(f"{1 - done / tried:.0%} refused; {watch.secrets.planted} secrets planted")
    print("Compared:", ", ".join(f"{n:,} {name}" for name, n in watch.results.checked.items()))
    print(f"Slowest: {watch.slowest[0]:.2f} s on the event loop, for {watch.slowest[1]}")
    print(f"Of {len(targets)} commands, context menus, autocompletes (?) and actions:")
    print("  never tried:", ", ".join(monkey.never_tried()) or "none")
    for target in monkey.always_refused():
        print(f"  always refused: {target}, last with {monkey.refusals.get(target, '')[:120]!a}")
    print(f"{len(monkey.faults)} faults")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("interactions", type=int, nargs="?", default=10_000)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    parser.add_argument("--twins", type=float, default=0.15, help="the share for twin games")
    parser.add_argument("--flaw", choices=FLAWS, help="put back a fault, which it should find")
    with suppress(asyncio.CancelledError, KeyboardInterrupt):
        return asyncio.run(run(**vars(parser.parse_args())))
    return "Cut short"


if __name__ == "__main__":
    sys.exit(main())
