"""An item's description as Foundry would show it, with the item's own numbers."""

import re

from rules.counts import NUMBER_WORDS
from rules.creatures.draft import DICE
from rules.creatures.exports.foundry.activities import Activity
from rules.creatures.exports.foundry.actor import Actor
from rules.creatures.exports.values import at, number_in, text_of

_SECRET = re.compile(r'<section[^<>]{0,200}class="secret"[^<>]{0,200}>(.*?)(?:</section>|$)', re.S)
_ENRICHER = re.compile(r"\[\[/?(\w*) ?([^\[\]]{0,200})\]\](?:\{([^{}]{0,100})\})?")
_MOST_ENRICHERS = 60
_RULES = re.compile(r"\[\[(?:/attack|/damage|/save|lookup @save)")
_REFERENCE = re.compile(r"@[\w.]*\w")
_IN_WORDS = {count: word for word, count in reversed(NUMBER_WORDS.items()) if len(word) > 2}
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
        written = _rules_in(text_of(at(self._last.item, "description.value")))
        attack, save = self._first("attack"), self._first("save")
        if attack and attack.damages() and "[[/attack" not in written:
            dice = attack.damages()[0][0]
            old = written
            written = _WRITTEN_ATTACK.sub(
                lambda found: f"{attack.bonus:+}{found[2]}{dice})", old, 1
            )
            self.is_stale = written.replace(" ", "") != old.replace(" ", "")
        text = _LINK.sub(self._linked, _ENRICHER.sub(self._enriched, written, _MOST_ENRICHERS))
        text = re.sub(r"(?<=:)(?=<)", " ", text)
        text = self._with_slot(text)
        has_save = re.search(r"DC ?(?:<\w+>)?\d", text)
        if attack and not re.search(r"to hit|Attack Roll", text):
            rider = text if has_save else save.forced_save() if save else ""
            return f"{attack.attack()}. {attack.hit()}. {rider}"
        return f"{save.forced_save()} {text}" if save and not has_save and save.damages() else text

    def _with_slot(self, text: str) -> str:
        """Add the level at which it casts its one spell, where only the activity has it."""
        casts = [each for each in self._activities.values() if each.sort == "cast"]
        if len(casts) != 1 or "level" in text:
            return text
        spell = self._actor.item_at(text_of(at(casts[0].own, "spell.uuid")))
        name, level = text_of(at(spell, "name")), number_in(at(casts[0].own, "spell.level")) or 0
        is_raised = name and level > (number_in(at(spell, "system.level")) or level)
        return text.replace(name, f"{name} (level {level} version)", 1) if is_raised else text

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
            if "extended" in found[2]:
                return self._last.attack()
            is_bare = not re.sub(r"<[^<>]*>", "", found.string[: found.start()]).strip()
            return f"{self._last.reach} Attack Roll: " * is_bare + f"{self._last.bonus:+}"
        if command == "save":
            self._last = named or self._first("save") or self._last
            ability = options.get("ability") or words.partition(" ")[0]
            stated = options.get("dc") or words.partition(" ")[2]
            figure = number_in(self._worked_out(stated)) or self._last.difficulty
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
            dice = self._last.formula(dice)
            return f"{dice} {kind or options.get('type', '')}".strip()
        if command in ("heal", "healing"):
            source = named or self._first("heal") or self._last
            stated = re.sub(r"\b(?:temp\w*|healing)\b", "", words).strip()
            dice = source.formula(stated) if stated else source.healing()
            is_temporary = "temp" in found[2] + text_of(at(source.own, "healing.types"))
            return f"{_with_average(dice)} {'Temporary ' * is_temporary}Hit Points"
        if command == "lookup":
            return self._looked_up(words.partition(" ")[0].removeprefix("@"), named or self._last)
        if command == "item":
            # Foundry draws a button, so a space that is missing after it goes unnoticed.
            gap = " " * bool(re.match(r"[a-z]{2}", found.string[found.end() : found.end() + 2]))
            return (self._item_named(words) or words) + gap
        return self._worked_out(words or " ".join(options.values()))

    def _worked_out(self, text: str) -> str:
        """Return it with a number for each reference. One that is not understood stays."""

        def value(reference: re.Match[str]) -> str:
            number = self._actor.exactly(reference[0], self._last.name, self._last.modifier)
            return reference[0] if number is None else str(number)

        return _REFERENCE.sub(value, text, _MOST_ENRICHERS)

    def _item_named(self, link: str) -> str:
        item, cast = self._actor.item_at(link), self._first("cast")
        if not item and cast and ".Activity." in link:  # Such links outlive their activities.
            item = self._actor.item_at(text_of(at(cast.own, "spell.uuid")))
        return text_of(at(item, "name"))

    def _looked_up(self, path: str, activity: Activity) -> str:
        if path == "name":
            return self._actor.name.lower()
        if path == "save.dc.value":
            self._last = activity
        if path in ("save.dc.value", "check.dc.value"):
            return str(activity.difficulty)
        if path == "healing.formula":
            return (
                activity if activity.sort == "heal" else self._first("heal") or activity
            ).healing()
        if path == "target.affects.labels.statblock":
            return _affected(activity)
        of_item = path.removeprefix("item.")
        stored = (
            at(activity.own, path) or at(activity.item, of_item) or at(self._actor.system, path)
        )
        if text := text_of(stored):
            return activity.formula(text) if "@" in text else text
        if of_item == "range.reach":
            return "5"
        if path.partition(".")[0] in ("activation", "duration", "item", "range", "target"):
            return ""  # The field is blank.
        return self._worked_out(f"@{path}")

    def _linked(self, link: re.Match[str]) -> str:
        if link[3]:
            return link[3]
        if link[1].lower() == "reference":
            return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r" ?apply=\w+|\w+=", "", link[2]))
        name = self._item_named(link[2])
        if not name and link[1] in ("UUID", "Compendium"):
            self._actor.warnings.append(
                f"{self._last.name} links to something that is not in the file"
            )
        return name


def _rules_in(description: str) -> str:
    """Return the part of a description that a stat block would have."""
    secrets = [each for each in _SECRET.findall(description) if "Foundry Note" not in each[:100]]
    public = _SECRET.sub("", description)
    # The rest of an older description is for the chat, and repeats it without its numbers.
    return " ".join([public] * bool(_RULES.search(public) or not secrets) + secrets)


def _affected(activity: Activity) -> str:
    count = number_in(at(activity.own, "target.affects.count"))
    if not count:
        return "each creature" if at(activity.own, "target.template.type") else "one creature"
    return f"{_IN_WORDS.get(count, count)} creature{'s' * (count > 1)}"


def _with_average(dice: str) -> str:
    """Return “2d6+1” as “8 (2d6+1)”."""
    if not (found := re.fullmatch(r"(\d+)d(\d+)([-+]\d+)?", dice)):
        return dice
    return f"{int(found[1]) * (int(found[2]) + 1) // 2 + int(found[3] or 0)} ({dice})"
