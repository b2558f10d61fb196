"""Undo and calling a fight off: at once for a GM, otherwise with the other side's consent."""

from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import button
from bot.core.messages import Reply
from bot.core.replies import announce, update, whisper
from bot.core.text import bold, listed, mention, plain
from bot.core.transactions import reading
from bot.fight_host.club.outcomes import organisers_of
from bot.fight_host.club.scoring import is_rated, require_withdrawable, unrating_note
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import FightEdit, open_fight, recap_withdrawal
from bot.fight_host.lobby import lobbies
from bot.fight_host.play.posting import carry_on
from bot.fight_host.play.redoing import redo_rows
from bot.play.editing import editing
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.features.club import last_result_of
from storage.features.fights import StoredMove, last_personal_move, mark_undone, moves_of
from storage.features.reruns import state_before

UNDO, END = "undo", "end"


async def request(interaction: Interaction, fight_id: int, ruling: str) -> None:
    async with reading(interaction) as (session, viewer):
        hosted = await open_fight(session, viewer, fight_id)
        cancelling = ruling == END and hosted.fight.status == "lobby"
        last = None if cancelling else await _check_possible(session, hosted, ruling)
        organisers = await organisers_of(session, hosted)
    if cancelling:
        await lobbies.cancel(interaction, fight_id)
        return

    revision = hosted.fight.revision
    consenters = (
        [] if hosted.is_referee(viewer) else _consenters(hosted, viewer.user_id, organisers)
    )
    if not consenters:
        who = interaction.user.display_name
        hosted, place = await _rule(interaction, fight_id, revision, ruling, who)
        await carry_on(interaction.client, hosted, interaction)
        if ruling == UNDO:
            receipt = f"↩️ You chose to {_wish(hosted, ruling, last)}."
            await whisper(
                interaction, Reply(receipt, rows=redo_rows(hosted, place, viewer.user_id))
            )
        return
    seat_number = [seat.user_id for seat in hosted.card.seats].index(viewer.user_id)
    row = [
        button("Allow", _answer.id(fight_id, revision, ruling, seat_number, True), "success"),
        button("Refuse", _answer.id(fight_id, revision, ruling, seat_number, False)),
    ]
    asker = bold(hosted.card.seats[seat_number].name)
    others = listed([mention(user_id) for user_id in consenters], "or")
    question = f"⚖️ {asker} asks to {_wish(hosted, ruling, last)}. {others}, do you allow it?"
    if is_rated(hosted):
        over = hosted.fight.status == "over"
        cost = "Its result will be withdrawn, and it" if over else f"The {hosted.noun}"
        question += f" {cost} will then be **unrated**."
    await announce(interaction, Reply(question, rows=[row], pings=consenters))


@action("fight.consent")
async def _answer(
    interaction: Interaction, fight_id: int, revision: int, ruling: str, seat: int, allowed: bool
) -> None:
    async with reading(interaction) as (session, viewer):
        hosted = await open_fight(session, viewer, fight_id)
        organisers = await organisers_of(session, hosted)
        unchanged = revision == hosted.fight.revision
        last = await _check_possible(session, hosted, ruling) if unchanged else None
    asker = hosted.card.seats[seat]
    withdrawing = viewer.user_id == asker.user_id and not allowed
    consenters = _consenters(hosted, asker.user_id or 0, organisers)
    if not (withdrawing or hosted.is_referee(viewer) or viewer.user_id in consenters):
        raise Refusal("That is for the other side, or a GM, to answer.")
    wanted = _wish(hosted, ruling, last) if unchanged or ruling == END else "take back a move"
    wish = f"{bold(asker.name)} asked to {wanted}"
    if not allowed:
        await update(interaction, f"⚖️ {wish}, and {mention(viewer.user_id)} said no.")
    elif not unchanged:
        await update(interaction, f"⚖️ {wish}, but the {hosted.noun} has moved on since.")
    else:
        who = f"{asker.name}, with {interaction.user.display_name}'s consent,"
        hosted, place = await _rule(interaction, fight_id, revision, ruling, who)
        rows = redo_rows(hosted, place, asker.user_id or 0) if ruling == UNDO else []
        allowed_it = f"⚖️ {wish}, and {mention(viewer.user_id)} allowed it."
        await update(interaction, Reply(allowed_it, rows=rows))
        await carry_on(interaction.client, hosted, interaction)


