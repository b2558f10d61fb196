"""The GM's private buttons for an NPC that acts between turns, or unseen."""

from bot.cogs.character.acting import act_by_name, offered, slot_question
from bot.cogs.initiative import (
    ACT_FOR,
    PICK_FOR,
    Choices,
    TrackerEdit,
    answer_with_account,
    handle_of,
    most_targets,
    with_handle,
)
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, menu, option
from bot.core.messages import Reply
from bot.core.replies import update, whisper
from bot.core.text import bold, plain
from bot.core.transactions import reading
from bot.play.editing import editing
from bot.play.fights import load_fight
from rules.combat import legal

_ACT_FOR_NPCS = "act for an NPC"


@PICK_FOR.handled_by
async def _pick(interaction: Interaction, game_id: int, who: str, place: int) -> None:
    await _ask(interaction, game_id, who, chosen(interaction)[0])


@ACT_FOR.handled_by
async def _press(interaction: Interaction, game_id: int, who: str, handle: str) -> None:
    await _ask(interaction, game_id, who, handle)


@action("initiative.slot_for")
async def _pick_slot(interaction: Interaction, game_id: int, who: str, handle: str) -> None:
    await _ask(interaction, game_id, who, handle, has_slot=True)


async def _ask(
    interaction: Interaction, game_id: int, who: str, handle: str, *, has_slot: bool = False
) -> None:
    """Ask with which slot and at whom, wherever there is a choice."""
    async with reading(interaction, game_id) as (session, viewer):
        viewer.require_gm(_ACT_FOR_NPCS)
        fight = (await load_fight(session, viewer.game)).fight
    actor = with_handle(fight.tracker, viewer, who)
    name, moves = offered(fight, actor, handle)
    slots = slot_question(actor, moves[0], lambda way: _pick_slot.id(game_id, who, way))
    if slots and not has_slot:
        await whisper(interaction, slots)
        return
    foes, trigger = legal.foes_of(fight, actor), moves[0].action.trigger
    is_own = (trigger.aim if trigger else moves[0].action.aim) == "self"
    if is_own or (moves[0].is_hostile and len(foes) == 1):
        await _act(interaction, game_id, who, handle, [who] * is_own)
        return
    everyone = list(dict.fromkeys([*foes, *fight.tracker.seen(secrets=True)]))
    options = [option(each.label, handle_of(each.label)) for each in everyone[:MENU_LIMIT]]
    aiming = _aimed.id(game_id, who, handle)
    targets = menu("Pick the target…", aiming, options, most=most_targets(moves))
    await whisper(interaction, Reply(f"{bold(actor.label)}: {plain(name)}", rows=[[targets]]))


@action("initiative.aimed_for")
async def _aimed(interaction: Interaction, game_id: int, who: str, handle: str) -> None:
    await _act(interaction, game_id, who, handle, chosen(interaction), is_picked=True)


async def _act(
    interaction: Interaction,
    game_id: int,
    who: str,
    handle: str,
    aimed: list[str],
    *,
    is_picked: bool = False,
) -> None:
    async with editing(interaction, TrackerEdit(), game_id=game_id) as edit:
        edit.viewer.require_gm(_ACT_FOR_NPCS)
        actor, targets = edit.open(who), list(map(edit.open, aimed))
        told = await act_by_name(
            edit, actor, offered(edit.fight, actor, handle)[1], targets, Choices()
        )
    if is_picked:
        await update(interaction, "Done.")
    await answer_with_account(interaction, edit, told)
