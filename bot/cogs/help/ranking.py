"""Ranks short texts against a typed question, by BM25 over a title and a body."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import pairwise
from math import log
from statistics import fmean

from snowballstemmer.english_stemmer import EnglishStemmer

from rules.names import name_key

_TITLE_WEIGHT = 4
_PAIR_WEIGHT = 0.5
_WHOLE_TITLE_BONUS = 0.4
_SATURATION = 1.2
_LENGTH_EFFECT = 0.5
_MOST_WORDS = 20
_WORD = re.compile(r"[^\W_]+")
_STOP_WORDS = frozenset(
    _WORD.findall(
        "a about am an and are as at be by can could did do does for from get has have how i if im "
        "in is it its me my of on or our please s should so that the their them then there they "
        "this to us want was we what when where which why will with work works would you your"
    )
)
_SAME_THING = {
    "dm": "gm",
    "monster": "npc",
    "creature": "npc",
    "enemi": "npc",
    "foe": "npc",
    "combat": "fight",
    "pc": "charact",
    "char": "charact",
    "armor": "armour",
    "die": "dice",
}
"""Stems that tables use for one another in any question."""


def _words(text: str) -> list[str]:
    found = _WORD.findall(re.sub("['’]s?", "", name_key(text)))
    return [word for word in found if word not in _STOP_WORDS]


def _with_pairs(terms: list[str]) -> list[str]:
    return [*terms, *map(" ".join, pairwise(terms))]


def _stem(word: str) -> str:
    stem: str = EnglishStemmer().stemWord(word)  # type: ignore[no-untyped-call]
    return _SAME_THING.get(stem, stem)


class Index:
    """A search over (title, body) pairs, which forgives endings and slips of the finger."""

    def __init__(self, texts: Sequence[tuple[str, str]]) -> None:
        split = [(_words(title), _words(body)) for title, body in texts]
        known = {word for title, body in split for word in (*title, *body)}
        self._stems = {word: _stem(word) for word in sorted(known)}
        self._counts: dict[str, dict[int, float]] = {}
        titles = [list(dict.fromkeys(self._stems[word] for word in title)) for title, _ in split]
        self._count(titles, _TITLE_WEIGHT)
        self._count([[self._stems[word] for word in body] for _, body in split], 1)
        self._titles = [frozenset(title) for title in titles]

    def _count(self, fields: Sequence[list[str]], weight: float) -> None:
        usual = fmean(map(len, fields))
        for number, stems in enumerate(fields):
            share = weight / (1 + _LENGTH_EFFECT * (len(stems) / usual - 1))
            for term, count in Counter(_with_pairs(stems)).items():
                counts = self._counts.setdefault(term, {})
                counts[number] = counts.get(number, 0) + count * share

    def scores(self, question: str) -> dict[int, float]:
        """Return a score for each text that shares a word with the question, by its position."""
        terms = [self._term(word) for word in _words(question)[:_MOST_WORDS]]
        scores: dict[int, float] = {}
        for term in dict.fromkeys(_with_pairs(terms)):
            counts = self._counts.get(term, {})
            rarity = log(1 + (len(self._titles) - len(counts) + 0.5) / (len(counts) + 0.5))
            weight = rarity * (_PAIR_WEIGHT if " " in term else 1)
            for number, count in counts.items():
                scores[number] = scores.get(number, 0) + weight * count / (count + _SATURATION)
        for number in scores:
            if title := self._titles[number]:
                scores[number] *= 1 + _WHOLE_TITLE_BONUS * len(title & set(terms)) / len(title)
        return scores

    def _term(self, word: str) -> str:
        """Return the word's stem, or else that of a known word which it starts or resembles."""
        if (stem := _stem(word)) in self._counts or len(word) < 4:
            return stem
        alike = [known for known in self._stems if known[0] == word[0]]
        begun = [known for known in alike if known.startswith(word)]
        close = begun or get_close_matches(word, alike, n=1, cutoff=0.84)
        return self._stems[close[0]] if close else stem
