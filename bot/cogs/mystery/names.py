"""Autocomplete, and finding what was typed. Players' names come only from their boards."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from discord import app_commands

from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT
from bot.core.error_handler import unattended
from bot.core.slash import Choices, choices, suggesting
from bot.core.text import clip
from bot.core.transactions import reading
from rules.mystery.board import Board
from rules.mystery.model import Clue, Mystery
from rules.names import find_named, matching
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.features.mysteries import MYSTERIES, boards, open_case
from storage.viewer import Viewer

Completer = Callable[[Interaction, str], Coroutine[Any, Any, Choices]]

_CHOICE_LENGTH = 100


async def find_board(session: Session, viewer: Viewer, title: str | None) -> tuple[int, Board]:
    """The latest if there is no title, with its id."""
    found = list((await boards(session, viewer)).items())
    if not found:
        hint = " Press Begin in /mystery open, or try /mystery example." if viewer.is_gm else ""
        raise Refusal(f"No mystery has begun in this game.{hint}")
    return find_named(title, found, lambda it: it[1].title, noun="board") if title else found[0]


async def handouts_by_name(
    session: Session, viewer: Viewer, title: str | None
) -> dict[str, tuple[int, int]]:
    """The mystery's id and the clue's number, for each handout that the party has."""
    found = await boards(session, viewer)
    if title:
        found = dict([await find_board(session, viewer, title)])
    names = {}
    for case_id, board in found.items():
        for clue in reversed(board.clues):
            name = f"{board.title} · {clue.number}. {clue.text}"
            if clue.has_handout:
                names[clip(name, _CHOICE_LENGTH)] = case_id, clue.number
    return names


def find_clue(mystery: Mystery, typed: str) -> Clue:
    """By its suggested name, or by any words that only it has."""
    return find_named(
        typed, mystery.clues, lambda clue: _searched(mystery, clue, typed), noun="clue"
    )


def clues_fitting(mystery: Mystery, typed: str) -> list[Clue]:
    return matching(typed, mystery.clues, lambda clue: _searched(mystery, clue, typed))


def _label(mystery: Mystery, clue: Clue) -> str:
    return f"{clip(f'{mystery.lead(clue.at).name}: {clue.text}', 90)} #{clue.id}"


def _searched(mystery: Mystery, clue: Clue, typed: str) -> str:
    label = _label(mystery, clue)
    return label if label == typed else f"{mystery.lead(clue.at).name}: {clue.text}"


def _for_gm(suggest: Callable[[Mystery, str], Choices]) -> Completer:
    async def complete(interaction: Interaction, typed: str) -> Choices:
        async with unattended("autocomplete"), reading(interaction) as (session, viewer):
            return suggest((await open_case(session, viewer)).value, typed)
        return []

    return complete


def _leads(*, known: bool | None = None) -> Completer:
    def suggest(mystery: Mystery, typed: str) -> Choices:
        ids = mystery.known_ids()
        return choices(typed, (it.name for it in mystery.leads if known in (None, it.id in ids)))

    return _for_gm(suggest)


def _clues(*, found: bool | None = None) -> Completer:
    def suggest(mystery: Mystery, typed: str) -> Choices:
        known = mystery.known_ids()
        clues = [clue for clue in mystery.clues if found in (None, bool(clue.found))]
        clues.sort(key=lambda clue: (clue.at not in known, -clue.found))
        best = matching(typed, clues, lambda clue: _searched(mystery, clue, typed))[:MENU_LIMIT]
        labels = (_label(mystery, clue) for clue in best)
        return [app_commands.Choice(name=label, value=label) for label in labels]

    return _for_gm(suggest)


def _several_leads(mystery: Mystery, typed: str) -> Choices:
    """Completes the name after the last semicolon."""
    *earlier, last = map(str.strip, typed.split(";"))
    names = matching(last, (lead.name for lead in mystery.leads if lead.name not in earlier))
    lists = ("; ".join([*earlier, name]) for name in names)
    return choices("", (it for it in lists if len(it) <= _CHOICE_LENGTH))


def _for_players(names: Callable[[Session, Viewer, str | None], Awaitable[list[str]]]) -> Completer:
    async def complete(interaction: Interaction, typed: str) -> Choices:
        async with unattended("autocomplete"), reading(interaction) as (session, viewer):
            return choices(typed, await names(session, viewer, interaction.namespace.mystery))
        return []

    return complete


async def _board_titles(session: Session, viewer: Viewer) -> list[str]:
    return [board.title for board in (await boards(session, viewer)).values()]


async def _board_leads(session: Session, viewer: Viewer, title: str | None) -> list[str]:
    _, board = await find_board(session, viewer, title)
    return [lead.name for lead in board.leads]


async def _handouts(session: Session, viewer: Viewer, title: str | None) -> list[str]:
    return list(await handouts_by_name(session, viewer, title))


board_titles = suggesting(_board_titles)
board_leads = _for_players(_board_leads)
handouts = _for_players(_handouts)

titles = suggesting(MYSTERIES.names)
leads, known_leads, unknown_leads = _leads(), _leads(known=True), _leads(known=False)
clues, found_clues, unfound_clues = _clues(), _clues(found=True), _clues(found=False)
several_leads = _for_gm(_several_leads)
