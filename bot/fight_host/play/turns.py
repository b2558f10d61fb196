"""The presses that make a move, prepare one, or give up."""

from collections.abc import Callable
from typing import Any

from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.clock import now
from bot.core.controls import button
from bot.core.messages import Reply
from bot.core.replies import update, update_controls, whisper
from bot.core.text import bold
from bot.fight_host import buttons
from bot.fight_host.club.scoring import unrating_note
from bot.fight_host.fight_type import DRAFT_MARK
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import FightEdit, read_fight
from bot.fight_host.play.posting import carry_on, show_move
from bot.fight_host.views.board import controls
from bot.play.editing import editing
from rules.refusal import Refusal
from storage.features.seats import Seat
from storage.viewer import Viewer

Decide = Callable[[HostedFight], Any]


async def play_turn(interaction: Interaction, fight_id: int, revision: int, decide: Decide) -> None:
    """Make the decision of whoever is up, from a control on the board or a form that it opened."""
    async with editing(interaction, FightEdit(fight_id)) as edit:
        hosted = edit.hosted
        hosted.require_turn(edit.viewer, revision)
        hosted.told_to = revision  # They have its board, even if that is not noted yet.
        for seat in hosted.card.seats:
            if edit.viewer.is_gm and seat.user_id is None:
                seat.active_at = now()
        assert hosted.up is not None
        decide_for(edit, hosted.up, decide(hosted))
    await show_move(interaction, hosted)


def decide_for(edit: FightEdit, seat: Seat, decision: Any) -> None:
    """Make a seat's decision. If a GM makes it for a player, say so, and leave a bout unrated."""
    hosted, user_id = edit.hosted, edit.viewer.user_id
    if seat.user_id not in (None, user_id):
        news = f"{edit.interaction.user.display_name}, as GM, decides for {seat.name}."
        hosted.note(news + unrating_note(hosted), by_user_id=user_id)
        hosted.card.irregular = True
    hosted.decide(decision, user_id)


async def step_in(interaction: Interaction, fight_id: int, doing: str, decide: Decide) -> None:
    """Make a decision of the GM's, on anyone's turn. `doing` completes "Only the GM can …"."""
    async with editing(interaction, FightEdit(fight_id)) as edit:
        hosted = edit.hosted
        hosted.require_referee(edit.viewer, doing)
        hosted.require_live()
        hosted.card.irregular = True
        hosted.decide(decide(hosted), edit.viewer.user_id)
    await carry_on(interaction.client, hosted, interaction)


async def redraft(interaction: Interaction, fight_id: int, revision: int, draft: str) -> None:
    """Redraw the board's controls for a choice half made. Nothing is stored."""
    hosted, viewer = await read_fight(interaction, fight_id)
    hosted.require_turn(viewer, revision)
    await update_controls(interaction, await controls(hosted, draft))


def giving_up(hosted: HostedFight, seat: Seat) -> Any:
    own_way = hosted.fight_type.presenter.giving_up(hosted.state, seat.name)
    return own_way or hosted.system.concession(hosted.state, seat.name)


async def _move(interaction: Interaction, fight_id: int, revision: int, token: str) -> None:
    def decide(hosted: HostedFight) -> Any:
        return hosted.fight_type.presenter.decision(hosted.state, token)

    await play_turn(interaction, fight_id, revision, decide)


buttons.MOVE.handled_by(_move)
buttons.DRAFT.handled_by(redraft)


@buttons.MOVE_MENU.handled_by
async def _move_from_menu(
    interaction: Interaction, fight_id: int, revision: int, _key: str
) -> None:
    value = chosen(interaction)[0]
    if value.startswith(DRAFT_MARK):
        await redraft(interaction, fight_id, revision, value.removeprefix(DRAFT_MARK))
    else:
        await _move(interaction, fight_id, revision, value)


@buttons.DRAFT_MENU.handled_by
async def _draft_from_menu(
    interaction: Interaction, fight_id: int, revision: int, _key: str
) -> None:
    await redraft(interaction, fight_id, revision, chosen(interaction)[0])


async def ask_to_give_up(interaction: Interaction, fight_id: int) -> None:
    hosted, viewer = await read_fight(interaction, fight_id)
    hosted.require_live()
    seat = _seat_to_give_up(hosted, viewer)
    label = hosted.fight_type.presenter.give_up_label
    row = [
        button(
            f"Yes, {label.lower()}", _give_up.id(fight_id, hosted.card.seats.index(seat)), "danger"
        ),
        button("Fight on", _fight_on.id()),
    ]
    question = f"{label} as {bold(seat.name)}? They will be out of the {hosted.noun}."
    await whisper(interaction, Reply(question, rows=[row]))


buttons.GIVE_UP.handled_by(ask_to_give_up)


@action("fight.give_up_now")
async def _give_up(interaction: Interaction, fight_id: int, seat_number: int) -> None:
    async with editing(interaction, FightEdit(fight_id)) as edit:
        hosted = edit.hosted
        hosted.require_live()
        seat = hosted.card.seats[seat_number]
        if not hosted.plays(edit.viewer, seat):
            raise Refusal(f"Only {seat.name}'s player or a GM can give up for them.")
        decide_for(edit, seat, giving_up(hosted, seat))
    await update(interaction, f"{bold(seat.name)} has given up.")
    await carry_on(interaction.client, hosted, interaction)


@action("fight.fight_on")
async def _fight_on(interaction: Interaction) -> None:
    await update(interaction, "Nothing changed. Fight on!")


def _seat_to_give_up(hosted: HostedFight, viewer: Viewer) -> Seat:
    """The viewer's own fighter, on turn or not; but for a GM, whoever is up."""
    own = hosted.seat_of(viewer.user_id)
    up = hosted.up
    if up and hosted.is_referee(viewer) and (up.user_id is None or own not in hosted.still_in):
        return up
    if own is None or own not in hosted.still_in:
        raise Refusal(f"You have no {hosted.fight_type.fighter_noun} left in this {hosted.noun}.")
    return own
