"""Reads again the notes of the creatures that release 0.2.0 imported.

It is for migration 0008 and for game files, and names only the columns of revision 0007. It goes
through the sheet's own format, as it needs today's readers.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sqlalchemy as sa

from rules.creatures import reread
from rules.refusal import Refusal
from rules.rulebooks.action_text import check_action
from rules.rulebooks.library import expanded, read_trait
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import Action, Sheet
from rules.saved_files import Json
from storage.features.character_sheets import RULEBOOKS, SHEETS
from storage.migrations.from_0005 import table_with

_PIECE = table_with("piece", "game_id kind", "data")
_CHARACTER = table_with("character", "id owner_id")
_PROGRESS = table_with("progress", "game_id character_id kind", "data")
_STEP = table_with("progress_history", "id game_id character_id kind", "data")


def convert_game(connection: sa.Connection, game_id: int) -> None:
    """Convert a game's NPCs, and each state of theirs that an undo compares or restores."""
    query = sa.select(_PIECE.c.data).filter_by(game_id=game_id, kind=RULEBOOKS.format.name)
    if not (stored := connection.scalar(query)) or not (book := RULEBOOKS.format.load(stored).book):
        return
    for character_id, data in _of_npcs(connection, _PROGRESS, "character_id", game_id):
        if (new := _converted(book, data)) != data:
            which = {"game_id": game_id, "character_id": character_id, "kind": SHEETS.kind}
            connection.execute(_PROGRESS.update().filter_by(**which).values(data=new))
    for step_id, data in _of_npcs(connection, _STEP, "id", game_id):
        new = data | {key: data[key] and _converted(book, data[key]) for key in ("before", "after")}
        if new != data:
            connection.execute(_STEP.update().filter_by(id=step_id).values(data=new))


def _of_npcs(
    connection: sa.Connection, table: sa.TableClause, key: str, game_id: int
) -> list[tuple[int, Json]]:
    npcs = sa.select(_CHARACTER.c.id).where(_CHARACTER.c.owner_id.is_(None))
    query = sa.select(table.c[key], table.c.data).filter_by(game_id=game_id, kind=SHEETS.kind)
    rows = connection.execute(query.where(table.c.character_id.in_(npcs)))
    return [(row_key, data) for row_key, data in rows]


def _converted(book: Rulebook, stored: Json) -> Json:
    old = SHEETS.format.load(stored)
    if (new := reread(old)) == old:
        return stored
    return SHEETS.format.dump(_within(book, old, new))


def _within(book: Rulebook, old: Sheet, new: Sheet) -> Sheet:
    """Keep of what is new only what the game's rulebook, which may be an edited copy, can read."""
    new = replace(new, traits=tuple(_known_traits(book, new)))
    actions = tuple(_working_actions(book, old, new))
    names = {action.name for action in expanded(book, replace(new, actions=actions)).actions}
    routines = tuple(routine for routine in new.routines if names >= set(routine))
    return replace(new, actions=actions, routines=routines)


def _known_traits(book: Rulebook, sheet: Sheet) -> Iterator[str]:
    for trait in sheet.traits:
        with suppress(Refusal):
            yield read_trait(book, trait)


def _working_actions(book: Rulebook, old: Sheet, new: Sheet) -> Iterator[Action]:
    whole, earlier = expanded(book, new), {action.name: action for action in old.actions}
    for action in new.actions:
        try:
            check_action(book, whole, action)
        except Refusal:
            yield from filter(None, [earlier.get(action.name)])
        else:
            yield action
