"""The public card of a fight that has not begun: a challenge, or an open call for fighters."""

from functools import partial

import discord

from bot.core import colours
from bot.core.base import Bot
from bot.core.controls import Row, button, menu, option
from bot.core.messages import Reply
from bot.core.replies import embed_of
from bot.core.text import FIELD_LIMIT, clip, fit_lines, mention, plain
from bot.fight_host import buttons
from bot.fight_host.hosted import HostedFight
from bot.fight_host.pace import SLOW_NOTE, timestamp
from bot.fight_host.views.board import chances_line
from rules.randomness import RandomDice
from storage.features.seats import Seat


async def lobby_card(bot: Bot, hosted: HostedFight) -> Reply:
    card = hosted.card
    if card.mode == "open":
        return Reply(embeds=[_embed(hosted)], rows=_open_controls(hosted))
    with_odds = card.mode == "challenge" and hosted.with_odds
    embed = _embed(hosted, await _chances(bot, hosted) if with_odds else None)
    awaited = card.awaiting_user_id or 0
    other = next((it for it in hosted.player_ids if it != awaited), 0)
    wish = "has changed the terms" if awaited == card.opener_user_id else "challenges you"
    text = f"{mention(awaited)}, {mention(other)} {wish}."
    return Reply(text, [embed], _challenge_controls(hosted), pings=[awaited])


def closed_card(hosted: HostedFight, news: str) -> Reply:
    """The card once it has nothing more to press. `news` is Markdown."""
    embed = _embed(hosted)
    if hosted.fight.status == "cancelled":
        embed.colour = colours.QUIET
    for seed in hosted.card.seeds[:1]:
        sealed = f"SHA-256 of their seed: `{seed.commitment}`"
        embed.add_field(name="The dice are sealed", value=sealed, inline=False)
    return Reply(news, [embed])


def _embed(hosted: HostedFight, chances: dict[str, float] | None = None) -> discord.Embed:
    card, fight_type = hosted.card, hosted.fight_type
    notes = [plain(note) for note in fight_type.matchmaker.notes(card)]
    if card.mode == "challenge":
        notes += [plain(f"⚠️ {it.name}: {it.irregular}") for it in card.seats if it.irregular]
    if card.pace == "slow" and card.mode == "challenge":
        lapses = hosted.fight.status == "lobby" and card.deadline
        notes.append(SLOW_NOTE + (f" This offer lapses {timestamp(lapses)}." if lapses else ""))
    if chances:
        notes.insert(0, f"Chance to win: {chances_line(chances)}")
    embed = embed_of(f"{fight_type.emoji} {card.title}", notes, colours.PLAY, limit=1000)
    if card.mode == "open":
        embed.description = f"{embed.description or ''}\n{fit_lines(_by_side(hosted), 3000)}"
        return embed
    for seat in card.seats:
        sheet = clip(plain(fight_type.matchmaker.describe(seat.sheet)), FIELD_LIMIT)
        embed.add_field(name=clip(plain(_who(seat, 100)), 256), value=sheet, inline=False)
    return embed


async def _chances(bot: Bot, hosted: HostedFight) -> dict[str, float] | None:
    """Averaged over who joins first, which a coin has still to decide."""
    setup, chances = hosted.setup, {seat.side: 0.0 for seat in hosted.card.seats}
    for seed, fighters in enumerate((setup["fighters"], setup["fighters"][::-1])):
        state, _ = hosted.system.begin(setup | {"fighters": fighters}, RandomDice.seeded(seed))
        found = await bot.optional_odds.make(
            partial(hosted.fight_type.autopilot.win_chances, state)
        )
        if found is None:
            return None
        for side, chance in found.items():
            chances[side] += chance / 2
    return chances


def _by_side(hosted: HostedFight) -> list[str]:
    seats, matchmaker = hosted.card.seats, hosted.fight_type.matchmaker
    lines = []
    for side in dict.fromkeys(seat.side for seat in seats):
        lines.append(f"**{plain(side)}**")
        lines += [
            plain(" · ".join(filter(None, [_who(seat, 32), matchmaker.kit_of(seat.sheet)])))
            for seat in seats
            if seat.side == side
        ]
    return lines or ["Nobody has joined yet."]


def _who(seat: Seat, limit: int) -> str:
    style = seat.style if seat.style not in seat.name else ""
    autopilot = f"{seat.autopilot} autopilot" if seat.autopilot else "NPC"
    return " · ".join(
        filter(None, [clip(seat.name, limit), style, "" if seat.user_id else autopilot])
    )


def _challenge_controls(hosted: HostedFight) -> list[Row]:
    fight = hosted.fight
    house_rules = hosted.card.terms["house_rules"]
    switches = [
        button(
            f"{label}: {'on' if house_rules.get(key) else 'off'}",
            buttons.TOGGLE_TERM.id(fight.id, key),
        )
        for key, label in hosted.fight_type.matchmaker.switches.items()
    ]
    pace = button(f"Pace: {hosted.card.pace}", buttons.TOGGLE_PACE.id(fight.id))
    change = f"Change {hosted.fight_type.fighter_noun}"
    return [
        [
            button("Accept", buttons.ACCEPT.id(fight.id, fight.revision), "success"),
            button("Decline", buttons.DECLINE.id(fight.id), "danger"),
        ],
        [button(change, buttons.PICK_FIGHTER.id(fight.id)), *switches, pace],
    ]


def _open_controls(hosted: HostedFight) -> list[Row]:
    fight_id, noun = hosted.fight.id, hosted.fight_type.fighter_noun
    rows: list[Row] = [
        [
            button("Join", buttons.JOIN.id(fight_id), "primary"),
            button(f"Change {noun} or side", buttons.CHANGE_ENTRY.id(fight_id)),
            button("Leave", buttons.LEAVE.id(fight_id)),
        ],
        [
            button("Start", buttons.START.id(fight_id), "success"),
            button("Add NPCs", buttons.ADD_NPCS.id(fight_id)),
            button("Cancel", buttons.CANCEL.id(fight_id), "danger"),
        ],
    ]
    if entrants := [option(it.name, it.name, it.side) for it in hosted.card.seats]:
        rows.append([menu("Remove someone…", buttons.REMOVE_ENTRANT.id(fight_id), entrants)])
    return rows
