"""Playing a turn on the board."""

from dataclasses import replace
from typing import Any

from bot.cogs.initiative import action_menu, board, board_message, gm_controls, offers, operations
from bot.cogs.initiative.accounts import Account, keep, perform
from bot.cogs.initiative.choices import Choices, picked_targets
from bot.cogs.initiative.naming import handle_of, name_of
from bot.cogs.initiative.tracker_edit import TrackerEdit, current_fight
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import button
from bot.core.messages import Reply
from bot.core.replies import update, whisper
from bot.core.text import MESSAGE_LIMIT, bold, clip, plain
from bot.core.transactions import reading
from bot.play.companies import names_of
from bot.play.editing import editing
from rules.combat import legal, order, reach
from rules.combat.budget import Moves
from rules.combat.decisions import ClearCondition, Cross, EndTurn, HordeAim, HordeTurn
from rules.combat.events import Resolved
from rules.combat.state import Aim, Combatant
from rules.refusal import Refusal
from rules.rulebooks.model import FLED
from storage.engine.database import Stale
from storage.features.postponed import Sequel


def whoever_is_up(edit: TrackerEdit, revision: int) -> Combatant:
    operations.require_turn(edit.tracker, revision)
    if (acting := edit.tracker.acting) is None:
        raise Refusal("It is nobody's turn.")
    return edit.own(acting)


def offered_moves(edit: TrackerEdit, actor: Combatant, handle: str) -> Moves:
    for moves in legal.payable(edit.fight, actor):
        if handle_of(name_of(moves)) == handle:
            return moves
    reason = legal.hindrance(actor) or "no longer has that action, or cannot pay for it"
    raise Refusal(f"{actor.name} {reason}.")


@board_message.NEXT.handled_by
async def _next(interaction: Interaction, revision: int) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
        operations.require_turn(edit.tracker, revision)
        operations.next_turn(edit)


@board_message.BACK.handled_by
async def _back(interaction: Interaction, revision: int) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
        operations.require_turn(edit.tracker, revision)
        operations.back(edit)


@board_message.DELAY.handled_by
async def _delay(interaction: Interaction, revision: int) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
        operations.require_turn(edit.tracker, revision)
        operations.delay(edit)


@board_message.CLEAR_FALLEN.handled_by
async def _clear_fallen(interaction: Interaction) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
        operations.remove_fallen(edit, secrets=False)


@action_menu.ACT.handled_by
async def _act(interaction: Interaction, revision: int, handle: str) -> None:
    async with editing(interaction, TrackerEdit()) as edit:
        actor, tracker = whoever_is_up(edit, revision), edit.tracker
        moves, how = offered_moves(edit, actor, handle), Choices.on_board(tracker)
        if moves[0].action.aim != "self":
            legal.require_reach(edit.fight, actor, moves, picked_targets(tracker))
        account = await perform(edit, actor, moves, picked_targets(tracker), how, on_board=True)
        told = await keep(edit, account)
    if interaction.message and interaction.message.flags.ephemeral:
        await update(interaction, "Done.")
    await board.answer_with_account(interaction, edit, told)


@action_menu.MOVE.handled_by
async def _move(interaction: Interaction, revision: int, handle: str) -> None:
    async with editing(interaction, TrackerEdit()) as edit:
        actor, tracker, told = whoever_is_up(edit, revision), edit.tracker, None
        ground, turn = tracker.ground, tracker.turn
        ways = reach.paths(tracker, actor, turn) if ground and turn else {}
        paths = (
            ways[zone] for zone in ways if ground and handle_of(ground.zones[zone].name) == handle
        )
        if not (turn and (path := next(paths, None))):
            raise Refusal(f"{actor.name} can no longer get there in this turn.")
        is_run = len(path) > reach.links_left(actor, turn)[0]
        edit.what, edit.is_public = f"{actor.name}'s move", True
        events = edit.play(Cross(actor, path), Sequel(ends_turn=is_run))
        has_blows = any(isinstance(event, Resolved) for event in events)
        edit.report([] if has_blows else events)
        if events and (is_run or not actor.can_act):
            edit.rule(EndTurn(if_spent=True))
        if has_blows:
            told = await keep(edit, Account(events, "Opportunity attack"))
    if told:
        await board.answer_with_account(interaction, edit, told)
    else:
        await board.answer_on_board(interaction, edit)


