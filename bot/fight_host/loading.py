"""Finding, loading and committing hosted fights."""

from bot.core.base import Bot, Interaction
from bot.core.clock import now
from bot.core.text import listed
from bot.core.transactions import here, reading
from bot.fight_host import pace
from bot.fight_host.club import outcomes
from bot.fight_host.fight_type import AnyFightType
from bot.fight_host.hosted import HostedFight
from bot.play.editing import Edit
from rules.names import find_named
from rules.recaps import Happening
from rules.refusal import Refusal
from storage.documents.log import add_entry, note_happenings, note_unlogged
from storage.engine.database import Session
from storage.features.fights import (
    Fight,
    fights_in_thread,
    get_fight,
    moves_of,
    recent_fights,
    save_fight,
)
from storage.games import find_game
from storage.viewer import Viewer

_LISTED = 25
_GONE = "That fight has been deleted, or belongs to another game."


async def load(session: Session, fight_id: int) -> HostedFight | None:
    """For timers, which have no viewer."""
    fight = await get_fight(session, fight_id)
    game = fight and await find_game(session, fight.game_id)
    return HostedFight(fight, game) if fight and game else None


async def open_fight(session: Session, viewer: Viewer, fight_id: int) -> HostedFight:
    fight = await get_fight(session, fight_id)
    if fight is None or fight.game_id != viewer.game.id:
        raise Refusal(_GONE)
    return HostedFight(fight, viewer.game)


async def read_fight(interaction: Interaction, fight_id: int) -> tuple[HostedFight, Viewer]:
    async with reading(interaction) as (session, viewer):
        return await open_fight(session, viewer, fight_id), viewer


async def read_as_referee(interaction: Interaction, fight_id: int, doing: str) -> HostedFight:
    """A fight in progress, for its GM alone. `doing` completes "Only the GM can …"."""
    hosted, viewer = await read_fight(interaction, fight_id)
    hosted.require_referee(viewer, doing)
    hosted.require_live()
    return hosted


class FightEdit(Edit):
    """A fight keeps its own list of moves, so the game's log has only its start and its end."""

    def __init__(self, fight_id: int) -> None:
        self._fight_id = fight_id

    async def load(self) -> None:
        self.hosted = await open_fight(self.session, self.viewer, self._fight_id)
        self.hosted.card.interaction = str(self.interaction.id)
        if seat := self.hosted.seat_of(self.viewer.user_id):
            seat.active_at = now()

    async def save(self) -> None:
        await commit(self.interaction.client, self.session, self.hosted)
        if self.hosted.fight.status in ("lobby", "cancelled"):
            note_unlogged(self.session, f"a change to {self.hosted.card.title}", public=True)


async def commit(bot: Bot, session: Session, hosted: HostedFight) -> None:
    card, fight = hosted.card, hosted.fight
    new_rounds = 0
    if fight.status == "live":
        new_rounds = max(0, hosted.standing.round - card.highest_round)
        card.highest_round += new_rounds
    if card.state is not None:
        _set_deadline(hosted)
    matchmaker, game = hosted.fight_type.matchmaker, hosted.game
    if fight.status == "over" and hosted.stored_status != "over":
        news = await matchmaker.settle(session, game, card.mode, card.seats, hosted.state)
        for sentence in news or ():
            hosted.note(sentence)
        await outcomes.bout_ended(session, hosted)
    elif fight.status == "live" and hosted.stored_status == "over":
        ended = hosted.system.load(hosted.stored_state or {})
        await matchmaker.unsettle(session, game, card.mode, card.seats, ended)
        await outcomes.bout_resumed(session, hosted)
    if fight.status != hosted.stored_status and fight.status != "cancelled":
        await _log(session, hosted)
    await matchmaker.follow(session, game, card, hosted.stored_state)
    hosted.stored_status, hosted.stored_state = fight.status, card.state
    await gather_untold(session, hosted)
    await save_fight(session, fight, hosted.pending, now())
    hosted.untold += [line for move in hosted.pending for line in move.lines]
    hosted.pending, hosted.told_to = [], fight.revision

    # A bout is sport on the side; only a fight that is part of the story takes game time.
    for _ in range(new_rounds if card.mode == "open" else 0):
        await bot.round_began(session, hosted.game)


