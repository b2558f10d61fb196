"""Answering an offer, which lets the decision that came to it go on."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

from bot.cogs.initiative import asking, board
from bot.cogs.initiative.accounts import Account, carry_through, keep
from bot.cogs.initiative.results import land_held
from bot.cogs.initiative.tracker_edit import TrackerEdit
from bot.core.actions import chosen
from bot.core.base import Interaction
from bot.core.messages import Reply
from bot.core.replies import update
from bot.core.text import bold, plain, subtext
from bot.core.transactions import here
from bot.play.editing import editing
from bot.play.roll_calls import CallEdit
from rules.combat.decisions import Act, AnswerCall, AnswerOffer, Cross, EndTurn, HordeTurn, LandHeld
from rules.combat.events import Abandoned
from rules.combat.questions import Question
from rules.refusal import Refusal
from rules.rulebooks.sheet import StandingAnswer
from storage.engine.database import Stale
from storage.features.postponed import Sequel, recall_postponed


@asking.TAKE.handled_by
async def _take(interaction: Interaction, game_id: int, serial: int, index: int) -> None:
    await _answer(interaction, game_id, serial, index, None)


@asking.SETTLE.handled_by
async def _settle(interaction: Interaction, game_id: int, serial: int) -> None:
    answer, index = chosen(interaction)[0].split()
    await _answer(interaction, game_id, serial, int(index), cast(StandingAnswer, answer))


async def _answer(
    interaction: Interaction, game_id: int, serial: int, index: int, standing: StandingAnswer | None
) -> None:
    async with editing(interaction, TrackerEdit(optional=True), game_id=game_id) as edit:
        question = edit.tracker.question
        if question is None or question.serial != serial:
            raise Stale("That offer is no longer open, so nothing changed.")
        if not asking.may_answer(edit.viewer, edit.tracker, question):
            player = f"{question.owner.name}'s player or " * bool(question.owner.user_id)
            raise Refusal(f"Only {player}the GM can answer that.")
        sequel = await recall_postponed(edit.session, edit.stored)
        # Its own words are plain, as the decision may be a secret from whoever answers.
        edit.what, edit.is_public = "what came of an offer", not question.is_secret
        await edit.log_with((sequel.log_entry,))
        is_taken = index != asking.DECLINE and standing != "never"
        label = question.offers[index].label if is_taken else ""
        said = f"{bold(question.owner.name)} {f'uses {plain(label)}' if label else 'declines'}."
        notes = [_keep_answer(edit, question, index, standing)] if standing else []
        edit.is_autopilots, edit.calls_autopilot = sequel.resumes, sequel.resumes or None
        account = await _go_on(edit, AnswerOffer(label), sequel)
        account.remarks += [] if question.is_secret else notes
        told = await keep(edit, account)
    await _tell(interaction, edit, told, "\n".join([said, *notes]))


def _keep_answer(edit: TrackerEdit, question: Question, index: int, answer: StandingAnswer) -> str:
    owner, name = edit.fight.find(question.owner), question.offers[index].name
    character = edit.stored.characters.get(owner.character_id or 0) if owner else None
    if character is None:
        raise Refusal(f"{question.owner.name} has no sheet to keep that on. Answer this once.")
    edit.stored.put_answer(character, name, answer, edit.dice)
    return subtext(
        plain(f"{character.name} will {answer} use {name}. Offers on the card has that.")
    )


async def _go_on(edit: TrackerEdit, answer: AnswerOffer, sequel: Sequel) -> Account:
    decision = edit.fight.postponed
    if isinstance(decision, Act):
        return await carry_through(edit, decision, sequel, answer)
    account = Account(edit.play(answer, sequel))
    edit.is_public = True
    if not (edit.offer or any(isinstance(event, Abandoned) for event in account.events)):
        if isinstance(decision, HordeTurn):
            edit.rule(EndTurn())
        elif isinstance(decision, Cross) and sequel.ends_turn:
            edit.rule(EndTurn(if_spent=True))
        elif isinstance(decision, LandHeld):
            account.events += await land_held(edit, sequel)
        elif isinstance(decision, AnswerCall) and sequel.call_piece_id:
            with suppress(Refusal):  # The roll stands even if the call is gone.
                call = await edit.include(CallEdit(sequel.call_piece_id))
                call.gather(decision.actor, account.events)
                call.follows = True
    return account


async def _tell(interaction: Interaction, edit: TrackerEdit, told: Reply, said: str) -> None:
    """An offer that the table can see becomes the account, or else the next offer."""
    pressed = interaction.message
    is_open = pressed and not pressed.flags.ephemeral and edit.table_channel_id == here(interaction)
    question = edit.tracker.question
    if is_open and edit.is_public and told.text:
        await update(interaction, told)
        await board.follow(interaction, edit, pings=told.pings)
    elif is_open and edit.offer and question and set(edit.offer.pings) == {interaction.user.id}:
        await update(interaction, said if question.is_secret else edit.offer)
        edit.offer = edit.offer if question.is_secret else None
        await board.follow(interaction, edit)
    else:
        await update(interaction, said)
        is_for_them = edit.is_public or edit.viewer.is_gm
        await board.answer_with_account(
            interaction, edit, replace(told, text=told.text * is_for_them)
        )
