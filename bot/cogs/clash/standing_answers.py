"""Setting or dropping a standing answer, at any moment of a clash."""

from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import Control, Row, button, menu, option
from bot.core.messages import Reply
from bot.core.replies import update, whisper
from bot.core.text import bold, plain
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import FightEdit, read_fight
from bot.fight_host.play.posting import carry_on
from bot.fight_host.play.turns import decide_for
from bot.play.editing import editing
from rules.clash.commentary import answer_text
from rules.clash.decisions import SetStandingAnswer
from rules.clash.legality import fullest_answer
from rules.clash.state import Fighter
from rules.refusal import Refusal
from storage.viewer import Viewer


def standing_answer_button(fight_id: int) -> Control:
    return button("Standing answer", _open.id(fight_id))


@action("clash.standing")
async def _open(interaction: Interaction, fight_id: int) -> None:
    """A player's own, or for a GM a choice of NPC first."""
    hosted, viewer = await read_fight(interaction, fight_id)
    hosted.require_live()
    referee = hosted.is_referee(viewer)
    own = [
        hosted.state.named(seat.name)
        for seat in hosted.still_in
        if seat.user_id == viewer.user_id or (referee and seat.user_id is None)
    ]
    if not own:
        raise Refusal("You have no hero left in this clash.")
    if len(own) == 1:
        await whisper(interaction, _panel(hosted, own[0]))
        return
    options = [option(fighter.name, _place(hosted, fighter)) for fighter in own]
    await whisper(interaction, Reply(rows=[[menu("Whose?", _pick_fighter.id(fight_id), options)]]))


@action("clash.standing_for")
async def _pick_fighter(interaction: Interaction, fight_id: int) -> None:
    hosted, viewer = await read_fight(interaction, fight_id)
    fighter = _played(hosted, viewer, int(chosen(interaction)[0]))
    await update(interaction, _panel(hosted, fighter))


def _panel(hosted: HostedFight, fighter: Fighter) -> Reply:
    custom_id = (hosted.fight.id, _place(hosted, fighter))
    traits = [
        option(trait, place, f"d{die}")
        for place, (trait, die) in enumerate(fighter.hero.traits.items())
    ]
    rows: list[Row] = [[menu("Always answer with…", _set.id(*custom_id, True), traits)]]
    if fighter.standing_answer:
        rows.append([button("Ask me each time", _set.id(*custom_id, False))])
    advice = "A claim that no trait fits is always put to you."
    return Reply(f"{_current(fighter)} {advice}", rows=rows)


@action("clash.set_standing")
async def _set(interaction: Interaction, fight_id: int, place: int, standing: bool) -> None:
    async with editing(interaction, FightEdit(fight_id)) as edit:
        fighter, answer = _played(edit.hosted, edit.viewer, place), None
        if standing:
            answer = fullest_answer(fighter, list(fighter.hero.traits)[int(chosen(interaction)[0])])
        decide_for(edit, edit.hosted.seat(fighter.name), SetStandingAnswer(fighter.name, answer))
    await update(interaction, _current(fighter))
    await carry_on(interaction.client, edit.hosted, interaction)


def _played(hosted: HostedFight, viewer: Viewer, place: int) -> Fighter:
    hosted.require_live()
    seats = hosted.card.seats
    if place >= len(seats) or not hosted.plays(viewer, seats[place]):
        raise Refusal("Only a hero's player or a GM can choose their answer.")
    fighter: Fighter = hosted.state.named(seats[place].name)
    return fighter


def _place(hosted: HostedFight, fighter: Fighter) -> int:
    """Their seat's, which unlike their place in the turn order stays when a latecomer joins."""
    return hosted.card.seats.index(hosted.seat(fighter.name))


def _current(fighter: Fighter) -> str:
    if fighter.standing_answer is None:
        return f"{bold(fighter.name)} is asked for each answer."
    return (
        f"{bold(fighter.name)} always answers with {plain(answer_text(fighter.standing_answer))}."
    )
