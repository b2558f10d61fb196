"""A character's gear as a card, and the changes that its controls and the commands share."""

from dataclasses import replace

from bot.cogs.gear import weapons
from bot.cogs.gear.firing import ask_shot, keep_on_sheet
from bot.core import colours
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import Control, button, menu, option
from bot.core.forms import number_field, optional_number
from bot.core.messages import Reply
from bot.core.replies import embed_of, show_form
from bot.core.text import bold, listed, plain
from bot.core.transactions import reading
from bot.play.character_panel import CharacterEdit, CharacterPanel, open_controlled, title_of
from bot.play.editing import editing
from bot.play.fights import load_fight
from bot.play.sheets import rulebook_of, sheet_of
from bot.play.telling import battery
from rules.kit import gear
from rules.kit.attacks import MAX_SKILL, MAX_SOAK
from rules.kit.gear import SUIT, Loadout
from rules.names import find_named
from rules.recaps import Happening, about
from storage.characters import Character
from storage.documents.sheets import Revised
from storage.engine.database import Session
from storage.features.character_sheets import SHEETS
from storage.features.gear import LOADOUTS
from storage.viewer import Viewer

_OTHER_THINGS = (
    "Pick one from the list. To read a grimoire, use /study start. For any other item, "
    "press Items on /character show."
)


class _GearPanel(CharacterPanel[Loadout]):
    async def card(
        self, session: Session, viewer: Viewer, character: Character, stored: Revised[Loadout]
    ) -> Reply:
        embed = embed_of(
            title_of(character),
            _lines(await _with_sheet(session, viewer, character, stored.value)),
            colours.SECRET if character.is_npc else colours.TABLE,
        )
        items = [option(name, name) for name in await weapons.item_names(session, viewer)]
        more = menu("Add gear…", _give.id(character.id, stored.revision), items)
        return Reply(embeds=[embed], rows=[_buttons(character, stored.value), [more]])


PANEL = _GearPanel(LOADOUTS)


def _blindness(loadout: Loadout) -> str:
    eyes = loadout.blind_eyes
    return "both eyes" if len(eyes) == len(gear.EYES) else f"the {listed(eyes)} eye"


def _lines(loadout: Loadout) -> list[str]:
    numbers = {"Skill": loadout.skill, "Toughness": loadout.toughness, "Armour": loadout.armour}
    lines = [" · ".join(f"{name} {'?' if it is None else it}" for name, it in numbers.items())]
    for carried in loadout.weapons:
        lines += [bold(carried.name), battery(carried), weapons.described(carried.weapon)]
    if loadout.suit == "intact":
        lines += [bold(SUIT), "Breathes in vacuum, water, gas and spores"]
    elif loadout.suit == "ruined":
        lines.append(f"~~{SUIT}~~ ruined")
    if loadout.blind_eyes:
        lines.append(f"🕶️ Blind in {_blindness(loadout)}")
    return [line for line in lines if line]


def _buttons(character: Character, loadout: Loadout) -> list[Control]:
    is_drained = any(it.charges < it.weapon.battery or it.spent_by_copies for it in loadout.weapons)
    offered = (
        (loadout.weapons, "Fire…", ask_shot),
        (is_drained, "Recharge", _recharge),
        (loadout.suit == "ruined", "Mend suit", _mend_suit),
        (loadout.blind_eyes, "Heal eyes", _heal_eyes),
        (True, "Stats…", _ask_stats),
    )
    return [
        button(label, does.id(character.id), "primary" if does is ask_shot else "secondary")
        for shown, label, does in offered
        if shown
    ]


async def give(edit: CharacterEdit[Loadout], typed: str) -> None:
    names = await weapons.item_names(edit.session, edit.viewer)
    name = find_named(typed, names, noun="ray gun or suit", hint=_OTHER_THINGS)
    by_name = {it.name: it for it in await weapons.weapons_for(edit.session, edit.viewer)}
    suited = replace(edit.value, suit="intact")
    given = suited if name == SUIT else gear.give(edit.value, by_name[name])
    edit.change(given, "handing out gear", f"🎒 {edit.name} gets: {plain(name)}.")
    if not edit.character.is_npc:
        edit.happenings = (Happening("loot", name, named=about(edit.character.owner_id)),)


