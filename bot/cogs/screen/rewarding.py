"""Awarding experience and sharing out loot, in one form."""

from bot.cogs.initiative import AWARD, TrackerEdit, follow, tell_table
from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, menu_field, option, text_field
from bot.core.messages import Reply
from bot.core.replies import show_form, whisper
from bot.core.text import MESSAGE_LIMIT, bold, fit_lines, listed, mention, plain, width
from bot.core.transactions import here, reading
from bot.play.editing import editing
from bot.play.fights import load_fight
from bot.play.party import party_field, picked_party, require_party
from bot.play.sheets import require_rulebook
from rules.combat.state import Spoils
from rules.recaps import THE_PARTY, Happening
from rules.refusal import Refusal, placed
from rules.rulebooks.belongings import describe_item
from rules.rulebooks.model import Rulebook
from rules.rulebooks.rewards import Share, experience_of, level_earned, shares, with_share, worth_of
from rules.rulebooks.sheet import Sheet

_DEED = "award experience and loot"


@AWARD.handled_by
async def _ask(interaction: Interaction) -> None:
    async with reading(interaction) as (session, viewer):
        viewer.require_gm(_DEED)
        stored = await load_fight(session, viewer.game)
        book = require_rulebook(stored.book, viewer)
        party, spoils = await require_party(session, viewer), stored.tracker.spoils or Spoils()
        await stored.read(session, spoils.beaten_character_ids)
    beaten = filter(None, map(stored.pattern, spoils.beaten_character_ids))
    experience = spoils.experience + sum(worth_of(book, creature) for creature in beaten)
    carriers = [option(each.name, each.id) for each in party[:MENU_LIMIT]]
    await show_form(
        interaction,
        "Experience and loot",
        _award.id(),
        party_field("For whom? Everyone, if left blank", party, spoils.character_ids),
        text_field(
            "Experience to share",
            "experience",
            str(experience or ""),
            hint="900, or 300 each",
            limit=20,
            required=False,
        ),
        text_field(
            "Loot to share",
            "loot",
            hint=f"120 gold, 2d6 gems, silver ring to {party[0].name}",
            limit=1000,
            required=False,
            paragraph=True,
        ),
        menu_field("Who carries what will not divide", "carrier", carriers, required=False),
    )


@action("screen.award_given")
async def _award(interaction: Interaction) -> None:
    experience, loot, carrier = (
        filled(interaction, key) for key in ("experience", "loot", "carrier")
    )
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        session, viewer, stored = edit.session, edit.viewer, edit.stored
        viewer.require_gm(_DEED)
        book = require_rulebook(stored.book, viewer)
        party = await picked_party(interaction, session, viewer)
        ids = [str(each.id) for each in party]
        if carrier and carrier not in ids:
            raise Refusal("Whoever carries what will not divide must be one of those who share.")
        names, place = [each.name for each in party], ids.index(carrier) if carrier else 0
        parts = shares(book, names, experience, loot, place, edit.dice)
        if not any(share.experience or share.items for share in parts):
            raise Refusal("Give some loot, or at least 1 point of experience for each.")
        await stored.read(session, (each.id for each in party))
        lines, levels, pings = [], [], []
        for character, share in zip(party, parts, strict=True):
            with placed(character.name):
                sheet = with_share(book, stored.sheet(character), share)
            stored.put_sheet(character, sheet, edit.dice)
            lines += [_share_line(book, sheet, share)] * bool(share.experience or share.items)
            if share.experience and character.owner_id and (level := level_earned(book, sheet)):
                name, player = bold(character.name, 30), mention(character.owner_id)
                levels.append(f"⭐ {name} has earned level {level}! {player}")
                pings.append(character.owner_id)
        edit.tracker.spoils = None
        edit.what, edit.is_public = "awarding experience and loot", True
        edit.named_user_ids = tuple(character.owner_id for character in party)
        edit.happenings = _happenings(parts)
    ending = fit_lines(levels, MESSAGE_LIMIT // 2)
    news = fit_lines(["💰 The rewards:", *lines], MESSAGE_LIMIT - width(ending) - 1)
    if edit.table_channel_id != here(interaction):
        await whisper(interaction, f"The table has been told what {plain(listed(names[:5]))} got.")
    await tell_table(interaction, edit, Reply(f"{news}\n{ending}".strip(), pings=pings))
    await follow(interaction, edit)


def _share_line(book: Rulebook, sheet: Sheet, share: Share) -> str:
    gains = [f"{share.experience:,} XP (now {experience_of(book, sheet):,})"] * bool(
        share.experience
    )
    gains += (describe_item(book, item) for item in share.items)
    return f"{bold(sheet.name)}: {plain(', '.join(gains))}"


def _happenings(parts: list[Share]) -> tuple[Happening, ...]:
    """The loot is the party's, since only all of it together is an amount that was given."""
    loot = [
        Happening("loot", item.name, item.count, named=THE_PARTY)
        for share in parts
        for item in share.unchanged
    ]
    each = parts[0].experience
    note = Happening("note", f"{each:,} XP each was awarded.", named=THE_PARTY)
    return (*loot, *[note] * bool(each))
