"""Ways into the tracker: a player's Join, the saved party, and the GM's creatures."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from discord import InteractionType

from bot.cogs.initiative import board, board_message, first_character
from bot.cogs.initiative.tracker_edit import TrackerEdit, current_fight
from bot.core.actions import action, chosen, filled
from bot.core.base import Interaction
from bot.core.controls import menu, option, text_field
from bot.core.messages import Reply
from bot.core.replies import RefusalWithControls, show_form, update, whisper
from bot.core.settings import Setting
from bot.core.text import bold, listed, mention
from bot.core.transactions import reading
from bot.play.character_panel import open_controlled
from bot.play.characters import match, saved_npcs
from bot.play.editing import editing
from bot.play.sheets import play_as, played_character, require_rulebook, sheet_of
from rules.combat import roster
from rules.combat.decisions import Join
from rules.combat.state import Combatant, Secrecy
from rules.combat.stats import MAX_NAME, Stats, fraction_of
from rules.groups import near_group, read_group, unquoted
from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.characters import made
from rules.rulebooks.ready_made import ready_sheet
from storage.characters import Character, characters_for, ensure_character, open_character
from storage.documents.sheets import character_ids_in
from storage.engine.database import Session
from storage.features.character_sheets import SHEETS
from storage.features.combat import StoredFight
from storage.features.trackers import PARTIES, TRACKER_ENTRIES, Member, Party
from storage.viewer import Viewer

STAT_OPTIONS = {
    "speed": "Dexterity, REF or the like: highest first. In the rolled modes, the bonus",
    "hp": "Hit points: a number, 4/11, dice, or “none”. In an edit, +5 adds 5",
    "roll": "In the rolled modes, dice or a result of its own, in place of the tracker's",
    "tiebreak": "Breaks ties: highest first",
    "side": "In the sides modes, its side; Party or Enemies if left out",
    "last": "Always acts last",
}
NPC_HIT_POINTS: Setting[bool | str] = Setting(
    "initiative.hide_npc_hp",
    "Initiative",
    "NPC hit points",
    "What players see of the hit points of NPCs that join the tracker",
    {"roughly": "In a word", False: "Shown", True: "Hidden"},
    "roughly",
)
SECRECIES: dict[bool | str, Secrecy] = {"roughly": "roughly", False: "shown", True: "hidden"}


async def saved_entries(session: Session, viewer: Viewer) -> list[Character]:
    """The viewer's own characters who have joined a tracker before."""
    known = await characters_for(session, viewer, sheet=TRACKER_ENTRIES.kind, own=True)
    return [it for it in known if not it.is_npc]


async def stats_of(session: Session, character: Character | None) -> Stats:
    stored = character and await TRACKER_ENTRIES.get(session, character.id)
    return stored.value if stored else Stats()


async def join(edit: TrackerEdit, name: str, **typed: Any) -> Character:
    """A player's character joins, and their numbers are kept for the next time."""
    character = await ensure_character(edit.session, edit.viewer, name)
    if roster.player_in(edit.tracker, character.name, edit.viewer.user_id, character.id):
        raise Refusal(
            f"{character.name} is already in the order. Use /initiative edit for changes."
        )
    for hero in roster.unclaimed(edit.tracker):
        if name_key(hero.name) == name_key(character.name):
            await _claim(edit, hero, character)
            return character
    stats = (await stats_of(edit.session, character)).changed(**typed)
    full = replace(stats, hp=stats.hp.partition("/")[2]) if fraction_of(stats.hp) else stats
    await TRACKER_ENTRIES.put(edit.session, character.id, full)
    await write_numbers(edit, character, stats, typed)
    await play_as(edit.session, edit.viewer, character)
    _welcome(edit, await _add(edit, Join(character.name, stats), typed, character))
    return character


async def _claim(edit: TrackerEdit, hero: Combatant, character: Character) -> None:
    """A prepared battle's hero becomes a player's character, who keeps any sheet of their own."""
    stored, written = edit.stored, hero.profile.build.written
    await stored.read(edit.session, [character.id])
    sheet = stored.sheet(character)
    if stored.pattern(character.id) is None:
        granted = hero.profile.build.granted
        sheet = replace(written, conditions=hero.conditions, temporary=hero.temporary)
        for name, track in hero.tracks.items():
            sheet = sheet if granted.get(name) == track else sheet.with_track(name, track)
    hero.owner_user_id, hero.character_id, hero.unclaimed = character.owner_id, character.id, False
    hero.kind = hero.name
    stored.put_sheet(character, sheet, edit.dice)
    await play_as(edit.session, edit.viewer, character)
    edit.what, edit.show = f"taking over {hero.name}", True
    edit.tell(f"{mention(edit.viewer.user_id)} plays {bold(hero.name)}.")


