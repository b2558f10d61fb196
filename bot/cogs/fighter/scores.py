"""A sheet's numbers: how they are shown, stepped up and down, and typed."""

from collections.abc import Callable, Mapping

from bot.core.controls import Row, button, menu, option
from bot.core.text import plain
from rules.mma.sheet import Sheet
from rules.mma.tables import MAX_SCORE, STATS, TECHNIQUE_NAMES, TECHNIQUES
from rules.mma.typed_sheets import label, reads_back

MEANINGS = {
    "body": "Hit harder, take less damage and stay conscious",
    "ref": "Adds to every attack and defence, and decides who goes first",
    "cool": "Recover from being stunned",
    "strike": "Punches and dirty shots",
    "kick": "Heavier than a strike, but a miss leaves an opening",
    "clinch": "Grab a standing opponent",
    "takedown": "Bring a clinch to the ground, or throw",
    "escape": "Break a hold, or get back to your feet",
    "improve": "Work from underneath to the top",
    "lock": "Hold a joint, or break it",
    "choke": "Hold the neck, or choke someone out",
    "dodge": "Your defence against blows and weapons",
    "counter": "Your defence against all grappling",
    "melee": "Weapon skill for clubs and knives",
    "fencing": "Weapon skill for swords",
    "handgun": "Weapon skill for pistols",
    "rifle": "Weapon skill for rifles",
}

_FULL_NAMES = {str(technique): name for technique, name in TECHNIQUE_NAMES.items()}


def score_of(sheet: Sheet, key: str) -> int:
    return int(getattr(sheet, key)) if key in STATS else sheet.skill(key)


def lowest(key: str) -> int:
    return 1 if key in STATS else 0


def gauges(sheet: Sheet, keys: tuple[str, ...], focus: str = "") -> str:
    """A bar for each score, narrow enough for a phone."""
    lines = []
    for key in keys:
        score = score_of(sheet, key)
        bar = f"`{'█' * score:░<{MAX_SCORE}} {score:>2}`"
        lines.append(f"{bar} **{label(key)}** ←" if key == focus else f"{bar} {label(key)}")
    return "\n".join(lines)


def in_words(scores: Mapping[str, int]) -> str:
    return ", ".join(f"{plain(label(key))} {score}" for key, score in scores.items() if score)


def stepper(
    scores: Mapping[str, int],
    focus: str,
    allowed: range,
    menu_id: str,
    set_id: Callable[[str, int], str],
) -> list[Row]:
    """A menu that picks a score, and buttons that change it or move to its neighbours.

    Each button names the value that it leads to, so a double tap counts once.
    """
    keys, score = list(scores), scores[focus]
    before, after = (keys[(keys.index(focus) + step) % len(keys)] for step in (-1, 1))
    options = [
        option(f"{_FULL_NAMES.get(key, label(key))} {now}", key, MEANINGS[key], chosen=key == focus)
        for key, now in scores.items()
    ]
    buttons = [
        button("−1", set_id(focus, score - 1), "primary", disabled=score <= allowed.start),
        button("+1", set_id(focus, score + 1), "primary", disabled=score + 1 >= allowed.stop),
        button("▲", set_id(before, scores[before])),
        button("▼", set_id(after, scores[after])),
    ]
    return [[menu("Score to change", menu_id, options)], buttons]


def as_typed(sheet: Sheet) -> str:
    """Leaves out an imported skill whose name would not read back, so that it is kept as it is."""
    skills = (it for it in sheet.weapon_skills if reads_back(it))
    keys = (*STATS, *TECHNIQUES, *skills)
    return "\n".join(f"{label(key)} {score_of(sheet, key)}" for key in keys)
