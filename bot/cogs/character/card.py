"""A character's card: everything about them in this game."""

from bot.cogs.initiative import actions_and_checks, handle_of
from bot.core import colours
from bot.core.actions import Action
from bot.core.controls import MENU_LIMIT, ROW_LENGTH, Row, button, menu, option
from bot.core.replies import Reply, embed_of
from bot.core.text import bold, clip, plain
from bot.play.character_panel import title_of
from bot.play.participants import Participant, Participants
from rules.kit.gear import Loadout, items_of
from rules.rulebooks.model import CHECK
from rules.rulebooks.sheet import Sheet
from rules.rulebooks.sheet_text import describe_action
from storage.characters import Character, sheet_kinds
from storage.engine.database import Session
from storage.features.fighters import CAREERS
from storage.viewer import Viewer

# Their handlers draw the card again, so they are in modules that import this one.
USE: Action[[int, str]] = Action("character.use")
PICK: Action[[int, str]] = Action("character.pick")
EDIT: Action[[int]] = Action("character.edit")
THINGS: Action[[int]] = Action("character.things")
REST: Action[[int]] = Action("character.rest")
PLAY: Action[[int]] = Action("character.play")
OPEN: Action[[int, str]] = Action("character.open")

OTHER_SHEETS = ("fighter", "hero", "gunfighter", "gear")


async def card_of(session: Session, viewer: Viewer, character: Character, text: str = "") -> Reply:
    people = await Participants.load(session, viewer.game)
    who = await people.with_character(session, character)
    sheet, gear = people.sheet(who), _gear(people.loadout(who))
    lines = []
    if viewer.is_gm or not (who.combatant and who.combatant.hp_hidden):
        lines.append(" · ".join(f"{bold(name)} {it}" for name, it in sheet.tracks.items()))
    if people.is_down(who):
        lines.append("**Down**")
    lines += _lines(sheet)
    if gear:
        lines.append(f"🔫 {plain(', '.join(gear))}")
    if momentum := people.momentum(who):
        lines.append(f"🔥 Momentum {momentum}")
    career = await CAREERS.get(session, viewer.game.id, character.id)
    if career and career.value.hand:
        lines.append(f"✋ Hand: {career.value.hand}")
    if sheet.notes and viewer.controls(character.owner_id):
        lines.append(plain(clip(sheet.notes, 800)))
    shown = [clip(it, 1200) for it in lines if it] or ["No sheet in this game yet. Press **Edit**."]
    embed = embed_of(
        title_of(character), shown, colours.SECRET if character.is_npc else colours.TABLE
    )
    embed.set_footer(
        text=f"Rulebook: {people.book.name}" if people.book else "The GM has yet to pick a rulebook"
    )
    if not viewer.controls(character.owner_id):
        return Reply(text, [embed])
    kinds = set(await sheet_kinds(session, character)) | ({"gear"} if gear else set())
    others = [button(it.title(), OPEN.id(character.id, it)) for it in OTHER_SHEETS if it in kinds]
    rows = [*_action_rows(people, who, character), _own_row(viewer, character), others]
    return Reply(text, [embed], rows)


def _lines(sheet: Sheet) -> list[str]:
    lines = [f"+{sheet.temporary} temporary"] if sheet.temporary else []
    stats = (f"{name.replace('_', ' ')} {it}" for name, it in sheet.stats.items())
    lines.append(plain(" · ".join(stats)))
    for field in ("conditions", "resists", "immune", "vulnerable"):
        if listed := getattr(sheet, field):
            lines.append(f"{field.title()}: {plain(', '.join(listed))}")
    lines += [f"⚔️ {bold(it.name)} {plain(describe_action(it))}" for it in sheet.actions]
    if sheet.items:
        lines.append(f"🎒 {plain(', '.join(map(str, sheet.items)))}")
    return lines


def _gear(loadout: Loadout) -> list[str]:
    weapons = [
        f"{it.name} {it.charges}/{it.weapon.battery}" if it.weapon.battery else it.name
        for it in loadout.weapons
    ]
    return weapons + items_of(loadout)[len(weapons) :]


def _own_row(viewer: Viewer, character: Character) -> Row:
    actions = {"Edit": EDIT, "Items": THINGS, "Rest": REST}
    if character.owner_id == viewer.user_id:
        actions["Play as"] = PLAY
    return [button(label, it.id(character.id)) for label, it in actions.items()]


def _action_rows(people: Participants, who: Participant, character: Character) -> list[Row]:
    every = actions_and_checks(people, who)
    actions = [it for it in every if it.kind != CHECK]
    rows: list[Row] = [
        [
            button(it.name, USE.id(character.id, handle_of(it.name)), "primary")
            for it in actions[:ROW_LENGTH]
        ]
    ]
    for prompt, listed in (
        ("More actions…", actions[ROW_LENGTH:]),
        ("Check…", [it for it in every if it.kind == CHECK]),
    ):
        options = {handle_of(it.name): it.name for it in listed[:MENU_LIMIT]}
        if options:
            rows.append(
                [
                    menu(
                        prompt,
                        PICK.id(character.id, prompt[0]),
                        [option(name, it) for it, name in options.items()],
                    )
                ]
            )
    return rows
