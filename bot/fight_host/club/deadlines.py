"""Each match of a tournament has a deadline, one reminder, and a walkover if it is missed."""

from contextlib import suppress

from bot.core.base import Bot
from bot.core.channels import Unreachable, link_to, post_or_fall_back
from bot.core.clock import now
from bot.core.text import bold
from bot.fight_host import pace
from bot.fight_host.club.bracket_card import pairing
from bot.fight_host.hosted import HostedFight
from bot.fight_host.reminders import reminder, to_ping
from rules.knockout import Match
from storage.alarms import Alarm, cancel_alarm, set_alarm
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.club import DEADLINE_ALARM, TOURNAMENTS, Deadline, Tournament
from storage.features.fights import get_fight
from storage.games import find_game
from storage.outbox import show_at
from storage.viewer import Game


async def keep_deadlines(session: Session, game: Game, piece_id: int, it: Tournament) -> None:
    """Call before saving a tournament, so that just the matches that are ready have one."""
    period, known = pace.TO_BEGIN[it.pace], {each.match: each for each in it.deadlines}
    ready = it.draw.ready if it.draw else []
    it.deadlines = [known.get(match) or Deadline(match, now() + period) for match in ready]
    if times := [_next_step(it, each) for each in it.deadlines]:
        await set_alarm(session, Alarm(DEADLINE_ALARM, piece_id, game.guild_id, min(times)))
    else:
        await cancel_alarm(session, DEADLINE_ALARM, piece_id)


async def save_and_show(session: Session, game: Game, piece: Piece[Tournament]) -> None:
    await keep_deadlines(session, game, piece.id, piece.value)
    await TOURNAMENTS.save(session, piece, piece.value)
    # A moment later, so that a bout's own result comes first.
    await show_at(session, game, TOURNAMENTS, piece, now() + 6)


async def on_alarm(bot: Bot, alarm: Alarm) -> None:
    async with bot.database.read() as session:
        piece = await TOURNAMENTS.with_id(session, alarm.subject_id)
        game = await find_game(session, piece.game_id) if piece else None
        if piece is None or game is None:
            return
        due = [it for it in await _due(session, game, piece.value) if not it.reminded]
    for deadline in due:
        await _remind(bot, game, piece, deadline)

    async with bot.database.write(game.guild_id) as session:
        if piece := await TOURNAMENTS.with_id(session, piece.id):
            await _advance(session, game, piece, [it.match for it in due])


def _next_step(tournament: Tournament, deadline: Deadline) -> float:
    notice = pace.notice(pace.TO_BEGIN[tournament.pace])
    return deadline.due_at - (0 if deadline.reminded else notice)


async def _due(session: Session, game: Game, tournament: Tournament) -> list[Deadline]:
    """Those whose next step has come. Each move of a match puts its deadline back."""
    period, due = pace.TO_BEGIN[tournament.pace], []
    for deadline in tournament.deadlines:
        hosted = await fight_for(session, game, tournament, deadline.match)
        moved_at = hosted.card.moved_at or hosted.fight.active_at if hosted and hosted.state else 0
        if moved_at + period > deadline.due_at:
            deadline.due_at, deadline.reminded = moved_at + period, False
        if _next_step(tournament, deadline) <= now() + 1:
            if not deadline.reminded:
                # If the bot has been down, they still get their full notice.
                deadline.due_at = max(deadline.due_at, now() + pace.notice(period))
            due.append(deadline)
    return due


async def _remind(bot: Bot, game: Game, piece: Piece[Tournament], deadline: Deadline) -> None:
    tournament, match = piece.value, deadline.match
    players = filter(None, (tournament.entrants[it].user_id for it in match.entrants))
    async with bot.database.read() as session:
        pings = await to_ping(session, game.guild_id, players)
    link = link_to(game.guild_id, piece.channel_id or game.id, piece.message_id)
    text = (
        f"{pairing(tournament, match)}: [your match]({link}) in {bold(tournament.title)} is due "
        f"{pace.timestamp(deadline.due_at)}. Whoever holds it up then goes out."
    )
    nonce = f"match{piece.id}.{match.round}.{match.number}.{piece.revision}"
    # The tournament still moves on, and the GM then hears that its bracket could not be posted.
    with suppress(Unreachable):
        await post_or_fall_back(bot, piece.channel_id, game.id, reminder(text, pings), nonce=nonce)


async def _advance(
    session: Session, game: Game, piece: Piece[Tournament], reminded: list[Match]
) -> None:
    tournament, decided = piece.value, False
    for deadline in await _due(session, game, tournament):
        if not deadline.reminded:
            deadline.reminded = deadline.match in reminded
        else:
            loser = await _holding_up(session, game, tournament, deadline.match)
            tournament.walk_over(deadline.match, sum(deadline.match.entrants) - loser)
            tournament.defaulted.append(loser)
            decided = True
    if decided:
        await save_and_show(session, game, piece)
    else:
        await keep_deadlines(session, game, piece.id, tournament)
        await TOURNAMENTS.save(session, piece, tournament)


async def _holding_up(session: Session, game: Game, tournament: Tournament, match: Match) -> int:
    """Whoever is awaited; else a player who kept an NPC waiting; else the lower seed."""
    hosted, awaited = await fight_for(session, game, tournament, match), None
    if hosted and hosted.state is None:
        awaited = hosted.card.awaiting_user_id
    elif hosted and hosted.up:
        awaited = hosted.up.user_id

    def blame(entrant: int) -> tuple[bool, bool, int]:
        user_id = tournament.entrants[entrant].user_id
        return user_id is not None, user_id == awaited, entrant

    return max(match.entrants, key=blame)


async def fight_for(
    session: Session, game: Game, tournament: Tournament, match: Match
) -> HostedFight | None:
    fight_id = next((it.fight_id for it in tournament.fixtures if it.match == match), None)
    fight = await get_fight(session, fight_id) if fight_id else None
    return HostedFight(fight, game) if fight else None
