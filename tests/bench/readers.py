"""How much of a fifth edition bestiary is at work: `python -m tests.bench.readers FOLDER`.

It finds each attack, save, recharge, defence and Multiattack in the Markdown with patterns of its
own, and looks for it on the sheet. It then plays every creature. It fails if fewer than 90% of
them lack nothing, or if any cannot be played.
"""

import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from rules.combat import legal
from rules.combat.decisions import Act, EndTurn, Harm, Join
from rules.combat.engine import decide
from rules.combat.events import RuleFailed
from rules.combat.fight import Fight
from rules.combat.state import Tracker
from rules.combat.stats import Stats
from rules.creatures import read_creatures
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.rulebooks.library import expanded
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet_text import read_sheets, write_sheet

D20 = shipped("d20")
LEAST_SHARE = 0.9
ROUNDS = 4
HERO = "AC 14, HP 5000\nSword: attack, bonus 9, damage 1d4 slashing + 1d4 fire"
TYPES = (
    "acid bludgeoning cold fire force lightning necrotic piercing poison psychic radiant slashing "
    "thunder blinded charmed deafened exhaustion frightened grappled incapacitated paralyzed "
    "petrified poisoned prone restrained stunned unconscious"
)
DEFENCES = {"Resistance": "resists", "Immunit": "immune", "Vulnerabilit": "vulnerable"}
ATTACK = re.compile(r"Attack(?: Roll)?: ?([-+]\d+).*?Hit: ?([^.]*)")
DAMAGE = re.compile(r"(?:^|plus )(?:\d+ \(([^()]+)\)|(\d+)) (\w+) damage(?! if)")
SAVE = re.compile(r"DC (\d+) (\w{3})\w+(?: or \w+)? saving throw|(\w{3})\w+ Saving Throw: DC (\d+)")


def blocks_in(path):
    """Return the Markdown of each creature, from the heading above its armour class."""
    text = path.read_text("utf-8").replace("−", "-").replace("’", "'")
    headings = [found.start() for found in re.finditer(r"(?m)^#", text)]
    armour = re.finditer(r"(?m)^\*\*(?:Armor Class|AC)\*\*", text)
    starts = [max(at for at in headings if at < found.start()) for found in armour]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]


def entries_in(block):
    """Return each entry's name and its words, with the paragraphs that follow it."""
    pieces = re.split(r"(?m)^(?=[*_]{2,3}[A-Z])", block)
    plain = (" ".join(re.sub(r"[*_]|<[^>]*>|&emsp;", "", piece).split()) for piece in pieces)
    return [(re.split(r"[.(]", text)[0].strip(), text) for text in plain]


def letters(name):
    return re.sub(r"\W", "", name.lower())


def lacks(block, sheet):
    """Yield the sort and the name of each thing in the block that the sheet does not have."""
    whole = expanded(D20, sheet)
    for name, text in entries_in(block):
        named = [action for action in whole.actions if letters(name) in letters(action.name)]
        parts = [part for action in named for part in (action, action.follow_up) if part]
        if (attack := ATTACK.search(text)) and not any(is_attack(each, attack) for each in named):
            yield "attack", name
        for found in SAVE.finditer(text):
            stat, figure = f"{(found[2] or found[3]).upper()}_save", found[1] or found[4]
            saves = [
                part
                for part in parts
                if stat in part.values.get("save", "") and part.values.get("DC") == figure
            ]
            if not saves:
                yield "save", name
            elif all(map(gives_only_a_label, saves)):
                yield "effect", name
        is_chained = "If that attack hits" in text and any(
            action.follow_up and action.follow_up.kind == "attack" for action in sheet.actions
        )
        if name == "Multiattack" and not (sheet.routines or is_chained):
            yield "routine", name
        yield from defences_lacking(text, sheet)
    paid = {track for action in whole.actions for track in action.costs}
    refills = Counter(when for track, when in whole.refills.items() if track in paid)
    for name, text in entries_in(block):
        if found := re.match(r"[^.]*\(Recharges? (?:(\d)|after a (Short|Long))", text):
            when = f"recharge {found[1]}" if found[1] else f"{found[2].lower()} rest"
            refills[when] -= 1
            if refills[when] < 0:
                yield "recharge", name