def _set_deadline(hosted: HostedFight) -> None:
    """Start the clock again, unless the same move is still awaited."""
    card, system, is_live = hosted.card, hosted.system, hosted.fight.status == "live"
    if is_live and hosted.stored_status == "live" and (card.deadline or card.mode != "open"):
        before, after = (
            (system.standing(it).round, system.standing(it).decider, system.between_steps(it))
            for it in (system.load(hosted.stored_state or {}), hosted.state)
        )
        if before == after:
            # An offer to skip them belongs to one revision, so it must be made again.
            card.reminders = min(card.reminders, 1 if card.deadline else 0)
            card.moved_at = card.moved_at or hosted.fight.active_at
            return
    card.moved_at = now()
    by_post = is_live and card.pace == "slow" and card.mode == "challenge"
    card.deadline, card.reminders = now() + pace.SLOW_MOVE if by_post else None, 0


async def _log(session: Session, hosted: HostedFight) -> None:
    opening = "resumption" if hosted.stored_status == "over" else "start"
    what = f"the {'end' if hosted.fight.status == 'over' else opening} of {hosted.card.title}"
    if hosted.fight.status == "over" and hosted.winner:
        what += f", won by {hosted.winner}"
    await add_entry(session, hosted.game.id, "fight", what, public=True, naming=hosted.player_ids)
    if hosted.fight.status == "over":
        await note_happenings(session, hosted.game.id, Happening("fight", _told_in_recap(hosted)))


def recap_withdrawal(hosted: HostedFight) -> Happening:
    """Return the correction that takes a finished fight's result out of the recap."""
    return Happening("fight", _told_in_recap(hosted), instead="")


def _told_in_recap(hosted: HostedFight) -> str:
    names = f" ({listed([it.name for it in hosted.seated])})" if hosted.card.mode == "open" else ""
    result = f"won by {hosted.winner}" if hosted.winner else "with no winner"
    return f"{hosted.card.title}{names}, {result}."


async def gather_untold(session: Session, hosted: HostedFight) -> None:
    """Pick up the moves that a crash or a fault left committed but unposted."""
    if hosted.told_to < hosted.fight.revision:
        unshown = await moves_of(session, hosted.fight.id, after_revision=hosted.told_to)
        hosted.untold += [line for entry in unshown for line in entry.move.lines]
        hosted.told_to = hosted.fight.revision


def label(fight: Fight) -> str:
    return f"#{fight.id} {fight.card.title}"[:100]


async def labels(session: Session, viewer: Viewer) -> list[str]:
    return [label(fight) for fight in await recent_fights(session, viewer.game.id, limit=_LISTED)]


async def find_fight_id(
    interaction: Interaction,
    fight_type: AnyFightType,
    typed: str,
    *,
    unfinished_first: bool,
    begun: bool = False,
) -> int:
    """The id of the fight that a command names; or else the thread's, or the asker's latest.

    With `begun`, one that is still in its lobby comes last in a thread too.
    """
    async with reading(interaction) as (session, viewer):
        number = typed.strip().lstrip("#").partition(" ")[0]
        if number.isdecimal() and len(number) < 10:
            return (await open_fight(session, viewer, int(number))).fight.id
        if not typed and (
            fights := await fights_in_thread(session, here(interaction), limit=_LISTED)
        ):
            return _meant_in_thread(fights, fight_type, viewer, begun=begun).id
        fights = await recent_fights(session, viewer.game.id, limit=_LISTED)
    if typed:
        return find_named(typed, fights, label, noun=f"recent {fight_type.command}").id
    fights = [fight for fight in fights if fight.system == fight_type.system.name]
    if not fights:
        noun = fight_type.command
        raise Refusal(f"There is no {noun} here yet. Start one with /{noun} spar.")

    def distance(fight: Fight) -> tuple[bool, ...]:
        users = {fight.card.opener_user_id, *(seat.user_id for seat in fight.card.seats)}
        runs_it = viewer.is_gm and fight.card.mode == "open"
        return (
            unfinished_first and fight.status == "over",
            not unfinished_first and fight.status == "lobby",
            viewer.user_id not in users and not runs_it,
        )

    return min(fights, key=distance).id


def _meant_in_thread(
    newest_first: list[Fight], fight_type: AnyFightType, viewer: Viewer, *, begun: bool
) -> Fight:
    """A thread also holds its rematches, so this is the one that is on, or else the last."""

    def distance(fight: Fight) -> tuple[bool, ...]:
        over = fight.status == "over"
        return (
            fight.system != fight_type.system.name,
            begun and fight.status == "lobby",
            over,
            not over and all(seat.user_id != viewer.user_id for seat in fight.card.seats),
        )

    return min(newest_first, key=distance)
