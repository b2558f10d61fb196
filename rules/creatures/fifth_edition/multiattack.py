"""Reads a Multiattack as routines, of which the first is what the creature usually does."""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain, combinations, combinations_with_replacement, islice, product

from rules.counts import NUMBER_WORDS
from rules.creatures.draft import Draft
from rules.creatures.equipping import Repertoire, UseLimit
from rules.creatures.fifth_edition.entries import sentences
from rules.creatures.fifth_edition.options import Option, as_follow_up, options_named
from rules.creatures.fifth_edition.rewording import NUMBER, reworded
from rules.rulebooks.sheet import MAX_ROUTINE_LENGTH

Routine = tuple[int, ...]

_MOST = 30
"""How many routines are worked out, at each step."""
_MOST_SENTENCES = 6
_COUNTS = NUMBER_WORDS | {"a": 1, "an": 1, "once": 1, "twice": 2, "thrice": 3}
_VERB = (
    rf"(?:can )?(?:also |then )?(?:makes?|uses?|casts?|(?:throw|hurl)s?(?= {NUMBER})"
    r"|takes(?= \w+ \w+ attacks)"
    r"|attacks?(?= with| twice| once| \w+ times))\b"
)
_STARTS_A_PART = rf"(?=(?:(?:it|he|she|they) )?(?:then )?{_VERB}|(?:{NUMBER}|an?\b|once|twice))"
_OR = re.compile(rf"[,;]? or {_STARTS_A_PART}")
_AND = re.compile(rf"(?:,? and(?: then)?|, then|,) {_STARTS_A_PART}")
_TOTAL = re.compile(
    rf"(?:{_VERB} )?(?:either )?({NUMBER})"
    rf"(?:(?: \w+){{0,2}} attacks ?[:;(]|(?: melee| ranged| weapon){{0,2}} attacks,"
    rf"|(?: \w+){{1,2}} attacks,(?= {NUMBER} with)) ?(?={NUMBER}(?! of)|once|twice)"
)
_COUNT = re.compile(rf"\b(once|twice|thrice|{NUMBER}|an?(?= .+ attack))\b")
_AT_MOST_ONE = re.compile(r",? (?:but )?(?:only|no more than) one of which (.+)")
_ALWAYS = re.compile(
    r",? if (?:it can|available|able|it is available),?|when [\w ]{1,40} is available, "
    r"|if it has [\w ]{1,30} drawn, "
)
_SOMETIMES = re.compile(r"\b(?:if|when|while|unless|provided)\b")
_SWAPS = (
    re.compile(r"\breplace (?P<old>.{1,80}?) with (?P<new>.+)"),
    re.compile(r"\b(?:use|make|cast) (?P<new>.{1,80}?) (?:in place|instead) of (?P<old>.+)"),
)
_APART = re.compile(r"\b(?:can't|cannot)\b[^.]{0,80}\bsame (?:target|creature)|different target")
_AIM_APART = "Multiattack. One of its attacks cannot go at a creature that it is grappling."
_CHAIN = re.compile(
    r"[\w' -]{1,40} makes one ([^.]{1,60})\. If that attack hits, [\w' -]{1,40} can make "
    r"one ([^.]{1,60}) against the same target\."
)
_THEN_A_TOTAL = re.compile(
    r",? (?:and then|and|then)(?<! it then)(?<!It then)(?<!he then) (?=makes \w+ attacks ?[:,(])"
)
_EACH_OF_WHICH = re.compile(r", (each|one|any) of which (?:it )?can (?:replace|be replaced) with")


class _NotUnderstoodError(Exception):
    pass


def read_multiattack(draft: Draft, text: str, options: list[Option]) -> None:
    """Give the draft the routines, with a warning and a reminder if they leave anything out."""
    if _read_chain(draft, text[:800], options):
        return
    text_apart = _THEN_A_TOTAL.sub(". It then ", text[:800])
    said = sentences(_EACH_OF_WHICH.sub(r". It can replace \1 with", text_apart))
    reader = _read(said, options)
    if all(len(routine) < 2 for routine in reader.routines):
        # A gaze that works once is left out of a routine, unless there would then be none.
        reader = _read(said, [option._replace(works_once=False) for option in options])
    if not any(reader.routines):
        draft.warnings.append("its Multiattack was not understood, and is in its notes")
        draft.reminders.append(f"Multiattack. {text}")
        return
    if reader.is_partial or len(said) > _MOST_SENTENCES:
        draft.warnings.append("part of its Multiattack is left to the GM, and is in its notes")
        draft.reminders.append(f"Multiattack. {text}")
    made = {action for routine in reader.routines for action in routine}
    if _APART.search(text) or any(each.spares_held and each.action in made for each in options):
        draft.warnings.append("the GM must aim its Multiattack, as not all of it can go at one foe")
        draft.reminders.append(f"Multiattack. {text}" if _APART.search(text) else _AIM_APART)
    for index in reader.extras:
        _make_free(draft.repertoire, index)
    draft.repertoire.routines += _lasting(reader.routines, draft.repertoire.limits)


