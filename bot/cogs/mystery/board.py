"""What the players see. It is all drawn from a `Board`, which holds no secrets."""

from collections.abc import Iterator
from hashlib import blake2s

from bot.cogs.mystery import handouts
from bot.cogs.mystery.rendering import (
    EMOJI,
    arrow_to,
    embed,
    lead_menus,
    named,
    one_page,
    privately,
    room_beside,
)
from bot.cogs.mystery.webs import drawn, players_web
from bot.core import colours
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, Control, Row, button, menu, option, page_of
from bot.core.messages import Reply
from bot.core.text import clip, counted, listed, plain
from bot.core.transactions import reading
from rules.mystery.board import Board, FoundClue, KnownLead, Opening
from rules.refusal import Refusal
from storage.features.handouts import load_picture
from storage.features.mysteries import open_board


async def board_card(case_id: int, board: Board, page: int = 0) -> Reply:
    lines, turning = one_page(_listed(board), page, lambda number: _turn.id(case_id, number))
    pictures = await drawn(players_web(board)) if page == 0 else []
    card = embed(f"🔎 {board.title}", lines, colours.TABLE, pictures=pictures)
    card.set_footer(
        text=f"{counted(len(board.leads), 'lead')} and {counted(len(board.clues), 'clue')} so far"
    )
    rows = [*_lead_menus(case_id, board), [*turning, *_handouts_button(case_id, board)]]
    return Reply(embeds=[card], rows=rows, uploads=pictures)


async def lead_card(case_id: int, board: Board, lead: KnownLead, page: int = 0) -> Reply:
    here = [_clue_line(clue) for clue in board.clues if clue.at == lead]
    towards = [
        f"`{clue.number}` At {named(clue.at)}: {plain(clue.text)}"
        for clue in board.clues
        if lead in clue.points_to
    ]
    lines = [plain(lead.description), "\n**Found here**", *(here or ["Nothing yet."])]
    lines += ["\n**Pointing here**", *towards] if towards else []
    lines, turning = one_page(lines, page, lambda it: _turn_lead.id(case_id, _handle(lead), it))
    web = players_web(board).around(lead.name)
    pictures = await drawn(web) if page == 0 and web.threads else []
    title = f"{EMOJI[lead.kind]} {lead.name}"
    card = embed(title, lines, colours.TABLE, above=board.title, pictures=pictures)
    controls = [board_button(case_id), *turning, *_handouts_button(case_id, board)]
    return Reply(embeds=[card], rows=[*_lead_menus(case_id, board), controls], uploads=pictures)


def handouts_card(case_id: int, board: Board, page: int = 0) -> Reply:
    clues = [clue for clue in board.clues if clue.has_handout]
    if not clues:
        raise Refusal(f"The party has found no handouts in “{board.title}” yet.")
    shown, turning = page_of(clues, MENU_LIMIT, page, lambda it: _turn_handouts.id(case_id, it))
    lines = [f"`{clue.number}` {plain(clip(clue.text, 70))}" for clue in shown]
    options = [option(f"{it.number}. {it.text}", it.number, it.at.name) for it in shown]
    return Reply(
        embeds=[embed("📄 Handouts", lines, colours.TABLE, above=board.title)],
        rows=[
            [menu("Read a handout", _pick_handout.id(case_id), options)],
            [board_button(case_id), *turning],
        ],
    )


async def show_handout(interaction: Interaction, case_id: int, number: int) -> None:
    async with reading(interaction) as (session, viewer):
        board = await open_board(session, viewer, case_id)
        clue = board.clue(number)
        picture = await load_picture(session, case_id, clue.picture)
    controls = [board_button(case_id), *_handouts_button(case_id, board)]
    await privately(interaction, clue_card(board.title, clue, picture, [controls]))


def clue_card(title: str, clue: FoundClue, picture: bytes | None, rows: list[Row]) -> Reply:
    embeds, uploads = handouts.shown(clue.handout, clue.picture, picture)
    lines = [plain(clue.text), ""]
    if old := [named(lead) for lead in clue.points_to if lead not in clue.opened]:
        lines.append(f"Points to {listed(old)}")
    lines += [f"New lead: {_described(lead)}" for lead in clue.opened]
    heading = f"🔎 Clue {clue.number} · {clue.at.name}"
    card = embed(heading, lines, colours.RESULT, above=title, limit=room_beside(embeds))
    return Reply(embeds=[card, *embeds], rows=rows, uploads=uploads)


