"""The buttons under an action's account: confirm, answer a maneuver, amend and undo."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import discord

from bot.cogs.initiative import accounts, asking, board, operations
from bot.cogs.initiative.forms import amount_fields, typed_amount
from bot.cogs.initiative.tracker_edit import AUTOMATIC, TrackerEdit
from bot.core.actions import action, filled, filled_all
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, Row, button, in_rows, menu_field, option, text_field
from bot.core.messages import Reply
from bot.core.replies import RefusalWithControls, acknowledge, show_form, update
from bot.core.text import MESSAGE_LIMIT, fit_lines, mention, plain, width
from bot.core.transactions import reading
from bot.play.editing import editing, take_back
from bot.play.targets import Cast, cast_of
from bot.play.telling import tell
from rules.combat import decisions
from rules.combat.amending import CannotAmend
from rules.combat.blows import Blow, HeldBlow
from rules.combat.events import Answered, FightEvent, Withheld
from rules.combat.state import Combatant
from rules.combat.whom import Whom
from rules.kit.maneuvering import maneuver_blow
from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.sheet import MAX_NUMBER
from rules.rulebooks.working import WorkingStep
from rules.typed_numbers import whole_number
from storage.documents.log import appended_to
from storage.documents.log_reading import latest_changes
from storage.documents.pieces import Piece
from storage.engine.database import Session, Stale
from storage.features.postponed import Sequel
from storage.features.results import ACTION_RESULTS, ActionResult, add_result
from storage.viewer import Game, Viewer

_ANSWERED = "That has been answered already, so nothing changed."
GM_TOOK_BACK = "↩️ The GM took back"
_HEADINGS = {
    "accept": "The defender accepts: the maneuver happens, with no damage.",
    "veto": "🚫 The GM vetoes the maneuver, so this is an ordinary hit.",
    "dismiss": "Dismissed by the GM.",
}


async def _open(session: Session, viewer: Viewer, result_id: int) -> Piece[ActionResult]:
    piece = await ACTION_RESULTS.with_id(session, result_id)
    if piece and piece.game_id == viewer.game.id and await _stands(session, viewer, piece.value):
        return piece
    raise Refusal("That result has been undone, or is too old to change.")


async def _stands(session: Session, viewer: Viewer, result: ActionResult) -> bool:
    first = result.log_entries[:1]
    return not first or bool(await latest_changes(session, viewer.as_gm(), 1, only_id=first[0]))


async def waiting_results(session: Session, viewer: Viewer) -> list[Piece[ActionResult]]:
    """Return the results that wait for an answer which this viewer can give."""
    return [
        piece
        for piece in await ACTION_RESULTS.in_game(session, viewer.game.id)
        if piece.value.waits and piece.value.held and _may_decide(viewer, piece.value)
        if await _stands(session, viewer, piece.value)
    ]


async def account_rows(session: Session, game: Game, entry_id: int) -> list[Row]:
    """Return the buttons for the account of a logged action, if it has a result."""
    for piece in sorted(await ACTION_RESULTS.in_game(session, game.id), key=lambda it: -it.id):
        if entry_id in (entries := piece.value.log_entries):
            return [[*accounts.controls(piece, game), accounts.undo_button(entries[0], piece)]]
    return []


def reminder(piece: Piece[ActionResult], viewer: Viewer) -> Reply:
    """Ask again for an answer whose message may be gone."""
    result = piece.value
    actor, target = (
        each.name or "someone" for each in (result.held[0].actor, result.held[0].target)
    )
    question, _ = accounts.question_of(result, viewer.game)
    told = plain(f"{actor}: {result.maneuver or result.name} → {target}")
    return Reply(f"❓ {told}\n{question}", rows=[accounts.controls(piece, viewer.game)])


async def _log_with_action(edit: TrackerEdit, result: ActionResult) -> tuple[int, ...]:
    return tuple(dict.fromkeys((*result.log_entries, await edit.log_with(result.log_entries))))


def _addition(edit: TrackerEdit, events: list[FightEvent], heading: str) -> str:
    """Return the lines to add to an account. The table hears of what is answered in private."""
    told = accounts.words_for(edit, events, MESSAGE_LIMIT // 2, private=_is_private(edit))
    return f"{heading}\n{told or asking.WAITING * bool(edit.offer)}"


def _is_private(edit: TrackerEdit) -> bool:
    pressed = edit.interaction.message
    return bool(pressed and pressed.flags.ephemeral)


async def _retell(
    interaction: Interaction,
    edit: TrackerEdit,
    piece: Piece[ActionResult],
    events: list[FightEvent],
    told: str,
) -> None:
    """Add to the account that was pressed."""
    await _add_to_account(interaction, piece, edit.viewer.game, told, events)
    await board.follow(interaction, edit)


async def _add_to_account(
    interaction: Interaction,
    piece: Piece[ActionResult],
    game: Game,
    told: str,
    events: list[FightEvent],
) -> None:
    added = told.strip() or "The target has left."
    earlier = interaction.message.content.splitlines() if interaction.message else []
    text = f"{fit_lines(earlier, MESSAGE_LIMIT - width(added) - 1)}\n{added}"
    own = accounts.controls(piece, game)
    if piece.value.stage == "landed":
        own.append(accounts.undo_button(piece.value.log_entries[-1], piece))
    others = accounts.suit_rows(events) + _other_buttons(interaction)
    await update(interaction, Reply(text, rows=[own, *others[:4]]))


async def _show_earlier_answer(interaction: Interaction, result_id: int) -> None:
    """Mend an account that still asks its question, as when Discord has lost the answer's edit."""
    async with reading(interaction) as (session, viewer):
        piece = await _open(session, viewer, result_id)
        result, cast, events = piece.value, await cast_of(session, viewer), list[FightEvent]()
        if result.stage != "answered" or interaction.message is None:
            return
        for held in result.held:
            if target := await _found(cast, held.target):
                actor = await cast.stored.find(session, held.actor)
                told = Answered(target, actor, result.working), Withheld(target, held, True)
                is_secret = target.hidden or bool(actor and actor.hidden)
                events += [] if is_secret else told
        landed = (
            other
            for other in await ACTION_RESULTS.in_game(session, piece.game_id)
            if other.id > piece.id and other.value.log_entries[:1] == result.log_entries[:1] != ()
        )
    # After a double click the account has its answer already, and in fuller words.
    await acknowledge(interaction)
    if (await interaction.original_response()).content == interaction.message.content:
        words = fit_lines(tell(events).table, MESSAGE_LIMIT // 2) if events else "Answered."
        await _add_to_account(interaction, next(landed, piece), viewer.game, words, [])


def _other_buttons(interaction: Interaction) -> list[Row]:
    """Return those under the result's own, such as a ray gun's, but for a suit's."""
    view = discord.ui.View.from_message(interaction.message) if interaction.message else None
    others = [each for each in view.children if each.row] if view else []
    return in_rows(each for each in others if "Suit" not in getattr(each, "label", ""))


@accounts.ANSWER.handled_by
async def _answer(interaction: Interaction, result_id: int, revision: int, how: str) -> None:
    try:
        await _settle(interaction, result_id, revision, how)
    except Stale:
        await _show_earlier_answer(interaction, result_id)
        raise


async def _settle(interaction: Interaction, result_id: int, revision: int, how: str) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        piece = await _open(edit.session, edit.viewer, result_id)
        result = piece.value
        if how == "veto":
            edit.viewer.require_gm("veto a maneuver")
        elif result.stage == "unconfirmed":
            edit.viewer.require_referee("confirm a result")
        elif result.waits and not _may_decide(edit.viewer, result):
            raise Refusal("Only the defender or the GM can choose.")
        # An undone amendment raises the revision, and leaves the veto as good as it was.
        is_late_veto = how == "veto" and result.stage == "landed"
        if (revision != piece.revision and not is_late_veto) or result.stage == "answered":
            raise Stale(_ANSWERED)
        edit.what, heading = f"the result of {result.name}", _HEADINGS.get(how, "")
        entries = await _log_with_action(edit, result)
        if result.stage == "landed":
            piece, events = await _veto(edit, piece, entries)
        else:
            edit.calls_autopilot = AUTOMATIC.of(edit.viewer.game)
            done = await _as_answered(edit, replace(result, log_entries=entries), how)
            events = await (_dismiss(edit, result) if how == "dismiss" else _apply(edit, done))
            piece = await ACTION_RESULTS.save(edit.session, piece, done, undo=edit.what)
            if how != "dismiss":
                held = result.held if how == "accept" else ()
                journal = edit.stored.new_entries()
                landed = replace(result, stage="landed", journal=journal, held=held)
                landed = replace(landed, log_entries=entries, spending=None)
                piece = await add_result(edit.session, piece.game_id, landed)
    await _retell(interaction, edit, piece, events, _addition(edit, events, heading))


action("maneuver.answer")(_answer.handler)


async def _as_answered(edit: TrackerEdit, result: ActionResult, how: str) -> ActionResult:
    """Return a result with the blows that this answer lands, and the working that it shows."""
    blows: list[HeldBlow] = []
    for held in () if how == "dismiss" else result.held:
        if how != "accept":
            blows.append(held)
        elif target := await _found(edit.cast, held.target):
            blows.append(replace(held, blow=maneuver_blow(edit.fight, result.maneuver, target)))
    working = result.working if result.stage == "choice" and how != "accept" else ()
    return replace(result, stage="answered", held=tuple(blows), working=working)


async def _apply(edit: TrackerEdit, result: ActionResult) -> list[FightEvent]:
    spending, revision = result.spending, edit.tracker.revision
    ends_turn = bool(spending and spending.ends_turn and spending.turn_revision == revision)
    return await land_held(edit, Sequel(ends_turn, held=result.held), result.working)


async def land_held(
    edit: TrackerEdit, sequel: Sequel, working: tuple[WorkingStep, ...] = ()
) -> list[FightEvent]:
    """Land a sequel's blows in turn. Those after one that comes to an offer wait with it."""
    events: list[FightEvent] = []
    for landed, held in enumerate(sequel.held, 1):
        await edit.stored.find(edit.session, held.actor, edit.dice)
        if target := await _found(edit.cast, held.target):
            rest = replace(sequel, held=sequel.held[landed:])
            events += edit.play(decisions.LandHeld(held, target, working), rest)
        if edit.offer:
            break
    if sequel.ends_turn and edit.tracker.question is None:
        edit.rule(decisions.EndTurn(if_spent=True))
    return events


async def _dismiss(edit: TrackerEdit, result: ActionResult) -> list[FightEvent]:
    spending = result.spending
    actor = spending and await edit.stored.find(edit.session, spending.actor, edit.dice)
    if not (spending and actor):
        return []
    if spending.momentum:
        await accounts.change_momentum(edit, actor, spending.momentum, edit.what)
        edit.show = True
    if spending.weapon:
        edit.stored.armoury.give_back(edit.fight, actor, spending.weapon, spending.charges)
    is_same_turn = spending.turn_revision == edit.tracker.revision
    return edit.play(
        decisions.Refund(actor, spending.costs, spending.turn_before if is_same_turn else None)
    )


async def _veto(
    edit: TrackerEdit, piece: Piece[ActionResult], entries: tuple[int, ...]
) -> tuple[Piece[ActionResult], list[FightEvent]]:
    """Put the ordinary hit in place of a maneuver that has happened."""
    result = piece.value
    if not result.held:
        raise Stale(_ANSWERED)
    [ordinary], changed = result.held, replace(result, held=(), log_entries=entries)
    landed = [index for index, entry in enumerate(result.journal) if entry.is_result]
    if landed:
        return await _amended(edit, piece, changed, {landed[0]: ordinary.blow})
    target = edit.cast.label(ordinary.target.name, None)
    events = edit.play(decisions.LandHeld(ordinary, target, result.working))
    return await ACTION_RESULTS.save(edit.session, piece, changed, undo=edit.what), events


async def _found(cast: Cast, whom: Whom) -> Combatant | None:
    """Return a blow's target. One that was only a name or a member may have joined since."""
    if whom.number or whom.character_id:
        return await cast.stored.find(cast.session, whom, cast.dice)
    seen = cast.stored.tracker.seen()
    for combatant in seen:
        if whom.user_id == combatant.owner_id and (
            whom.user_id or name_key(whom.name) == name_key(combatant.name)
        ):
            return await cast.stored.find(cast.session, cast.stored.fight.whom(combatant))
    played = whom.user_id and await cast.played_by(whom.user_id)
    return played or cast.label(whom.name or "The defender", None)


def _may_decide(viewer: Viewer, result: ActionResult) -> bool:
    if result.stage == "unconfirmed":
        return viewer.may_referee
    return all(_may_answer(viewer, held.target.user_id) for held in result.held)


def _may_answer(viewer: Viewer, owner_id: int | None) -> bool:
    return viewer.controls(owner_id) or (owner_id is None and viewer.may_referee)


async def _amendable(cast: Cast, result: ActionResult) -> dict[int, Combatant]:
    found = {
        index: target
        for index, entry in enumerate(result.journal)
        if entry.is_result and _may_answer(cast.viewer, entry.target.user_id)
        if (target := await cast.stored.find(cast.session, entry.target, cast.dice))
    }
    if not found or result.stage != "landed":
        raise Refusal(
            "Only a target's player or the GM can amend a result, while the target is in play."
        )
    return found


@accounts.ASK_AMENDMENT.handled_by
async def _ask_amendment(interaction: Interaction, result_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        piece = await _open(session, viewer, result_id)
        targets = await _amendable(await cast_of(session, viewer), piece.value)
    options = []
    for index, target in list(targets.items())[:MENU_LIMIT]:
        entry = piece.value.journal[index]
        blow, by = entry.blow or Blow(), entry.actor.name if entry.actor else ""
        by *= viewer.is_gm or not entry.is_secret
        amount = f"{'heals ' * bool(blow.heal)}{blow.amount}{' damage' * (not blow.heal)}"
        words = [amount] * bool(blow.amount and (viewer.is_gm or not target.is_secret))
        words += [f"from {by}{f': {blow.name}' * bool(blow.name)}"] * bool(by)
        options.append(option(target.name, index, " ".join(words), chosen=len(targets) == 1))
    await show_form(
        interaction,
        "Amend the result",
        _amend.id(piece.id, piece.revision),
        menu_field("Who", "who", options, most=MENU_LIMIT),
        text_field(
            "What they take instead", "amount", hint="none, half, double or a number", limit=10
        ),
    )


@action("action.amend")
async def _amend(interaction: Interaction, result_id: int, revision: int) -> None:
    instead = _instead(name_key(filled(interaction, "amount")))
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        piece = await _open(edit.session, edit.viewer, result_id)
        if piece.revision != revision:
            raise Stale("That result was amended meanwhile, so nothing changed. Press Amend again.")
        targets = await _amendable(edit.cast, piece.value)
        picked = filled_all(interaction, "who") or [
            str(each) for each in targets if len(targets) == 1
        ]
        if not (changes := {index: instead for index in targets if str(index) in picked}):
            raise Refusal("Pick whose result to amend.")
        edit.what = f"amending {piece.value.name}"
        # Its entry is its own, so that `/undo` takes back no more than the amendment.
        changed = replace(piece.value, log_entries=(*piece.value.log_entries, await edit.log()))
        piece, events = await _amended(edit, piece, changed, changes)
        told = _addition(edit, events, f"-# {mention(edit.viewer.user_id)} amends it.")
        is_unseen = not _is_private(edit) and all(each.secret and not each.felt for each in events)
        edit.account = "" if _is_private(edit) or is_unseen else told
        if interaction.message and not is_unseen:
            appended_to(edit.session, interaction.message.id)
    if is_unseen:
        edit.receipt += edit.for_gm
        await board.answer_in_private(interaction, edit)
    else:
        await _retell(interaction, edit, piece, events, told)


def _instead(typed: str) -> Literal["none", "half", "double"] | int:
    if typed in ("none", "miss", "no"):
        return "none"
    if typed in ("half", "double"):
        return "half" if typed == "half" else "double"
    return whole_number(typed, "the amount (or type none, half or double)", (0, MAX_NUMBER))


async def _amended(
    edit: TrackerEdit,
    piece: Piece[ActionResult],
    result: ActionResult,
    changes: Mapping[int, Literal["none", "half", "double"] | int | Blow],
) -> tuple[Piece[ActionResult], list[FightEvent]]:
    """Amend entries of a result's journal, by index, and store the later ones as done again."""
    session, events = edit.session, []
    later = [
        each for each in await ACTION_RESULTS.in_game(session, piece.game_id) if each.id > piece.id
    ]
    unchanged = [ACTION_RESULTS.format.dump(each.value) for each in later]
    journal = [
        entry for each in (result, *(other.value for other in later)) for entry in each.journal
    ]
    edit.stored.adopt_journal(journal)
    for index, instead in changes.items():
        entry = result.journal[index]
        for whom in (entry.target, *filter(None, (each.actor for each in journal))):
            await edit.stored.find(session, whom, edit.dice)
        try:
            events += edit.play(decisions.Amend(entry, instead))
        except CannotAmend as refusal:
            instead_of_it = button("Damage / heal", _ask_correction.id(piece.id, index), "primary")
            raise RefusalWithControls(str(refusal), [[instead_of_it]]) from None
    for other, before in zip(later, unchanged, strict=True):
        if ACTION_RESULTS.format.dump(other.value) != before:
            await ACTION_RESULTS.save(session, other, other.value, undo=edit.what)
    return await ACTION_RESULTS.save(session, piece, result, undo=edit.what), events


@action("action.ask_correction")
async def _ask_correction(interaction: Interaction, result_id: int, index: int) -> None:
    await show_form(interaction, "Damage or heal", _correct.id(result_id, index), *amount_fields())


@action("action.correct")
async def _correct(interaction: Interaction, result_id: int, index: int) -> None:
    """Damage / heal for a result's target, who need not be on the tracker."""
    amount, healing = typed_amount(interaction)
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        piece = await _open(edit.session, edit.viewer, result_id)
        if (target := (await _amendable(edit.cast, piece.value)).get(index)) is None:
            raise Refusal("That character is no longer in play.")
        await operations.hurt(edit, [target], amount, healing=healing)
    await board.answer_in_private(interaction, edit)
    if edit.news and not edit.show:  # With no fight, there is no board to carry it.
        await board.publish(interaction, edit.table_channel_id, fit_lines(edit.news, accounts.ROOM))


@accounts.UNDO.handled_by
async def _undo(interaction: Interaction, entry_id: int, result_id: int = 0) -> None:
    """Take back a whole action, with its answer and its amendments."""
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        session, viewer = edit.session, edit.viewer
        viewer.require_gm("undo an action")
        piece = await ACTION_RESULTS.with_id(session, result_id) if result_id else None
        entries = {entry_id, *(piece.value.log_entries if piece else ())}
        standing = [
            change
            for each in sorted(entries, reverse=True)
            for change in await latest_changes(session, viewer, 1, only_id=each)
        ]
        if not (standing and all(change.can_be_undone for change in standing)):
            raise Refusal("That has been undone already, is too old, or changed nothing.")
        for change in standing:
            undone = await take_back(edit, change.id)
        edit.was_undone = True
    told = interaction.message.content.splitlines() if interaction.message else []
    what = plain(undone.what[:200]) if undone.public else "that"
    await update(interaction, f"{fit_lines(told, accounts.ROOM)}\n{GM_TOOK_BACK} {what}.")
    await board.follow(interaction, edit)
