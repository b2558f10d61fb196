"""Makes what a message can do without, such as its picture, but only while there is time."""

import asyncio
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
_SECONDS = 0.8
"""Two jobs in a row still leave time for a first answer."""


class OptionalWork:
    def __init__(
        self,
        database: Database,
        worker: workers.Worker,
        *,
        costly: bool = False,
        timed: bool = False,
    ) -> None:
        """`costly` work is the first to be left out, which leaves the processor to the rest.

        `timed` work is given up even after it has begun, as when its process is slow to start.
        """
        self._database, self._worker = database, worker
        self._costly, self._timed = costly, timed
        self._in_hand = 0

    async def make(self, work: Callable[[], Result], seconds: float = _SECONDS) -> Result | None:
        """Run `work` on the worker; or give None, if that would hold up anyone's reply."""
        # Whether it is the processor or the disk that is behind, changes queue up to be committed.
        most_waiting = _MOST_WAITING_IF_COSTLY if self._costly else MOST_WRITERS_WAITING
        patience = _PATIENCE_IF_COSTLY if self._costly else PATIENCE_SECONDS
        if self._database.writers_waiting > most_waiting or self._in_hand >= MOST_IN_HAND:
            return None
        self._in_hand += 1
        try:
            async with asyncio.timeout(seconds if self._timed else None):
                return await self._worker.run(work, patience=patience)
        except (workers.Busy, TimeoutError):
            return None
        except Exception:
            _log.exception("A fault in optional work, which was left out")
            return None
        finally:
            self._in_hand -= 1
