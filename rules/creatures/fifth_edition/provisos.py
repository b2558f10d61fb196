"""Judges the “if” on an effect, which Ringside cannot test, by whether it usually holds."""

import re

_OPENING = re.compile(
    r"(?i)\b(?:if|should|when(?:ever)?|while|unless|until|every \d|each time|at the (?:start|end))"
)
_END_OF_CLAUSE = re.compile(
    r", (?:and )?(?=(?:it|its|the|that|they|then|he|she)\b)| (?=it (?:must|makes|takes"
    r"|is [a-z]+ed))"
)
_TRAILING = re.compile(r"(?: \([^()]{0,40}\))?,? (?:only )?(if .+|instead of dealing)")
_EXCEPTION = re.compile(
    r" (?:other than|(?:that |who )?(?:isn't|is not)(?: an?| undead)|is neither)(?: .+|$)|non-\w+ ?"
)
_USUAL = re.compile(
    r"(?:the )?(?:target|creature|it)(?: is|'s)?(?: an?)?(?: living)?"
    r"(?: (?:size )?(?:medium|large|huge|gargantuan) (?:size )?or smaller)?"
    r"(?: creature| humanoid)?(?: or (?:an? )?(?:flammable )?(?:object|beast))?"
    r"|(?:the target|the creature|it) can (?:see|hear) .+"
    r"|.{0,40}(?:isn't already|is not already|doesn't already|doesn't have (?:\w+ )?other) .+"
)
_STATES = r"(?:grappled|prone|charmed|frightened|restrained|incapacitated|unconscious|paraly[sz]ed)"
_NEEDS_A_STATE = re.compile(
    rf"(?i)\b{_STATES} (?:creature|target|humanoid)"
    r"|(?<!no )(?<!unless the )\b(?:creature|target|humanoid)s?\b"
    r"(?:(?!\b(?:not|unless|until)\b|n't\b)[^.]){0,80}?"
    rf"\b(?:{_STATES}|0 hit points|is grappling)\b"
)


def usually_holds(sentence: str, start: int, end: int) -> bool:
    """Return whether the effect at that place in a sentence usually happens to a character."""
    clauses = [sentence[found.start() : start] for found in _OPENING.finditer(sentence, 0, start)]
    if trailing := _TRAILING.match(sentence, end):
        clauses.append(trailing[1])
    return all(map(_is_usual, clauses))


def needs_a_state(targeting: str) -> bool:
    """Return whether an action is only for a target that is grappled, prone or the like."""
    return bool(_NEEDS_A_STATE.search(re.sub(r"\([^()]*\)", "", targeting)))


def _is_usual(clause: str) -> bool:
    opening, _, test = _END_OF_CLAUSE.split(clause.lower())[0].partition(" ")
    parts = (_EXCEPTION.sub("", part).strip(" ,") for part in test.split(" and "))
    return opening == "if" and all(map(_USUAL.fullmatch, parts))
