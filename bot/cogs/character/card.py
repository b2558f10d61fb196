"""A character's card: everything about them in this game."""

import re
from dataclasses import replace

from bot.cogs.character.acting import repertoire
from bot.cogs.initiative import family_of, handle_of
from bot.core import colours
from bot.core.actions import Action as Control
from bot.core.controls import (
    MENU_LIMIT,
    MOST_ROWS,
    ROW_LENGTH,
    Row,
    button,
    in_rows,
    menu,
    menu_pages,
    option,
)
from bot.core.controls import Control as Button
from bot.core.messages import Reply
from bot.core.replies import embed_of
from bot.core.text import bold, clip, plain
from bot.play.character_panel import title_of
from bot.play.sheets import played_character
from bot.play.targets import Cast, cast_of
from bot.play.telling import is_worth_counting, with_length
from rules.combat.asking import is_offer, standing_answer
from rules.combat.conditions import longest
from rules.combat.fight import Fight
from rules.combat.state import Combatant
from rules.kit.gear import Loadout, items_of
from rules.rulebooks.action_text import describe_action
from rules.rulebooks.belongings import describe_item
from rules.rulebooks.characters import stat_texts, worked_out
from rules.rulebooks.checks import is_plain_save
from rules.rulebooks.consumables import usable_items
from rules.rulebooks.defences import is_understood
from rules.rulebooks.library import entries_of, expanded
from rules.rulebooks.model import Rulebook
from rules.rulebooks.rewards import (
    EXPERIENCE,
    NEXT_LEVEL,
    experience_of,
    level_earned,
    next_level_at,
)
from rules.rulebooks.sheet import Action, Sheet, StandingAnswer, look_up, stat_key
from storage.characters import Character, sheet_kinds
from storage.engine.database import Session
from storage.features.fighters import CAREERS
from storage.viewer import Viewer

# Their handlers draw the card again, so they are in modules that import this one.
USE: Control[[int, str]] = Control("character.use")
PICK: Control[[int, str]] = Control("character.pick")
EDIT: Control[[int]] = Control("character.edit")
CHANGE: Control[[int]] = Control("character.change")
MORE: Control[[int]] = Control("character.more")
THINGS: Control[[int]] = Control("character.things")
REST: Control[[int]] = Control("character.rest")
PLAY: Control[[int]] = Control("character.play")
OFFERS: Control[[int]] = Control("character.offers")
OPEN: Control[[int, str]] = Control("character.open")

THE_REST = "more"
"""The pick in a full menu that brings what it has no room for."""
_TILT = re.compile(r", tilt (0|-?1)(?=[,;]|$)")
_TILTS = {"0": "", "1": ", with advantage", "-1": ", with disadvantage"}
OTHER_SHEETS = ("fighter", "hero", "gunfighter", "gear")


async def card_of(
    session: Session,
    viewer: Viewer,
    character: Character,
    text: str = "",
    extra: Row = (),
    extra_menu: Row = (),
) -> Reply:
    """`extra` buttons go before its own, and an `extra_menu` after as many of its own as fit."""
    cast = await cast_of(session, viewer)
    stored, bodies = cast.stored, await cast.bodies_of(character)
    who, sheet = bodies[0], stored.sheet(character)
    gear = _gear(stored.armoury.in_hand(stored.fight, who))
    lines = [_state(stored.fight, body, viewer, named=len(bodies) > 1) for body in bodies[:10]]
    lines += _lines(sheet, stored.fight.book, who)
    if not character.is_npc:
        lines.insert(len(bodies[:10]), _experience(sheet, stored.fight.book))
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
    rows = _action_rows(stored.fight, who, character)
    if extra_menu:
        rows = [*rows[: MOST_ROWS - 2], extra_menu]
    buttons, room = [*extra, *await own_buttons(cast, who, character)], MOST_ROWS - len(rows)
    if len(buttons) > room * ROW_LENGTH:
        buttons[room * ROW_LENGTH - 1 :] = [button("More…", MORE.id(character.id))]
    return Reply(text, [embed], [*rows, *in_rows(buttons)])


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


def _experience(sheet: Sheet, book: Rulebook) -> str:
    if level := level_earned(book, sheet):
        return f"⭐ Level {level} is earned. **Change** sets the new level and numbers."
    lacking = next_level_at(book, sheet) - experience_of(book, sheet)
    is_counted = lacking > 0 and look_up(sheet.stats, EXPERIENCE) is not None
    return f"{lacking:,} XP to the next level" if is_counted else ""


def _stat(written: str, in_play: str) -> str:
    """A formula shows as its value, and a number with what a feature such as Defense adds."""
    if written[0].isalpha():
        return in_play
    is_raised = written.isdecimal() and in_play.isdecimal() and int(written) != int(in_play)
    return f"{in_play} ({written} before features)" if is_raised else written


