"""How many attacks, damaging saves and routines are read rightly.

`python -m tests.bench.accuracy [-v] FILE…` takes fifth edition bestiaries in Markdown, and
old-school ones as `.txt` with a creature on each line. It works
out what each entry should give with plain patterns that share nothing with the readers. What
differs is *warned of* if one of the creature's warnings names the entry, and is otherwise *silent*.
"""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from rules.creatures import Creature, read_creatures
from rules.refusal import Refusal
from rules.rulebooks.sheet import Sheet
from tests.bench.readers import blocks_in, letters

DICE = r"\d+d\d+(?: ?[-+] ?\d+(?![\dd]))?"
BONUS = re.compile(r"(?i)([-+] ?\d+) to hit(?! with spell)|Attack(?: Roll)?: ?([-+]\d+)")
DAMAGE = re.compile(rf"({DICE})\)?(?: [a-z]+,?){{0,4}} damage", re.I)
ADDED = re.compile(rf"(?i)damage,? (?:plus|and|\+) \d+ \(({DICE})\) \w+ damage(?=\.|, and|$)")
ABILITY = r"(str|dex|con|int|wis|cha)[a-z]*"
SAVE = re.compile(rf"(?i)DC (\d+) {ABILITY} (?:sav|(?=half))|{ABILITY} sav[a-z ]+[:(] ?DC (\d+)")
HALF = re.compile(
    r"(?i)\bhalf\b(?! its| their| of its| cover| speed)|halved (?:by|on)|halv(?:es|ing)"
)
LATER = re.compile(r"(?i)at the (?:start|end|beginning)|ongoing|for (?:each|every)")
NUMBERS = {
    "2": 2,
    "3": 3,
    "4": 4,
    "seven": 7,
    "eight": 8,
    "one": 1,
    "once": 1,
    "two": 2,
    "twice": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "six": 6,
}


def entries_in(block):
    """Yield the name and words of each entry from the heading of its actions on."""
    actions = "".join(re.split(r"(?mi)^#+ Actions", block, maxsplit=1)[1:])
    for piece in re.split(r"(?m)^(?=\*\*\*|#)", actions):
        if found := re.match(r"(?s)\*\*\*(.+?)\*\*\*(.*)", piece):
            name = re.split(r"[.(]", found[1])[0].strip()
            yield name, " ".join(re.sub(r"[*_]", "", found[2]).replace("–", "-").split())


def has_dice(action, dice):
    return dice.replace(" ", "").lower() in re.split(r"[ ,()]", action.values.get("damage", ""))


def attack_is_right(text, bonus, actions):
    hit = re.split(r"(?i)\bDC\b|\. (?!Hit)(?-i:[A-Z])", text[bonus.end() :].split("Hit:")[-1])[0]
    first = DAMAGE.search(hit)
    dice = [first[1], *ADDED.findall(hit.split(", or ")[0])] if first else []
    return any(
        action.values.get("bonus") == str(int((bonus[1] or bonus[2]).replace(" ", "")))
        and (LATER.search(hit) or all(has_dice(action, each) for each in dice))
        for action in actions
    )


def damaging_save(text):
    """Return the stat, DC, dice and halving of the first save, if it deals damage at once."""
    if not (save := SAVE.search(text)):
        return None
    said = re.split(r"\. (?=[A-Z])", text[save.end() :])
    failing = [each for each in said[1:2] if re.search(r"(?i)fail", each)]
    before = re.split(r"\. (?=[A-Z])", text[: save.start()])[-1]
    before = before if "Hit:" not in before and HALF.search(before + said[0]) else ""
    for sentence in [before, said[0], *failing]:
        if (damage := DAMAGE.search(sentence)) and not LATER.search(sentence):
            half = HALF.search(".".join([before, *said[:5]]))
            stat = f"{(save[2] or save[3]).upper()}_save"
            return stat, save[1] or save[4], damage[1], str(int(bool(half)))
    return None


def save_is_right(expected, actions):
    stat, figure, dice, half = expected
    return any(
        stat in part.values.get("save", "")
        and (part.values.get("DC"), part.values.get("half")) == (figure, half)
        and has_dice(part, dice)
        for action in actions
        for part in filter(None, (action, action.follow_up))
    )


