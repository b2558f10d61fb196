"""What Join offers someone who has no character: a battle's heroes, or a ready-made one."""

from bot.core.actions import Action
from bot.core.controls import MENU_LIMIT, Row, button, menu, option
from bot.core.messages import Reply
from bot.core.text import bold
from bot.play.sheets import NEW_CHARACTER, ready_options
from rules.combat import roster
from rules.rulebooks.sheet import Sheet
from storage.characters import Character
from storage.features.combat import StoredFight

# Their handlers are in a module that imports this one.
PICK_HERO: Action[[]] = Action("initiative.pick_hero")
PICK_READY: Action[[int]] = Action("initiative.pick_ready")
"""The character who is to get the sheet, or 0 for a new one."""
ASK_NUMBERS: Action[[]] = Action("initiative.ask_numbers")


def ways_in(stored: StoredFight, *, with_ready: bool) -> Reply | None:
    """Return the choices, or None if there is nothing but the plain form to offer."""
    heroes = [option(hero.name, hero.name) for hero in roster.unclaimed(stored.tracker)]
    ready = ready_options(stored.book) if with_ready else []
    if not (heroes or ready):
        return None
    rows: list[Row] = [[menu("Play…", PICK_HERO.id(), heroes[:MENU_LIMIT])]] if heroes else []
    rows += [[menu("A ready-made character…", PICK_READY.id(0), ready)]] if ready else []
    own = [button("Write my own", NEW_CHARACTER.id(False))] * bool(ready)
    rows.append([*own, *[button("Someone else", ASK_NUMBERS.id())] * (not stored.tracker.ended)])
    lines = ["Nobody plays these heroes yet."] * bool(heroes)
    lines += [
        "Pick a character and you are in the fight. `/character import` reads your own from a "
        "file, and `/initiative join name: hp:` needs no sheet."
    ] * bool(ready)
    return Reply(" ".join(lines), rows=rows)


def sheet_offer(stored: StoredFight, character: Character) -> Reply | None:
    """Offer a sheet to someone who has joined with nothing but a name."""
    sheet, ready = stored.pattern(character.id), ready_options(stored.book)
    if not ready or (sheet and not is_blank(sheet)):
        return None
    text = f"{bold(character.name)} has no hit points yet. Take a ready-made sheet?"
    return Reply(text, rows=[[menu("A ready-made character…", PICK_READY.id(character.id), ready)]])


def is_blank(sheet: Sheet) -> bool:
    """Return whether a sheet has nothing but the speed that joining writes on it."""
    has_numbers = sheet.tracks or sheet.stats.keys() - {"order", "initiative"}
    return not (has_numbers or sheet.actions or sheet.traits or sheet.items or sheet.notes)
