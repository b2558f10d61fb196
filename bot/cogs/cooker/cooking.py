"""Runs a game's cooker inside a transaction, with the GM's tables in place of the built-in ones."""

from collections.abc import Callable
from functools import partial

from bot.core.base import Interaction
from bot.play.editing import PieceEdit, editing
from rules.cooker.charts import Chart
from rules.cooker.cooking import Cooking, Replacements, cook, roll_type_again
from rules.cooker.machine import Batch, Machine
from rules.randomness import Dice
from rules.recaps import Happening, about
from rules.refusal import Refusal
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.cooker import MACHINES, STAND_INS
from storage.features.random_tables import TABLES, LinkedTables, TableInfo
from storage.viewer import Viewer


async def cook_item(edit: PieceEdit[Machine], item: str, item_type: str | None) -> Batch:
    edit.value.require_working()
    return await _run(edit, partial(cook, item, item_type), edit.viewer.user_id)


async def cook_again(edit: PieceEdit[Machine], number: int) -> Batch:
    old = _own_batch(edit, number)
    edit.value.require_working()
    if old.cooking.result is None:
        raise Refusal("Nothing is left of that to cook.")
    return await _run(
        edit, partial(cook, old.cooking.result, old.cooking.result_type), old.user_id, number
    )


async def retype(edit: PieceEdit[Machine], number: int) -> Batch:
    old = _own_batch(edit, number)
    return await _run(edit, partial(roll_type_again, old.cooking), old.user_id, old.source, number)


async def repair(interaction: Interaction, revision: int | None = None) -> None:
    async with editing(interaction, PieceEdit(MACHINES, gm_only="repair the cooker")) as edit:
        edit.change(edit.value.repaired(), "the repair")
        if revision is not None:
            edit.piece.require_revision(revision, "That is an old blast. Use /cooker repair.")


async def stand_ins(session: Session, viewer: Viewer) -> dict[Chart, Piece[TableInfo]]:
    """The GM's table for each replaced chart. Deleting a table brings the built-in one back."""
    tables = {}
    for chart, stand_in in (await STAND_INS.value_in(session, viewer.game.id)).charts.items():
        table = await TABLES.with_id(session, stand_in.piece_id or 0)
        if table and table.game_id == viewer.game.id:
            tables[chart] = table
    return tables


def _own_batch(edit: PieceEdit[Machine], number: int) -> Batch:
    batch = edit.value.on_hand(number)
    if not edit.viewer.controls(batch.user_id):
        raise Refusal("That is someone else's. Put in something of your own with /cooker cook.")
    return batch


async def _run(
    edit: PieceEdit[Machine],
    recipe: Callable[[Dice, Replacements], Cooking],
    user_id: int | None,
    source: int | None = None,
    instead_of: int | None = None,
) -> Batch:
    tables = await stand_ins(edit.session, edit.viewer)
    # By choosing a table for the cooker, the GM has agreed to its results being told.
    linked = await LinkedTables.load(edit.session, edit.viewer.as_gm(), list(tables.values()))
    replaced = {chart: partial(linked.draw, it.name, edit.dice) for chart, it in tables.items()}
    cooking = recipe(edit.dice, replaced)
    await linked.save(edit.session)
    batch = Batch(edit.piece.revision, user_id, cooking, source)
    what = f"{'rolling the type of' if instead_of else 'the cooking of'} {cooking.item}"
    edit.change(edit.value.after(batch, instead_of=instead_of), what)
    if not instead_of:
        edit.happenings = (Happening("cooked", cooking.item, named=about(user_id)),)
    return batch
