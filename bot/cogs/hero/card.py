"""A hero's sheet as an embed."""

import discord

from bot.cogs.hero.sheets import Verdict
from bot.core import colours
from bot.core.replies import embed_of
from bot.core.text import bold, clip, fit_lines, plain
from rules.clash.contest import KNACK_BONUS
from rules.clash.heroes import Hero

FORMS = {
    "brute": "When both trait dice beat the defender's higher die, they add up",
    "speedy": "A failed attack still deals 1 if the lower die beats the defender's lower die",
}

# Together these stay under the 6,000 characters that an embed may have.
_TRAITS_LIMIT = 3800
_EXTERNAL_LIMIT = 600
_POWERS_LIMIT = 850
_EXCESSES_LIMIT = 250


def hero_card(hero: Hero, verdict: Verdict) -> discord.Embed:
    traits = [_trait_line(hero, trait) for trait in hero.traits]
    embed = embed_of(hero.name, traits, colours.PLAY, limit=_TRAITS_LIMIT)
    if hero.external:
        lines = [f"`d{die}` {plain(trait)}" for trait, die in hero.external.items()]
        embed.add_field(name="External", value=fit_lines(lines, _EXTERNAL_LIMIT), inline=False)
    if hero.form:
        embed.add_field(name=hero.form.title(), value=FORMS[hero.form], inline=False)
    if hero.powers:
        lines = [
            f"{plain(power.name)}: +{plain(power.bonus)} for {power.cost} Energy"
            + (" ⏳" if power in verdict.unapproved else "")
            for power in hero.powers
        ]
        if verdict.unapproved:
            lines.insert(0, "⏳ is left out of clashes until the GM runs `/hero approve`.")
        embed.add_field(name="Powers", value=fit_lines(lines, _POWERS_LIMIT), inline=False)
    if verdict.excesses:
        excesses = clip("\n".join(verdict.excesses), _EXCESSES_LIMIT)
        embed.add_field(name="⚠️ Over this game's budget", value=excesses, inline=False)
    deadly = " · Deadly weapon" if hero.deadly else ""
    return embed.set_footer(text=f"Speed {hero.speed} · Energy {hero.energy}{deadly}")


def _trait_line(hero: Hero, trait: str) -> str:
    knacks = ", ".join(f"{plain(knack)} +{KNACK_BONUS}" for knack in hero.knacks_of(trait))
    return f"`d{hero.traits[trait]}` {bold(trait)}" + (f" · {knacks}" if knacks else "")