def _make_free(repertoire: Repertoire, index: int) -> None:
    """An area leaves everyone immune after one use, but a gaze can move on to another target."""
    action = repertoire.actions[index] = replace(repertoire.actions[index], budget=())
    repertoire.limits.setdefault(index, UseLimit(1, "fight" if action.area else "turn"))


def _lasting(routines: list[Routine], limits: dict[int, UseLimit]) -> list[Routine]:
    """Return the routines, and then what is left of them once their limited parts are spent."""
    found = [tuple(sorted(routine, key=limits.__contains__)) for routine in routines]
    rests = [tuple(action for action in routine if action not in limits) for routine in routines]
    unlimited = [Counter(rest) for rest in rests if rest in routines]
    return found + [rest for rest in rests if not any(Counter(rest) <= each for each in unlimited)]


def _read(said: list[str], options: list[Option]) -> "_MultiattackReader":
    reader = _MultiattackReader(options)
    for sentence in said[:_MOST_SENTENCES]:
        try:
            reader.read(sentence.lower())
        except _NotUnderstoodError:
            reader.is_partial = True
            if all(len(routine) < 2 for routine in reader.routines):
                reader.routines = []
            break
    return reader


def _read_chain(draft: Draft, text: str, options: list[Option]) -> bool:
    """Read an attack that is made only if another hits, as that one's follow-up."""
    if not (found := _CHAIN.fullmatch(text)):
        return False
    actions, named = draft.repertoire.actions, options_named(found[1], options)
    then = as_follow_up(draft, found[2], options)
    first = named[0].action if named else None
    if first is None or then is None:
        return False
    if earlier := actions[first].follow_up:
        return earlier.kind == then.kind
    actions[first] = replace(actions[first], follow_up=then)
    return True


