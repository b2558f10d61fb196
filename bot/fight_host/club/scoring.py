"""Records a finished fight in the club's history, ratings, the title and spectators' picks."""

from bot.core.clock import now
from bot.fight_host.hosted import HostedFight
from rules.knockout import rating_change
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.features.club import Club, MemberRow, ResultRow, last_result_of, withdraw_results
from storage.features.fights import Move, get_fight, moves_of
from storage.features.predictions import score_picks, unscore_picks
from storage.features.seats import Seat

_REPEAT_SECONDS = 7 * 24 * 3600
_ENDING_SECONDS = 60
"""How long a fight is taken to have spent ending, if its last move has no time."""
_GIVING_UP = ("concede", "tap")

_Side = tuple[Seat, MemberRow, ResultRow]


def is_rated(hosted: HostedFight) -> bool:
    """As far as can be told before it ends."""
    return hosted.card.mode == "challenge" and not _irregularity(hosted)


def unrating_note(hosted: HostedFight) -> str:
    """What to add to the news of a change that is about to cost a fight its rating."""
    return f" The {hosted.noun} is now unrated." if is_rated(hosted) else ""


async def score(session: Session, hosted: HostedFight) -> None:
    club = Club(session, hosted.game.guild_id, hosted.system.name)
    if hosted.winner:
        await score_picks(club, hosted.fight.id, hosted.winner)
    ended_at = hosted.first_ended_at or now()
    sides: list[_Side] = []
    for seat in hosted.seated:
        # A game's file may seat anyone, so it must not write their history.
        if seat.user_id and not seat.imported:
            result = ResultRow(
                guild_id=club.guild_id,
                system=club.system,
                user_id=seat.user_id,
                fight_id=hosted.fight.id,
                score=0.5 if hosted.winner is None else float(seat.side == hosted.winner),
                change=0,
                ended_at=ended_at,
            )
            sides.append((seat, await club.enrol(seat.user_id), result))
    if hosted.card.mode == "challenge":
        if len(sides) == 2:
            for (_, _, result), (_, opponent, _) in zip(sides, reversed(sides), strict=True):
                result.opponent_id = opponent.id
        if reason := _irregularity(hosted) or await _unearned(session, hosted):
            hosted.note(f"This {hosted.noun} is unrated, because {reason}.")
        else:
            await _rate(club, hosted, ended_at, *sides)
    session.add_all(result for _, _, result in sides)


async def require_withdrawable(session: Session, hosted: HostedFight, last: Move) -> None:
    """Refuse to reopen a rated result on which later ratings rest, or of which this is a copy."""
    result = await last_result_of(session, hosted.fight.id)
    if result is None and await _is_copy_of_rated(session, hosted, last):
        raise Refusal(
            f"That result stands, because this is an imported copy of a rated {hosted.noun}, "
            "and undoing the copy cannot withdraw the rating."
        )
    if result is None or result.season is None:
        return
    club = Club(session, result.guild_id, result.system)
    if result.season != await club.season():
        raise Refusal("That was in a season that has been closed, so its result stands.")
    if later := await club.rated_after(hosted.player_ids, result.ended_at or 0, result.id):
        raise Refusal(f"That result stands, because {await _rated_since(session, hosted, later)}")


async def _is_copy_of_rated(session: Session, hosted: HostedFight, last: Move) -> bool:
    """Return whether its players were rated in this server between its last move and its end."""
    fight, players = hosted.fight, hosted.player_ids
    if fight.status != "over" or hosted.card.mode != "challenge" or len(players) != 2:
        return False
    club = Club(session, hosted.game.guild_id, hosted.system.name)
    since = last.at or fight.active_at - _ENDING_SECONDS
    return await club.was_rated(players[0], players[1], since, fight.active_at)


