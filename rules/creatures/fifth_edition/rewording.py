"""Puts other publishers' turns of phrase for a Multiattack into the usual words."""

import re

from rules.counts import NUMBER_WORDS

NUMBER = rf"(?:{'|'.join(NUMBER_WORDS)}|[1-9][0-9]?)\b"
_REWORDINGS = tuple(
    (re.compile(pattern), usual)
    for pattern, usual in {
        rf"^(?:either )?(?={NUMBER}(?! of))": "it makes ",
        rf"^(?!it |the |an? |uses |makes |if |when )(?=[\w' -]{{1,40}}[,;]? then {NUMBER})": (
            "it uses "
        ),
        rf"\bthen (?={NUMBER})": "then makes ",
        rf"(\b{NUMBER} (?!of|or|and|with)[a-z]+(?: attack)?) "
        r"(?=(?:one|two|three|[1-9]) (?!of|attack|different))": r"\1, ",
        r"\b(?:other )?melee or ranged\b ?|\bup to |\btwo different targets (?=with)": "",
        r"\battacks with (its(?: (?!and |or )\w+){1,3}) (twice|\w+ times)": r"attacks \2 with \1",
        r"(?<!two )(?<!three )\b(attacks with [\w ,]{1,60}?,? and) "
        r"(?!once|twice|\w+ times|uses|casts|can|then|makes)"
        r"(?:with )?": r"\1 once with ",
        r"(?<=attacks with )([\w ]{1,30}), (?=its )": r"\1, once with ",
        rf"^((?:(?!\b(?:{NUMBER}|makes?|uses?)\b).)*\battacks) with": r"\1 once with",
        r"\battacks (once|twice|\w+(?= times))(?: times)?(?! times| with| using)": (
            r"makes \1 attacks"
        ),
        r"\b(?!attacks|its)(\w+)s (once|twice)(?=,| and| or|$)": r"attacks \2 with its \1",
        r"\b(hurls|throws|shoots|fires) (\w+) (twice)": r"attacks \3 with \1 \2",
        r"(?<=\w)(?<! and)(?<!\bit)(?<!he) then (?=uses|attacks|makes)": ", then ",
        r"\bany combination of (\w+ attacks .+)": r"\1 in any combination",
        r"\bmakes two (\w+) attacks,? (?:or )?two (\w+) attacks,? or one of each": (
            r"makes two attacks with \1 or \2 in any combination"
        ),
        r"\b(?:and then|and|then) either ": "and ",
        r"\bmakes two attacks,? one of which must be (.+)": r"makes \1 and one attack",
        r"\bmakes an? ((?:\w+ ){1,2}attack) against (\w+) different": r"makes \2 \1 at",
        rf"(?<=attacks) (?=(?:only )?one of which|{NUMBER} (?:\w+ ){{1,2}}attacks or)": ", ",
        rf"(?<=attacks), (?={NUMBER} (?:\w+ ){{1,2}}attacks,? or (?:{NUMBER}))": " or ",
        r"^(?:in place|instead) of ([\w ]{1,40}?),? (?:it|he|she|they) can (use|make) (.+)": (
            r"it can \2 \3 in place of \1"
        ),
        r"\bsubstitute (.{1,60}?) for ": r"use \1 in place of ",
        r"^when [\w ]{1,40} uses multiattack,? ": "",
        r" plus (?=one|two|an? )": " and ",
    }.items()
)


def reworded(sentence: str) -> str:
    """`sentence` is in lower case."""
    for pattern, usual in _REWORDINGS:
        sentence = pattern.sub(usual, sentence)
    return sentence
