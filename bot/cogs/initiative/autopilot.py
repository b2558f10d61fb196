"""Play NPCs: the autopilot thinks on a worker, and its turns are then made as one change."""

from contextlib import suppress

from bot.cogs.initiative import board, operations
from bot.cogs.initiative.accounts import Account, keep
from bot.cogs.initiative.gm_controls import PLAY_NPCS
from bot.cogs.initiative.results import waiting_results
from bot.cogs.initiative.tracker_edit import AUTOPILOT_DUE, TrackerEdit, current_fight
from bot.core.base import Interaction
from bot.core.messages import Reply
from bot.core.replies import acknowledge, update
from bot.core.text import plain, subtext
from bot.core.transactions import reading
from bot.play.companies import names_of
from bot.play.editing import editing
from rules.autopilot import script
from rules.autopilot.script import Script
from rules.combat.blows import RememberedDice
from rules.combat.decisions import EndTurn
from rules.combat.events import FightEvent
from rules.combat.state import Combatant
from rules.combat.view import view_of
from rules.refusal import Refusal
from storage.documents.log import note_roll
from storage.engine import workers
from storage.engine.database import Stale
from storage.features.postponed import Sequel
from storage.features.trackers import TRACKERS

_TRIES = 3
_RESUME = Sequel(resumes=True)


class _Overtaken(Stale):
    """The fight has changed while the autopilot was thinking."""


@PLAY_NPCS.handled_by
async def _press(interaction: Interaction, game_id: int, revision: int) -> None:
    edit, told = await _play(interaction, game_id, revision)
    if (pressed := interaction.message) and pressed.id != edit.piece.message_id:
        await update(interaction, pressed.content)
    await board.answer_with_account(interaction, edit, told)


async def play_if_due(interaction: Interaction) -> None:
    """Play on after someone's change, under the setting or once an offer has its answer."""
    game_id = interaction.extras.pop(AUTOPILOT_DUE, None)
    if game_id and not await _has_a_blow_waiting(interaction, game_id):
        edit, told = await _play(interaction, game_id, None)
        if told.text:
            await board.tell_table(interaction, edit, told)
        await board.follow(interaction, edit)


async def _has_a_blow_waiting(interaction: Interaction, game_id: int) -> bool:
    """Return whether a result in this fight waits for an answer, which may fell whoever is up."""
    async with reading(interaction, game_id) as (session, viewer):
        fight = (await TRACKERS.value_in(session, game_id)).fight
        waiting = await waiting_results(session, viewer.as_gm())
    targets = (held.target for piece in waiting for held in piece.value.held)
    return any(target.number and target.fight == fight for target in targets)


async def _play(
    interaction: Interaction, game_id: int, revision: int | None
) -> tuple[TrackerEdit, Reply]:
    """A `revision` is that of the button which was pressed."""
    for _ in range(_TRIES):
        async with reading(interaction, game_id) as (session, viewer):
            stored = await current_fight(session, viewer)
        if revision is not None:
            viewer.require_referee("have the autopilot play")
            operations.require_turn(stored.tracker, revision)
        if not script.is_due(stored.fight):
            raise Refusal("The autopilot has no turn to play now, or an offer waits for an answer.")
        assert stored.piece
        await acknowledge(interaction)
        seen = stored.piece.revision, view_of(stored.fight, secrets=True)
        seed = interaction.client.dice.roll(2**64)
        thought = await workers.AUTOPILOT.run(script.think, stored.fight, seed)
        with suppress(_Overtaken):
            async with editing(interaction, TrackerEdit(), game_id=game_id) as edit:
                if (edit.piece.revision, view_of(edit.fight, secrets=True)) != seen:
                    raise _Overtaken
                told = await _follow(edit, thought)
            return edit, told
    raise Stale("The fight kept changing while the autopilot thought. Press Play NPCs again.")


async def _follow(edit: TrackerEdit, thought: Script) -> Reply:
    edit.what, edit.is_public, edit.calls_autopilot = "the autopilot's turns", True, False
    edit.is_autopilots = True
    dice, edit.dice = edit.dice, RememberedDice(thought.faces, edit.dice)
    events, idle = list[FightEvent](), list[Combatant]()
    for cue in thought.cues:
        if cue.now != edit.tracker.now or edit.offer:
            raise _Overtaken
        step, turn, acting = cue.step_in(edit.fight), edit.tracker.turn, edit.tracker.acting
        if isinstance(step, EndTurn) and turn and acting and acting.can_act:
            idle += [acting] * (not (turn.paid or turn.crossed))
        events += edit.play(step, _RESUME)
    edit.dice = dice
    if thought.obstacle:
        edit.for_gm.append(f"⚠️ The autopilot stopped: {plain(thought.obstacle)}")
    note_roll(edit.session)  # Or a player could undo the NPCs' turns that followed theirs.
    events = [event for event in events if not edit.is_left_to_autopilot(event)]
    remarks = [subtext(f"Did nothing: {names_of(idle, plain)}.")] if idle else []
    return await keep(edit, Account(events, edit.what, remarks=remarks, is_for_table=True))
