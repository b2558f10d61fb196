"""Makes what a message can do without, such as its picture, but only while there is time."""

import logging
from collections.abc import Callable
from typing import TypeVar

from storage.engine import workers
from storage.engine.database import Database

_log = logging.getLogger(__name__)

Result = TypeVar("Result")

MOST_IN_HAND = 8
MOST_WRITERS_WAITING = 16
PATIENCE_SECONDS = 0.5
_MOST_WAITING_IF_COSTLY = 1
_PATIENCE_IF_COSTLY = 0.15


class OptionalWork:
    def __init__(
        self, database: Database, worker: workers.Worker = workers.SLOW, *, costly: bool = False
    ) -> None:
        """`costly` work is the first to be left out, which leaves the processor to the rest."""
        self._database, self._worker = database, worker
        self._costly = costly
        self._in_hand = 0

    async def make(self, work: Callable[[], Result]) -> Result | None:
        """Run `work` on the worker; or give None, if that would hold up anyone's reply."""
        # Whether it is the processor or the disk that is behind, changes queue up to be committed.
        most_waiting = _MOST_WAITING_IF_COSTLY if self._costly else MOST_WRITERS_WAITING
        patience = _PATIENCE_IF_COSTLY if self._costly else PATIENCE_SECONDS
        if self._database.writers_waiting > most_waiting or self._in_hand >= MOST_IN_HAND:
            return None
        self._in_hand += 1
        try:
            return await self._worker.run(work, patience=patience)
        except workers.Busy:
            return None
        except Exception:
            _log.exception("A fault in optional work, which was left out")
            return None
        finally:
            self._in_hand -= 1
