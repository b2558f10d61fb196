"""Readies a process that does nothing but run the bot, so that no player waits on Python itself."""

import asyncio
import gc
import sys

from storage.engine import workers

_SWITCH_SECONDS = 0.001


def tune_threads() -> None:
    # While a worker thread runs, the event loop waits this long after each system call that it
    # makes, which is dozens of times in a move. Python's own 5 ms would add up to a visible lag.
    sys.setswitchinterval(_SWITCH_SECONDS)
    for worker in workers.PROCESS_WORKERS:
        worker.isolated = True


def new_fast_loop() -> asyncio.AbstractEventLoop:
    """uvloop takes about an eighth off the cost of a move."""
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


def freeze_loaded_objects() -> None:
    """What is loaded by now stays for good, and a full collection would stop play to scan it."""
    gc.freeze()
