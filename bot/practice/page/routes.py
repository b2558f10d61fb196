"""What the page can ask for. Every request names its seat, and gets only what that seat may see."""

import secrets
from collections.abc import Awaitable
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

import simcord
from aiohttp import web
from pydantic import TypeAdapter, ValidationError

from bot.practice.activities import ACTIVITIES, Activity, begin
from bot.practice.page import views
from bot.practice.play import Form, Play
from bot.practice.suggestions import Offer, suggest
from bot.practice.tips import Tip, tip_for
from bot.practice.world import Place, Seat
from rules.refusal import Refusal
from storage.engine.workers import GENERAL

PLAY = web.AppKey("play", Play)
_TICKS = TypeAdapter(dict[str, list[str]])
routes = web.RouteTableDef()


@routes.get("/")
async def _page(request: web.Request) -> web.Response:
    return web.Response(text=await views.page(), content_type="text/html")


@routes.get("/view")
async def _view(request: web.Request) -> web.Response:
    """A seat that cannot go to the place asked for is shown the table's channel."""
    play, seat = request.app[PLAY], _seat(request)
    asked = request.query.get("place")
    place = (play.world.place(seat, asked) or play.world.table) if asked else None
    tip = await _tip(request, seat, place) if place else None
    return web.json_response(await views.view(play, seat, place, tip))


@routes.get("/file")
async def _file(request: web.Request) -> web.Response:
    play, seat, place = _where(request)
    for file in play.world.message(seat, place, request.query.get("message", "")).attachments:
        if str(file.id) == request.query.get("file"):
            is_picture = file.content_type in views.PICTURE_TYPES
            shown = "inline" if is_picture else "attachment"
            return web.Response(
                body=await file.read(),
                content_type=file.content_type if is_picture else "application/octet-stream",
                headers={
                    "Content-Disposition": f"{shown}; filename*=UTF-8''{quote(file.filename)}",
                    "Cache-Control": "private, max-age=86400",
                },
            )
    raise Refusal("That file is no longer there.")


@routes.post("/suggest")
async def _suggest(request: web.Request) -> web.Response:
    play, seat, place = _where(request)
    text = _text(await _fields(request), "line")
    if place.kind == "direct":
        return web.json_response(asdict(Offer()))
    return web.json_response(asdict(await suggest(play.world, play.commands, seat, place, text)))


@routes.post("/send")
async def _send(request: web.Request) -> web.Response:
    play, seat, place = _where(request)
    fields = await _fields(request)
    files = {it[0]: it[1] for it in fields.get("file", ()) if isinstance(it, tuple)}
    return await _outcome(play, seat, place, play.send(seat, place, _text(fields, "line"), files))


@routes.post("/use")
async def _use(request: web.Request) -> web.Response:
    play, seat, place = _where(request)
    fields = await _fields(request)
    message, control = _text(fields, "message"), _text(fields, "control")
    using = play.use(seat, place, message, control, fields.get("value", ()), _ticks(fields))
    return await _outcome(play, seat, place, using, await _tip(request, seat, place))


@routes.post("/submit")
async def _submit(request: web.Request) -> web.Response:
    play, seat, place = _where(request)
    submitting = play.submit(seat, request.query.get("form", ""), await _fields(request))
    return await _outcome(play, seat, place, submitting)


@routes.post("/dismiss")
async def _dismiss(request: web.Request) -> web.Response:
    play, seat, place = _where(request)
    play.dismiss(seat, place, _text(await _fields(request), "message"))
    return web.json_response({})


@routes.post("/begin")
async def _begin(request: web.Request) -> web.Response:
    play, key = request.app[PLAY], _text(await _fields(request), "activity")
    if (activity := _activity(key)) is None:
        raise Refusal("There is no such thing to do. Reload the page.")
    seat, place = play.world.seat(activity.seat), activity.room_in(play.world).table
    if activity.room:
        await begin(play, activity)
        return web.json_response({"place": str(place.id)})
    return await _outcome(play, seat, place, begin(play, activity))


def _activity(key: str | None) -> Activity | None:
    return next((activity for activity in ACTIVITIES if activity.key == key), None)


async def _tip(request: web.Request, seat: Seat, place: Place) -> Tip | None:
    activity = _activity(request.query.get("activity"))
    return await tip_for(request.app[PLAY], seat, place, activity.tips) if activity else None


def _ticks(fields: dict[str, list[Any]]) -> dict[str, list[str]]:
    """Return what is ticked and not yet sent, by its menu's id."""
    try:
        return _TICKS.validate_json(_text(fields, "ticks") or "{}")
    except ValidationError:
        raise Refusal("Those ticks could not be read. Reload the page.") from None


async def _outcome(
    play: Play,
    seat: Seat,
    place: Place,
    action: Awaitable[simcord.InteractionResult | None],
    tip: Tip | None = None,
) -> web.Response:
    """Where the seat should be after this action, and any form that it opened."""
    earlier = {it.id for it in play.world.places(seat)}
    result = await action
    opened = next((it for it in play.world.places(seat) if it.id not in earlier), place)
    outcome: dict[str, object] = {"place": str(opened.id)}
    if result and (layout := result.modal):
        key = secrets.token_hex(8)
        play.keep_form(key, Form(seat, place, result, layout))
        html = await views.form(play.world, seat, layout, tip.fills if tip else {})
        outcome["form"] = {"key": key, "html": html}
    return web.json_response(outcome)


def _seat(request: web.Request) -> Seat:
    return request.app[PLAY].world.seat(request.query.get("seat", ""))


def _where(request: web.Request) -> tuple[Play, Seat, Place]:
    """The first screen is no place, and what is typed there goes to the table's channel."""
    play, seat, asked = request.app[PLAY], _seat(request), request.query.get("place")
    place = play.world.place(seat, asked) if asked else play.world.table
    if place is None:
        raise Refusal(f"That channel is gone, or {seat.name} cannot see it.")
    return play, seat, place


async def _fields(request: web.Request) -> dict[str, list[Any]]:
    """Each value is text, or a file's name and contents."""
    fields: dict[str, list[Any]] = {}
    for name, value in (await request.post()).items():
        if isinstance(value, web.FileField):
            with value.file as file:
                fields.setdefault(name, []).append((value.filename, await GENERAL.run(file.read)))
        elif isinstance(value, str):
            fields.setdefault(name, []).append(value)
    return fields


def _text(fields: dict[str, list[Any]], name: str) -> str:
    return next(
        (it.replace("\r\n", "\n") for it in fields.get(name, ()) if isinstance(it, str)), ""
    )
