"""A tournament's public card: who has entered, or the bracket and the matches to be fought."""

from collections.abc import Sequence

import discord

from bot.core import colours
from bot.core.actions import Action
from bot.core.controls import MENU_LIMIT, Row, button, menu, option
from bot.core.messages import Reply, Upload
from bot.core.text import bold, clip, counted, fit_lines, mention, plain
from bot.fight_host.pace import TO_BEGIN, timestamp
from bot.pictures.bracket import Bracket, draw_bracket
from rules.knockout import Knockout, Match
from storage.documents.pieces import Piece
from storage.engine import workers
from storage.features.club import Tournament
from storage.features.seats import Seat

ENTER: Action[[int]] = Action("club.enter")
WITHDRAW: Action[[int]] = Action("club.withdraw")
ADD_NPC: Action[[int]] = Action("club.add_npc")
MAKE_DRAW: Action[[int]] = Action("club.draw")
ABANDON: Action[[int]] = Action("club.abandon")
FIGHT_MATCH: Action[[int]] = Action("club.fight")
WALKOVER: Action[[int, int]] = Action("club.walkover")


async def bracket_card(piece: Piece[Tournament]) -> Reply:
    tournament, draw = piece.value, piece.value.draw
    embed = discord.Embed(title=plain(f"🏆 {tournament.title}"), colour=colours.RESULT)
    if draw is None:
        names = ", ".join(bold(seat.name, 32) for seat in tournament.entrants)
        days = counted(TO_BEGIN[tournament.pace] // 86400, "day")
        embed.description = (
            f"A knockout at the {tournament.pace} pace, with {days} for each match. "
            f"{counted(len(tournament.entrants), 'entrant')} so far.\n{names}"
        )
        return Reply(embeds=[embed], rows=_entry_controls(piece.id))

    picture = await workers.GENERAL.run(draw_bracket, _bracket(tournament, draw))
    upload = Upload("bracket.png", picture.png, picture.alt)
    embed.set_image(url=upload.url)
    if missed := [plain(clip(tournament.entrants[it].name, 32)) for it in tournament.defaulted]:
        embed.description = f"Out for missing a deadline: {', '.join(missed)}"
    if draw.champion is not None:
        text = f"{_who(tournament.entrants[draw.champion])} is the champion!"
        return Reply(text, [embed], uploads=[upload])
    due = {it.match: f", due {timestamp(it.due_at)}" for it in tournament.deadlines}
    pairs = [pairing(tournament, match) + due.get(match, "") for match in draw.ready]
    rows = _match_controls(piece, draw.ready)
    return Reply(fit_lines(["To be fought:", *pairs], 2000), [embed], rows, [upload])


def pairing(tournament: Tournament, match: Match) -> str:
    return " vs ".join(_who(tournament.entrants[it]) for it in match.entrants)


def _bracket(tournament: Tournament, draw: Knockout) -> Bracket:
    names = tuple(None if it is None else tournament.entrants[it].name for it in draw.places)
    winners = [
        [None if it is None else draw.places.index(it) for it in row] for row in draw.winners
    ]
    return Bracket(tournament.title, names, winners)


def _who(seat: Seat) -> str:
    return mention(seat.user_id) if seat.user_id else bold(seat.name, 24)


def _entry_controls(piece_id: int) -> list[Row]:
    return [
        [button("Enter", ENTER.id(piece_id), "primary"), button("Withdraw", WITHDRAW.id(piece_id))],
        [
            button("Make the draw", MAKE_DRAW.id(piece_id), "success"),
            button("Add an NPC", ADD_NPC.id(piece_id)),
            button("Abandon", ABANDON.id(piece_id), "danger"),
        ],
    ]


def _match_controls(piece: Piece[Tournament], ready: Sequence[Match]) -> list[Row]:
    options = [
        option(piece.value.entrants[entrant].name, f"{match.round}.{entrant}")
        for match in ready
        for entrant in match.entrants
    ]
    menus = [
        [
            menu(
                "Host: give someone a walkover…",
                WALKOVER.id(piece.id, at),
                options[at:][:MENU_LIMIT],
            )
        ]
        for at in range(0, len(options), MENU_LIMIT)
    ]
    return [
        [
            button("Fight my match", FIGHT_MATCH.id(piece.id), "primary"),
            button("Abandon", ABANDON.id(piece.id), "danger"),
        ],
        *menus,
    ]