async def write_numbers(
    edit: TrackerEdit, character: Character, stats: Stats, typed: Mapping[str, Any]
) -> None:
    """With a rulebook, put what was typed on the sheet. A new sheet gets all of `stats`."""
    stored = edit.stored
    if stored.book is None:
        return
    await stored.read(edit.session, [character.id])
    is_new = stored.pattern(character.id) is None
    speed = stats.speed if typed.get("speed") is not None or (is_new and stats.speed) else None
    hp = stats.hp if typed.get("hp") or is_new else None
    rolled = edit.tracker.mode.startswith("rolled") and not character.is_npc
    sheet = roster.with_numbers(stored.book, stored.sheet(character), speed, hp, rolled=rolled)
    stored.put_sheet(character, sheet, edit.dice)


async def played_with_sheet(session: Session, viewer: Viewer) -> Character | None:
    played = await played_character(session, viewer)
    return played if played and await sheet_of(session, viewer, played) else None


async def _add(
    edit: TrackerEdit, join: Join, typed: Mapping[str, Any], character: Character | None
) -> list[Combatant]:
    """Add combatants. A sheet's speed and tracks take the place of any that were not typed now."""
    stored, joined = edit.stored, edit.tracker.joined
    join = replace(join, own_speed=typed.get("speed") is not None, own_points=bool(typed.get("hp")))
    if character:
        await stored.read(edit.session, [character.id])
        if stored.book and character.is_npc and stored.is_wounded(character):
            await stored.character(edit.session, character)
        sheet, lasting = stored.pattern(character.id), not character.is_npc
        owner_id = character.owner_id or join.owner_id
        join = replace(
            join, sheet=sheet, character_id=character.id, lasting=lasting, owner_id=owner_id
        )
    edit.rule(join)
    return [each for each in edit.tracker.combatants.values() if each.number > joined]


async def players_characters(session: Session, viewer: Viewer) -> list[Character]:
    """Return those who have a sheet in this game, or were made in it and have joined a tracker."""
    table = viewer.as_table()
    here = await character_ids_in(session, viewer.game.id)
    joiners = await characters_for(session, table, sheet=TRACKER_ENTRIES.kind)
    sheeted = await SHEETS.characters(session, table)
    return list(dict.fromkeys([*sheeted, *(each for each in joiners if each.id in here)]))


async def add_combatants(
    edit: TrackerEdit,
    name: str,
    count: int | None = None,
    *,
    owner_id: int | None = None,
    hidden: bool = False,
    hide_hp: bool | None = None,
    **typed: Any,
) -> None:
    """A saved NPC's name brings its numbers. With no `count`, the name may hold one: "6 Goon"."""
    edit.viewer.require_referee("add to the tracker; players press Join")
    if hidden or hide_hp:
        edit.viewer.require_gm("hide things in the tracker")
    npcs = await saved_npcs(edit.session, edit.viewer)
    count, name = read_group(name, edit.dice, (npc.name for npc in npcs), count)
    is_meant, name = name != unquoted(name), unquoted(name)
    character = next((npc for npc in npcs if npc.name == name), None)
    if character is None and count == 1 and not hidden:
        players = await players_characters(edit.session, edit.viewer)
        theirs = [each for each in players if owner_id in (None, each.owner_id)]
        character = match(edit.viewer, name, theirs)
    is_made_up = is_meant or owner_id or typed.get("hp") or typed.get("speed") is not None
    if character is None and not is_made_up:
        is_plain = hide_hp is None and all(value is None for value in typed.values())
        ask_if_misspelt(edit, count, name, npcs, hidden=hidden, offers=is_plain)
    is_npc = owner_id is None and (character is None or character.is_npc)
    usual = NPC_HIT_POINTS.of(edit.viewer.game) if is_npc and edit.viewer.is_gm else False
    stats = (await stats_of(edit.session, character)).changed(**typed)
    if character and not character.is_npc:
        await write_numbers(edit, character, stats, typed)
    join = Join(character.name[:MAX_NAME] if character else name, stats, None, count, owner_id)
    join = replace(join, hidden=hidden, secrecy=SECRECIES[usual if hide_hp is None else hide_hp])
    _welcome(edit, await _add(edit, join, typed, character))


