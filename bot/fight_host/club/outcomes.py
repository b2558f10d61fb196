"""What the end of a bout, or the undoing of its end, does to ratings and to a tournament."""

from bot.core.clock import now
from bot.fight_host.hosted import HostedFight
from rules.knockout import rating_change
from rules.refusal import Refusal
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.club import TOURNAMENTS, ResultRow, Tournament, ratings, withdraw_results
from storage.features.seats import Seat
from storage.outbox import show_at


async def bout_ended(session: Session, hosted: HostedFight) -> None:
    if hosted.card.called_off:
        return
    if hosted.card.mode == "challenge":
        await _rate(session, hosted)
    piece = await TOURNAMENTS.get(session, hosted.game.id, hosted.system.name)
    if piece is None or (draw := piece.value.draw) is None:
        return
    for fixture in piece.value.fixtures:
        if fixture.fight_id == hosted.fight.id and fixture.match in draw.ready:
            winners = [seat for seat in hosted.card.seats if seat.side == hosted.winner]
            for entrant in fixture.match.entrants:
                if any(_same(piece.value.entrants[entrant], seat) for seat in winners[:1]):
                    draw.decide(fixture.match, entrant)
            await _save_and_show(session, hosted, piece)


async def bout_resumed(session: Session, hosted: HostedFight) -> None:
    await withdraw_results(session, hosted.fight.id)
    piece = await TOURNAMENTS.get(session, hosted.game.id, hosted.system.name)
    if piece is None or (draw := piece.value.draw) is None:
        return
    fixtures = piece.value.fixtures
    for match in (it.match for it in fixtures if it.fight_id == hosted.fight.id):
        following = (match.round + 1, match.number // 2)
        if any((it.match.round, it.match.number) == following for it in fixtures):
            raise Refusal("The winner's next match has been opened, so this result stands.")
        draw.reopen(match)
        await _save_and_show(session, hosted, piece)


async def _rate(session: Session, hosted: HostedFight) -> None:
    if any(seat.imported for seat in hosted.card.seats):
        hosted.note("This bout is unrated, because it came with an imported game.")
        return
    if hosted.card.irregular or len(hosted.player_ids) != 2:
        hosted.note("This bout is unrated, because a move was undone or a GM stepped in.")
        return
    guild_id, system = hosted.game.guild_id, hosted.system.name
    before = await ratings(session, guild_id, system, hosted.player_ids)
    news = []
    for user_id, rating in before.items():
        seat = hosted.seat_of(user_id)
        assert seat is not None
        score = 0.5 if hosted.winner is None else float(seat.side == hosted.winner)
        change = rating_change(rating, sum(before.values()) - rating, score)
        session.add(
            ResultRow(
                guild_id=guild_id,
                system=system,
                user_id=user_id,
                fight_id=hosted.fight.id,
                score=score,
                change=change,
            )
        )
        news.append(f"{seat.name} {rating + change:.0f} ({round(change):+})")
    hosted.note(f"Ratings: {', '.join(news)}")


def _same(entrant: Seat, seat: Seat) -> bool:
    """A player may have changed fighter for this match."""
    return seat.user_id == entrant.user_id and (bool(seat.user_id) or seat.name == entrant.name)


async def _save_and_show(session: Session, hosted: HostedFight, piece: Piece[Tournament]) -> None:
    await TOURNAMENTS.save(session, piece, piece.value)
    # A moment later, so that the bout's own result comes first.
    await show_at(session, hosted.game, TOURNAMENTS, piece, now() + 6)