async def _rule(
    interaction: Interaction, fight_id: int, revision: int, ruling: str, who: str
) -> tuple[HostedFight, int]:
    """Make the ruling. Return the fight, and the place in its log of the ruling's note."""
    async with editing(interaction, FightEdit(fight_id)) as edit:
        hosted = edit.hosted
        hosted.require_current(revision)
        last = await _check_possible(edit.session, hosted, ruling)
        log = await moves_of(edit.session, fight_id)
        unrated = unrating_note(hosted)
        if hosted.fight.status == "over":
            edit.happenings = (recap_withdrawal(hosted),)
            if result := await last_result_of(edit.session, fight_id):
                hosted.first_ended_at = result.ended_at
        if ruling == END:
            hosted.call_off(f"{who} calls the {hosted.noun} off.")
        elif last is None:
            news = f"{who} resumes the {hosted.noun}.{unrated}"
            hosted.rewind(None, news, interaction.client.dice)
        else:
            state = state_before(hosted.system, log, last.id)
            await mark_undone(edit.session, fight_id, last.id)
            news = f"Undo: {who} takes back {_named(hosted, last)} and all that followed it."
            standing = ((place, entry) for place, entry in enumerate(log) if not entry.undone)
            places = tuple(place for place, entry in standing if entry.id >= last.id)
            hosted.rewind(state, news + unrated, interaction.client.dice, places)
        hosted.pending[-1].by_user_id = interaction.user.id
    return hosted, len(log)


async def _check_possible(session: Session, hosted: HostedFight, ruling: str) -> StoredMove | None:
    """Gives the move that an undo would take back, unless it would only resume the fight."""
    if ruling == END or hosted.state is None:
        hosted.require_live()
    if ruling == END:
        return None
    last, earlier = None, hosted.state
    if not hosted.card.called_off:
        if (last := await last_personal_move(session, hosted.fight.id)) is None:
            raise Refusal("There is no move to undo yet.")
        await require_withdrawable(session, hosted, last.move)
        log = await moves_of(session, hosted.fight.id)
        earlier = hosted.system.load(state_before(hosted.system, log, last.id))
    await hosted.fight_type.matchmaker.require_undoable(session, hosted.game, hosted.fight, earlier)
    return last


def _wish(hosted: HostedFight, ruling: str, last: StoredMove | None) -> str:
    """Markdown that completes "asks to …"."""
    title = bold(hosted.card.title)
    if ruling == END:
        return f"call {title} off with no winner"
    return f"take back {plain(_named(hosted, last))} in {title}" if last else f"resume {title}"


def _named(hosted: HostedFight, entry: StoredMove) -> str:
    decision = entry.move.decision or {}
    if hosted.system.is_ruling(decision):
        return "the GM's change"
    return f"{decision['by']}'s move ({hosted.fight_type.presenter.move_name(decision)})"


def _consenters(hosted: HostedFight, asker_id: int, organisers: list[int]) -> list[int]:
    """Those of whom one must agree: the other sides' players, and the GMs of an open fight.

    Against an NPC in a tournament it is the `organisers`, or a player could retry until they won.
    """
    own = hosted.seat_of(asker_id)
    if own is None:
        if asker_id == hosted.card.opener_user_id and not hosted.player_ids:
            return []
        raise Refusal(f"Only those in the {hosted.noun}, or a GM, can do that.")
    opponents = [
        seat.user_id for seat in hosted.card.seats if seat.user_id and seat.side != own.side
    ]
    gms = hosted.game.gm_ids if hosted.card.mode == "open" else ()
    allies = [user_id for user_id in hosted.player_ids if user_id != asker_id]
    overseers = [] if asker_id in organisers else organisers
    return list(dict.fromkeys([*opponents, *gms])) or allies or overseers
