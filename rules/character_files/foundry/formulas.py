"""Foundry's formulas, such as `1d8[fire] + @abilities.cha.mod`, worked out as far as their dice."""

import re
from dataclasses import dataclass, field

from rules.character_files.adventurer import ABILITIES, Adventurer
from rules.character_files.json_nodes import JsonNode, require_few
from rules.dice.formulas import parse_formula
from rules.refusal import Refusal
from rules.rulebooks.characters import NO_RULEBOOK, value_of_formula
from rules.rulebooks.d20_terms import DAMAGE_TYPES
from rules.rulebooks.sheet import Sheet

_MOST_FORMULAS = 3_000
_REFERENCE = re.compile(r"@[\w.-]*\w")
_LABEL = re.compile(r"\[([^\[\]]*)\]")
_DICE = re.compile(r"(\(.+\)|[0-9]*)d([0-9]{1,3})(?:r[<=]*[0-9]|min[0-9])?")


@dataclass(slots=True)
class Amount:
    dice: list[str] = field(default_factory=list)
    flat: int = 0
    typed: list[str] = field(default_factory=list)
    """The terms that name their own type of damage, as in “1d8 radiant”."""

    def __str__(self) -> str:
        if not self.dice:
            return str(self.flat)
        return "+".join(self.dice) + f"{self.flat:+}" * bool(self.flat)


def slug(name: str) -> str:
    return re.sub(r"\W+", "-", name.lower()).strip("-")


def identifier_of(item: JsonNode) -> str:
    return item["system.identifier"].text or slug(item["name"].text)


class RollData:
    """What an actor's formulas can refer to."""

    def __init__(self, items: list[JsonNode], who: Adventurer) -> None:
        self._who, self._count = who, 0
        self._known = {"details.level": str(who.level)}
        classes = [item for item in items if item["type"].text == "class"]
        levels = {identifier_of(item): item["system.levels"].number for item in classes}
        self._known |= {f"classes.{key}.levels": str(level) for key, level in levels.items()}
        require_few(item["system.advancement"] for item in items)
        for item in items:
            key = identifier_of(item)
            level = levels.get(item["system.classIdentifier"].text or key, who.level)
            for step in item["system.advancement"]:
                if step["type"].text == "ScaleValue":
                    self._add_scale(key, step, level)

    def amount(self, formula: str, subject: str, mod: int = 0) -> Amount:
        """Work a formula out. A term that cannot be is left out, with a warning about `subject`."""
        amount = Amount()
        if not formula.strip("+0 "):
            return amount
        self._count += 1
        if self._count > _MOST_FORMULAS:
            raise Refusal(f"it has over {_MOST_FORMULAS:,} formulas, which no character has")
        text = _REFERENCE.sub(lambda found: self._value(found[0][1:], mod), formula)
        for sign, term in _terms(text.replace("floor(", "("))[:20]:
            try:
                _add_term(amount, sign, term)
            except Refusal:
                self._who.warnings.append(f"“{formula[:60]}” in {subject} is not understood")
        return amount

    def number(self, formula: str, subject: str) -> int:
        """Work out a formula that should hold no dice."""
        amount = self.amount(formula, subject)
        if amount.dice or amount.typed:
            self._who.warnings.append(f"the dice that are added to {subject} are left out")
        return amount.flat

    def define(self, name: str, value: int) -> None:
        self._known[name] = f"({value})"

    def _value(self, name: str, mod: int) -> str:
        who = self._who
        found = re.fullmatch(r"abilities\.(\w+)\.(mod|value|dc)", name)
        if found and (ability := found[1].upper()) in ABILITIES:
            own = who.modifier(ability)
            values = {"mod": own, "dc": 8 + who.proficiency + own}
            return f"({values.get(found[2], who.scores.get(ability, 10))})"
        fixed = {"mod": mod, "prof": who.proficiency, "attributes.prof": who.proficiency}
        return f"({fixed[name]})" if name in fixed else self._known.get(name, "?")

    def _add_scale(self, owner: str, step: JsonNode, level: int) -> None:
        name = step["configuration.identifier"].text or slug(step["title"].text)
        steps = (step["configuration.scale"][str(at)] for at in range(min(level, 20), -1, -1))
        value, key = next(filter(None, steps), JsonNode()), f"scale.{owner}.{name}"
        if faces := value["faces"].number or value["die"].number:
            count = value["number"].number or value["n"].number
            whole = f"{count or ''}d{faces}"  # Some formulas put their own count before it.
            parts = {"": whole, ".die": f"d{faces}", ".faces": faces, ".number": count or 1}
            self._known |= {key + part: str(text) for part, text in parts.items()}
        else:
            self._known[key] = self._known[f"{key}.value"] = str(value["value"].number)


def _terms(text: str) -> list[tuple[int, str]]:
    """Split a sum at the signs that are outside any brackets."""
    terms, depth, sign, start = [], 0, 1, 0
    for at, letter in enumerate(f"{text}+"):
        depth += (letter in "([") - (letter in ")]")
        if letter in "+-" and (depth <= 0 or at == len(text)):
            if term := text[start:at].strip():
                terms.append((sign, term))
                sign = 1
            sign, start = sign * (-1 if letter == "-" else 1), at + 1
    return terms


def _add_term(amount: Amount, sign: int, term: str) -> None:
    label = found[1].lower() if (found := _LABEL.search(term)) else ""
    term = _LABEL.sub("", term).strip()
    if (dice := _DICE.fullmatch(term)) and sign > 0:
        text = f"{_whole(dice[1] or '1')}d{dice[2]}"
    elif label in DAMAGE_TYPES and sign > 0:
        text = str(_whole(term))
    else:
        amount.flat += sign * _whole(term)
        return
    if label in DAMAGE_TYPES:
        amount.typed.append(f"{text} {label}")
    else:
        amount.dice.append(text)


def _whole(text: str) -> int:
    if plain := re.fullmatch(r"\(?(-?[0-9]{1,6})\)?", text):
        return int(plain[1])
    if re.search(r"d[0-9(%]", text):
        raise Refusal("It has dice inside brackets.")
    return value_of_formula(NO_RULEBOOK, Sheet(), parse_formula(text))
