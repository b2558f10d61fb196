"""The condition that a hit or a failed save gives, and how long it lasts."""

import re
from dataclasses import replace

from rules.counts import NUMBER_WORDS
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
    r"(?i)(?<!n't )(?<!not )\b(?:be|being|is|are|becom(?:es?|ing)|ha(?:s|ve) the|gains? the"
    r"|knocked|fall(?:s|ing)?) "
    rf"(?:also |magically )?(?P<names>(?:{CONDITION})(?:,? (?:and )?(?:{CONDITION})){{0,3}})\b"
    r"(?: conditions?)?"
)
_LENGTH = re.compile(
    rf"(?i) for (?:up to )?(?:\d+ \()?(\d{{0,2}}d\d{{1,3}}(?: ?\+ ?\d{{1,2}})?|\d{{1,3}}|an?\b"
    rf"|{'|'.join(NUMBER_WORDS)})\)? (round|minute|hour|day)"
)
_TURN = re.compile(
    r"(?i) until the (start|beginning|end) of (its|their|his|her|[\w' -]{1,40}?'s?) (?:next )?turn"
)
_EFFECT_LASTS = re.compile(r"(?i)\b(?:the|this|these) effects? lasts?(?: for)?( .{1,60})")
_ESCAPE = re.compile(r"(?i)escape DC:? ?(\d{1,2})\b")
_ALSO_RESTRAINED = re.compile(
    r"(?i)grapple ends, [^.]{0,40}restrained|restrained(?: condition)? until th\w+ grapple ends"
    r"|while grappled[^.]{0,40}restrained|grappled[^.]{0,30} and restrained"
)
# What a failed save does when it is none of the conditions. The library has a few of these, and
# the rest are labels that tell the GM who failed.
_OTHER_EFFECTS = {
    "Sluggish": r"can't (?:use|take) reactions",
    "Weakened": r"disadvantage on strength-based",
    "Cursed": r"\bcursed\b",
    "Diseased": r"\bdisease",
    "Drained": r"hit point maximum",
    "Wounded": r"infernal wound",
    "Moved": r"\b(?:pushed|pulled) (?:up to )?\d",
}
_AT_MOST = re.compile(r"After (\d{1,3}) (round|minute|hour)s?, it succeeds automatically")
_REPEAT = r"(?:repeats?|makes? another|can make a new) [\w ]{0,30}?sav(?:e|ing throw)"
_EACH_TURN = r"(?:each of (?:its|their|his|her|the \w+'s) turns|(?:each|every) (?:turn|round))"
_REPEATED = re.compile(
    rf"(?i){_REPEAT}[^.]{{0,30}}{_EACH_TURN}|{_EACH_TURN}[^.]{{0,30}}{_REPEAT}|\bsave ends\b"
)
_REPEATED_ONCE = re.compile(rf"(?i){_REPEAT} at the end of its next turn")
_ENDING = re.compile(
    r"(?i)\buntil\b|\bas long as\b|\bno longer\b|\bwakes?\b|\bwears off\b"
    r"|\b(?:ends?|closes) (?:early|if|when|after|once|on|for the)\b|\bend(?:ing)? th(?:e|is)\b"
    r"|\b(?:is|be) (?:cured|removed|freed|ended)\b|\b(?:to|can) escape\b|\bfree(?:s|ing)\b"
)
_ANY_LENGTH = re.compile(
    r"(?i)\bfor (?:[\w()+-]+ ){1,5}?(?:round|turn|minute|hour|day|week|month|year)s?\b"
)
_ENDS_A_GRAPPLE = re.compile(r"(?i)until th\w+ grapple ends")
_ENDS_ON_A_SAVE = re.compile(
    r"(?i)ending th\w+ [\w ]{1,40} (?:on|with) a success|ends on a success"
)
_NO_ENDING = re.compile(
    r"(?i)^until th\w+ \w+ ends,|this action again until|made to escape this grapple"
)
_ENDS_INVISIBILITY = re.compile(
    r"until \w+ attacks(?= or until|$)|until \w+ concentration (?:ends|is broken)"
)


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
            rest = ". ".join(sentences[index:])
            if name == "grappled":
                return _grapple(rest)
            gives = _lasting(name.title(), sentence[given.end() :])
            return _with_repeats(gives, rest) if after_save else gives
        if not usually_holds(sentence, len(sentence), len(sentence)):
            break  # What follows an unusual case goes on about that case.
    return None


def other_effect_in(sentences: list[str]) -> Gives | None:
    """Return a name for what a failed save does, when that is no condition of the game's."""
    for name, pattern in _OTHER_EFFECTS.items():
        if sentences and (found := re.search(pattern, sentences[0], re.I)):
            if name == "Moved":
                return Gives(name, until="this turn")
            return _with_repeats(_lasting(name, sentences[0][found.end() :]), ". ".join(sentences))
    return None


def unread_ending(sentence: str, given: list[Gives]) -> int | None:
    """Return where a sentence tells of an ending or a length that the conditions do not have."""
    names, untils = {each.condition for each in given}, {each.until for each in given}
    is_timed = any(each.length for each in given)
    understood = {
        _NO_ENDING: True,
        _ENDS_A_GRAPPLE: bool(names & {"Grappled", "Ensnared"}),
        _ENDS_INVISIBILITY: "Invisibility" in names,
        _ENDS_ON_A_SAVE: "saved" in untils,
        _TURN: any(until and until != "saved" for until in untils),
    }
    for pattern in filter(understood.get, understood):
        sentence = pattern.sub(lambda found: " " * len(found[0]), sentence)
    found = _ENDING.search(sentence)
    if not (found or is_timed or any(untils) or "immune" in sentence):
        found = _ANY_LENGTH.search(sentence)
    return found.start() if found else None


def _grapple(text: str) -> Gives:
    escape = _ESCAPE.search(text)
    name = "Ensnared" if _ALSO_RESTRAINED.search(text) else "Grappled"
    return Gives(name, value=str(int(escape[1])) if escape else "")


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
    length = NUMBER_WORDS.get(amount, amount.replace(" ", ""))
    try:
        return read_gives(f"{condition} for {length} {unit}")
    except Refusal:
        return Gives(condition)


def _with_repeats(gives: Gives, text: str) -> Gives:
    """Return the condition as it is ended by a save that is made again."""
    if not (gives.until or gives.length) and (lasts := _EFFECT_LASTS.search(text)):
        gives = _lasting(
            gives.condition, lasts[1] if "until" in lasts[1][:6] else f" for{lasts[1]}"
        )
    if gives.until or gives.condition == "Prone":
        return gives
    if _REPEATED_ONCE.search(text) and not gives.length:
        return replace(gives, until="their end")  # It then ends, or turns into something worse.
    if not _REPEATED.search(text):
        return gives
    if not gives.length and (most := _AT_MOST.search(text)):
        gives = _for_a_time(gives.condition, most[1], most[2])
    return replace(gives, until="saved")