def _lines(sheet: Sheet, book: Rulebook, who: Combatant) -> list[str]:
    shown = set(map(stat_key, (*who.tracks, NEXT_LEVEL)))
    worked = _worked_actions(who)
    actions = [worked.get(action.name, action) for action in sheet.actions]
    sums = stat_texts(book, expanded(book, replace(sheet, conditions=())))
    stats = (
        f"{name.replace('_', ' ')} {_stat(text, sums.get(name, text))}"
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
    lines += [_action_line(action, sheet, book) for action in actions]
    lines += [f"🔁 **Routine** {plain(', '.join(routine))}" for routine in sheet.routines]
    if sheet.items:
        lines.append(f"🎒 {plain(', '.join(describe_item(book, item) for item in sheet.items))}")
    if usable := usable_items(book, sheet):
        lines.append(f"🧪 `/action` uses one of these: {plain(', '.join(usable))}")
    return lines


def library_lines(who: Combatant) -> list[str]:
    """Say what each action from the library does, with its owner's numbers written in.

    An entry with no action has only its note.
    """
    build = who.profile.build
    own = {action.name for action in build.written.actions}
    actions = [
        _action_line(action, build.sheet, build.book)
        for name, action in _worked_actions(who).items()
        if name not in own
    ]
    entries = entries_of(build.book, build.written.traits)
    noted = (entry for entry in entries if entry.note and not entry.actions)
    return [*actions, *(f"📝 {bold(entry.name)} {plain(entry.note)}" for entry in noted)]


def _worked_actions(who: Combatant) -> dict[str, Action]:
    """Return each action by name, with its owner's numbers written in."""
    build = who.profile.build
    firsts = {move.name: move for move in reversed((*build.moves, *build.triggers))}
    return {
        name: worked_out(build.book, move.action, build.sheet)
        for name, move in reversed(firsts.items())
    }


def _action_line(action: Action, sheet: Sheet, book: Rulebook) -> str:
    """A trigger's note is here, since any other action's is told when it is used."""
    words = action.wording or describe_action(_with_half(action, book), sheet)
    words = _TILT.sub(lambda tilt: _TILTS[tilt[1]], words)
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


def further_rows(fight: Fight, who: Combatant, character_id: int, initial: str) -> list[Row]:
    """Return what the menu whose prompt starts with this letter has no room for."""
    menus = _names(fight, who)[1]
    names = next(menus[prompt] for prompt in menus if prompt[0] == initial)[MENU_LIMIT - 1 :]
    pages = menu_pages([option(name, handle_of(name)) for name in names])
    return [
        [menu(f"From {listed[0].label}…", PICK.id(character_id, str(place)), listed)]
        for place, listed in enumerate(pages)
    ]


async def own_buttons(cast: Cast, who: Combatant, character: Character) -> list[Button]:
    """Return the buttons that are no action, with the most used first."""
    actions = {"Edit": EDIT, "Change": CHANGE, "Items": THINGS, "Rest": REST}
    if offers_of(who):
        actions["Offers"] = OFFERS
    is_theirs = character.owner_id == cast.viewer.user_id
    if is_theirs and await played_character(cast.session, cast.viewer) != character:
        actions["Play as"] = PLAY
    kinds = set(await sheet_kinds(cast.session, character))
    kinds |= {"gear"} if _gear(cast.stored.armoury.in_hand(cast.stored.fight, who)) else set()
    return [
        *(button(label, control.id(character.id)) for label, control in actions.items()),
        *(
            button(kind.title(), OPEN.id(character.id, kind))
            for kind in OTHER_SHEETS
            if kind in kinds
        ),
    ]


def _names(fight: Fight, who: Combatant) -> tuple[list[str], dict[str, list[str]]]:
    """Return the actions that get a button, and what each menu lists. A spell comes once."""
    actions: dict[str, str] = {}
    checks: list[str] = []
    saves: list[str] = []
    common = [move.label for move in who.profile.build.common]
    for name, moves in repertoire(fight, who).items():
        if is_plain_save(moves[0].action):
            saves.append(name)
        elif moves[0].is_check and not moves[0].action.aim:
            checks.append(name)
        else:
            actions.setdefault(family_of(moves), name)
    names = list(actions.values())
    first = [name for name in names[:ROW_LENGTH] if name not in common]
    return first, {"More actions…": names[len(first) :], "Check…": checks, "Save…": saves}


def _action_rows(fight: Fight, who: Combatant, character: Character) -> list[Row]:
    first, menus = _names(fight, who)
    buttons = [button(name, USE.id(character.id, handle_of(name)), "primary") for name in first]
    rows: list[Row] = [buttons] if buttons else []
    for prompt, names in menus.items():
        options = [option(name, handle_of(name)) for name in names]
        if len(options) > MENU_LIMIT:
            options[MENU_LIMIT - 1 :] = [option("More…", THE_REST)]
        if options:
            rows.append([menu(prompt, PICK.id(character.id, prompt[0]), options)])
    return rows