class _MultiattackReader:
    def __init__(self, options: list[Option]) -> None:
        self._options = options
        self.routines: list[Routine] = []
        self.extras: list[int] = []
        """What it can use as well as its attacks, but only once on each target."""
        self.is_partial = False

    def read(self, sentence: str) -> None:
        sentence = re.sub(r"—| - |(?<=attacks)-|-(?=or )", ", ", _ALWAYS.sub(" ", sentence))
        sentence = " ".join(re.sub(r"\([^()]{0,40}\b(?:form|version)\)", "", sentence).split())
        sentence = reworded(sentence)
        swap = next(filter(None, (pattern.search(sentence) for pattern in _SWAPS)), None)
        verb = re.search(rf"(?<!can't )\b{_VERB}", sentence)
        if _SOMETIMES.search(sentence if swap or not verb else sentence[: verb.start()]):
            self.is_partial = True
        elif (
            verb
            and re.search(r"\b(?:target|creature) $", sentence[: verb.start()])
            and self.routines
        ):
            self.is_partial = True  # It is about someone else.
        elif swap:
            self._swap(swap["old"], swap["new"])
        elif verb:
            earlier = len(self.extras)
            choices = self._choices(sentence[verb.start() :])
            goes_on = re.search(r"\b(?:then|also|addition)\b", sentence[: verb.end()])
            is_another = re.match(
                r"(?:alternatively|or|otherwise|instead|in .{1,30} form)\b", sentence
            )
            if self.extras[earlier:] and (is_another or _OR.search(sentence, verb.start())):
                self.extras[earlier:], self.is_partial = [], True  # It may replace the attacks.
            if self.routines and ((goes_on and " form" not in sentence) or not is_another):
                self.routines = _joined([self.routines, choices])
            else:
                self.routines = (self.routines + choices)[:_MOST]

    def _choices(self, words: str) -> list[Routine]:
        """Read what is left of a sentence from its verb: one routine, or several with “or”."""
        choices: list[Routine] = []
        total, earlier = 0, list[list[Routine]]()
        for choice in _OR.split(words):
            if stated := _TOTAL.match(choice):
                total, choice = _count(stated[1]), choice[stated.end() :]
            parts = [self._part(part) for part in _AND.split(choice)]
            # “Two attacks: one with its bite and one with its claws or one with its tail.”
            if "attack" not in choice and _length(earlier[:-1] + parts) == total:
                parts = earlier[:-1] + parts
            if stated and _length(parts) > total:
                raise _NotUnderstoodError
            choices += _joined(earlier := parts)
        return choices

    def _part(self, words: str) -> list[Routine]:
        """Return the ways to make one part, such as “two with its claws or its spear”."""
        if rare := _AT_MOST_ONE.search(words):
            words = words[: rare.start()]
        is_attack = bool(re.search(r"\battacks?\b", words)) or not re.search("use|cast", words)
        counted = _COUNT.search(words)
        named = options_named(words, self._options)
        if _SOMETIMES.search(words) or not (named or is_attack):
            self.is_partial = True
            return [()]
        self.is_partial |= bool(re.search(r"\b(?:against|for) (?:each|every)\b", words))
        if is_attack and (
            not counted or re.search(r"\dd\d|as many|\b(?:each|every) (?:\w+ it|of its)", words)
        ):
            raise _NotUnderstoodError
        extra = named[0].action if len(named) == 1 and named[0].works_once else None
        if extra is not None and "can " in words:
            self.extras.append(extra)
            return [()]
        actions = [
            option.action
            for option in named or self._any_attacks(words)
            if option.action is not None and not (option.works_once and "can " in words)
        ]
        self.is_partial |= len(actions) < max(1, len(named))
        if not actions:
            return [()]
        self.is_partial |= len(named) > 1 and not re.search(r"\bor\b|combination", words)
        count = _count(counted[1]) if counted else 1
        ways = chain(
            [(action,) * count for action in actions] if "different" not in words else [],
            combinations(actions, count) if "different" in words and not named else [],
            combinations_with_replacement(actions, count)
            if "combination" in words or not (named or "different" in words)
            else [],
        )
        once = [option.action for option in options_named(rare[1], self._options)] if rare else []
        allowed = [way for way in islice(ways, _MOST) if sum(map(way.count, once)) < 2]
        return list(dict.fromkeys(allowed)) or [(actions[0],) * count]

    def _any_attacks(self, words: str) -> list[Option]:
        """Return the attacks that “two melee attacks” or “three attacks” can be."""
        kind = re.search(
            rf"(?:{NUMBER}|once|twice|\ban?) (melee |ranged )?(?:weapon )?attacks?(?! with"
            rf"| using)\b",
            words,
        )
        reach = (kind[1] or "").strip() if kind else ""
        attacks = [option for option in self._options if option.reach and reach in option.reach]
        if not (kind and attacks):
            raise _NotUnderstoodError
        return attacks

    def _swap(self, old: str, new: str) -> None:
        """Add the routines in which `new` takes the place of `old`."""
        named = options_named(new.partition(" to cast ")[0], self._options)
        named += options_named(new.partition(" or ")[2], self._options)
        actions = [option.action for option in named if option.action is not None]
        self.is_partial |= not actions or any(option.action is None for option in named)
        replaced = [option.action for option in options_named(old, self._options)]
        counted = _COUNT.search(old)
        count = _count(counted[1]) if counted else 1
        swapped = self.routines
        for _ in range(4 if re.match(r"any|each", old) else 1):
            made = (
                _replacing(routine, action, count, substitute)
                for routine, substitute in product(swapped, dict.fromkeys(actions))
                for action in dict.fromkeys(reversed(routine))
                if action != substitute and action in (replaced or routine)
                if routine.count(action) >= count
            )
            swapped = list(islice(made, _MOST))
            self.routines = (self.routines + swapped)[: 2 * _MOST]


def _count(word: str) -> int:
    count = _COUNTS.get(word) or int(word)
    if count > MAX_ROUTINE_LENGTH:
        raise _NotUnderstoodError
    return count


def _length(parts: list[list[Routine]]) -> int:
    return sum(len(ways[0]) for ways in parts)


def _joined(parts: list[list[Routine]]) -> list[Routine]:
    """Return the routines that take one way of making each part."""
    return [tuple(chain(*ways)) for ways in islice(product(*parts), _MOST)]


def _replacing(routine: Routine, action: int, count: int, substitute: int) -> Routine:
    places = [place for place, made in enumerate(routine) if made == action][-count:]
    return (*(made for place, made in enumerate(routine) if place not in places), substitute)
