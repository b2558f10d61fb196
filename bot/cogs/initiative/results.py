"""An action's account, and its buttons: confirm, answer a maneuver, amend and undo."""

from collections.abc import Callable
from dataclasses import replace

import discord

from bot.cogs.initiative import board
from bot.cogs.initiative.actions import Account, effect_text
from bot.cogs.initiative.tracker_edit import TrackerEdit
from bot.core.actions import action, filled, filled_all
from bot.core.base import Interaction
from bot.core.controls import (
    MENU_LIMIT,
    ROW_LENGTH,
    Control,
    Row,
    button,
    in_rows,
    menu_field,
    option,
    text_field,
)
from bot.core.replies import Reply, show_form, update
from bot.core.text import MESSAGE_LIMIT, bold, fit_lines, mention, plain, width
from bot.core.transactions import reading
from bot.play.editing import editing, take_back
from bot.play.harm import land, ruined_suit
from bot.play.participants import Participant, Participants
from rules.maneuvers import condition_of
from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.acting import Effect
from rules.rulebooks.sheet import MAX_NUMBER, Action
from rules.typed_numbers import whole_number
from storage.documents.log import announced_in, note_roll
from storage.documents.log_reading import latest_changes
from storage.documents.pieces import Piece
from storage.engine.database import Session, Stale
from storage.features.character_sheets import ACTION_RESULTS, ActionResult, Blow
from storage.viewer import Viewer

_ROOM = MESSAGE_LIMIT - 500
_QUESTIONS = {"choice": "Accept the maneuver, or take the damage?", "unconfirmed": "Apply this?"}


async def keep(
    edit: TrackerEdit,
    account: Account,
    buttons: Row = (),
    undo: Callable[[int], Control] | None = None,
) -> Reply:
    """Store the result, and give the message that tells it.

    `buttons` go under its own. `undo` is given the log's entry, and stands in for the usual button.
    """
    ending = await conclude(edit, account, undo)
    lines, room = account.lines, _ROOM - width(ending.text)
    if width("\n".join(lines)) > room:
        lines = [it for it in lines if not it.startswith("-# ")]
    text = f"{fit_lines(lines, room)}\n{ending.text}".strip()
    return replace(ending, text=text, rows=[*ending.rows, buttons])