def recharge(edit: CharacterEdit[Loadout], weapon: str = "", charges: int | None = None) -> None:
    news = "recharges" if charges is None else f"has a battery set to {charges}"
    edit.change(gear.recharge(edit.value, weapon, charges), "a recharge", f"🔋 {edit.name} {news}.")


async def set_stats(edit: CharacterEdit[Loadout], loadout: Loadout, **typed: int | None) -> None:
    """The numbers that were typed go on the character's sheet too."""
    stored, character = await load_fight(edit.session, edit.viewer.game), edit.character
    await stored.read(edit.session, [character.id])
    before = stored.pattern(character.id)
    keep_on_sheet(stored, character, edit.dice, **typed)
    news, sheet = f"📋 {edit.name}: {_lines(loadout)[0]}.", stored.pattern(character.id)
    if loadout == edit.value and sheet != before:
        edit.what, edit.news = "a change of stats", news
    else:
        edit.change(loadout, "a change of stats", news)
    if sheet and sheet != before:
        public = not character.is_npc
        await SHEETS.record(edit.session, edit.viewer, edit.what, {character: sheet}, public=public)


async def _with_sheet(
    session: Session, viewer: Viewer, character: Character, loadout: Loadout
) -> Loadout:
    book, sheet = await rulebook_of(session, viewer), await sheet_of(session, viewer, character)
    return gear.with_sheet(loadout, book, sheet) if book and sheet else loadout


@action("gear.give")
async def _give(interaction: Interaction, character_id: int, revision: int) -> None:
    await PANEL.require_current(interaction, character_id, revision)
    async with editing(interaction, CharacterEdit(PANEL, character_id, revision)) as edit:
        await give(edit, chosen(interaction)[0])


@action("gear.recharge")
async def _recharge(interaction: Interaction, character_id: int) -> None:
    async with editing(interaction, CharacterEdit(PANEL, character_id)) as edit:
        recharge(edit)


@action("gear.mend")
async def _mend_suit(interaction: Interaction, character_id: int) -> None:
    async with editing(interaction, CharacterEdit(PANEL, character_id)) as edit:
        edit.change(
            gear.mended(edit.value), "mending a suit", f"🧑‍🚀 {edit.name}'s suit is mended."
        )


@action("gear.heal")
async def _heal_eyes(interaction: Interaction, character_id: int) -> None:
    async with editing(interaction, CharacterEdit(PANEL, character_id)) as edit:
        healed = replace(edit.value, blind_eyes=())
        edit.change(healed, "healing eyes", f"👁️ {edit.name} can see again.")


@action("gear.ask_stats")
async def _ask_stats(interaction: Interaction, character_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        character = await open_controlled(session, viewer, character_id)
        stored = await LOADOUTS.load(session, viewer, character)
        loadout = await _with_sheet(session, viewer, character, stored.value)
    await show_form(
        interaction,
        "Stats",
        _set_stats.id(character_id, stored.revision),
        number_field("Shooting skill, out of 100", "skill", loadout.skill, required=False),
        number_field("Toughness", "toughness", loadout.toughness, required=False),
        number_field("Armour", "armour", loadout.armour, required=False),
    )


@action("gear.stats")
async def _set_stats(interaction: Interaction, character_id: int, revision: int = -1) -> None:
    """A form from an earlier release has no revision."""
    opened_at = None if revision < 0 else revision
    async with editing(interaction, CharacterEdit(PANEL, character_id, opened_at)) as edit:
        loadout = replace(
            edit.value,
            skill=optional_number(interaction, "skill", 1, MAX_SKILL),
            toughness=optional_number(interaction, "toughness", 0, MAX_SOAK),
            armour=optional_number(interaction, "armour", 0, MAX_SOAK) or 0,
        )
        await set_stats(edit, loadout, **{it: getattr(loadout, it) for it in gear.SHEET_STATS})
