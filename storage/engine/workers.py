"""The threads and processes on which all blocking work runs, so that the event loop stays free."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from storage.engine.worker_process import WorkerProcess

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

SERVER: ContextVar[int | None] = ContextVar("server", default=None)
"""The id of the server whose request is being handled."""
_IN_TRANSACTION: ContextVar[asyncio.Task[Any] | None] = ContextVar("transaction", default=None)


@contextmanager
def out_of_reach() -> Iterator[None]:
    """Around a transaction: if it waited for a worker, every other writer would wait too."""
    before = _IN_TRANSACTION.get()
    _IN_TRANSACTION.set(asyncio.current_task())
    try:
        yield
    finally:
        _IN_TRANSACTION.set(before)


class Busy(Exception):
    """A job's turn did not come within its patience, so it was not run."""


class FairQueue:
    """One job at a time. Servers take turns, however many jobs each of them has waiting."""

    def __init__(self) -> None:
        self._running = asyncio.Lock()
        self._by_server: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()
        self._loop: asyncio.AbstractEventLoop | None = None

    @property
    def busy(self) -> bool:
        return self._running.locked()

    @asynccontextmanager
    async def turn(self, patience: float | None = None) -> AsyncIterator[None]:
        if self._loop is not (loop := asyncio.get_running_loop()):  # A lock serves one loop.
            self._loop, self._running = loop, asyncio.Lock()
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(patience):
                    own = self._by_server.setdefault(SERVER.get(), asyncio.Lock())
                    await held.enter_async_context(own)
                    await held.enter_async_context(self._running)
            except TimeoutError:
                raise Busy from None
            yield


class Worker:
    def __init__(self, name: str, threads: int | None = 1) -> None:
        """One thread by default, since each takes a share of the interpreter from the loop."""
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._queue = FairQueue() if threads == 1 else None

    async def run(
        self,
        work: Callable[[*Arguments], Result],
        *arguments: *Arguments,
        patience: float | None = None,
    ) -> Result:
        """Raises `Busy` if the job has waited `patience` seconds to begin."""
        if _IN_TRANSACTION.get() is asyncio.current_task():
            raise RuntimeError("A transaction must not wait for a worker")
        async with self._queue.turn(patience) if self._queue else nullcontext():
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._executor, self._call, work, arguments)

    def _call(self, work: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
        return work(*arguments)


class ProcessWorker(Worker):
    """Takes a module's function, and arguments and a result that can be pickled.

    Once `isolated`, it runs them in a process, which shares no interpreter and can be stopped.
    """

    def __init__(self, name: str, seconds: float, megabytes: int = 1000) -> None:
        super().__init__(name)
        self.seconds = seconds
        self.isolated = False
        self._process = WorkerProcess(megabytes)

    def stop(self) -> None:
        self._process.stop()

    def _call(self, work: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
        if not self.isolated:
            return work(*arguments)
        return self._process.call(work, arguments, self.seconds)


GENERAL = Worker("general", threads=None)
"""For small jobs, which therefore never queue behind a big one."""
SLOW = Worker("slow")
"""For long sums, so that however many are asked for, play keeps most of the processor."""
WHOLE_GAMES = Worker("whole games")
"""For exporting, importing and erasing."""
PICTURES = ProcessWorker("pictures", seconds=30)
FILES = ProcessWorker("files", seconds=30, megabytes=500)
"""For reading what users upload."""
AUTOPILOT = ProcessWorker("autopilot", seconds=30)
"""For NPCs' decisions and for win chances."""
FORECASTS = ProcessWorker("forecasts", seconds=30)
"""For simulated battles, which would otherwise keep an NPC's decision waiting."""
PROCESS_WORKERS = PICTURES, FILES, AUTOPILOT, FORECASTS
