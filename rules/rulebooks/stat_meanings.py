"""Stats that are understood only beside the rest of their sheet, such as `Max HP` and `DEX +2`."""

import re
from dataclasses import replace

from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.characters import value_of
from rules.rulebooks.d20_terms import CLASSES
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import MAX_NUMBER, Sheet, Track, look_up, stat_key
from rules.rulebooks.stat_habits import StatHabits, usual_name
from rules.typed_numbers import whole_number

_ENDS = {
    "maximum": ("max", "maximum", "total"),
    "current": ("current", "cur", "curr", "remaining"),
    "temporary": ("temp", "temporary"),
}
_SIGNED = re.compile(r"[-+−–] ?[0-9]{1,6}")
_SCORES = range(1, 31)
_MOST_BARE_MODIFIER = 5


def track_end(book: Rulebook, name: str) -> tuple[str, str] | None:
    """Return the track that a name such as “Hit Point Maximum” is of, and which number it is."""
    words = stat_key(name).split("_")
    end = next((end for end, marks in _ENDS.items() if {words[0], words[-1]} & {*marks}), "")
    bare = "_".join(word for word in words if word not in _ENDS.get(end, ()))
    track = book.tracks.get(stat_key(usual_name(book, bare)))
    if track is None or (end == "temporary" and track != book.first_track):
        return None
    return track, end


def with_tracks_joined(book: Rulebook, sheet: Sheet, habits: StatHabits) -> Sheet:
    """Make one track of numbers that are given apart. A name that a formula uses stays."""
    given: dict[str, dict[str, str]] = {}
    for name in sheet.stats:
        if (found := track_end(book, name)) and not sheet.track(found[0]):
            is_usual = stat_key(name) == stat_key(found[0])
            ends = given.setdefault(found[0], {})
            if is_usual or (found[1] not in ends and not habits.is_read(name)):
                ends[found[1]] = name
        elif found and found[1] == "temporary" and not habits.is_read(name):
            given.setdefault(found[0], {})["temporary"] = name
    for track, ends in given.items():
        if name := ends.pop("temporary", ""):
            points = whole_number(sheet.stats[name], "temporary points", (0, MAX_NUMBER))
            sheet = replace(_without(sheet, name), temporary=points)
        sheet = _joined(sheet, track, ends)
    return sheet


def _joined(sheet: Sheet, track: str, ends: dict[str, str]) -> Sheet:
    most = ends.get("maximum") or ends.get("") or ends.get("current")
    now = ends.get("current") or ends.get("") or most
    if not (most and now) or (stat_key(now), stat_key(most)) in (
        (stat_key(track), stat_key(track)),
        (stat_key(track), f"{stat_key(track)}_max"),
    ):
        return sheet
    rest, texts = _without(sheet, now, most), (sheet.stats[now], sheet.stats[most])
    if now == most:
        return rest.with_stat(track, texts[0])
    if not all(map(str.isdecimal, texts)):
        return rest.with_stat(track, texts[0]).with_stat(f"{track}_max", texts[1])
    maximum = whole_number(texts[1], f"the most {track}", (0, MAX_NUMBER))
    return rest.with_track(track, Track(whole_number(texts[0], track, (0, maximum)), maximum))


def _without(sheet: Sheet, *names: str) -> Sheet:
    stats = {name: text for name, text in sheet.stats.items() if name not in names}
    return replace(sheet, stats=stats)


def with_scores(book: Rulebook, sheet: Sheet) -> Sheet:
    """Where a rulebook works modifiers out from scores, read “DEX +2” as a score that gives +2."""
    abilities = {
        name: text
        for name, text in sheet.stats.items()
        if {stat_key(name), f"{stat_key(name)}_mod"} <= book.stats.keys()
        and look_up(sheet.stats, f"{name}_mod") is None
    }
    signed = [name for name, text in abilities.items() if _SIGNED.fullmatch(text)]
    bare = {name: int(text) for name, text in abilities.items() if re.fullmatch("[0-9]{1,6}", text)}
    has_scores = any(number > _MOST_BARE_MODIFIER for number in bare.values())
    for name in signed and [*signed, *(name for name in bare if not (has_scores and bare[name]))]:
        if (usual := value_of(book, Sheet(), name)) > _MOST_BARE_MODIFIER:
            modifier = int(re.sub("[−–]", "-", abilities[name]).replace(" ", ""))
            sheet = sheet.with_stat(name, str(_score_for(book, name, modifier, usual)))
    return sheet


def with_class(book: Rulebook, sheet: Sheet, typed: str) -> Sheet:
    """Give what “Wizard 5” implies and the sheet leaves out, such as its hit die."""
    taken = re.findall(rf"\b({'|'.join(CLASSES)})\b\D*([0-9]{{0,2}})", typed.lower())
    classes = [CLASSES[name] for name, _ in sorted(taken, key=lambda each: -int(each[1] or 0))]
    ability = next((each.casting_ability for each in classes if each.casting_ability), "")
    stats = {"Hit_die": str(classes[0].hit_die)} if classes else {}
    stats |= {"spell_mod": f"{ability}_mod"} if f"{ability.lower()}_mod" in book.stats else {}
    stats |= {f"{name}_level": level for name, level in taken if level and len(taken) > 1}
    for name, text in stats.items():
        usual = book.stats.get(stat_key(name))
        if usual and usual.text != text and look_up(sheet.stats, name) is None:
            sheet = sheet.with_stat(name, text)
    if "warlock" in dict(taken) and not any(each.slot_divisor for each in classes):
        slots = (name for name in sheet.tracks if re.fullmatch("slots[1-9]", stat_key(name)))
        is_known = any(name_key(rest.name) == "short" for rest in book.rests)
        sheet = replace(
            sheet, refills=dict.fromkeys(slots if is_known else (), "short rest") | sheet.refills
        )
    return sheet


def _score_for(book: Rulebook, name: str, modifier: int, usual: int) -> int:
    for score in sorted(_SCORES, key=lambda score: abs(score - usual)):
        if value_of(book, Sheet(stats={name: str(score)}), f"{name}_mod") == modifier:
            return score
    raise Refusal(f"No {name} has a modifier of {modifier:+}. Give the score, as in “{name} 14”.")
