"""Reads creatures, and keeps those that can be played with one game's rulebook."""

from collections import Counter

from rules.creatures import Creature, read_creatures
from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.action_text import check_action
from rules.rulebooks.library import read_trait
from rules.rulebooks.model import Rulebook
from rules.rulebooks.reader import read_rulebook, shipped
from storage.features.creature_previews import CreaturePreview, pack


def read_for_game(
    content: bytes, name: str, rulebook_text: str, only: str, npc: bool
) -> CreaturePreview:
    """With no rulebook, the one that fits the most. `only` lists parts of the names to keep."""
    book = read_rulebook(rulebook_text) if rulebook_text else None
    bestiary = read_creatures(content, name, book)
    wanted = [name_key(part) for part in only.split(",") if part.strip()] or [""]
    found = [it for it in bestiary.creatures if any(w in name_key(it.sheet.name) for w in wanted)]
    if not found:
        raise Refusal(f"no creature's name has “{only}” in it")
    fits = Counter(it.rulebook for it in found if it.has_sheet)
    book = (book or shipped(fits.most_common(1)[0][0])) if fits else None
    kept, warnings = [], list(bestiary.warnings)
    warnings += [
        f"Some are written for {other}, so their numbers may not suit {book.name}"
        for other in fits
        if book and other != book.name
    ]
    for creature in found:
        if book and (fault := _misfit(creature, book)):
            warnings.append(f"{creature.sheet.name} is left out: {fault}")
        else:
            kept.append(creature)
            warnings += [f"{creature.sheet.name}: {it}" for it in creature.warnings]
    if not kept:
        raise Refusal(f"it is written for {found[0].rulebook}. {warnings[-1]}")
    return CreaturePreview(
        npc,
        book.name if book else "",
        tuple(it.sheet.name for it in kept),
        tuple(map(pack, kept)),
        tuple(warnings),
        sum(len(it.sheet.notes.splitlines()) for it in kept),
        any(it.hp_dice for it in kept),
    )


def _misfit(creature: Creature, book: Rulebook) -> str:
    try:
        for trait in creature.sheet.traits if creature.is_build else ():
            read_trait(book, trait)
        for action in creature.sheet.actions if creature.rulebook != book.name else ():
            check_action(book, creature.sheet, action)
    except Refusal as refusal:
        return f"in {book.name}, {refusal}"
    return ""