def is_attack(action, found):
    damage = action.values.get("damage", "")
    return action.values.get("bonus") == str(int(found[1])) and all(
        (dice or flat).replace(" ", "") in damage and kind.lower() in damage
        for dice, flat, kind in DAMAGE.findall(found[2])
    )


def gives_only_a_label(save):
    is_label = save.gives and not D20.condition_rule(save.gives.condition)
    return is_label and save.values.get("damage") == "0"


def defences_lacking(text, sheet):
    for word, field in DEFENCES.items():
        line = re.match(rf"(?:Damage |Condition )?{word}\w* (.*)", text)
        for group in line[1].lower().split(";") if line else ():
            names = [name for name in re.findall(r"\w+", group) if name in TYPES.split()]
            own = {listed.split()[0]: listed for listed in getattr(sheet, field)}
            waivers = [tag for tag in ("magical", "silver", "adamantine") if tag in group]
            is_listed = names and all(name in own for name in names)
            if not (is_listed and all(tag in own[names[-1]] for tag in waivers)):
                yield "defence", word


def play(sheet):
    """Play some rounds in which it takes every offer, then each of its actions, and its fall."""
    offers = {action.name: "always" for action in expanded(D20, sheet).actions if action.trigger}
    fight, dice = Fight(Tracker(track="HP", is_mode_picked=True), D20), RandomDice.seeded(1)

    def do(decision):
        for event in decide(fight, decision, dice):
            if isinstance(event, RuleFailed):
                raise Refusal(repr(event))

    do(Join("It", Stats(side="Enemies"), replace(sheet, answers=offers), 1))
    do(Join("Hero", Stats(side="Party"), read_sheets(HERO, D20, "Hero")[0], 2))
    creature, *heroes = fight.tracker.combatants.values()
    for _ in range(3 * ROUNDS):
        do(EndTurn())
        actor = fight.tracker.acting
        for moves in legal.payable(fight, actor)[:1] if actor else ():
            if targets := legal.usual_targets(fight, actor, moves[0]):
                do(Act(actor, moves, targets, moved=True))
    for place in range(len(creature.profile.build.moves)):
        fight = Fight(Tracker(track="HP", is_mode_picked=True), D20)
        do(Join("It", Stats(side="Enemies"), sheet, 1))
        do(Join("Hero", Stats(side="Party"), read_sheets(HERO, D20, "Hero")[0], 1))
        creature, *heroes = fight.tracker.combatants.values()
        move = creature.profile.build.moves[place]
        do(Act(creature, (move,), heroes if move.is_hostile else [creature], moved=True))
    do(Harm([creature], "2000"))


def main(folder):
    count, clean, enforced, unreminded, faults = 0, 0, 0, 0, []
    missing, reminders = Counter(), Counter()
    for path in sorted(Path(folder).glob("*.md")):
        blocks = blocks_in(path)
        creatures = read_creatures(path.read_bytes()).creatures if blocks else []
        for block, creature in zip(blocks, creatures, strict=True):
            sheet = creature.sheet
            lacking = list(dict.fromkeys(lacks(block, sheet)))
            if serious := [f"{sort} {name}" for sort, name in lacking if sort != "effect"]:
                print(f"{sheet.name}: {', '.join(serious)}")
            count, clean, enforced = count + 1, clean + (not serious), enforced + (not lacking)
            unreminded += not sheet.reminders
            missing.update({sort for sort, _ in lacking})
            reminders.update({re.split(r"[.(,]", text)[0].strip() for text in sheet.reminders})
            try:
                play(sheet)
                if read_sheets(write_sheet(sheet, heading=False), D20, sheet.name) != [sheet]:
                    faults.append(f"{sheet.name} does not read back")
            except Refusal as refusal:
                faults.append(f"{sheet.name} cannot be played: {refusal}")
    print(*faults, sep="\n")
    print(
        f"{count} creatures, {len(faults)} faults. Creatures that lack each sort: {dict(missing)}"
    )
    print(f"{clean} ({clean / count:.1%}) lack no attack, save, recharge, defence or routine.")
    print(f"{enforced} ({enforced / count:.1%}) also have no save that gives only a label.")
    print(f"{unreminded} ({unreminded / count:.1%}) have no reminder.")
    print(
        "Commonest reminders:", *(f"{name} {times};" for name, times in reminders.most_common(12))
    )
    return int(clean < LEAST_SHARE * count or bool(faults))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
