"""Makes what a message can do without, such as its picture, but only while there is time."""

from collections.abc import Callable
from typing import TypeVar

from storage.engine import workers
from storage.engine.database import Database

Result = TypeVar("Result")

MOST_IN_HAND = 4
MOST_WRITERS_WAITING = 2
PATIENCE_SECONDS = 0.5


class OptionalWork:
    def __init__(self, database: Database, worker: workers.Worker = workers.PICTURES) -> None:
        self._database, self._worker = database, worker
        self._in_hand = 0

    async def make(self, work: Callable[[], Result]) -> Result | None:
        """Run `work` on the worker; or give None, if that would hold up anyone's reply."""
        # Whether it is the processor or the disk that is behind, changes queue up to be committed.
        if self._in_hand >= MOST_IN_HAND or self._database.writers_waiting > MOST_WRITERS_WAITING:
            return None
        self._in_hand += 1
        try:
            return await self._worker.run(work, patience=PATIENCE_SECONDS)
        except workers.Busy:
            return None
        finally:
            self._in_hand -= 1
