"""What a seat sees, as pieces of HTML that the page puts in place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import discord
from mako.lookup import TemplateLookup  # type: ignore[import-untyped]

from bot.practice.activities import ACTIVITIES
from bot.practice.page.markdown import Names, to_html
from bot.practice.play import PEOPLE_MENUS, Component, Play
from bot.practice.tips import Tip
from bot.practice.world import SEATS, Place, Seat, World
from storage.engine.workers import GENERAL

PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")

# The "h" filter escapes every value that is not already Markup.
_TEMPLATES = TemplateLookup(
    [str(Path(__file__).with_name("templates"))],
    default_filters=["h"],
    strict_undefined=True,
    filesystem_checks=False,
)
_SHOWN = (
    discord.MessageType.default,
    discord.MessageType.reply,
    discord.MessageType.chat_input_command,
)
_NOBODY = Names(0, {}, {})


@dataclass(frozen=True)
class Files:
    """A message's attachments, at addresses that only its readers can use."""

    seat: Seat
    message: discord.Message

    def url(self, file: discord.Attachment) -> str:
        where = {"place": self.message.channel.id, "message": self.message.id, "file": file.id}
        return f"/file?{urlencode({'seat': self.seat.name, **where})}"

    def named(self, url: str | None) -> discord.Attachment | None:
        """None for a picture elsewhere on the web, which the page never fetches."""
        files = self.message.attachments
        return next((it for it in files if url in (it.url, f"attachment://{it.filename}")), None)

    @property
    def outside_embeds(self) -> list[discord.Attachment]:
        urls = [url for it in self.message.embeds for url in (it.image.url, it.thumbnail.url)]
        return [it for it in self.message.attachments if it not in map(self.named, urls)]


async def page() -> str:
    return await GENERAL.run(partial(_render, "page", activities=ACTIVITIES, seats=SEATS))


async def form(world: World, seat: Seat, layout: Component, fills: Mapping[str, str]) -> str:
    """`fills` are texts for the fields that the bot has left blank."""
    markdown = partial(to_html, names=_names(world, seat))
    return await GENERAL.run(partial(_render, "form", form=layout, fills=fills, markdown=markdown))


async def view(play: Play, seat: Seat, place: Place | None, tip: Tip | None) -> dict[str, Any]:
    """With no place, only the list of places."""
    world = play.world
    places = world.places(seat)
    newest = {
        str(it.id): str(max((m.id for m in _shown(play, seat, it)), default=0)) for it in places
    }
    messages = _shown(play, seat, place) if place else []
    if place and place.kind == "thread":
        # A thread has the id of the message that it hangs from, which says what it is about.
        messages[:0] = [m for it in places for m in world.history(seat, it) if m.id == place.id]
    threads = {it.id: it for it in places if it.kind == "thread" and it.id != (place and place.id)}
    return {
        "place": place and {"id": str(place.id), "name": place.name, "kind": place.kind},
        "newest": newest,
        "tip": await GENERAL.run(_tip_pieces, tip),
        **await GENERAL.run(_pieces, play, seat, _names(world, seat), places, threads, messages),
    }


def options_of(menu: Component) -> list[Component]:
    if menu["type"] in PEOPLE_MENUS:
        return [{"label": name, "value": name} for name in SEATS]
    return list(menu.get("options", ()))


def _tip_pieces(tip: Tip | None) -> list[tuple[str, str]]:
    markdown = partial(to_html, names=_NOBODY)
    return [("tip", _render("tip", tip=tip, markdown=markdown))] if tip else []


def _shown(play: Play, seat: Seat, place: Place) -> list[discord.Message]:
    history = play.world.history(seat, place)
    return [it for it in history if it.type in _SHOWN and it.id not in play.dismissed]


def _names(world: World, seat: Seat) -> Names:
    users = {it.id: it.name for it in (*world.seats.values(), world.guild.me) if it}
    return Names(seat.id, users, {it.id: it.name for it in world.places(seat)})


def _pieces(
    play: Play,
    seat: Seat,
    names: Names,
    places: Sequence[Place],
    threads: dict[int, Place],
    messages: Sequence[discord.Message],
) -> dict[str, list[tuple[str, str]]]:
    """Each with a key, so that the page replaces only those that have changed."""

    def message_html(message: discord.Message) -> str:
        return _render(
            "message",
            message=message,
            invocation=play.invocations.get(message.id),
            thread=threads.get(message.id),
            files=Files(seat, message),
            markdown=partial(to_html, names=names),
        )

    return {
        "places": [(str(it.id), _render("place", place=it)) for it in places],
        "messages": [(str(it.id), message_html(it)) for it in messages],
    }


def _render(name: str, **values: object) -> str:
    return str(_TEMPLATES.get_template(f"{name}.html").render(**values)).strip()
