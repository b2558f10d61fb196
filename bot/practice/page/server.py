"""Serves the page on loopback, and tells it when to look again."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.practice.page.guard import add_headers, own_page_only
from bot.practice.page.routes import PLAY, routes
from bot.practice.play import Play
from bot.practice.world import World
from rules.refusal import Refusal

_MOST_MEGABYTES = 100
_STATIC = Path(__file__).with_name("static")
_SOCKETS = web.AppKey("sockets", set[web.WebSocketResponse])


@asynccontextmanager
async def serving(play: Play, port: int | None) -> AsyncIterator[str]:
    """Gives the page's address."""
    app = web.Application(
        middlewares=[own_page_only, _refusals], client_max_size=_MOST_MEGABYTES * 2**20
    )
    app[PLAY], app[_SOCKETS] = play, set()
    app.add_routes([*routes, web.get("/changes", _changes), web.static("/static", _STATIC)])
    app.on_response_prepare.extend([add_headers, _name_scripts])
    app.on_shutdown.append(_close_sockets)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, "127.0.0.1", port or 0).start()
        except OSError:
            raise Refusal(f"Port {port} is taken or closed to you. Try another.") from None
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/"
    finally:
        await runner.cleanup()


@web.middleware
async def _refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Refusal as refusal:
        return web.json_response({"refusal": str(refusal)}, status=422)
    except web.HTTPRequestEntityTooLarge:
        reason = f"That is too large to send: the limit is {_MOST_MEGABYTES} MB."
        return web.json_response({"refusal": reason}, status=413)


async def _name_scripts(request: web.Request, response: web.StreamResponse) -> None:
    """Windows may have .js registered as plain text, which a browser will not run."""
    if request.path.endswith(".js") and response.status == 200:
        response.content_type = "text/javascript"


async def _changes(request: web.Request) -> web.WebSocketResponse:
    socket = web.WebSocketResponse(timeout=1)
    await socket.prepare(request)
    request.app[_SOCKETS].add(socket)
    telling = asyncio.create_task(_tell(socket, request.app[PLAY].world))
    try:
        async for _ in socket:
            pass
    finally:
        telling.cancel()
        request.app[_SOCKETS].discard(socket)
    return socket


async def _tell(socket: web.WebSocketResponse, world: World) -> None:
    with suppress(ConnectionError):
        while True:
            changed = world.changed
            await socket.send_str("changed")
            await changed.wait()


async def _close_sockets(app: web.Application) -> None:
    await asyncio.gather(*(socket.close() for socket in app[_SOCKETS]))