async def require_restorable(session: Session, hosted: HostedFight) -> None:
    """Refuse to redo a rated result that would no longer come in its place."""
    if not (hosted.first_ended_at and is_rated(hosted)):
        return
    club = Club(session, hosted.game.guild_id, hosted.system.name)
    if any(each.closed_at > hosted.first_ended_at for each in await club.past_seasons(1)):
        raise Refusal("I cannot redo that, because its season has been closed.")
    if later := await club.rated_after(hosted.player_ids, hosted.first_ended_at):
        raise Refusal(f"I cannot redo that, because {await _rated_since(session, hosted, later)}")


async def _rated_since(session: Session, hosted: HostedFight, later: ResultRow) -> str:
    name = next(it.name for it in hosted.card.seats if it.user_id == later.user_id)
    reason = f"{name} has had a rated {hosted.noun} since"
    fight = await get_fight(session, later.fight_id) if later.fight_id else None
    if fight is None:
        return f"{reason}."
    # Another game may be in a channel that the asker cannot see.
    which = fight.card.title if fight.game_id == hosted.game.id else "in another game"
    return f"{reason}: #{fight.id} {which}. Undo that one first."


async def unscore(session: Session, hosted: HostedFight) -> None:
    await unscore_picks(Club(session, hosted.game.guild_id, hosted.system.name), hosted.fight.id)
    if restored := await withdraw_results(session, hosted.fight.id):
        names = {seat.user_id: seat.name for seat in hosted.card.seats}
        ratings = ", ".join(f"{names[it.user_id]} {it.rating:.0f}" for it in restored)
        hosted.note(f"The result is withdrawn. Ratings are now: {ratings}")


def _irregularity(hosted: HostedFight) -> str:
    if any(seat.imported for seat in hosted.card.seats):
        return "it came with an imported game"
    if hosted.card.irregular or len(hosted.player_ids) != 2:
        return "a move was undone or a GM stepped in"
    return ""


async def _unearned(session: Session, hosted: HostedFight) -> str:
    if any(seat.hurried and seat.side == hosted.winner for seat in hosted.card.seats):
        return "the loser was skipped or forfeited before their time was up"
    moves = [*(it.move for it in await moves_of(session, hosted.fight.id)), *hosted.pending]
    # A skip is made in their name, but by someone else.
    movers = {
        (move.decision.get("by"), move.by_user_id)
        for move in moves
        if move.decision and move.decision.get("move") not in _GIVING_UP
    }
    if all(movers & {(it.name, it.user_id), (it.name, None)} for it in hosted.card.seats):
        return ""
    return "it ended before both had moved"


async def _rate(club: Club, hosted: HostedFight, ended_at: float, *sides: _Side) -> None:
    def due(side: _Side, other: _Side, repeats: int = 0) -> float:
        return rating_change(side[1].rating, other[1].rating, side[2].score, repeats)

    gaining, losing = sides if due(sides[0], sides[1]) > 0 else reversed(sides)
    repeats = await club.gains_since(gaining[1], losing[1], ended_at - _REPEAT_SECONDS)
    change, season = due(gaining, losing, repeats), await club.season()
    news = []
    for (seat, member, result), sign in ((gaining, 1), (losing, -1)):
        result.change, result.season = sign * change, season
        member.count(result)
        news.append(f"{seat.name} {member.rating:.0f} ({round(result.change):+})")
    less = ". Beating someone again within a week is worth less." if repeats else ""
    hosted.note(f"Ratings: {', '.join(news)}{less}")
    if hosted.winner:
        await _settle_title(club, hosted, gaining, losing)


async def _settle_title(club: Club, hosted: HostedFight, winner: _Side, loser: _Side) -> None:
    (seat, member, result), (beaten, rival, lost) = winner, loser
    if member.holds_title:
        hosted.note(f"{seat.name} keeps the title.")
    elif rival.holds_title:
        result.title_change, lost.title_change = 1, -1
        member.holds_title, rival.holds_title = True, False
        hosted.note(f"{seat.name} takes the title from {beaten.name}!")
    elif await club.title_holder() is None:
        result.title_change, member.holds_title = 1, True
        hosted.note(f"{seat.name} takes the vacant title!")
