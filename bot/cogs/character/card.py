"""A character's card: everything about them in this game."""

from collections.abc import Collection
from dataclasses import replace

from bot.cogs.character.acting import repertoire
from bot.cogs.initiative import family_of, handle_of
from bot.core import colours
from bot.core.actions import Action as Control
from bot.core.controls import MENU_LIMIT, ROW_LENGTH, Row, button, menu, menu_pages, option
from bot.core.messages import Reply
from bot.core.replies import embed_of
from bot.core.text import bold, clip, plain
from bot.play.character_panel import title_of
from bot.play.targets import cast_of
from bot.play.telling import is_worth_counting, with_length
from rules.combat.asking import is_offer, standing_answer
from rules.combat.conditions import longest
from rules.combat.fight import Fight
from rules.combat.state import Combatant
from rules.kit.gear import Loadout, items_of
from rules.rulebooks.action_text import describe_action
from rules.rulebooks.characters import worked_out
from rules.rulebooks.defences import is_understood
from rules.rulebooks.library import entries_of
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import Action, Sheet, StandingAnswer, stat_key
from storage.characters import Character, sheet_kinds
from storage.engine.database import Session
from storage.features.fighters import CAREERS
from storage.viewer import Viewer

# Their handlers draw the card again, so they are in modules that import this one.
USE: Control[[int, str]] = Control("character.use")
PICK: Control[[int, str]] = Control("character.pick")
EDIT: Control[[int]] = Control("character.edit")
THINGS: Control[[int]] = Control("character.things")
REST: Control[[int]] = Control("character.rest")
PLAY: Control[[int]] = Control("character.play")
OFFERS: Control[[int]] = Control("character.offers")
OPEN: Control[[int, str]] = Control("character.open")

THE_REST = "more"
"""The pick in a full menu that brings what it has no room for."""
OTHER_SHEETS = ("fighter", "hero", "gunfighter", "gear")


async def card_of(session: Session, viewer: Viewer, character: Character, text: str = "") -> Reply:
    cast = await cast_of(session, viewer)
    stored, bodies = cast.stored, await cast.bodies_of(character)
    who, sheet = bodies[0], stored.sheet(character)
    gear = _gear(stored.armoury.in_hand(stored.fight, who))
    lines = [_state(stored.fight, body, viewer, named=len(bodies) > 1) for body in bodies[:10]]
    lines += _lines(sheet, stored.fight.book, who.tracks)
    if gear:
        lines.append(f"🔫 {plain(', '.join(gear))}")
    if momentum := stored.momentum(who):
        lines.append(f"🔥 Momentum {momentum}")
    career = await CAREERS.get(session, viewer.game.id, character.id)
    if career and career.value.hand:
        lines.append(f"✋ Hand: {career.value.hand}")
    if sheet.notes and viewer.controls(character.owner_id):
        lines.append(plain(clip(sheet.notes, 800)))
    lines += library_lines(who)
    shown = [clip(it, 1200) for it in lines if it] or ["No sheet in this game yet. Press **Edit**."]
    embed = embed_of(
        title_of(character), shown, colours.SECRET if character.is_npc else colours.TABLE
    )
    embed.set_footer(
        text=f"Rulebook: {stored.book.name}" if stored.book else "The GM has yet to pick a rulebook"
    )
    if not viewer.controls(character.owner_id):
        return Reply(text, [embed])
    kinds = set(await sheet_kinds(session, character)) | ({"gear"} if gear else set())
    others = [button(it.title(), OPEN.id(character.id, it)) for it in OTHER_SHEETS if it in kinds]
    rows = [*_action_rows(stored.fight, who, character), _own_row(viewer, who, character), others]
    return Reply(text, [embed], rows)


def _state(fight: Fight, who: Combatant, viewer: Viewer, *, named: bool) -> str:
    parts, first = [plain(who.label)] * named, who.profile.first_track
    if viewer.is_gm or who.is_open:
        parts += [
            f"{bold(name.replace('_', ' '))} {track}"
            for name, track in sorted(
                who.tracks_in_force.items(), key=lambda pair: pair[0] != first
            )
            if is_worth_counting(who, name)
        ]
        parts += [f"+{who.temporary} temporary"] * bool(who.temporary)
    parts += ["**Down**"] * who.is_down
    for name, left in longest(fight, who).items():
        parts.append(plain(with_length(name, left)))
    return " · ".join(parts)