@board_message.ASK_TO_END.handled_by
async def _ask_to_end(interaction: Interaction) -> None:
    async with reading(interaction) as (session, viewer):
        viewer.require_referee("end the fight")
        tracker = (await current_fight(session, viewer)).tracker
    unseen = [
        each
        for each in tracker.seen(secrets=viewer.is_gm)
        if each.hidden and (each.is_standing or each.arrives > tracker.now.round)
    ]
    left = f" 🔒 Still hidden or to come: {names_of(unseen, plain)}." if unseen else ""
    confirm = button("End fight", _end.id(tracker.fight), "danger")
    await whisper(
        interaction, Reply(clip(f"End the fight?{left}", MESSAGE_LIMIT), rows=[[confirm]])
    )


@action("initiative.end")
async def _end(interaction: Interaction, fight: int) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_in_place) as edit:
        if edit.tracker.fight != fight:
            raise Stale("That fight is over already.")
        operations.end(edit)


@action_menu.PICK_ACTION.handled_by
async def _pick_action(interaction: Interaction, revision: int) -> None:
    deed, _, handle = chosen(interaction)[0].rpartition(" ")
    await action_menu.DEEDS[deed].handler(interaction, revision, handle)


@action_menu.PICK_SPELL.handled_by
async def _pick_spell(interaction: Interaction, revision: int, handle: str) -> None:
    await _change_aim(interaction, revision, spell=handle)


@action_menu.SHOW_SPELLS.handled_by
async def _show_spells(interaction: Interaction, revision: int, _: str) -> None:
    async with reading(interaction) as (session, viewer):
        stored = await current_fight(session, viewer)
    viewer.require_referee("see an NPC's spells")
    operations.require_turn(stored.tracker, revision)
    rows, _horde = offers.offer(stored, in_private=True)
    await whisper(interaction, Reply("Pick a spell." if rows else "No spell is left.", rows=rows))


@action_menu.TURN_PAGE.handled_by
async def _turn_page(interaction: Interaction, revision: int, page: str) -> None:
    await _change_aim(interaction, revision, spell="", page=int(page))


async def _change_aim(interaction: Interaction, revision: int, **changes: Any) -> None:
    async with editing(interaction, TrackerEdit(), board.redraw) as edit:
        whoever_is_up(edit, revision)
        edit.tracker.aim = replace(edit.tracker.aim or Aim(), **changes)


@offers.AIM.handled_by
async def _aim(interaction: Interaction, revision: int) -> None:
    async with editing(interaction, TrackerEdit(), board.redraw) as edit:
        whoever_is_up(edit, revision)
        numbers = {handle_of(each.name): each.number for each in edit.tracker.seen()}
        if not numbers.keys() >= set(chosen(interaction)):
            raise Refusal("That combatant has left the tracker, or goes by another name now.")
        targets = [numbers[handle] for handle in chosen(interaction)]
        edit.tracker.aim = replace(edit.tracker.aim or Aim(), targets=targets)


@offers.CHOOSE.handled_by
async def _choose(interaction: Interaction, revision: int) -> None:
    Choices.read(chosen(interaction))
    await _change_aim(interaction, revision, choices=chosen(interaction))


@offers.ALL_ACT.handled_by
async def _all_act(interaction: Interaction, revision: int, attack: bool) -> None:
    async with editing(interaction, TrackerEdit()) as edit:
        leader, tracker = whoever_is_up(edit, revision), edit.tracker
        how, who = (
            Choices.on_board(tracker),
            f"{len(order.horde_of(tracker, leader))} × {leader.kind}",
        )
        if attack and (how.maneuver or how.unleash):
            raise Refusal("A maneuver or momentum is for one attacker. Clear it, or attack singly.")
        aim: HordeAim = "random" if how.at_random else "spread" if how.spread else "together"
        decision = HordeTurn(attack, picked_targets(tracker), aim, how.modifier, how.edge)
        edit.what, edit.is_public = f"{who} {'attacking' if attack else 'passing'}", True
        events = edit.play(decision) if attack else edit.rule(decision)
        if not edit.offer:
            edit.rule(EndTurn())
        is_kept = attack or (edit.offer and not edit.has_moved_on)
        told = await keep(edit, Account(events, who)) if is_kept else Reply(f"{bold(who)} pass.")
    await board.answer_with_account(interaction, edit, told)


@gm_controls.RALLY.handled_by
async def _rally(interaction: Interaction, game_id: int, handle: str) -> None:
    async with editing(
        interaction, TrackerEdit(), board.answer_in_private, game_id=game_id
    ) as edit:
        edit.viewer.require_gm("overrule morale")
        copies = [
            each for each in edit.tracker.combatants.values() if handle_of(each.kind) == handle
        ]
        fled = [each for each in copies if any(held.name == FLED.name for held in each.conditions)]
        if not fled:
            raise Refusal("None of them is fleeing now.")
        for combatant in fled:
            edit.rule(ClearCondition(combatant, FLED.name))
        edit.what = f"overruling the morale of {fled[0].kind}"