def ask_if_misspelt(
    edit: TrackerEdit,
    count: int,
    name: str,
    npcs: list[Character],
    *,
    hidden: bool,
    offers: bool = True,
) -> None:
    """Refuse a name that is nearly a saved creature's. With `offers`, one pick then adds either."""
    kinds = {name_key(each.kind) for each in edit.tracker.combatants.values()}
    meant, near = near_group(count, name, edit.dice, (npc.name for npc in npcs))
    if not near or name_key(name) in kinds:
        return
    question = f"No saved creature is called “{name}”. Did you mean {listed(list(near), 'or')}?"
    if not offers or edit.interaction.type == InteractionType.modal_submit:
        raise Refusal(f'{question} To add it as it is, put it in quotation marks: "{name}".')
    ids = {npc.name: npc.id for npc in npcs}
    options = [option(f"{meant} × {each}", f"{meant} {ids[each]}") for each in near]
    options.append(option(f"{count} × {name}, with no stats", f'{count} "{name[:MAX_NAME]}"'))
    raise RefusalWithControls(question, [[menu("Add…", _add_meant.id(hidden), options)]])


@action("initiative.add_meant")
async def _add_meant(interaction: Interaction, hidden: bool) -> None:
    count, _, name = chosen(interaction)[0].partition(" ")
    async with editing(interaction, TrackerEdit(opening=True), board.answer_in_place) as edit:
        edit.viewer.require_gm("use saved creatures")
        if name.isdecimal():
            name = (await open_character(edit.session, edit.viewer, int(name))).name
        await add_combatants(edit, name, int(count), hidden=hidden)


async def party_of(session: Session, viewer: Viewer) -> list[Member]:
    """Return the saved party, or else the game's characters."""
    if party := await PARTIES.get(session, viewer.game.id):
        return list(party.value.members)
    return [
        Member(each.name, await stats_of(session, each), each.owner_id, False, each.id)
        for each in await players_characters(session, viewer)
    ]


async def bring_party(edit: TrackerEdit) -> None:
    session, viewer, stored = edit.session, edit.viewer, edit.stored
    members = await party_of(session, viewer)
    if not members:
        raise Refusal("No player has a character in this game yet. Have them press Join.")
    if all(member.owner_user_id != viewer.user_id for member in members):
        viewer.require_referee("bring in a party that they are not in")
    await stored.read(session, (member.character_id for member in members))
    newcomers = []
    for member in members:
        character, owner_id = stored.characters.get(member.character_id or 0), member.owner_user_id
        own_id = character.id if character and not character.is_npc else None
        if not roster.player_in(edit.tracker, member.name, owner_id, own_id):
            join = Join(member.name, member.stats, owner_id=owner_id)
            newcomers += await _add(
                edit, replace(join, secrecy=SECRECIES[member.hp_hidden]), {}, character
            )
    if not newcomers:
        raise Refusal("The whole party is already in the order.")
    edit.what = "the party joining"
    edit.tell(f"The party joins: {listed([bold(each.name) for each in newcomers])}.")


async def save_party(session: Session, viewer: Viewer) -> Party:
    """Every player's combatant in the tracker."""
    tracker = (await current_fight(session, viewer)).tracker
    players = [it for it in tracker.seen() if it.owner_user_id is not None]
    if not players:
        raise Refusal("No player is in the order yet. Have them press Join first.")
    party = Party(
        tuple(
            Member(each.kind, each.stats, each.owner_user_id, each.is_secret, each.character_id)
            for each in players
        )
    )
    await PARTIES.put(session, viewer.game.id, party)
    return party


def _welcome(edit: TrackerEdit, newcomers: list[Combatant]) -> None:
    first = newcomers[0]
    who = first.label if len(newcomers) == 1 else f"{len(newcomers)} × {first.kind}"
    verb = "joins" if len(newcomers) == 1 else "join"
    late = ", from the next round" if edit.tracker.round.turn_of(first.number) is None else ""
    edit.what = f"{edit.what}, {who}" if edit.what.startswith("adding ") else f"adding {who}"
    edit.tell(f"{bold(who)} {verb}{late if len(newcomers) == 1 else ''}.", secret=first.hidden)
    if first.hidden:
        edit.receipt[-1] += " 🔒 Hidden: the table has been told nothing."