def _lines(sheet: Sheet, book: Rulebook, tracks: Collection[str]) -> list[str]:
    shown = set(map(stat_key, tracks))
    stats = (
        f"{name.replace('_', ' ')} {text}"
        for name, text in sheet.stats.items()
        if stat_key(name) not in shown
    )
    lines = [plain(" · ".join(stats))]
    for field in ("resists", "immune", "vulnerable"):
        if listed := getattr(sheet, field):
            noted = (text + " (a note only)" * (not is_understood(text, book)) for text in listed)
            lines.append(f"{field.title()}: {plain(', '.join(noted))}")
    if sheet.traits:
        lines.append(f"Has: {plain(', '.join(sheet.traits))}")
    lines += [f"📌 {plain(clip(reminder, 200))}" for reminder in sheet.reminders]
    lines += [_action_line(action, sheet, book) for action in sheet.actions]
    lines += [f"🔁 **Routine** {plain(', '.join(routine))}" for routine in sheet.routines]
    if sheet.items:
        lines.append(f"🎒 {plain(', '.join(map(str, sheet.items)))}")
    return lines


def library_lines(who: Combatant) -> list[str]:
    """Say what each action from the library does, with its owner's numbers written in.

    An entry with no action has only its note.
    """
    build = who.profile.build
    own = {action.name for action in build.written.actions}
    firsts = {move.name: move for move in reversed((*build.moves, *build.triggers))}
    actions = [
        _action_line(worked_out(build.book, move.action, build.sheet), build.sheet, build.book)
        for name, move in reversed(firsts.items())
        if name not in own
    ]
    entries = entries_of(build.book, build.written.traits)
    noted = (entry for entry in entries if entry.note and not entry.actions)
    return [*actions, *(f"📝 {bold(entry.name)} {plain(entry.note)}" for entry in noted)]


def _action_line(action: Action, sheet: Sheet, book: Rulebook) -> str:
    """A trigger's note is here, since any other action's is told when it is used."""
    words = action.wording or describe_action(_with_half(action, book), sheet)
    note = f" 📝 {plain(action.note)}" if action.note and action.trigger else ""
    return f"{'⚙️' if action.trigger else '⚔️'} {bold(action.name)} {plain(words)}{note}"


def _with_half(action: Action, book: Rulebook) -> Action:
    """Write in whether a save halves the damage, where the sheet leaves that to the rulebook."""
    kind, follow_up = book.kinds.get(stat_key(action.kind)), action.follow_up
    if kind and "half" in kind.takes and action.values.get("damage", "0") != "0":
        usual = {} if "half" in action.values else {"half": str(kind.takes["half"].formula)}
        action = replace(action, values=action.values | usual)
    return replace(action, follow_up=follow_up and _with_half(follow_up, book))


def _gear(loadout: Loadout) -> list[str]:
    weapons = [
        f"{it.name} {it.charges}/{it.weapon.battery}" if it.weapon.battery else it.name
        for it in loadout.weapons
    ]
    return weapons + items_of(loadout)[len(weapons) :]


def offers_of(who: Combatant) -> dict[str, StandingAnswer]:
    """Return each offer that can be made to someone as they now are, with their answer to it."""
    moves = (move for listed in who.profile.triggers.values() for move in listed)
    return {move.name: standing_answer(who, move) for move in moves if is_offer(move)}


def further_rows(fight: Fight, who: Combatant, character_id: int, *, checks: bool) -> list[Row]:
    """Return menus of the actions, or the checks, that the card has no room for."""
    names = _names(fight, who)[2 if checks else 1][MENU_LIMIT - 1 :]
    pages = menu_pages([option(name, handle_of(name)) for name in names])
    return [
        [menu(f"From {listed[0].label}…", PICK.id(character_id, str(place)), listed)]
        for place, listed in enumerate(pages)
    ]


def _own_row(viewer: Viewer, who: Combatant, character: Character) -> Row:
    actions = {"Edit": EDIT, "Items": THINGS, "Rest": REST}
    if offers_of(who):
        actions["Offers"] = OFFERS
    if character.owner_id == viewer.user_id:
        actions["Play as"] = PLAY
    return [button(label, it.id(character.id)) for label, it in actions.items()]


def _names(fight: Fight, who: Combatant) -> tuple[list[str], list[str], list[str]]:
    """Return the actions that get a button, the others, and the checks. A spell comes once."""
    actions: dict[str, str] = {}
    checks, common = [], [move.label for move in who.profile.build.common]
    for name, moves in repertoire(fight, who).items():
        if moves[0].is_check and not moves[0].action.aim:
            checks.append(name)
        else:
            actions.setdefault(family_of(moves), name)
    names = list(actions.values())
    first = [name for name in names[:ROW_LENGTH] if name not in common]
    return first, names[len(first) :], checks


def _action_rows(fight: Fight, who: Combatant, character: Character) -> list[Row]:
    first, others, checks = _names(fight, who)
    rows: list[Row] = [
        [button(name, USE.id(character.id, handle_of(name)), "primary") for name in first]
    ]
    menus = {"More actions…": others, "Check…": checks}
    for prompt, names in menus.items():
        options = [option(name, handle_of(name)) for name in names]
        if len(options) > MENU_LIMIT:
            options[MENU_LIMIT - 1 :] = [option("More…", THE_REST)]
        if options:
            rows.append([menu(prompt, PICK.id(character.id, prompt[0]), options)])
    return rows
