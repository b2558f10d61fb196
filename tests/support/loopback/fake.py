"""The fake as a test uses it: tables, bot processes, faults and timings."""

import json
from contextlib import AsyncExitStack

from aiohttp import web
from simcord.backend.cdn import CDN_BASE

from tests.support.loopback.api import Api, Fault
from tests.support.loopback.buckets import Limit, usual_limits
from tests.support.loopback.gateway import Gateway
from tests.support.loopback.processes import TOKEN, Process
from tests.support.loopback.world import World
from tests.support.table import Table


class FakeDiscord:
    """An async context manager. Leaving it kills any process of its own that is still running.

    The bot runs in `folder`, where it keeps `ringside.db` unless it is given a DATABASE_URL.
    A person's action ends `linger` seconds after the last call that answers it; for load, give 0.
    """

    def __init__(self, folder, *, shard_count=1, linger=0.2):
        self.folder = folder
        self.world = World(shard_count, linger)
        """A `simcord.Env`, for making guilds and people and for `http_requests`."""
        self.gateway = Gateway(self.world.backend, self._encode)
        self._api = Api(self.world, self._encode)
        self._stack = AsyncExitStack()

    async def __aenter__(self):
        app = web.Application(client_max_size=25 * 2**20)
        app.router.add_get("/gateway", self.gateway.connect)
        app.router.add_get("/cdn/{path:.*}", self._download)
        app.router.add_route("*", "/api/v10/{path:.*}", self._api.call)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        self._stack.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.port = runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    def table(self, shard_id=None):
        """A new server with a `Table` in it, whose game nobody has claimed."""
        return Table(self.world, shard_id)

    async def start(self, module="bot", arguments=("run",), **settings):
        """Start `ringside run`, or another module, with these environment variables."""
        process = await Process.start(
            *("tests.support.redirected", self.port, module, *arguments),
            folder=self.folder,
            **{"DISCORD_TOKEN": TOKEN} | settings,
        )
        return await self._stack.enter_async_context(process)

    async def start_bot(self, **settings):
        """Start `ringside run` and wait until it is ready."""
        process = await self.start(**settings)
        await process.says("Ready as")
        return process

    def spoil(self, method, path, **how):
        """Add a `Fault`, as in `spoil("POST", "/channels/*/messages", status=429, times=2)`."""
        self._api.faults.append(fault := Fault(method, path, **how))
        return fault

    def limit(self, method, path, requests, seconds):
        """Allow each channel this many such calls in that time, in place of the usual limit."""
        self._api.limits.insert(0, Limit(method, path, requests, seconds))

    def slow_uploads(self, bytes_per_second):
        """A call with files takes effect only once they have arrived."""
        self._api.upload_speed = bytes_per_second

    def lift_faults(self):
        self._api.faults.clear()
        self._api.limits = usual_limits()
        self._api.upload_speed = None

    def seconds_to_acknowledge(self, result):
        """From press to acknowledgement, for an `Answer` or an actor's result. None if never."""
        timing = self.world.timings[getattr(result, "result", result)._interaction.token]
        return timing.acknowledged_at and timing.acknowledged_at - timing.sent_at

    def _encode(self, data):
        return json.dumps(data).replace(CDN_BASE, f"http://127.0.0.1:{self.port}/cdn")

    async def _download(self, request):
        content = self.world.backend.cdn.get(f"{CDN_BASE}/{request.match_info['path']}")
        return web.Response(body=content, status=404 if content is None else 200)
