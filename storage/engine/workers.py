"""The threads on which all blocking work runs, so that the event loop stays free."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


class Worker:
    def __init__(self, name: str, threads: int | None = 1) -> None:
        """One thread by default, since each takes a share of the interpreter from the loop."""
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix=name)

    async def run(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._executor, work, *arguments)


GENERAL = Worker("general", threads=None)
"""For anything that has no queue of its own."""
SLOW = Worker("slow")
"""For long sums, so that however many are asked for, play keeps most of the processor."""
AUTOPILOT = Worker("autopilot")
PICTURES = Worker("pictures")
