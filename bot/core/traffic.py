"""The interactions in hand: each user's share of them, and what a shutdown must wait for."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

import discord

from bot.core.replies import acknowledge
from rules.refusal import Refusal

RUNNING_PER_USER = 2
"""Fewer than Python's worker threads, of which there are at least five."""
IN_HAND_PER_USER = 50
_LONG_QUEUE = 5
"""Past this a request is acknowledged at once, or a flood's deadlines would fall together."""
_DIRECT_MESSAGES_PER_MINUTE = 20
_GRACE_SECONDS = 5


@dataclass(slots=True)
class Handling:
    interaction: discord.Interaction[Any]
    fault: Exception | None = None
    seconds: float = 0

    @property
    def name(self) -> str:
        """The command or action, with nothing that the user typed."""
        if self.interaction.command:
            return f"/{self.interaction.command.qualified_name}"
        payload: dict[str, Any] = dict(self.interaction.data or {})
        return str(payload.get("custom_id", "unknown")).partition(":")[0]

    @property
    def outcome(self) -> Literal["done", "refused", "failed"]:
        if self.fault is None:
            return "done"
        return "refused" if isinstance(self.fault, Refusal) else "failed"


@dataclass(slots=True)
class _Queue:
    running: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(RUNNING_PER_USER))
    in_hand: int = 0


class Traffic:
    def __init__(self) -> None:
        self.watchers: list[Callable[[Handling], None]] = []
        """Each is told of every interaction when its handler ends."""
        self._tasks: set[asyncio.Task[Any]] = set()
        self._queues: dict[int, _Queue] = {}
        self._direct_messages = discord.app_commands.Cooldown(_DIRECT_MESSAGES_PER_MINUTE, 60)

    @asynccontextmanager
    async def turn_of(self, interaction: discord.Interaction[Any]) -> AsyncIterator[None]:
        """A user's requests queue behind their own, so one who awaits answers is never refused."""
        with self._in_hand(interaction.user.id) as queue:
            if queue.in_hand > IN_HAND_PER_USER:
                raise Refusal(
                    "I am still working through your earlier requests, so I skipped this one. "
                    "Try it again when they are answered."
                )
            if queue.in_hand > _LONG_QUEUE:
                await acknowledge(interaction)
            async with queue.running:
                yield

    async def admit_autocomplete(self, interaction: discord.Interaction[Any]) -> bool:
        """Holds the user's turn until this task ends. A flood is dropped, as none can wait."""
        task, held = asyncio.current_task(), ExitStack()
        assert task is not None
        task.add_done_callback(lambda _: held.close())
        queue = held.enter_context(self._in_hand(interaction.user.id))
        if queue.in_hand > _LONG_QUEUE:
            return False
        await queue.running.acquire()
        held.callback(queue.running.release)
        return True

    @contextmanager
    def _in_hand(self, user_id: int) -> Iterator[_Queue]:
        queue = self._queues.setdefault(user_id, _Queue())
        queue.in_hand += 1
        try:
            yield queue
        finally:
            queue.in_hand -= 1
            if not queue.in_hand:
                del self._queues[user_id]

    def may_write_directly(self) -> bool:
        """Answers fail most when Discord or the bot is swamped, which apologies must not worsen."""
        return self._direct_messages.update_rate_limit() is None

    @contextmanager
    def handling(self, interaction: discord.Interaction[Any]) -> Iterator[Handling]:
        handling, began = Handling(interaction), time.perf_counter()
        task = asyncio.current_task()
        assert task is not None
        self._tasks.add(task)
        try:
            yield handling
        finally:
            self._tasks.discard(task)
            handling.seconds = time.perf_counter() - began
            for watcher in self.watchers:
                watcher(handling)

    async def finish(self) -> None:
        """Give the handlers that are running a moment to answer, then cancel what is left."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=_GRACE_SECONDS)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
