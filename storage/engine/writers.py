"""The queues in which a process's writers wait for their turn."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary

from sqlmodel.ext.asyncio.session import AsyncSession

Change = Callable[[AsyncSession], Awaitable[None]]


class WriterQueue:
    """Writers who take turns."""

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.shared: dict[Change, None] = {}
        """Changes that whichever of them comes first will commit, in order."""


class Writers:
    """One queue if only one can write at a time; otherwise one for each server.

    Servers never share a queue when they need not, so one that is stuck holds up no other.
    """

    def __init__(self, at_once: int) -> None:
        self._by_server = at_once > 1
        self._room = asyncio.Semaphore(at_once)
        self._queues: WeakValueDictionary[int, WriterQueue] = WeakValueDictionary()
        self.waiting = 0

    def queue_of(self, guild_id: int) -> WriterQueue:
        return self._queues.setdefault(guild_id if self._by_server else 0, WriterQueue())

    @asynccontextmanager
    async def turn(self, guild_id: int) -> AsyncIterator[None]:
        queue = self.queue_of(guild_id)
        async with AsyncExitStack() as held:
            self.waiting += 1
            try:
                await held.enter_async_context(queue.lock)
                await held.enter_async_context(self._room)
            finally:
                self.waiting -= 1
            yield
