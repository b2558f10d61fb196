"""Clues drawn on the fly. The GM reads each one before it becomes part of the mystery."""

from dataclasses import replace

from bot.cogs.mystery import buttons
from bot.cogs.mystery.forms import paragraph
from bot.cogs.mystery.mystery_edit import MysteryEdit
from bot.cogs.mystery.rendering import arrow_to, embed, privately
from bot.core import colours
from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import button
from bot.core.forms import handing_back
from bot.core.messages import Reply
from bot.core.replies import show_form
from bot.core.text import plain
from bot.core.transactions import changing, reading
from bot.play.editing import PieceEdit, editing
from rules.mystery import improvising
from rules.mystery.editing import with_clue
from rules.mystery.model import CLUE_LENGTH, Clue, Mystery
from rules.mystery.play import reveal_clue
from rules.randomness import Dice
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.mysteries import DRAFTS, Case, ClueDraft, open_case
from storage.features.random_tables import TABLES, draw_from
from storage.viewer import Viewer

_REMEMBERED_DRAWS = 20


async def offer(interaction: Interaction, wanted: ClueDraft) -> None:
    """`wanted` says where and how to draw, and has no text yet."""
    async with changing(interaction) as (session, viewer):
        case = await open_case(session, viewer, wanted.mystery_piece_id)
        draft = await _drawn(session, viewer, case.value, wanted, interaction.client.dice)
        piece = await DRAFTS.add(session, viewer.game.id, draft, name=None, audience="gm")
    await privately(interaction, _card(case, piece))


async def _drawn(
    session: Session, viewer: Viewer, mystery: Mystery, last: ClueDraft, dice: Dice
) -> ClueDraft:
    at = mystery.lead(last.at)
    target = mystery.lead(last.target) if last.aimed else improvising.draw_target(mystery, at, dice)
    passed_over = (*last.passed_over, last.text)[-_REMEMBERED_DRAWS:]
    if last.table_piece_id:
        table = await TABLES.open(session, viewer, last.table_piece_id)
        pattern = (await draw_from(session, viewer, table, dice)).text
    else:
        pattern = improvising.draw_pattern(mystery, at, target, dice, passed_over)
    text = improvising.worded(pattern, at, target)
    draft = replace(last, target=target.id, text=text, passed_over=passed_over)
    # A clue that could not be kept is refused now, before the GM has read it out.
    _with_draft(mystery, draft)
    return draft


def _with_draft(mystery: Mystery, draft: ClueDraft) -> Mystery:
    return with_clue(mystery, Clue(mystery.next_id, draft.at, draft.text, (draft.target,)))


def _card(case: Case, piece: Piece[ClueDraft]) -> Reply:
    mystery, draft = case.value, piece.value
    lines = [plain(draft.text), arrow_to([mystery.lead(draft.target)]).strip()]
    if mystery.truth:
        lines += ["\n**What is really going on**", plain(mystery.truth)]
    title = f"🎲 A fresh clue · {mystery.lead(draft.at).name}"
    card = embed(title, lines, colours.SECRET, above=case.name)
    card.set_footer(text="It is not part of the mystery until you reveal or keep it.")
    accepting = [
        button("Reveal", _accept.id(case.id, piece.id, piece.revision, True), "success"),
        button("Keep for later", _accept.id(case.id, piece.id, piece.revision, False)),
    ]
    others = [
        button("Draw another", _draw_another.id(piece.id), emoji="🎲"),
        button("Reword", _ask_for_wording.id(piece.id)),
        button("Back", buttons.LOOK.id(case.id, "lead", draft.at)),
    ]
    return Reply(embeds=[card], rows=[accepting, others])


@buttons.DRAW.handled_by
async def _draw_here(interaction: Interaction, case_id: int, lead_id: int) -> None:
    await offer(interaction, ClueDraft(case_id, lead_id))


@action("mystery.draft.another")
async def _draw_another(interaction: Interaction, draft_id: int) -> None:
    async with editing(interaction, PieceEdit(DRAFTS, draft_id)) as edit:
        case = await open_case(edit.session, edit.viewer, edit.value.mystery_piece_id)
        edit.change(await _drawn(edit.session, edit.viewer, case.value, edit.value, edit.dice))
    await privately(interaction, _card(case, edit.piece))


@action("mystery.draft.reword")
async def _ask_for_wording(interaction: Interaction, draft_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        draft = (await DRAFTS.open(session, viewer, draft_id)).value
    field = paragraph("What the party finds", "text", draft.text, CLUE_LENGTH, required=True)
    await show_form(interaction, "Reword the clue", _reword.id(draft_id), field)


@action("mystery.draft.reworded")
async def _reword(interaction: Interaction, draft_id: int) -> None:
    async with handing_back(interaction, "text"):
        async with editing(interaction, PieceEdit(DRAFTS, draft_id)) as edit:
            case = await open_case(edit.session, edit.viewer, edit.value.mystery_piece_id)
            edit.change(replace(edit.value, text=filled(interaction, "text")))
            _with_draft(case.value, edit.value)
        await privately(interaction, _card(case, edit.piece))


@action("mystery.draft.accept")
async def _accept(
    interaction: Interaction, case_id: int, draft_id: int, revision: int, found: bool
) -> None:
    async with editing(interaction, MysteryEdit(case_id)) as edit:
        piece = await DRAFTS.open(edit.session, edit.viewer, draft_id)
        piece.require_revision(revision, "Another clue has been drawn since. Read that one first.")
        await DRAFTS.remove(edit.session, piece)
        mystery = _with_draft(edit.mystery, piece.value)
        if found:
            mystery = reveal_clue(mystery, edit.mystery.next_id)
        at = mystery.lead(piece.value.at)
        receipt = f"{'Revealed' if found else 'Kept'} a fresh clue at “{at.name}”."
        edit.revise(mystery, receipt, "lead", at.id)
