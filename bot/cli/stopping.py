"""One way out for Ctrl-C and SIGTERM, so that both close the client and the database."""

import asyncio
import signal
from collections.abc import Callable, Coroutine
from contextlib import suppress


def run_until_stopped(
    work: Coroutine[None, None, None],
    new_loop: Callable[[], asyncio.AbstractEventLoop] | None = None,
) -> None:
    """The first signal cancels `work`, which cleans up as it unwinds. A second ends the process."""
    with (
        suppress(asyncio.CancelledError, KeyboardInterrupt),
        asyncio.Runner(loop_factory=new_loop) as runner,
    ):
        runner.run(_stoppable(work))


async def _stoppable(work: Coroutine[None, None, None]) -> None:
    loop, task = asyncio.get_running_loop(), asyncio.ensure_future(work)
    signals = (signal.SIGINT, signal.SIGTERM)

    def stop() -> None:
        for number in signals:
            loop.remove_signal_handler(number)
            signal.signal(number, signal.SIG_DFL)
        task.cancel()

    # Windows has no such handlers; there, the runner itself cancels the work on Ctrl-C.
    with suppress(NotImplementedError):
        for number in signals:
            loop.add_signal_handler(number, stop)
    await task
