"""Runs a game's cooker inside a transaction, with the GM's tables in place of the built-in ones."""

from collections.abc import Callable
from functools import partial

from rules.cooker.charts import Chart
from rules.cooker.cooking import Cooking, Replacements, cook, roll_type_again
from rules.cooker.machine import Batch, Machine
from rules.randomness import Dice
from rules.refusal import Refusal
from storage.documents.pieces import Piece
from storage.engine import workers
from storage.engine.database import Session
from storage.features.cooker import MACHINES, STAND_INS, StandIn, StandIns
from storage.features.random_tables import TABLES, LinkedTables, TableInfo
from storage.viewer import Viewer


async def machine_of(session: Session, viewer: Viewer) -> Piece[Machine]:
    game_id = viewer.game.id
    return await MACHINES.get(session, game_id) or await MACHINES.add(session, game_id, Machine())


async def peek(session: Session, viewer: Viewer) -> Machine:
    piece = await MACHINES.get(session, viewer.game.id)
    return piece.value if piece else Machine()


async def cook_item(
    session: Session, viewer: Viewer, dice: Dice, item: str, item_type: str | None
) -> Batch:
    machine = await machine_of(session, viewer)
    machine.value.require_working()
    cooking = await _run(session, viewer, dice, partial(cook, item, item_type))
    return await _record(session, machine, Batch(machine.revision, viewer.user_id, cooking))


async def cook_again(session: Session, viewer: Viewer, dice: Dice, number: int) -> Batch:
    machine = await machine_of(session, viewer)
    old = _own_batch(viewer, machine.value, number)
    machine.value.require_working()
    if old.cooking.result is None:
        raise Refusal("Nothing is left of that to cook.")
    recipe = partial(cook, old.cooking.result, old.cooking.result_type)
    cooking = await _run(session, viewer, dice, recipe)
    return await _record(session, machine, Batch(machine.revision, old.user_id, cooking, number))


async def retype(session: Session, viewer: Viewer, dice: Dice, number: int) -> Batch:
    machine = await machine_of(session, viewer)
    old = _own_batch(viewer, machine.value, number)
    cooking = await _run(session, viewer, dice, partial(roll_type_again, old.cooking))
    batch = Batch(machine.revision, old.user_id, cooking, old.source)
    return await _record(session, machine, batch, instead_of=number)


async def repair(session: Session, viewer: Viewer, revision: int | None = None) -> None:
    viewer.require_gm("repair the cooker")
    machine = await machine_of(session, viewer)
    repaired = machine.value.repaired()
    if revision is not None:
        machine.require_revision(revision, "That is an old blast. Use /cooker repair.")
    await MACHINES.save(session, machine, repaired, undo="the repair")


async def stand_ins(session: Session, viewer: Viewer) -> dict[Chart, Piece[TableInfo]]:
    """The GM's table for each replaced chart. Deleting a table brings the built-in one back."""
    chosen = await STAND_INS.get(session, viewer.game.id)
    tables = {}
    for chart, stand_in in chosen.value.charts.items() if chosen else ():
        table = await TABLES.with_id(session, stand_in.piece_id or 0)
        if table and table.game_id == viewer.game.id:
            tables[chart] = table
    return tables


async def set_stand_in(
    session: Session, viewer: Viewer, chart: Chart, table: Piece[TableInfo] | None
) -> None:
    game_id = viewer.game.id
    piece = await STAND_INS.get(session, game_id)
    piece = piece or await STAND_INS.add(session, game_id, StandIns(), audience="gm")
    charts = {key: stand_in for key, stand_in in piece.value.charts.items() if key is not chart}
    charts |= {chart: StandIn(table.id)} if table else {}
    await STAND_INS.save(session, piece, StandIns(charts))


def _own_batch(viewer: Viewer, machine: Machine, number: int) -> Batch:
    batch = machine.on_hand(number)
    if not viewer.controls(batch.user_id):
        raise Refusal("That is someone else's. Put in something of your own with /cooker cook.")
    return batch


async def _run(
    session: Session, viewer: Viewer, dice: Dice, recipe: Callable[[Dice, Replacements], Cooking]
) -> Cooking:
    tables = await stand_ins(session, viewer)
    # By choosing a table for the cooker, the GM has agreed to its results being told.
    reach = await LinkedTables.load(session, viewer.as_gm(), list(tables.values()))
    replaced = {chart: partial(reach.draw, table.name, dice) for chart, table in tables.items()}
    cooking = await workers.GENERAL.run(recipe, dice, replaced)
    await reach.save(session)
    return cooking


async def _record(
    session: Session, machine: Piece[Machine], batch: Batch, *, instead_of: int | None = None
) -> Batch:
    change = "rolling the type of" if instead_of else "the cooking of"
    after = machine.value.after(batch, instead_of=instead_of)
    await MACHINES.save(session, machine, after, undo=f"{change} {batch.cooking.item}")
    return batch
