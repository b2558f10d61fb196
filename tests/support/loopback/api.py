"""Discord's HTTP API in front of the simulated server's routes, with faults on request."""

import asyncio
import io
import json
import math
import time
from dataclasses import dataclass
from fnmatch import fnmatch

import discord
from aiohttp import web
from simcord.backend.errors import BackendError
from simcord.http import router

from tests.support.loopback.buckets import usual_limits
from tests.support.loopback.enforcement import enforce, manage_thread
from tests.support.loopback.processes import TOKEN

_ON_AN_INTERACTIONS_TOKEN = ("interactions", "webhooks")
_USUAL_CODES = {403: 50013}


@dataclass
class Fault:
    """It spoils the next `times` calls whose method and path fit, and counts them in `hits`."""

    method: str
    path: str
    status: int | None = None
    code: int | None = None
    delay: float = 0
    retry_after: float = 0.05
    is_global: bool = False
    without_headers: bool = False
    """Only the body of a 429 says how long to wait."""
    applied: bool = False
    """The call takes effect, and only its answer is late or wrong."""
    hang_up: bool = False
    """The connection is closed with no answer."""
    times: float = 1
    hits: int = 0

    def lift(self):
        self.times = 0

    def fits(self, method, path):
        return self.hits < self.times and fnmatch(method, self.method) and fnmatch(path, self.path)


class Api:
    def __init__(self, world, encode):
        self._world = world
        self._encode = encode
        self._by_nonce = {}
        self.faults = []
        self.limits = usual_limits()
        self.upload_speed = None

    async def call(self, request):
        method, path = request.method, f"/{request.match_info['path']}"
        parts = path.split("/")
        timing = None
        if parts[1] in _ON_AN_INTERACTIONS_TOKEN:
            timing = self._world.timings.get(parts[3])
        elif request.headers.get("Authorization") != f"Bot {TOKEN}":
            return self._answer({"code": 0, "message": "401: Unauthorized"}, 401)
        try:
            body, files = await _read(request)
        except ConnectionError:  # The bot was killed in mid-sentence.
            return web.Response(status=400)
        if files and self.upload_speed:
            await asyncio.sleep(request.content.total_bytes / self.upload_speed)

        def apply():
            bucket = next((it.bucket(path) for it in self.limits if it.fits(method, path)), None)
            if bucket and not bucket.take():
                answer = self._too_many(bucket.seconds_left)
            else:
                answer = self._apply(method, path, body, files, dict(request.query))
            if bucket:
                answer.headers.update(bucket.headers())
            if timing:
                timing.last_call_at = time.perf_counter()
                if parts[1] == "interactions" and answer.status < 300:
                    timing.acknowledged_at = timing.last_call_at
                    timing.acknowledged.set()
            return answer

        fault = next((it for it in self.faults if it.fits(method, path)), None)
        return await self._spoil(request, fault, apply) if fault else apply()

    async def _spoil(self, request, fault, apply):
        fault.hits += 1
        answer = apply() if fault.applied else None
        await asyncio.sleep(fault.delay)
        if fault.hang_up:
            request.transport.close()
            return web.Response()
        if fault.status is None:
            return apply() if answer is None else answer
        code = _USUAL_CODES.get(fault.status, 0) if fault.code is None else fault.code
        if fault.status == 429:
            answer = self._too_many(fault.retry_after, code, fault.is_global)
            if fault.without_headers:
                del answer.headers["Retry-After"]
            return answer
        error = {"code": code, "message": "A fault that the test asked for"}
        return self._answer(error, fault.status)

    def _too_many(self, seconds, code=0, is_global=False):
        error = {"code": code, "message": "You are being rate limited."}
        answer = self._answer(error | {"retry_after": seconds, "global": is_global}, 429)
        answer.headers["Retry-After"] = str(math.ceil(seconds))
        return answer

    def _apply(self, method, path, body, files, query):
        # simcord ignores nonces. Discord answers a repeat, in any channel, with the first message.
        nonce = body.get("nonce") if isinstance(body, dict) else None
        if nonce in self._by_nonce:
            return self._answer(self._by_nonce[nonce])
        backend = self._world.backend
        try:
            enforce(backend, method, path, body, files)
            result = manage_thread(backend, method, path, body) or router.dispatch(
                backend, method, path, json=body, params=query, files=files
            )
        except BackendError as error:
            return self._answer(error.to_json(), error.status)
        if path == "/oauth2/applications/@me":
            result |= self._world.application
        if nonce and body.get("enforce_nonce"):
            self._by_nonce[nonce] = result
        return web.Response(status=204) if result is None else self._answer(result)

    def _answer(self, data, status=200):
        # discord.py wants this exact type, and takes a 429 with no Via for a ban.
        headers = {"Content-Type": "application/json", "Via": "1.1 fake"}
        return web.Response(body=self._encode(data).encode(), status=status, headers=headers)


async def _read(request):
    if request.content_type != "multipart/form-data":
        return (await request.json() if request.can_read_body else None), []
    body, files = {}, []
    async for part in await request.multipart():
        content = bytes(await part.read())
        if part.filename is None:
            body = json.loads(content)
        else:
            files.append(discord.File(io.BytesIO(content), part.filename))
    for attachment in (body.get("data") or body).get("attachments", ()):
        if int(attachment["id"]) < len(files):
            files[int(attachment["id"])].description = attachment.get("description")
    return body, files
