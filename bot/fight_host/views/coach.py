"""The private Coach: every option explained, and what the autopilot would do."""

from typing import Any

import discord

from bot.core import colours
from bot.core.base import Interaction
from bot.core.messages import Reply
from bot.core.replies import embed_of, whisper
from bot.core.text import aside, clip, plain
from bot.fight_host import buttons
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import read_fight
from bot.pictures.frame import percent
from rules.fights.analyst import Option
from rules.randomness import RandomDice
from rules.refusal import Refusal
from storage.engine import workers


@buttons.COACH.handled_by
async def _coach(interaction: Interaction, fight_id: int) -> None:
    hosted, _ = await read_fight(interaction, fight_id)
    hosted.require_live()
    if not hosted.with_odds:
        raise Refusal("This game has turned odds off, and the Coach with them.")
    # Seeded by the position, so that asking twice gives the same advice.
    imagination = RandomDice.seeded(f"{hosted.fight.id}:{hosted.fight.revision}")
    choose = hosted.fight_type.autopilot.choose
    best = await workers.AUTOPILOT.run(choose, hosted.state, "champion", imagination)
    await whisper(interaction, Reply(embeds=[await workers.GENERAL.run(_advice, hosted, best)]))


def _advice(hosted: HostedFight, best: object) -> discord.Embed:
    analyst, seat = hosted.fight_type.autopilot, hosted.up
    assert seat is not None

    def rank(option: Option[Any]) -> tuple[bool, bool]:
        # A brawl has more options than fit, so those against the favoured target come first.
        target = hosted.system.target_of(option.decision)
        return option.decision != best, target not in (None, hosted.system.target_of(best))

    options = sorted(analyst.main_options(hosted.state), key=rank)
    # Each purpose is told once, however many targets or traits there are.
    first = {option.purpose: option for option in reversed(options)}
    embed = embed_of(
        f"🧠 {seat.name}'s options",
        [_explained(it, it.decision == best, first[it.purpose] is it) for it in options],
        colours.TABLE,
    )
    return embed.set_footer(text="⭐ is what the strongest autopilot would do.")


def _explained(option: Option[Any], best: bool, with_purpose: bool) -> str:
    figures = [f"{percent(option.chance)} to succeed"] if option.chance < 1 else []
    if option.expected_damage:
        figures.append(f"{option.expected_damage:.1f} damage on average")
    if option.stun_chance:
        figures.append(f"{percent(option.stun_chance)} to stun")
    if option.finish_chance:
        figures.append(f"{percent(option.finish_chance)} to finish")
    title = f"{'⭐ ' if best else ''}**{plain(clip(option.title, 120))}**"
    modifiers = aside(plain(clip(option.modifiers, 300)))
    purpose = plain(option.purpose) if with_purpose else ""
    return "\n".join(filter(None, [" · ".join([title, *figures]), purpose, modifiers]))
