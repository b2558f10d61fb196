"""A small web server for the host: `/health`, and `/metrics` with the `metrics` extra."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec

from aiohttp import web

from bot.core.client import Ringside
from rules.refusal import Refusal
from storage.alarms import next_due_at

_DATABASE_SECONDS = 3
_NO_METRICS = 'Metrics need the `metrics` extra: pip install ".[metrics]"\n'


@asynccontextmanager
async def monitor(bot: Ringside) -> AsyncIterator[None]:
    """Listens until the block ends, if a port is set."""
    host, port = bot.config.ringside_monitor_host, bot.config.ringside_monitor_port
    if port is None:
        yield
        return
    runner = web.AppRunner(_pages(bot), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, UnicodeError) as fault:
            raise Refusal(
                f"Ringside cannot listen on {host}, port {port}: {fault}. "
                "Change RINGSIDE_MONITOR_PORT or RINGSIDE_MONITOR_HOST."
            ) from None
        yield
    finally:
        await runner.cleanup()


def _pages(bot: Ringside) -> web.Application:
    async def health(_: web.Request) -> web.Response:
        checks = {"discord": bot.connected, "database": await _database_answers(bot)}
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def no_metrics(_: web.Request) -> web.Response:
        return web.Response(text=_NO_METRICS, status=404)

    app = web.Application()
    app.router.add_get("/health", health)
    if find_spec("prometheus_client") is None:
        app.router.add_get("/metrics", no_metrics)
    else:
        from bot.hosting.metrics import Metrics

        metrics = Metrics(bot)
        bot.traffic.watchers.append(metrics.count)
        logging.getLogger().addHandler(metrics)
        app.router.add_get("/metrics", metrics.page)
    return app


async def _database_answers(bot: Ringside) -> bool:
    try:
        async with asyncio.timeout(_DATABASE_SECONDS), bot.database.read() as session:
            await next_due_at(session)
    except Exception:
        return False
    return not bot.database.is_stalled
