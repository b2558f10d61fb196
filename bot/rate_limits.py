"""Keeps play from waiting long on Discord's rate limits.

discord.py's `max_ratelimit_timeout` cannot do this. It refuses every call on a route whose limit
resets later than the timeout, even with requests left, and the limit on threads lasts minutes.
"""

import asyncio
from collections.abc import Coroutine
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import Any, TypeVar

import aiohttp
import discord

Result = TypeVar("Result")

_PATIENCE_SECONDS = 30


@dataclass(slots=True)
class _Call:
    patience: float
    timer: asyncio.Timeout
    succeeded: bool = False
    returned: bool = False

    @property
    def abandoned(self) -> bool:
        return self.returned or self.timer.expired()

    def give_up_in(self, seconds: float) -> None:
        if not self.abandoned:
            self.timer.reschedule(asyncio.get_running_loop().time() + seconds)


_current: ContextVar[_Call | None] = ContextVar("the call that this task makes", default=None)
_running: set[asyncio.Task[Any]] = set()


async def unless_held(
    request: Coroutine[Any, Any, Result], patience: float = _PATIENCE_SECONDS
) -> Result | None:
    """Make one call to Discord, or raise `RateLimited` and never make it if it has to wait.

    Time on the wire does not count. None means that the call worked but took the last request of
    its limit, after which discord.py keeps the result until the limit resets.
    """
    call, context = _Call(patience, asyncio.timeout(patience)), copy_context()
    context.run(_current.set, call)
    # It is never cancelled: during a global limit, that would stop all of discord.py's calls.
    task = asyncio.create_task(request, context=context)
    _running.add(task)
    task.add_done_callback(_forget)
    try:
        async with call.timer:
            await asyncio.wait([task])
    except TimeoutError:
        if not task.done():
            if call.succeeded:
                return None
            raise discord.RateLimited(patience) from None
    finally:
        call.returned = True
    return task.result()


async def result_of(request: Coroutine[Any, Any, Result]) -> Result:
    """Like `unless_held`, for a call that is of no use without its result."""
    if (result := await unless_held(request)) is None:
        raise discord.RateLimited(_PATIENCE_SECONDS)
    return result


def watcher() -> aiohttp.TraceConfig:
    """The client's `http_trace`. It also ends any other call that a 429 would hold for long."""
    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(_on_sending)
    trace.on_request_end.append(_on_answer)
    trace.on_request_exception.append(_on_fault)
    return trace


async def _on_sending(*_: object) -> None:
    if call := _current.get():
        if call.abandoned:
            raise discord.RateLimited(call.patience)
        call.timer.reschedule(None)


async def _on_answer(_: object, __: object, answer: aiohttp.TraceRequestEndParams) -> None:
    call, response = _current.get(), answer.response
    patience = call.patience if call else _PATIENCE_SECONDS
    if response.status == 429 and (wait := _seconds(response, "Retry-After")) > patience:
        response.close()
        raise discord.RateLimited(wait)
    if call:
        call.succeeded = response.ok
        emptied = response.ok and response.headers.get("X-RateLimit-Remaining") == "0"
        kept = emptied and _seconds(response, "X-RateLimit-Reset-After") > patience
        call.give_up_in(0 if kept else patience)


async def _on_fault(*_: object) -> None:
    """discord.py keeps a fault too, if it counted that call as the last of its limit."""
    if call := _current.get():
        call.give_up_in(call.patience)


def _seconds(response: aiohttp.ClientResponse, header: str) -> float:
    try:
        return float(response.headers.get(header, 0))
    except ValueError:  # A proxy may give a date.
        return 0


def _forget(task: asyncio.Task[Any]) -> None:
    _running.discard(task)
    if not task.cancelled():
        task.exception()  # Or asyncio would log the fault of a call that was given up.
