"""Writes out the shorthand of abridged stat blocks, such as “3d6 fire (DC 13 Dex half)”."""

import re

from rules.creatures.draft import DAMAGE_TYPES

_TYPE = f"(?:{DAMAGE_TYPES})"
_SPELT_OUT = tuple(
    (re.compile(pattern), words)
    for pattern, words in {
        r"(?<=\d)'(?= (?:cone|line|radius|cube))": "-foot",
        r"(?<=\d)'(?=[ ,.]|$)": " feet",
        r"(?<!for)(?<![\d+-]) (\d{1,2}) min\b": r" for \1 minute",
        r"(?<=\d) min\b": " minute",
        rf"(?<=\d\)) ({_TYPE})(?= \+| \(|,? (?:and|on|at|if)\b(?! {_TYPE}))"
        r"(?! \([a-z ]+\) (?:or|damage))": r" \1 damage",
        rf"(?<=\d\)) ((?:{_TYPE} ){{1,6}}or {_TYPE})(?= \(|\.)": r" \1 damage",
        r"\buntil (start|end) of": r"until the \1 of",
    }.items()
)
_SAVE_IN_BRACKETS = re.compile(
    r" ?\((DC \d{1,2} (?:Str|Dex|Con|Int|Wis|Cha)) (?:save )?(?:for )?"
    r"(half|negates|not)\b[^()]{0,200}\)"
)


def written_out(text: str) -> str:
    for pattern, words in _SPELT_OUT:
        text = pattern.sub(words, text)
    if not (save := _SAVE_IN_BRACKETS.search(text)):
        return text
    before, is_halved = text[: save.start()], save[2] == "half"
    if not (joint := _joint(before, is_halved=is_halved)):
        return text
    lead, _, effect = before.rpartition(joint)
    verb = "takes " if effect[:1].isdigit() else "is " * bool(re.match(r"\w+ed\b|prone", effect))
    half = ". On a success, it takes half damage" * is_halved
    lead += ": it" if joint == ": " else ", and the target"
    return (
        f"{lead} makes a {save[1]} save. On a failure, it {verb}{effect}{half}{text[save.end() :]}"
    )


def _joint(before: str, *, is_halved: bool) -> str:
    """Return what stands between the words for whom a save is for and those for what it does."""
    sentence = re.split(r"\. (?=[A-Z])", before)[-1]
    if "to hit" not in sentence:
        return ": " * (": " in sentence)
    joints = (" + ",) if is_halved else (" and ", " + ")
    return next((joint for joint in joints if joint in sentence), "")
