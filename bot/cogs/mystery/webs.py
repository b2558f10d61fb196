"""The picture of the web, as the players know it and as the GM does."""

from functools import lru_cache

from bot.core.messages import Upload
from bot.pictures.web import Pin, Thread, Web, draw_web
from rules.mystery.board import Board
from rules.mystery.model import Mystery
from storage.engine import workers

_remembered_drawing = lru_cache(maxsize=16)(draw_web)


def players_web(board: Board) -> Web:
    index = {lead: number for number, lead in enumerate(board.leads)}
    pins = tuple(Pin(lead.name, lead.kind) for lead in board.leads)
    threads = (Thread(index[it.at], index[end]) for it in board.clues for end in it.points_to)
    return Web(board.title, pins, tuple(threads))


def whole_web(title: str, mystery: Mystery) -> Web:
    index = {lead.id: number for number, lead in enumerate(mystery.leads)}
    known = mystery.known_ids()
    pins = tuple(Pin(lead.name, lead.kind, lead.id in known) for lead in mystery.leads)
    threads = (
        Thread(index[clue.at], index[end], bool(clue.found))
        for clue in mystery.clues
        for end in clue.points_to
    )
    return Web(title, pins, tuple(threads))


async def drawn(web: Web) -> list[Upload]:
    """The picture, or nothing for a web with no leads."""
    if not web.pins:
        return []
    picture = await workers.SLOW.run(_remembered_drawing, web)
    return [Upload("web.png", picture.png, picture.alt)]
