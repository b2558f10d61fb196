"""Reads a player's character from another site's file.

Each reader gives an `Adventurer`, with the numbers that its site shows, and `sheets` makes a sheet
of that.
"""

import re
from dataclasses import dataclass

from rules.character_files import beyond, foundry, pdf_sheet
from rules.character_files.adventurer import Adventurer
from rules.character_files.json_nodes import JsonNode
from rules.character_files.links import BEYOND_STEPS, refuse_link
from rules.character_files.naming import book
from rules.character_files.sheets import bonuses_of, sheet_for
from rules.character_files.updating import updated
from rules.names import salvaged_name
from rules.refusal import Refusal
from rules.rulebooks.sheet import Sheet
from rules.saved_files import cleaned, read_json, read_text

__all__ = ["ImportedCharacter", "bonuses_of", "read_character", "updated"]

_MOST_WARNINGS = 20
_STARTS_AS_PDF = re.compile(rb"[\s\xef\xbb\xbf]{0,100}%PDF-")
_STARTS_AS_JSON = re.compile(rb"[\s\0\xef\xbb\xbf\xff\xfe]*(?:`[`\0json\s]*)?\{")
_SIGNS = re.compile(r'"baseHitPoints"|"type"\s*:\s*"character"|"success"\s*:\s*false')


@dataclass(frozen=True, slots=True)
class ImportedCharacter:
    sheet: Sheet
    rulebook: str
    warnings: tuple[str, ...]


def read_character(content: bytes, name: str = "") -> ImportedCharacter | None:
    """Return None if the file is of another kind. `name` is for a character who has none."""
    refuse_link(content)
    who = _from_pdf(content, name) if _STARTS_AS_PDF.match(content) else _from_json(content)
    if who is None:
        return None
    who.name = who.name or name
    sheet = sheet_for(who)
    warnings = dict.fromkeys(salvaged_name(warning, 300) for warning in who.warnings)
    return ImportedCharacter(sheet, book().name, tuple(warnings)[:_MOST_WARNINGS])


def _from_pdf(content: bytes, name: str) -> Adventurer:
    from rules.character_files.pdf_fields import read_fields  # pypdf is slow to import

    return pdf_sheet.read(read_fields(content), name)


def _from_json(content: bytes) -> Adventurer | None:
    if not (_STARTS_AS_JSON.match(content[:200]) and _SIGNS.search(text := read_text(content))):
        return None
    document = JsonNode(read_json(cleaned(text)))
    if character := beyond.character_in(document):
        return beyond.read(character)
    if document["success"].raw is False:
        steps = BEYOND_STEPS.format(number="NUMBER")
        raise Refusal(f"it holds a site's refusal, and no character. {steps}")
    return foundry.read(document) if foundry.is_character(document) else None
