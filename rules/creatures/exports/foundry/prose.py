"""An item's description as Foundry would show it, with the item's own numbers."""

import re

from rules.creatures.draft import DICE
from rules.creatures.exports.foundry.activities import Activity, Actor
from rules.creatures.exports.values import at, number_in, text_of

_SECRET = re.compile(r'<section[^<>]{0,200}class="secret"[^<>]{0,200}>(.*?)(?:</section>|$)', re.S)
_ENRICHER = re.compile(r"\[\[/?(\w*) ?([^\[\]]{0,200})\]\](?:\{([^{}]{0,100})\})?")
_MOST_ENRICHERS = 60
_LINK = re.compile(r"(?:@|&amp;|&)(\w{1,20})\[([^\[\]]{0,200})\](?:\{([^{}]{0,100})\})?")
_WRITTEN_ATTACK = re.compile(
    rf"(?s)([-+] ?\d{{1,2}})( to hit.{{0,300}}?Hit:.{{0,40}}?\()({DICE})\)"
)


class Prose:
    """An item's description, with what Foundry would show for each `[[…]]` and link."""

    def __init__(self, actor: Actor, activities: dict[str, Activity]) -> None:
        self._actor, self._activities = actor, activities
        self._last = next(iter(activities.values()))
        self.is_stale = False

    def text(self) -> str:
        written = text_of(at(self._last.item, "description.value"))
        # The rest of an older description is for the chat, and repeats it without its numbers.
        written = " ".join(_SECRET.findall(written)) or written
        attack, save = self._first("attack"), self._first("save")
        if attack and attack.damages() and "[[/attack" not in written:
            dice = attack.damages()[0][0]
            old = written
            written = _WRITTEN_ATTACK.sub(
                lambda found: f"{attack.bonus:+}{found[2]}{dice})", old, 1
            )
            self.is_stale = written.replace(" ", "") != old.replace(" ", "")
        text = _LINK.sub(_linked, _ENRICHER.sub(self._enriched, written, _MOST_ENRICHERS))
        text = re.sub(r"(?<=:)(?=<)", " ", text)
        has_save = re.search(r"DC ?(?:<\w+>)?\d", text)
        if attack and not re.search(r"to hit|Attack Roll", text):
            rider = text if has_save else save.forced_save() if save else ""
            return f"{attack.attack()}. {attack.hit()}. {rider}"
        return f"{save.forced_save()} {text}" if save and not has_save and save.damages() else text

    def _first(self, sort: str) -> Activity | None:
        return next((each for each in self._activities.values() if each.sort == sort), None)

    def _enriched(self, found: re.Match[str]) -> str:
        command, label = found[1], found[3]
        options = dict(re.findall(r"(\w+)=(\S+)", found[2]))
        words = re.sub(r"\w+=\S+|\b(?:average|extended)\b|#.*", "", found[2]).strip()
        named = self._activities.get(options.get("activity", ""))
        if label:
            return label
        if command == "attack":
            self._last = named or self._first("attack") or self._last
            return self._last.attack() if "extended" in found[2] else f"{self._last.bonus:+}"
        if command == "save":
            self._last = named or self._first("save") or self._last
            ability = options.get("ability") or words.partition(" ")[0]
            figure = (
                number_in(options.get("dc") or words.partition(" ")[2]) or self._last.difficulty
            )
            save = f"DC {figure} {ability.title()}" if ability else self._last.save()
            return save + " saving throw" * (options.get("format") == "long")
        if command == "damage" and not words:
            harmful = (each for each in (self._last, *self._activities.values()) if each.damages())
            source = named or next(harmful, self._last)
            two_hands = options.get("attackMode") == "twoHanded"
            is_whole = "extended" in found[2]
            return (
                f"Hit: {source.damage()} damage" if is_whole else source.damage(two_hands=two_hands)
            )
        if command == "damage":
            dice, kind = re.split(r"(?: (?=[a-z]{4,}$)|$)", words, maxsplit=1)
            dice = self._actor.formula(dice, self._last.modifier)
            return f"{dice} {kind or options.get('type', '')}".strip()
        if command == "lookup":
            return self._looked_up(words.partition(" ")[0].removeprefix("@"), named or self._last)
        if command == "item":
            items = (item for item in self._actor.items if at(item, "_id") == words.lstrip("."))
            return text_of(at(next(items, None), "name")) or words
        return words or " ".join(options.values())

    def _looked_up(self, path: str, activity: Activity) -> str:
        actor = self._actor
        if path == "name":
            return actor.name.lower()
        if path == "save.dc.value":
            self._last = activity
            return str(activity.difficulty)
        if found := re.fullmatch(r"attributes\.spell\.?dc|abilities\.(\w+)\.dc", path):
            return str(8 + actor.proficiency + actor.modifier(found[1] or "spellcasting"))
        if found := re.fullmatch(r"skills\.(ath|acr)\.passive", path):
            times = number_in(at(actor.system, f"skills.{found[1]}.value")) or 0
            ability = "str" if found[1] == "ath" else "dex"
            return str(10 + actor.modifier(ability) + times * actor.proficiency)
        if path == "target.affects.labels.statblock":
            return "each creature" if at(activity.own, "target.template.type") else "one target"
        return text_of(at(activity.own, path) or at(activity.item, path) or at(actor.system, path))


def _linked(link: re.Match[str]) -> str:
    if link[1].lower() != "reference":
        return link[3] or ""
    return link[3] or re.sub(r" ?apply=\w+|\w+=", "", link[2])