async def ways_to_join(session: Session, viewer: Viewer, stored: StoredFight) -> Reply | None:
    """Ready-made characters are for someone who has no sheet here, and no numbers saved."""
    played = await played_character(session, viewer)
    sheet = played and await sheet_of(session, viewer, played)
    entries = [await stats_of(session, each) for each in await saved_entries(session, viewer)]
    has_own = (sheet and not first_character.is_blank(sheet)) or any(stats.hp for stats in entries)
    return first_character.ways_in(stored, with_ready=not has_own)


async def offer_sheet(interaction: Interaction, edit: TrackerEdit, character: Character) -> None:
    if offer := first_character.sheet_offer(edit.stored, character):
        await whisper(interaction, offer)


@action(board_message.JOIN)
async def _press_join(interaction: Interaction, as_another: bool = False) -> None:
    async with reading(interaction) as (session, viewer):
        stored = await current_fight(session, viewer)
        played = await played_with_sheet(session, viewer)
        ways = None if as_another else await ways_to_join(session, viewer, stored)
    if played and not roster.player_in(stored.tracker, played.name, viewer.user_id, played.id):
        async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
            await join(edit, played.name)
        await offer_sheet(interaction, edit, played)
    elif ways:
        await whisper(interaction, ways)
    else:
        await first_character.ASK_NUMBERS.handler(interaction)


@first_character.ASK_NUMBERS.handled_by
async def _open_form(interaction: Interaction) -> None:
    async with reading(interaction) as (session, viewer):
        tracker = (await current_fight(session, viewer)).tracker
        absent = [
            each
            for each in await saved_entries(session, viewer)
            if not roster.player_in(tracker, each.name, viewer.user_id, each.id)
        ]
        newest = max(absent, key=lambda each: each.id, default=None)
        stats = await stats_of(session, newest)
    name = newest.name if newest else interaction.user.display_name
    rolled = tracker.mode.startswith("rolled")
    fields = [
        text_field("Name", "name", name, limit=MAX_NAME),
        text_field(
            f"Speed, added to {tracker.dice}" if rolled else "Speed",
            "speed",
            str(stats.speed or ""),
            hint="Dexterity, REF, or whatever your game has",
            limit=8,
            required=False,
        ),
        text_field("Hit points", "hp", stats.hp, hint="Optional", required=False),
    ]
    if rolled:
        hint = "Optional: your own dice, such as 2d6+1, or what you rolled"
        fields.append(text_field("Initiative roll", "roll", stats.roll, hint=hint, required=False))
    await show_form(interaction, "Join the order", _submit_form.id(rolled), *fields)


@first_character.PICK_HERO.handled_by
async def _pick_hero(interaction: Interaction) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_in_place) as edit:
        if (name := chosen(interaction)[0]) not in (e.name for e in roster.unclaimed(edit.tracker)):
            raise Refusal(f"Someone else plays {name} now.")
        await join(edit, name)


@first_character.PICK_READY.handled_by
async def _pick_ready(interaction: Interaction, character_id: int) -> None:
    async with editing(interaction, TrackerEdit(opening=True)) as edit:
        session, viewer, stored = edit.session, edit.viewer, edit.stored
        book, title = require_rulebook(stored.book, viewer), chosen(interaction)[0]
        if character_id:
            character = await open_controlled(session, viewer, character_id)
        else:
            character = await played_with_sheet(session, viewer) or await ensure_character(
                session, viewer, interaction.user.display_name
            )
        await stored.read(session, [character.id])
        if not first_character.is_blank(old := stored.sheet(character)):
            raise Refusal(
                f"{character.name} already has a sheet here. /character create makes another."
            )
        sheet = made(book, ready_sheet(book, title, character.name, edit.dice), edit.dice)
        stored.put_sheet(character, replace(sheet, conditions=old.conditions), edit.dice)
        await play_as(session, viewer, character)
        if character_id or stored.copies_of(character):
            edit.what, edit.show = f"giving {character.name} a sheet", True
            edit.tell(f"{bold(character.name)} now has a sheet.")
        else:
            _welcome(edit, await _add(edit, Join(character.name), {}, character))
    await update(interaction, f"{board.receipt(edit)}\n`/character show` is your card.")
    await board.post_apart(interaction, edit)


@action("initiative.joined")
async def _submit_form(interaction: Interaction, rolled: bool) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
        character = await join(
            edit,
            filled(interaction, "name"),
            speed=filled(interaction, "speed") or (None if edit.stored.book else 0),
            hp=filled(interaction, "hp"),
            roll=filled(interaction, "roll") if rolled else None,
        )
    await offer_sheet(interaction, edit, character)


@action(board_message.PARTY)
async def _party(interaction: Interaction) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
        await bring_party(edit)
