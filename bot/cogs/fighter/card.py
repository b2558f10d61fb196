"""A fighter's sheet as an embed."""

import discord

from bot.cogs.fighter.scores import gauges, in_words, score_of
from bot.core import colours
from bot.core.replies import embed_of
from bot.core.text import FIELD_LIMIT, clip, counted, plain
from rules.mma.sheet import Sheet, Weapon
from rules.mma.tables import LOCATIONS, STATS, TECHNIQUES, spoken
from storage.features.fighters import BuildKind, Career, FighterSheet, GameFighter

BUILD_NAMES: dict[BuildKind, str] = {
    "fight_club": "Fight Club",
    "campaign": "Campaign",
    "free": "Free",
}
_HANDS = {"right": "Right-handed", "left": "Left-handed", "both": "Ambidextrous"}


def build_name(built: FighterSheet) -> str:
    name = f"{BUILD_NAMES[built.build]} build"
    if built.build == "campaign":
        return f"{name}, {counted(built.skill_points, 'skill point')}"
    return name


def highlights(sheet: Sheet) -> str:
    """The stats and the three best techniques."""
    best = sorted(TECHNIQUES, key=sheet.skill, reverse=True)[:3]
    return in_words({key: score_of(sheet, key) for key in (*STATS, *best)})


def titled(name: str, description: str) -> discord.Embed:
    return embed_of(name, description, colours.PLAY)


def add_scores(embed: discord.Embed, sheet: Sheet, focus: str = "") -> None:
    derived = f"Damage dealt {sheet.strength_bonus:+}, taken {-sheet.btm:+}".replace("-", "−")
    embed.add_field(name="Stats", value=f"{gauges(sheet, STATS, focus)}\n{derived}", inline=False)
    embed.add_field(name="Techniques", value=gauges(sheet, TECHNIQUES, focus), inline=False)
    if skills := in_words(sheet.weapon_skills):
        embed.add_field(name="Weapon skills", value=clip(skills, FIELD_LIMIT), inline=False)


def fighter_card(fighter: GameFighter) -> discord.Embed:
    career, npc = fighter.career, " · NPC" if fighter.character.is_npc else ""
    embed = titled(fighter.character.name, f"{build_name(fighter.built)}{npc}")
    add_scores(embed, fighter.fresh_sheet)
    lines = [f"**Health:** {health(career)}"]
    if career.hand:
        lines.append(_HANDS[career.hand])
    if career.earned_points and fighter.built.build == "campaign":
        earned = counted(career.earned_points, "skill point")
        lines.append(f"**Training:** {earned} earned, {training_left(fighter)}")
    embed.add_field(name="In this game", value="\n".join(lines), inline=False)
    if gear := gear_lines(career):
        embed.add_field(name="Gear", value=clip("\n".join(gear), FIELD_LIMIT), inline=False)
    return embed


def health(career: Career) -> str:
    if career.dead:
        return "dead"
    if career.fate:
        return f"{career.fate}, {career.wounds}" if career.wounds else career.fate
    penalty = career.wounds.penalty
    return f"{career.wounds} (wound penalty −{penalty})" if penalty else str(career.wounds)


def training_left(fighter: GameFighter) -> str:
    return f"{counted(fighter.training_left, 'technique point')} to spend"


def gear_lines(career: Career) -> list[str]:
    lines = [f"**In hand:** {_weapon(career.weapon)}"] if career.weapon else []
    lines += [f"**Stowed:** {_weapon(weapon)}" for weapon in career.stowed]
    if worn := [f"{spoken(it)} {career.armor[it]}" for it in LOCATIONS if career.armor.get(it)]:
        lines.append(f"**Armour:** {', '.join(worn)}")
    return lines


def _weapon(weapon: Weapon) -> str:
    return plain(f"{weapon.name} ({weapon.kind}, {weapon.dice}, {weapon.skill})")
