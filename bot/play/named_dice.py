"""Dice in which a player's saved rolls and stats can stand wherever a number can."""

from collections.abc import Collection

from bot.play.sheets import played_stats
from rules.combat.rulings import read_harm
from rules.dice import parse_requests, parse_single
from rules.dice.names import added_word, expand, nearest_name
from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.sheet import damage_parts
from storage.engine.database import Session
from storage.features.rolls import Notation, saved_rolls
from storage.viewer import Viewer


async def named_dice(
    session: Session, viewer: Viewer, typed: str, *, tags: bool = True
) -> Notation:
    """Plain notation, titled with the first saved roll in it. Refused if it cannot be read."""
    rolls = await saved_rolls(session, viewer)
    if whole := [roll for roll in rolls if name_key(roll.name) == name_key(typed)]:
        return whole[0]
    saved = {name_key(roll.name): roll for roll in rolls}
    stats = await played_stats(session, viewer)
    names = {name: text for name, text in stats.items() if name_key(name) not in saved}
    names |= {roll.name: roll.typed for roll in rolls}
    text, used = expand(typed, names, tags=tags)
    try:
        requests = parse_requests(text)
    except Refusal as refusal:
        if near := nearest_name(text, names):
            raise Refusal(f"I cannot read “{typed}”. Did you mean {near}?") from None
        reason = f"That comes to {text}. {refusal}" if used else str(refusal)
        if word := added_word(text):
            remedy = "add it with /character edit" if stats else "make one with /character create"
            reason += f" If {word} is a stat, it comes from your character's sheet: {remedy}."
        raise Refusal(reason) from None
    if used and not any(request.expression.pools for request in requests):
        raise Refusal(f"That comes to {text}, with no dice. Try d20 + {used[0]}.")
    return Notation(text, next((name for name in used if name_key(name) in saved), ""))


async def named_formula(session: Session, viewer: Viewer, typed: str) -> str:
    """For an option that takes one expression and no label."""
    try:
        parse_requests(typed)
    except Refusal:  # No name reads as dice, so plain dice need no look-up.
        found = await named_dice(session, viewer, typed, tags=False)
        return str(parse_single(found.typed).expression)
    return typed


async def named_damage(
    session: Session, viewer: Viewer, typed: str, tags: Collection[str] = ()
) -> str:
    """Like `named_formula`, for an amount that may have types of damage and a rulebook's tags."""
    try:
        read_harm(typed, tags)
    except Refusal:
        parts = [(typed, "")] if await is_saved(session, viewer, typed) else damage_parts(typed)
        named = [f"{await named_formula(session, viewer, part)} {kind}" for part, kind in parts]
        return " + ".join(part.strip() for part in named)
    return typed


async def is_saved(session: Session, viewer: Viewer, typed: str) -> bool:
    return any(
        name_key(roll.name) == name_key(typed) for roll in await saved_rolls(session, viewer)
    )
