"""What the end of a bout, or the undoing of its end, does to ratings and to a tournament."""

from bot.fight_host.club import scoring
from bot.fight_host.club.deadlines import save_and_show
from bot.fight_host.hosted import HostedFight
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.features.club import TOURNAMENTS
from storage.features.seats import Seat


async def bout_ended(session: Session, hosted: HostedFight) -> None:
    if hosted.card.called_off:
        return
    await scoring.score(session, hosted)
    piece = await TOURNAMENTS.get(session, hosted.game.id, hosted.system.name)
    if piece is None or (draw := piece.value.draw) is None:
        return
    for fixture in piece.value.fixtures:
        if fixture.fight_id == hosted.fight.id and fixture.match in draw.ready:
            winners = [seat for seat in hosted.card.seats if seat.side == hosted.winner]
            for entrant in fixture.match.entrants:
                if any(_same(piece.value.entrants[entrant], seat) for seat in winners[:1]):
                    draw.decide(fixture.match, entrant)
            await save_and_show(session, hosted.game, piece)


async def bout_resumed(session: Session, hosted: HostedFight) -> None:
    await scoring.unscore(session, hosted)
    piece = await TOURNAMENTS.get(session, hosted.game.id, hosted.system.name)
    if piece is None or (draw := piece.value.draw) is None:
        return
    fixtures = piece.value.fixtures
    for match in (it.match for it in fixtures if it.fight_id == hosted.fight.id):
        following = (match.round + 1, match.number // 2)
        if any((it.match.round, it.match.number) == following for it in fixtures):
            raise Refusal("The winner's next match has been opened, so this result stands.")
        draw.reopen(match)
        await save_and_show(session, hosted.game, piece)


async def organisers_of(session: Session, hosted: HostedFight) -> list[int]:
    """The host and the GMs, if this is a tournament's match."""
    piece = await TOURNAMENTS.get(session, hosted.game.id, hosted.system.name)
    if piece is None or all(it.fight_id != hosted.fight.id for it in piece.value.fixtures):
        return []
    return list(dict.fromkeys(filter(None, [piece.value.host_user_id, *hosted.game.gm_ids])))


def _same(entrant: Seat, seat: Seat) -> bool:
    """A player may have changed fighter for this match."""
    return seat.user_id == entrant.user_id and (bool(seat.user_id) or seat.name == entrant.name)
