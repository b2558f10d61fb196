"""Puts class features, feats and traits on a sheet, from the library where it has them."""

import re
from dataclasses import replace

from rules.character_files.adventurer import LONG_REST, SHORT_REST, Adventurer, Allowance, Talent
from rules.character_files.naming import book, letters, library_name, tidy
from rules.character_files.spells import roll_words
from rules.character_files.writing import COUNTED, FEATURES_LEFT, FIRST_ROLL_ONLY, SheetWriter
from rules.rulebooks.action_text import uses_track
from rules.rulebooks.library import entry_of
from rules.rulebooks.sheet import stat_key

_CHANNEL = "Channel_Divinity"
_HEADING = re.compile(
    r"(?i)^(?:[0-9]+|fighting style|channel divinity|(?:eldritch )?invocations?): "
)
# These only head a choice, or a part of the sheet.
_HEADINGS = re.compile(
    r"(?i)(?:.* )?(?:ability scores?(?: improvements?| increases?)?|proficiencies|subclass)"
    r"|core \w+ traits|hit points|equipment|languages?|age|size|speed|alignment|creature type"
    r"|(?:additional )?fighting style|spellcasting|pact magic|skills?|feat|increase \w+ scores?.*"
)
# The file's AC and initiative have the first two, which the library's entries would add again.
_IN_THE_NUMBERS = re.compile(
    r"(?i)defen[sc]e|alert|dueling|expertise|unarmored defense|jack of all trades|agonizing blast"
    r"|tough|dwarven toughness|resilient|skilled|skillful"
)
_AS_CONDITIONS = {
    "gnomecunning": "Cunning Mind",
    "magicresistance": "Magic Resistance",
    "packtactics": "Pack Tactics",
}
_EXTRA_ATTACKS = {
    "extraattack": 1,
    "thirstingblade": 1,
    "extraattack2": 2,
    "twoextraattacks": 2,
    "extraattack3": 3,
    "threeextraattacks": 3,
}


def add_talents(writer: SheetWriter, who: Adventurer) -> None:
    talents = _merged(who)
    for taken in who.classes if len(who.classes) > 1 else ():
        if (stat := f"{taken.name.lower()}_level") in book().stats:
            writer.set_stat(stat, who.level_in(taken.name.lower()))
    if extra := _extra_attacks(who):
        writer.take("Extra Attack", str(extra) * (extra > 1))
    if "superiorcritical" in talents:
        writer.take("Improved Critical", "2")
    for key, talent in talents.items():
        bare = re.sub(r" \(.*", "", talent.name)
        if _HEADINGS.fullmatch(bare) or key in (*_EXTRA_ATTACKS, "superiorcritical"):
            continue
        if _IN_THE_NUMBERS.fullmatch(bare):
            writer.note(COUNTED, talent.name)
        elif key.startswith("channeldivinity") and who.level_in("cleric"):
            for name in ("Turn Undead", *["Divine Spark"] * who.is_revised):
                _take(writer, who, name, talent.uses)
        elif not _add_entry(writer, who, talent):
            _add_own(writer, who, talent)


def _merged(who: Adventurer) -> dict[str, Talent]:
    """Return each talent once, since a file may list it both as a feature and as an action."""
    talents: dict[str, Talent] = {}
    for talent in who.talents:
        name = tidy(_HEADING.sub("", talent.name))
        known = talents.get(letters(name), Talent(name))
        talents[letters(name)] = Talent(
            name,
            known.uses or talent.uses,
            known.roll or talent.roll,
            known.is_counted or talent.is_counted,
        )
    talents.pop("", None)
    return talents


def _extra_attacks(who: Adventurer) -> int:
    named = max((_EXTRA_ATTACKS.get(letters(talent.name), 0) for talent in who.talents), default=0)
    fighter = who.level_in("fighter")
    return min(max(who.extra_attacks, named, bool(named) + (fighter >= 11) + (fighter >= 20)), 9)


def _add_entry(writer: SheetWriter, who: Adventurer, talent: Talent) -> bool:
    if letters(talent.name) == "divinesmite":  # As a feature, it takes no bonus action.
        return writer.take("Divine Smite", words=["free"] * (not who.is_revised))
    name = library_name(talent.name, "feature")
    name = name or _AS_CONDITIONS.get(letters(talent.name), "")
    return bool(name) and _take(writer, who, name, talent.uses)


def _take(writer: SheetWriter, who: Adventurer, name: str, uses: Allowance | None) -> bool:
    """Take an entry, with a track of the sheet's own if its uses are not the library's."""
    if not writer.take(name):
        return False
    entry = entry_of(book(), name)
    for track, (formula, refill) in entry.tracks.items() if entry else ():
        if writer.sheet.track(track) or (uses and track not in (uses_track(name), _CHANNEL)):
            continue
        own = uses or Allowance(writer.value(formula), refill)
        if who.is_revised and " or " in refill:
            own = replace(own, refill=refill)
        if name == "Bardic Inspiration" and who.level_in("bard") >= 5:
            own = replace(own, refill=SHORT_REST)
        if own != Allowance(writer.value(formula), refill):
            writer.set_track(track, own)
    return True


def _add_own(writer: SheetWriter, who: Adventurer, talent: Talent) -> None:
    """Count its uses and make its roll, as far as the file gives them."""
    track, uses = uses_track(talent.name), talent.uses
    if stat_key(talent.name) == stat_key(_CHANNEL):
        track = _CHANNEL
        if uses and who.is_revised:
            uses = replace(uses, refill=f"{LONG_REST} or 1 per {SHORT_REST}")
    is_counted = uses is not None and writer.set_track(track, uses)
    costs = f"costs 1 {track}" * is_counted
    if talent.roll and writer.add_action(talent.name, [*roll_words(talent.roll), costs]):
        writer.note(FIRST_ROLL_ONLY, talent.name)
    elif talent.is_counted and uses is None:
        is_shared = talent.name.lower().startswith("aura ")
        writer.note(COUNTED, talent.name + " (but not for allies)" * is_shared)
    else:
        writer.note(FEATURES_LEFT, talent.name)
