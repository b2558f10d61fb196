"""The ground of a fight: named zones, the links between them, and how a GM writes them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from rules.names import clean_name, find_named, name_key
from rules.refusal import Refusal, placed
from rules.rulebooks.model import Rulebook, nearest
from rules.typed_numbers import whole_number

MAX_ZONES = 12
MAX_NAME = 30
MAX_FEATURES = 4
MAX_LINES = 70
UNLINKED = MAX_ZONES
"""The distance to a zone that no way leads to."""
USUAL_WIDTH = 30
COVER, HIGH = "Cover", "High"
LAYOUTS = {
    "Open field": "Near side - Middle - Far side",
    "Doorway": "Hall - Doorway (narrow 2) - Chamber",
    "Bridge and ford": "Bank - Bridge (narrow 2) - Far bank\nBank - Reeds - Ford - Far bank",
    "Barricade": "Carts (cover) - Street - Corner\nCarts - Yard - Alley (narrow 1) - Corner",
    "Hill": "Foot - Slope - Hilltop (high)\nFoot - Trees (cover) - Slope",
    "Ambush": "Road - Bend - Ridge (high)\nRoad - Thicket (cover) - Bend",
}

_LINK = re.compile(r"(?: (?:-+|<?-+>) |\s*[–—↔→]\s*)(?![^()]*\))")
_ZONE = re.compile(r"([^()]+?)(?: ?\(([^()]*)\))?")
_WIDTH = re.compile(r"([0-9]{1,4}) ?(ft|feet|yards?|yd|m|metres|meters) (?:across|wide)", re.I)


@dataclass(frozen=True, slots=True)
class Zone:
    name: str
    features: tuple[str, ...] = ()
    """The conditions that everyone in it has."""
    narrow: int = 0
    """How many of each side can stand in it, or 0 for any number."""

    @property
    def marks(self) -> list[str]:
        return [*map(str.lower, self.features), *[f"narrow {self.narrow}"] * bool(self.narrow)]

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(self.marks)})" if self.marks else self.name


@dataclass(frozen=True)
class Ground:
    """Zones are known by their places in it, which are in the order in which they were named."""

    zones: tuple[Zone, ...]
    links: tuple[tuple[int, int], ...] = ()
    width: int = USUAL_WIDTH
    """Of each zone, in feet."""

    @cached_property
    def neighbours(self) -> list[list[int]]:
        pairs = {*self.links, *((last, first) for first, last in self.links)}
        places = range(len(self.zones))
        return [[other for other in places if (place, other) in pairs] for place in places]

    @cached_property
    def distances(self) -> list[list[int]]:
        return [self.distances_from([place]) for place in range(len(self.zones))]

    def distances_from(self, starts: Iterable[int], barred: Iterable[int] = ()) -> list[int]:
        """Return each zone's distance from the nearest start. No way goes through one `barred`."""
        waiting, closed = list(starts), set(barred)
        found = [0 if place in waiting else UNLINKED for place in range(len(self.zones))]
        for place in waiting:
            for other in self.neighbours[place] if not found[place] or place not in closed else ():
                if found[other] == UNLINKED:
                    found[other] = found[place] + 1
                    waiting.append(other)
        return found

    def place_of(self, typed: str) -> int:
        names = [zone.name for zone in self.zones]
        hint = nearest(typed, names).strip() or f"The zones are {', '.join(names)}."
        return names.index(find_named(typed, names, noun="zone", hint=hint))

    def __str__(self) -> str:
        """Write it so that it reads back the same, with its zones in the same order."""
        lines, named = list[list[int]](), set[int]()
        for place in range(len(self.zones)):
            earlier = [other for other in self.neighbours[place] if other < place]
            if lines and lines[-1][-1] in earlier:
                earlier.remove(lines[-1][-1])
                lines[-1].append(place)
            elif not earlier:
                lines.append([place])
            lines += [[other, place] for other in earlier]
        texts = []
        for line in lines:
            zones = (self.zones[each].name if each in named else self.zones[each] for each in line)
            texts.append(" - ".join(map(str, zones)))
            named.update(line)
        return "\n".join(texts + [f"{self.width} ft across"] * (self.width != USUAL_WIDTH))


def read_ground(lines: Iterable[tuple[int, str]], book: Rulebook) -> Ground:
    """Read numbered lines such as “Hall - Door (narrow 2) - Vault (cover)” and “20 ft across”."""
    zones: dict[str, Zone] = {}
    links: set[tuple[int, int]] = set()
    width = USUAL_WIDTH
    for count, (number, typed) in enumerate(lines, 1):
        with placed(f"Line {number}"):
            if count > MAX_LINES or len(typed) > 2000:
                raise Refusal(f"Zones take at most {MAX_LINES} lines, of 2,000 characters each.")
            line = " ".join(typed.split()).rstrip(".")
            if wide := _WIDTH.fullmatch(line):
                feet = 1 if wide[2].lower().startswith("f") else 3
                width = whole_number(wide[1], "the width", (1, 1000)) * feet
            elif line:
                chain = [_add_zone(zones, part.strip(), book) for part in _LINK.split(line)]
                pairs = pairwise(chain)
                links |= {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}
    if not zones or (len(zones) == 1 and "-" in next(iter(zones))):
        raise Refusal("Name the zones with spaced dashes, as in “Hall - Door (narrow 2) - Vault”.")
    return Ground(tuple(zones.values()), tuple(sorted(links)), width)


def idle_features(ground: Ground, book: Rulebook) -> list[str]:
    """Return the features that change no roll under this rulebook."""
    features = dict.fromkeys(name for zone in ground.zones for name in zone.features)
    return [name.lower() for name in features if book.condition_rule(name) is None]


def _add_zone(zones: dict[str, Zone], typed: str, book: Rulebook) -> int:
    found = _ZONE.fullmatch(typed)
    if not found or re.search(r"[,;:]|^-|-$| -|- ", found[1]):
        raise Refusal(
            f"“{typed[:60]}” is not a zone. Write a name with any features in brackets, and put "
            "a dash with a space on each side between two that are linked."
        )
    name = clean_name(found[1], limit=MAX_NAME)
    zone = zones.setdefault(key := name_key(name), Zone(name))
    if len(zones) > MAX_ZONES:
        raise Refusal(f"A fight can have at most {MAX_ZONES} zones.")
    for feature in filter(None, map(str.strip, re.split("[,;]", found[2] or ""))):
        zone = zones[key] = _with_feature(zone, feature, book)
    return list(zones).index(key)


def _with_feature(zone: Zone, typed: str, book: Rulebook) -> Zone:
    word, _, rest = name_key(typed).partition(" ")
    if word == "narrow":
        if not rest:
            raise Refusal("Say how many of each side fit in it, as in “narrow 2”.")
        return replace(zone, narrow=whole_number(rest, "how many fit in it", (1, 50)))
    condition = book.read_condition(typed)
    name = condition.label if book.condition_rule(condition.name) else name_key(typed).capitalize()
    if not (book.condition_rule(condition.name) or name in (COVER, HIGH)):
        known = ["cover", "high", "narrow 2", *(rule.name for rule in book.conditions.values())]
        raise Refusal(
            f"“{typed[:40]}” is not cover, high, narrow or one of the rulebook's conditions."
            + nearest(typed, known)
        )
    features = tuple(dict.fromkeys((*zone.features, name)))
    if len(features) > MAX_FEATURES:
        raise Refusal(f"A zone can have at most {MAX_FEATURES} features.")
    return replace(zone, features=features)
