"""A Python process that a test starts, reads and ends."""

import asyncio
import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

from bot.config import Config
from tests.support.forks import Fork

TOKEN = "a-token.that-only.the-fake-accepts"
PATIENCE_SECONDS = 90

_PROJECT = Path(__file__).parents[3]


async def until(condition, seconds=PATIENCE_SECONDS, every=0.01):
    """Wait for `condition()` to be true, and give its value."""
    async with asyncio.timeout(seconds):
        while not (value := condition()):  # noqa: ASYNC110 (another process gives no event)
            await asyncio.sleep(every)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Process:
    """As a context manager, it is killed at the end if it is still running."""

    def __init__(self, process):
        self._process = process
        self.pid = process.pid
        self.output = ""
        """Standard output and error so far, together."""
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def start(cls, module, *arguments, folder, forked=False, **settings):
        """`python -m module` in `folder`, with no setting of Ringside's but those given.

        A `forked` one has its imports done already, which is most of the cost of a start.
        """
        inherited = {k: v for k, v in os.environ.items() if k.lower() not in Config.model_fields}
        given = {name: str(value) for name, value in settings.items() if value is not None}
        # Its clock really runs, and a script presses faster than anyone could mean to.
        usual = {"PYTHONPATH": str(_PROJECT), "RINGSIDE_DOUBLE_TAP_SECONDS": "0"}
        environment = inherited | usual | given
        command = [module, *map(str, arguments)]
        if forked:
            return cls(await Fork.start(command, folder, environment))
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", *command),
            cwd=folder,
            env=environment,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            limit=2**24,
        )
        return cls(process)

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.kill()

    async def says(self, text):
        """Wait for a line that holds `text`, and give it."""
        with suppress(TimeoutError):
            await until(lambda: text in self.output or self._reading.done())
        assert text in self.output, f"it never said {text!r}:\n{self.output}"
        return next(line for line in self.output.splitlines() if text in line)

    async def exit_status(self):
        async with asyncio.timeout(PATIENCE_SECONDS):
            await asyncio.shield(self._reading)
            return await self._process.wait()

    async def stop(self, how=signal.SIGTERM):
        """Send a signal and give the exit status."""
        if self._process.returncode is None:
            with suppress(ProcessLookupError):
                self._process.send_signal(how)
        return await self.exit_status()

    async def kill(self):
        await self.stop(signal.SIGKILL)

    async def _read(self):
        async for line in self._process.stdout:
            self.output += line.decode()
