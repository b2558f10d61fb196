"""Works out whose pool a `/momentum` command means."""

from dataclasses import replace

import discord

from bot.core.members import display_name, members_called
from bot.core.text import listed
from bot.play.characters import match, read_query, resolve
from bot.play.editing import PieceEdit
from rules.names import clean_name, name_key
from rules.refusal import Refusal
from storage.characters import characters_for
from storage.documents.sheets import character_ids_in
from storage.engine.database import Session
from storage.features.heroes import HERO_SHEETS
from storage.features.momentum import Pool, Pools, hands_in_clashes
from storage.features.trackers import TRACKERS
from storage.viewer import Viewer


async def holders_for(session: Session, viewer: Viewer, pools: Pools) -> list[Pool]:
    """Every pool, and an empty one for anyone else whom the viewer could mean."""
    game, in_game = viewer.game, await character_ids_in(session, viewer.game.id)
    characters = [
        Pool(character.name, character.owner_id, 0, character.id)
        for character in await characters_for(session, viewer)
    ]
    known = [
        holder
        for holder in characters
        if holder.character_id in in_game
        or holder.owner_id == viewer.user_id
        or pools.stored(game, holder)
    ]
    for hand in await hands_in_clashes(session, game):
        if hand.is_pooled and not any(holder.is_for(hand.pool) for holder in known):
            known.append(hand.pool)
    claimed = [pools.stored(game, holder) for holder in known]
    others = [pool for pool in pools.pools if pool not in claimed]
    return [replace(holder, dice=pools.dice_of(game, holder)) for holder in known] + others


async def find_pool(
    edit: PieceEdit[Pools], typed: str, owner: discord.abc.User, *, create: bool = False
) -> Pool:
    viewer, holders = edit.viewer, await holders_for(edit.session, edit.viewer, edit.value)
    if owner.id != viewer.user_id:
        holders = [holder for holder in holders if holder.owner_id == owner.id]
    if not typed:
        own = [holder for holder in holders if holder.owner_id == owner.id]
        pool = await _usual_pool(edit, own, owner) if own else Pool(display_name(owner), owner.id)
    elif not create:
        pool = resolve(viewer, typed, holders, noun="pool", hint="Start one with /momentum gain.")
    else:
        pool = match(viewer, typed, holders) or _new_pool(viewer, typed, owner.id)
    if not may_change(viewer, pool):
        raise Refusal(f"Only {pool.name}'s player or the GM can change that pool.")
    if not await showable(edit.session, viewer, edit.value, [pool]):
        raise Refusal(
            f"{pool.name} is hidden on the tracker, and everyone can see a pool. Reveal them first."
        )
    return pool


async def showable(
    session: Session, viewer: Viewer, pools: Pools, holders: list[Pool]
) -> list[Pool]:
    """Leave out any whose new pool would tell the table of a hidden NPC."""
    if not viewer.is_gm:  # A refusal would confirm a player's guess.
        return holders
    everyone = (await TRACKERS.value_in(session, viewer.game.id)).combatants.values()
    hidden = [it for it in everyone if it.hidden and it.owner_id is None]
    seen = [it for it in everyone if not it.hidden]
    secret = {name_key(name) for it in hidden for name in (it.name, it.kind, it.label)}
    secret -= {name_key(name) for it in seen for name in (it.name, it.kind)}
    secret -= {name_key(it.pool.name) for it in await hands_in_clashes(session, viewer.game)}
    return [
        it
        for it in holders
        if name_key(it.name) not in secret
        or pools.stored(viewer.game, it)
        or (it.character_id and it.owner_id)
    ]


def may_change(viewer: Viewer, pool: Pool) -> bool:
    return viewer.controls(pool.owner_id) or (pool.owner_id is None and viewer.may_referee)


async def _usual_pool(edit: PieceEdit[Pools], own: list[Pool], owner: discord.abc.User) -> Pool:
    """Whoever is in a clash, has a pool, has the owner's name or is a hero, in that order."""
    game = edit.viewer.game
    hands = [hand for hand in await hands_in_clashes(edit.session, game) if hand.draws_on_pool]
    heroes = await characters_for(edit.session, edit.viewer, sheet=HERO_SHEETS.kind)
    hero_ids = {hero.id for hero in heroes}
    likeliest = (
        [pool for pool in own if any(pool.is_for(hand.pool) for hand in hands)]
        or [pool for pool in own if pool.dice]
        or [pool for pool in own if edit.value.stored(game, pool)]
        or [pool for pool in own if name_key(pool.name) == name_key(display_name(owner))]
        or [pool for pool in own if pool.character_id in hero_ids]
        or own
    )
    if len(likeliest) > 1:
        names = listed([pool.name for pool in likeliest[:5]], "or")
        raise Refusal(
            f"There are several pools that you could mean, such as {names}. "
            "Name one with character:."
        )
    return likeliest[0]


def _new_pool(viewer: Viewer, typed: str, owner_id: int) -> Pool:
    query = read_query(typed, members=viewer.is_gm and owner_id == viewer.user_id)
    members = members_called(str(query.owner_id)) if query.owner_id else []
    name = query.name or next(map(display_name, members), typed)
    return Pool(clean_name(name), None if query.npc else query.owner_id or owner_id)
