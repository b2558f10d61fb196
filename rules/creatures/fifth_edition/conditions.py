"""The condition that a hit or a failed save gives, and how long it lasts."""

import re
from dataclasses import replace

from rules.creatures.draft import NUMBERS
from rules.creatures.fifth_edition.provisos import usually_holds
from rules.refusal import Refusal
from rules.rulebooks.action_text import read_gives
from rules.rulebooks.sheet import Gives, Until

# An action gives one condition, so of “deafened and frightened” it gives the earlier one here.
CONDITIONS = (
    *("petrified", "unconscious", "paralyzed", "stunned", "incapacitated", "grappled"),
    *("restrained", "blinded", "frightened", "poisoned", "charmed", "prone", "deafened"),
    *("invisible", "exhaustion"),
)
CONDITION = "|".join(CONDITIONS).replace("z", "[sz]")
_GIVEN = re.compile(
    r"(?i)(?<!n't )(?<!not )\b(?:be|is|are|becomes?|ha(?:s|ve) the|gains? the|knocked|falls?) "
    rf"(?:also |magically )?(?P<names>(?:{CONDITION})(?:,? (?:and )?(?:{CONDITION})){{0,3}})\b"
    r"(?: conditions?)?"
)
_LENGTH = re.compile(
    rf"(?i) for (?:up to )?(?:\d+ \()?(\d{{0,2}}d\d{{1,3}}(?: ?\+ ?\d{{1,2}})?|\d{{1,3}}|an?\b"
    rf"|{'|'.join(NUMBERS)})\)? (round|minute|hour|day)"
)
_TURN = re.compile(
    r"(?i) until the (start|beginning|end) of (its|their|his|her|[\w' -]{1,40}?'s?) (?:next )?turn"
)
_AT_MOST = re.compile(r"After (\d{1,3}) (round|minute|hour)s?, it succeeds automatically")
_REPEAT = r"(?:repeats?|makes? another|can make a new) [\w ]{0,30}?sav(?:e|ing throw)"
_EACH_TURN = r"(?:each of (?:its|their|his|her|the \w+'s) turns|(?:each|every) (?:turn|round))"
_REPEATED = re.compile(
    rf"(?i){_REPEAT}[^.]{{0,30}}{_EACH_TURN}|{_EACH_TURN}[^.]{{0,30}}{_REPEAT}|\bsave ends\b"
)
_REPEATED_ONCE = re.compile(rf"(?i){_REPEAT} at the end of its next turn")


def condition_in(sentences: list[str], *, after_save: bool = False) -> Gives | None:
    """Return the condition that the first two sentences give, if it usually follows."""
    for index, sentence in enumerate(sentences[:2]):
        if given := _GIVEN.search(sentence):
            if not usually_holds(sentence, *given.span()):
                return None
            names = given["names"].lower().replace("lysed", "lyzed")
            name = next((name for name in CONDITIONS if name in names), "")
            if name in ("", "invisible", "exhaustion"):
                return None
            gives = _lasting(name.title(), sentence[given.end() :])
            return _with_repeats(gives, ". ".join(sentences[index:])) if after_save else gives
        if not usually_holds(sentence, len(sentence), len(sentence)):
            break  # What follows an unusual case goes on about that case.
    return None


def _lasting(condition: str, words: str) -> Gives:
    """Return the condition with the length that the words after its name give."""
    words = re.split(r",? and (?=(?:it|the) )", words)[0]
    length, turn = _LENGTH.search(words), _TURN.search(words)
    if condition == "Prone":
        return Gives(condition)
    if length:
        return _for_a_time(condition, length[1].lower(), length[2])
    if not turn:
        return Gives(condition)
    is_theirs = re.fullmatch(r"its|their|his|her|th\w+ (?:target|creature)'s", turn[2].lower())
    endings: tuple[Until, Until] = (
        ("their start", "their end") if is_theirs else ("my start", "my end")
    )
    return Gives(condition, until=endings[turn[1].lower() == "end"])


def _for_a_time(condition: str, amount: str, unit: str) -> Gives:
    try:
        return read_gives(f"{condition} for {NUMBERS.get(amount, amount.replace(' ', ''))} {unit}")
    except Refusal:
        return Gives(condition)


def _with_repeats(gives: Gives, text: str) -> Gives:
    """Return the condition as it is ended by a save that is made again."""
    if gives.until or gives.condition == "Prone":
        return gives
    if _REPEATED_ONCE.search(text) and not gives.length:
        return replace(gives, until="their end")  # It then ends, or turns into something worse.
    if not _REPEATED.search(text):
        return gives
    if not gives.length and (most := _AT_MOST.search(text)):
        gives = _for_a_time(gives.condition, most[1], most[2])
    return replace(gives, until="saved")