def routine_is_right(text, sheet):
    """Return whether a routine has as many attacks as the first choice, and only those named."""
    said = re.split(r"\. (?=[A-Z])", text)
    first = next((each for each in said if re.search(r"attack|twice", each)), text).lower()
    first = re.sub(r"\b(makes|and|then) an? (?=[\w ]+ attack)", r"\1 one ", first)
    if "make" not in first and "attacks with" in first:  # “Attacks with its bite and its tail.”
        first = re.sub(r"(?:attacks with|and(?! twice| once| uses| casts))", "once", first)
    first = re.split(
        r",? or (?:it |he |she )?(?:can )?(?:makes? |uses? |one|two|three|four)", first
    )[0]
    first = re.split(r"(?<=attacks)(?:[:;—]| -|, (?:only|but|one|two|using|each|\w+ of))", first)[0]
    count = sum(NUMBERS.get(word, 0) for word in re.findall(r"\w+", first))
    attacks = {action.name for action in sheet.actions if action.kind == "attack"}
    named = {name for name in attacks if re.search(rf"\b{re.escape(name.lower())}\b", first)}
    return any(
        (len(routine) == count or sum(name in attacks for name in routine) == count)
        and (" or " in first or named <= set(routine))
        for routine in sheet.routines
    )


def verdicts(block, sheet):
    for name, text in entries_in(block):
        actions = [action for action in sheet.actions if letters(name) in letters(action.name)]
        if name == "Multiattack":
            yield "routines", name, text, routine_is_right(text, sheet)
            continue
        if bonus := BONUS.search(text[:120]):
            yield "attacks", name, text, attack_is_right(text, bonus, actions)
        if expected := damaging_save(text):
            among = sheet.actions if "following" in text else actions
            yield "damaging saves", name, text, save_is_right(expected, among)


def old_school_verdicts(line, sheet):
    """Judge a line such as “Newt: HD 1; AC 7; Atk 2 claws (1d4); Save 17”."""
    fields = dict(re.findall(r"[;:] (Atk|Damage|Save) ([^;]+)", line))
    listed, save = fields.get("Atk", ""), fields.get("Save", "")
    firsts = re.findall(rf"\(({DICE})", listed) + re.findall(
        rf"(?:^|/|or )({DICE})", fields.get("Damage", "")
    )
    for dice in dict.fromkeys(firsts):
        yield "attacks", dice, line, any(has_dice(action, dice) for action in sheet.actions)
    together = re.split(r",|/| and ", re.sub(r"\(.*?\)", "", listed).split(" or ")[0])
    counts = (re.search(r"^ ?(\d+) |x ?(\d)", part) for part in together)
    count = sum(int(found[1] or found[2]) if found else 1 for found in counts)
    if count > 1:
        yield "routines", "attacks", line, count in map(len, sheet.routines)
    if single := re.match(r"\d+", save):
        yield "old-school saves", "saving", line, sheet.stats.get("saving_throw") == single[0]
    elif fighter := re.fullmatch(r"Fighter: ?(\d+)|Normal Man", save):
        needed = max(2, 14 - 2 * ((int(fighter[1] or 0) + 2) // 3))  # The Basic and Expert table
        yield "old-school saves", "saving", line, sheet.stats.get("death_save") == str(needed)


def read_or_blank(block):
    try:
        return read_creatures(block.encode()).creatures[0]
    except Refusal:
        return Creature(Sheet("Refused"), "")


def main(arguments):
    totals = defaultdict(Counter)
    for path in (Path(argument) for argument in arguments if argument != "-v"):
        is_old = path.suffix == ".txt"
        judge = old_school_verdicts if is_old else verdicts
        for block in path.read_text("utf-8").splitlines() if is_old else blocks_in(path):
            creature = read_or_blank(block)
            for sort, name, text, is_right in judge(block, creature.sheet):
                is_warned = any(letters(name) in letters(each) for each in creature.warnings)
                verdict = "right" if is_right else "warned of" if is_warned else "silent"
                totals[sort][verdict] += 1
                if "-v" in arguments and not is_right:
                    print(f"{sort}, {verdict}: {creature.sheet.name}: {name}. {text}")
                    lines = creature.as_text().partition("\nNotes:")[0].splitlines()
                    start = "" if is_old else "Routine" if sort == "routines" else name
                    print("   ", *(line for line in lines if line.startswith(start)))
    totals["all"] = sum(totals.values(), Counter())
    for sort, counts in totals.items():
        shares = (f"{n:,} {verdict} ({n / counts.total():.1%})" for verdict, n in counts.items())
        print(f"{sort}: {counts.total():,}: {', '.join(shares)}")
    whole = totals["all"]
    return int(whole["right"] < 0.95 * whole.total() or whole["silent"] > 0.01 * whole.total())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