def opening_card(title: str, opening: Opening, rows: list[Row]) -> Reply:
    lines = [plain(opening.premise), "", *map(_described, opening.leads)]
    card = embed(f"🔎 {title}", lines, colours.RESULT, above="A mystery begins")
    return Reply(embeds=[card], rows=rows)


def new_lead_card(title: str, lead: KnownLead, rows: list[Row]) -> Reply:
    card = embed("🔎 A new lead", [_described(lead)], colours.RESULT, above=title)
    return Reply(embeds=[card], rows=rows)


def board_button(case_id: int) -> Control:
    return button("Board", _open.id(case_id), emoji="🔎")


def _listed(board: Board) -> Iterator[str]:
    if board.premise:
        yield plain(board.premise)
    for lead in board.leads:
        clues = [_clue_line(clue) for clue in board.clues if clue.at == lead]
        # A heading stays on the page of its first clue.
        yield f"\n{named(lead)}" + (f"\n{clues[0]}" if clues else " · nothing found yet")
        yield from clues[1:]


def _described(lead: KnownLead) -> str:
    return " · ".join(filter(None, [named(lead), plain(lead.description)]))


def _clue_line(clue: FoundClue) -> str:
    handout = " 📄" if clue.has_handout else ""
    return f"`{clue.number}` {plain(clue.text)}{handout}{arrow_to(clue.points_to)}"


def _handouts_button(case_id: int, board: Board) -> list[Control]:
    count = sum(clue.has_handout for clue in board.clues)
    return [button(f"Handouts ({count})", _open_handouts.id(case_id), emoji="📄")] if count else []


def _lead_menus(case_id: int, board: Board) -> list[Row]:
    options = (
        option(lead.name, _handle(lead), lead.description, emoji=EMOJI[lead.kind])
        for lead in board.leads
    )
    return lead_menus(options, lambda start: _pick_lead.id(case_id, start))


def _handle(lead: KnownLead) -> str:
    """Its id would tell a player how many leads come before it, and its name may be too long."""
    return blake2s(lead.name.encode(), digest_size=6).hexdigest()


async def _load(interaction: Interaction, case_id: int) -> Board:
    async with reading(interaction) as (session, viewer):
        return await open_board(session, viewer, case_id)


@action("mystery.board")
async def _open(interaction: Interaction, case_id: int) -> None:
    await _turn.handler(interaction, case_id, 0)


@action("mystery.board.page")
async def _turn(interaction: Interaction, case_id: int, page: int) -> None:
    await privately(interaction, await board_card(case_id, await _load(interaction, case_id), page))


@action("mystery.board.lead")
async def _pick_lead(interaction: Interaction, case_id: int, _start: int) -> None:
    await _turn_lead.handler(interaction, case_id, chosen(interaction)[0], 0)


@action("mystery.board.lead_page")
async def _turn_lead(interaction: Interaction, case_id: int, handle: str, page: int) -> None:
    board = await _load(interaction, case_id)
    lead = next((lead for lead in board.leads if _handle(lead) == handle), None)
    if lead is None:
        raise Refusal("That lead is no longer on the board. /mystery board shows it afresh.")
    await privately(interaction, await lead_card(case_id, board, lead, page))


@action("mystery.handouts")
async def _open_handouts(interaction: Interaction, case_id: int) -> None:
    await _turn_handouts.handler(interaction, case_id, 0)


@action("mystery.handouts.page")
async def _turn_handouts(interaction: Interaction, case_id: int, page: int) -> None:
    await privately(interaction, handouts_card(case_id, await _load(interaction, case_id), page))


@action("mystery.handouts.pick")
async def _pick_handout(interaction: Interaction, case_id: int) -> None:
    await show_handout(interaction, case_id, int(chosen(interaction)[0]))