async def conclude(
    edit: TrackerEdit, account: Account, undo: Callable[[int], Control] | None = None
) -> Reply:
    """Store the result, and give the account's last lines, its buttons and whom it pings."""
    game = edit.viewer.game
    lines, overrules = _ruined_suits(edit)
    if not edit.what:
        return Reply()
    # The entry is written once, if all is known by then.
    if (pressed := edit.interaction.message) and pressed.id == edit.piece.message_id:
        announced_in(edit.session, pressed.id)
    if account.action.kind:
        note_roll(edit.session)
    entry_id = await edit.log()
    deciders: tuple[int, ...] = ()
    own = [undo(entry_id) if undo else _undo_button(entry_id)]
    if account.blows:
        result = ActionResult(
            account.action,
            tuple(account.blows),
            "landed",
            entry_id,
            account.maneuver,
            account.refund,
        )
        if account.waits:
            result = replace(result, stage="choice" if account.maneuver else "unconfirmed")
            defender = account.maneuver and account.blows[0].target.user_id
            deciders = (defender,) if defender else game.gm_ids
            lines.append(" ".join([_QUESTIONS[result.stage], *map(mention, deciders[:10])]))
        piece = await ACTION_RESULTS.add(edit.session, game.id, result, name=None)
        own = [*_controls(piece), *own]
    elif edit.tracker.ended and not undo:
        own = []
    pings = [it for it in deciders if it != edit.viewer.user_id]
    return Reply(fit_lines(lines, _ROOM // 3), rows=[own, *overrules], pings=pings)


def _ruined_suits(edit: TrackerEdit) -> tuple[list[str], list[Row]]:
    ruined = list(map(ruined_suit, edit.people.ruined_suits))
    return [news for news, _ in ruined], in_rows(it for _, it in ruined[: 2 * ROW_LENGTH])


def _undo_button(entry_id: int) -> Control:
    return button("Undo (GM)", _undo.id(entry_id))


def _controls(piece: Piece[ActionResult]) -> Row:
    match piece.value.stage:
        case "choice":
            accept, take = (_answer.id(piece.id, piece.revision, it) for it in ("accept", "apply"))
            return [
                button("Accept Maneuver", accept, "primary"),
                button("Take Damage", take, "danger"),
            ]
        case "unconfirmed":
            apply, dismiss = (
                _answer.id(piece.id, piece.revision, it) for it in ("apply", "dismiss")
            )
            return [button("Apply (GM)", apply, "primary"), button("Dismiss (GM)", dismiss)]
        case "landed":
            return [button("Amend", _ask_amendment.id(piece.id))]
    return []


async def _open(session: Session, viewer: Viewer, result_id: int) -> Piece[ActionResult]:
    piece = await ACTION_RESULTS.with_id(session, result_id)
    entry_id = piece.value.log_entry if piece else 0
    if piece is None or not await latest_changes(session, viewer.as_gm(), 1, only_id=entry_id):
        raise Refusal("That result has been undone, or is too old to change.")
    return piece


async def _retell(
    interaction: Interaction, edit: TrackerEdit, piece: Piece[ActionResult], lines: list[str]
) -> None:
    told = interaction.message.content.splitlines() if interaction.message else []
    suits, overrules = _ruined_suits(edit)
    added = fit_lines(lines + suits, MESSAGE_LIMIT // 2)
    text = f"{fit_lines(told, MESSAGE_LIMIT - width(added) - 1)}\n{added}"
    own = [*_controls(piece), _undo_button(piece.value.log_entry)] if piece.value.blows else []
    await update(
        interaction, Reply(text, rows=[own, *(overrules + _other_buttons(interaction))[:4]])
    )
    await board.follow(interaction, edit)


def _other_buttons(interaction: Interaction) -> list[Row]:
    """Those under the result's own, such as a ray gun's."""
    view = discord.ui.View.from_message(interaction.message) if interaction.message else None
    return in_rows(it for it in view.children if it.row) if view else []


@action("action.answer")
async def _answer(interaction: Interaction, result_id: int, revision: int, how: str) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        piece = await _open(edit.session, edit.viewer, result_id)
        result = piece.value
        if result.stage == "unconfirmed":
            edit.viewer.require_referee("confirm a result")
        elif not all(_may_answer(edit.viewer, it.target.user_id) for it in result.blows):
            raise Refusal("Only the defender or the GM can choose.")
        piece.require_revision(revision, "That has been answered already, so nothing changed.")
        blows: list[Blow] = []
        if how == "dismiss":
            lines = await _dismiss(edit, result)
        else:
            blows, lines = await _apply(edit, result, as_maneuver=how == "accept")
        edit.what = f"the result of {result.action.name}"
        result = replace(
            result,
            blows=tuple(blows),
            stage="landed" if blows else "dismissed",
            log_entry=await edit.log(),
        )
        piece = await ACTION_RESULTS.save(edit.session, piece, result)
    await _retell(interaction, edit, piece, lines or ["The target has left."])


async def _dismiss(edit: TrackerEdit, result: ActionResult) -> list[str]:
    lines = ["Dismissed by the GM."]
    if result.blows and (actor := await edit.people.find(edit.session, result.blows[0].actor)):
        told = land(edit.people, actor, result.refund).told(actor)
        if told:
            lines.append(f"{bold(actor.name)}: {' · '.join(told)}")
    return lines


async def _apply(
    edit: TrackerEdit, result: ActionResult, *, as_maneuver: bool
) -> tuple[list[Blow], list[str]]:
    """The blows that landed on targets who are still in play, and the words for each."""
    people = edit.people
    blows, lines = [], []
    for blow in result.blows:
        if target := await people.find(edit.session, blow.target):
            effect = Effect(gives=(condition_of(result.maneuver),)) if as_maneuver else blow.effect
            actor = await people.find(edit.session, blow.actor)
            landed = land(people, target, effect, actor, result.action)
            blows.append(replace(blow, effect=effect, reversal=landed.reversal))
            told = effect_text(effect, target) + landed.told(target)
            lines.append(f"✅ {bold(target.name)}: {' · '.join(told) or 'takes it'}")
    return blows, lines


def _may_answer(viewer: Viewer, owner_id: int | None) -> bool:
    return viewer.controls(owner_id) or (owner_id is None and viewer.may_referee)


async def _amendable(
    session: Session, viewer: Viewer, people: Participants, result: ActionResult
) -> dict[int, Participant]:
    found = {
        index: target
        for index, blow in enumerate(result.blows)
        if _may_answer(viewer, blow.target.user_id)
        and (target := await people.find(session, blow.target))
    }
    if not found or result.stage != "landed":
        raise Refusal(
            "Only a target's player or the GM can amend a result, while the target is in play."
        )
    return found


@action("action.ask_amendment")
async def _ask_amendment(interaction: Interaction, result_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        piece = await _open(session, viewer, result_id)
        people = await Participants.load(session, viewer.game)
        targets = await _amendable(session, viewer, people, piece.value)
    options = [
        option(
            it.name,
            index,
            " ".join(effect_text(piece.value.blows[index].effect, it)).replace("*", ""),
            chosen=len(targets) == 1,
        )
        for index, it in targets.items()
    ]
    await show_form(
        interaction,
        "Amend the result",
        _amend.id(piece.id, piece.revision),
        menu_field("Who", "who", options[:MENU_LIMIT], most=MENU_LIMIT),
        text_field(
            "What they take instead", "amount", hint="none, half, double or a number", limit=10
        ),
    )


@action("action.amend")
async def _amend(interaction: Interaction, result_id: int, revision: int) -> None:
    typed = name_key(filled(interaction, "amount"))
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        piece = await _open(edit.session, edit.viewer, result_id)
        if piece.revision != revision:
            raise Stale("That result was amended meanwhile, so nothing changed. Press Amend again.")
        result, people = piece.value, edit.people
        amender = mention(edit.viewer.user_id)
        blows, lines = list(result.blows), []
        targets = await _amendable(edit.session, edit.viewer, people, result)
        picked = filled_all(interaction, "who") or [str(it) for it in targets if len(targets) == 1]
        for index, target in targets.items():
            if str(index) in picked:
                blows[index], told = await _land_again(
                    edit, result.action, blows[index], target, typed
                )
                lines.append(" · ".join([f"✏️ {amender} amends: {bold(target.name)}", *told]))
        if not lines:
            raise Refusal("Pick whose result to amend.")
        edit.what = f"amending {result.action.name}"
        result = replace(result, blows=tuple(blows), log_entry=await edit.log())
        piece = await ACTION_RESULTS.save(edit.session, piece, result)
    await _retell(interaction, edit, piece, lines)


async def _land_again(
    edit: TrackerEdit, action: Action, blow: Blow, target: Participant, typed: str
) -> tuple[Blow, list[str]]:
    """Takes the blow back, and lands it as amended. Only amending it to nothing spares a suit."""
    people = edit.people
    effect = _amended(blow.effect, typed)
    was_down = people.is_down(target)
    undoing = replace(blow.reversal, suit="") if effect.suit else blow.reversal
    taken_back = land(people, target, undoing)
    actor = await people.find(edit.session, blow.actor)
    landed = land(people, target, replace(effect, suit=""), actor, action)
    reversal = replace(landed.reversal, suit=blow.reversal.suit if effect.suit else "")

    told = effect_text(effect, target) or ["no effect" if effect == Effect() else "amended"]
    if (points := landed.points or taken_back.points) and not target.is_secret:
        told.append(points)
    if was_down != people.is_down(target):
        told.append("up again" if was_down else "down")
    return replace(blow, effect=effect, reversal=reversal), told


def _amended(effect: Effect, typed: str) -> Effect:
    if typed in ("none", "miss", "no"):
        return Effect()
    old = effect.harm or effect.heal
    new = {"half": old // 2, "double": old * 2}.get(typed)
    if new is None:
        new = whole_number(typed, "the amount (or type none, half or double)", (0, MAX_NUMBER))
    return (
        replace(effect, heal=new) if effect.heal and not effect.harm else replace(effect, harm=new)
    )


@action("action.undo")
async def _undo(interaction: Interaction, entry_id: int) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        edit.viewer.require_gm("undo an action")
        found = await latest_changes(edit.session, edit.viewer, 1, only_id=entry_id)
        if not (found and found[0].can_be_undone):
            raise Refusal("That has been undone already, is too old, or changed nothing.")
        undone = await take_back(edit, entry_id)
    told = interaction.message.content.splitlines() if interaction.message else []
    news = (
        f"↩️ The GM took back {plain(undone.what[:200])}."
        if undone.public
        else "↩️ The GM took that back."
    )
    await update(interaction, f"{fit_lines(told, _ROOM)}\n{news}")
    await board.follow(interaction, edit)
