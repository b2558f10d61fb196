"""The GM's hand: changing a fighter in mid-fight. Every change is shown in the thread."""

from typing import Any

from bot.core.actions import action, chosen, filled
from bot.core.base import Interaction
from bot.core.controls import Field, Row, button, menu, menu_field, option, text_field
from bot.core.messages import Reply
from bot.core.replies import show_form, whisper
from bot.core.text import bold
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import read_as_referee
from bot.fight_host.play.turns import step_in
from rules.mma.decisions import MAX_MODIFIER, AnyDecision
from rules.mma.state import Fight, Fighter
from rules.mma.system import MMA
from rules.mma.tables import CONDITIONS, POSITIONS, spoken
from rules.refusal import Refusal
from rules.typed_numbers import whole_number

_DOING = "change a fighter"
_CHANGES = {
    "gm_damage": "Set damage",
    "gm_state": "Set state",
    "gm_position": "Set position",
    "gm_modifier": "Modify next roll",
}
_NUMBERS = ("lethal", "nonlethal", "modifier")


def gm_controls(fight_id: int, fight: Fight) -> list[Row]:
    fighters = [option(it.name, it.seat, spoken(it.state)) for it in fight.fighters]
    return [[menu("GM's hand: change a fighter…", _pick_fighter.id(fight_id), fighters)]]


@action("mma.gm_pick")
async def _pick_fighter(interaction: Interaction, fight_id: int) -> None:
    seat = int(chosen(interaction)[0])
    _, fighter = await _look(interaction, fight_id, seat)
    changes = [button(label, _ask.id(fight_id, seat, move)) for move, label in _CHANGES.items()]
    remove = button("Remove from the fight", _apply.id(fight_id, seat, "gm_remove"), "danger")
    text = (
        f"Change {bold(fighter.name)}. The table sees each change, and `/fight undo` takes it back."
    )
    await whisper(interaction, Reply(text, rows=[changes[:2], changes[2:], [remove]]))


@action("mma.gm_ask")
async def _ask(interaction: Interaction, fight_id: int, seat: int, move: str) -> None:
    fight, fighter = await _look(interaction, fight_id, seat)
    title = f"{_CHANGES[move]}: {fighter.name}"
    await show_form(
        interaction, title, _apply.id(fight_id, seat, move), *_fields(fight, fighter, move)
    )


@action("mma.gm_apply")
async def _apply(interaction: Interaction, fight_id: int, seat: int, move: str) -> None:
    typed = {key: filled(interaction, key) for key in (*_NUMBERS, "state", "position", "partner")}
    fields: dict[str, Any] = {
        key: whole_number(text, f"the {key}") if key in _NUMBERS else text
        for key, text in typed.items()
        if text
    }

    def decide(hosted: HostedFight) -> AnyDecision:
        name = _fighter(hosted.state, seat).name
        return MMA.read_decision(hosted.state, {"move": move, "fighter": name, **fields})

    await step_in(interaction, fight_id, _DOING, decide)


def _fields(fight: Fight, fighter: Fighter, move: str) -> list[Field]:
    if move == "gm_damage":
        return [
            text_field("Non-lethal", "nonlethal", str(fighter.nonlethal), limit=4),
            text_field("Lethal", "lethal", str(fighter.lethal), limit=4),
        ]
    if move == "gm_state":
        states = [option(spoken(it), it, chosen=it == fighter.state) for it in CONDITIONS]
        return [menu_field("State", "state", states)]
    if move == "gm_position":
        positions = [option(it, it, chosen=it == fighter.position) for it in POSITIONS]
        others = [option(it.name, it.name) for it in fight.fighters if it is not fighter]
        return [
            menu_field("Position", "position", positions),
            menu_field("With whom, if not standing", "partner", others, required=False),
        ]
    hint = f"From -{MAX_MODIFIER} to +{MAX_MODIFIER}"
    return [text_field("Add to their next attack or defence", "modifier", hint=hint, limit=4)]


async def _look(interaction: Interaction, fight_id: int, seat: int) -> tuple[Fight, Fighter]:
    hosted = await read_as_referee(interaction, fight_id, _DOING)
    return hosted.state, _fighter(hosted.state, seat)


def _fighter(fight: Fight, seat: int) -> Fighter:
    if seat >= len(fight.fighters):
        raise Refusal("That fighter is no longer in the fight.")
    return fight.fighters[seat]
