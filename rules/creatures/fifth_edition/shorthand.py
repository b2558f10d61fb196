"""Writes out the shorthand of abridged stat blocks, such as “3d6 fire (DC 13 Dex half)”."""

import re

from rules.creatures.draft import DAMAGE_TYPES

_SPELT_OUT = tuple(
    (re.compile(pattern), words)
    for pattern, words in {
        r"(?<=\d)'(?= (?:cone|line|radius|cube))": "-foot",
        r"(?<=\d)'(?=[ ,.]|$)": " feet",
        r"(?<!for)(?<![\d+-]) (\d{1,2}) min\b": r" for \1 minute",
        r"(?<=\d) min\b": " minute",
        rf"(?<=\d\)) ({DAMAGE_TYPES})(?= \+| \(|,? (?:and|on|at|if)\b(?! (?:{DAMAGE_TYPES})))"
        r"(?! \([a-z ]+\) (?:or|damage))": r" \1 damage",
        rf"(?<=\d\)) ((?:(?:{DAMAGE_TYPES}) ){{1,6}}or (?:{DAMAGE_TYPES}))(?= \(|\.)": r" \1 damage",
        r"\buntil (start|end) of": r"until the \1 of",
    }.items()
)
_SAVE_IN_BRACKETS = re.compile(
    r"(?P<effect>(?<=: )[^:.]{1,300}?|(?<= and )[^:.()]{1,100}?|(?<= \+ )[^:.+]{1,100}?) ?"
    r"\((?P<save>DC \d{1,2} (?:Str|Dex|Con|Int|Wis|Cha)) (?:save )?(?:for )?"
    r"(?P<outcome>half|negates|not)\b[^()]{0,100}\)"
)


def written_out(text: str) -> str:
    for pattern, words in _SPELT_OUT:
        text = pattern.sub(words, text)
    return _SAVE_IN_BRACKETS.sub(_as_a_save, text, 2) if "(DC " in text else text


def _as_a_save(found: re.Match[str]) -> str:
    effect = found["effect"]
    if "to hit" in effect:
        attack, joint, effect = re.split(r"( \+ | and |$)", effect, maxsplit=1)
        if not effect:
            return found[0]
        rest = _SAVE_IN_BRACKETS.sub(
            _as_a_save, f"{joint}{effect}{found[0][len(found['effect']) :]}"
        )
        return attack + rest
    verb = "takes " if effect[0].isdigit() else "is " * bool(re.match(r"\w+ed\b|prone", effect))
    half = " On a success, it takes half damage" * (found["outcome"] == "half")
    return f"it makes a {found['save']} save. On a failure, it {verb}{effect}.{half}".rstrip(".")
