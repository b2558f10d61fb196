"""Makes what a message can do without, such as its picture, but only while there is time."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from storage.engine import workers
from storage.engine.database import Database

Result = TypeVar("Result")

MOST_IN_HAND = 4
MOST_WRITERS_WAITING = 2
PATIENCE_SECONDS = 0.5


class OptionalWork:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._turn = asyncio.Lock()
        self._in_hand = 0

    async def make(self, work: Callable[[], Result]) -> Result | None:
        """Run `work` off the event loop; or give None, if that would hold up anyone's reply."""
        if self._in_hand >= MOST_IN_HAND or self._pressed_for_time:
            return None
        self._in_hand += 1
        try:
            return await self._in_turn(work)
        finally:
            self._in_hand -= 1

    @property
    def _pressed_for_time(self) -> bool:
        """Whether the processor or the disk is behind, changes queue up to be committed."""
        return self._database.writers_waiting > MOST_WRITERS_WAITING

    async def _in_turn(self, work: Callable[[], Result]) -> Result | None:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self._turn.acquire()
        except TimeoutError:
            return None
        try:
            if self._pressed_for_time:
                return None
            return await workers.PICTURES.run(work)
        finally:
            self._turn.release()
