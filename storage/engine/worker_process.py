"""A process that runs one job at a time, within limits of time and memory.

A pool would put three more threads between a press and its job, and cannot stop one job.
"""

import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from rules.refusal import Refusal

Result = TypeVar("Result")


class WorkerProcess:
    """Started by its first job, and again by the next one after it is stopped or dies."""

    def __init__(self, megabytes: int) -> None:
        self._megabytes = megabytes
        self._process: BaseProcess | None = None

    def call(
        self, work: Callable[..., Result], arguments: tuple[Any, ...], seconds: float
    ) -> Result:
        if self._process is None or not self._process.is_alive():
            self._start()
        try:
            self._pipe.send((work, arguments))
            if not self._pipe.poll(seconds):
                self.stop()
                raise Refusal(f"That took over {seconds:g} seconds, so I stopped it.")
            outcome: tuple[Result, Exception | None] = self._pipe.recv()
        except (EOFError, OSError) as fault:
            self.stop()
            raise RuntimeError("A worker's process has died") from fault
        result, raised = outcome
        if isinstance(raised, MemoryError):
            self.stop()
            raise Refusal(f"That took over {self._megabytes:,} MB of memory, so I stopped it.")
        if raised:
            raise raised
        return result

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
        self._process = None

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, self._megabytes), daemon=True)
        self._process.start()
        theirs.close()


def _serve(pipe: Connection, megabytes: int) -> None:
    """Leaves Ctrl-C and the processor to the bot, and ends quietly when the bot has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Or NumPy would set memory aside for every core.
    if sys.platform != "win32":
        os.nice(10)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The host has set a lower limit.
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 10**6,) * 2)
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_outcome(*pipe.recv()))


def _outcome(work: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, Exception | None]:
    try:
        return work(*arguments), None
    except Exception as fault:
        if not isinstance(fault, Refusal | MemoryError):
            fault.add_note(traceback.format_exc())  # Pickling drops the traceback.
        return None, fault
