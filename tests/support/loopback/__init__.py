"""Discord on 127.0.0.1, for running the real bot as a process of its own.

The simulated server's world sits behind a real HTTP API and a real gateway, so discord.py's
retries, rate limiting and reconnects all run. docs/developers/development.md shows its use.
"""

from tests.support.loopback.fake import FakeDiscord
from tests.support.loopback.processes import TOKEN, Process, free_port, until

__all__ = ["TOKEN", "FakeDiscord", "Process", "free_port", "until"]
