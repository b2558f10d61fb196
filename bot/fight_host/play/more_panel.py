"""The private panel behind a board's More button: autopilot, undo, export and the GM's hand."""

from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import Row, button, menu, option
from bot.core.messages import Reply
from bot.core.replies import update, whisper
from bot.core.text import listed, plain
from bot.fight_host import buttons
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import FightEdit, read_fight
from bot.fight_host.play import rulings
from bot.fight_host.play.posting import carry_on
from bot.fight_host.views.board import give_up_button
from bot.play.editing import editing
from rules.fights.analyst import STRENGTHS, Strength
from rules.refusal import Refusal
from storage.documents.log import note_unlogged
from storage.features.seats import Seat
from storage.viewer import Viewer

_BY_HAND = "off"


@buttons.MORE.handled_by
async def _more(interaction: Interaction, fight_id: int) -> None:
    hosted, viewer = await read_fight(interaction, fight_id)
    referee, own = hosted.is_referee(viewer), hosted.seat_of(viewer.user_id)
    row = [button("Export", buttons.EXPORT.id(fight_id))]
    rows: list[Row] = [row]
    if own or referee or viewer.user_id == hosted.card.opener_user_id:
        row.append(button("Undo", _rule.id(fight_id, rulings.UNDO)))
        row.append(button("Call it off", _rule.id(fight_id, rulings.END), "danger"))
    if hosted.up and (own or referee) and hosted.card.mode != "exhibition":
        row.append(give_up_button(hosted))
    if hosted.up and own:
        rows.append(_autopilot_menu(fight_id, "Let the autopilot play you…", npcs=False))
    if hosted.up and referee and any(seat.user_id is None for seat in hosted.card.seats):
        rows.append(_autopilot_menu(fight_id, "Who plays the NPCs…", npcs=True))
    if hosted.up and (own or referee):
        rows += hosted.fight_type.presenter.extra_controls(fight_id, hosted.state, referee=referee)
    notes = hosted.fight_type.matchmaker.notes(hosted.card)
    text = "\n".join([f"**#{fight_id} {plain(hosted.card.title)}**", *map(plain, notes)])
    await whisper(interaction, Reply(text, rows=rows))


def _autopilot_menu(fight_id: int, prompt: str, *, npcs: bool) -> Row:
    options = [option("I will play" if not npcs else "The GM", _BY_HAND)]
    options += [option(f"Autopilot: {strength}", strength) for strength in STRENGTHS]
    return [menu(prompt, _hand_over.id(fight_id, npcs), options)]


@action("fight.rule")
async def _rule(interaction: Interaction, fight_id: int, ruling: str) -> None:
    await rulings.request(interaction, fight_id, ruling)


@action("fight.autopilot")
async def _hand_over(interaction: Interaction, fight_id: int, npcs: bool) -> None:
    strength = next((it for it in STRENGTHS if it == chosen(interaction)[0]), None)
    async with editing(interaction, FightEdit(fight_id)) as edit:
        hosted = edit.hosted
        hosted.require_live()
        if npcs:
            hosted.card.npc_autopilot = strength
        news = _set_autopilot(hosted, _seats_to_hand_over(hosted, edit.viewer, npcs), strength)
        note_unlogged(edit.session, "a change to the autopilot")
    await update(interaction, plain(news))
    await carry_on(interaction.client, hosted, interaction)


def _seats_to_hand_over(hosted: HostedFight, viewer: Viewer, npcs: bool) -> list[Seat]:
    """A player's fighter goes to the autopilot only with their own consent."""
    if npcs:
        hosted.require_referee(viewer, "choose who plays the NPCs")
        return [seat for seat in hosted.seated if seat.user_id is None]
    own = hosted.seat_of(viewer.user_id)
    if own is None:
        raise Refusal(f"You have no {hosted.fight_type.fighter_noun} in this {hosted.noun}.")
    return [own]


def _set_autopilot(hosted: HostedFight, seats: list[Seat], strength: Strength | None) -> str:
    for seat in seats:
        seat.autopilot = strength
    who = listed([seat.name for seat in seats]) if len(seats) < 3 else "the NPCs"
    news = (
        f"The autopilot ({strength}) takes over {who}."
        if strength
        else f"The autopilot hands {who} back."
    )
    hosted.note(news)
    return news
