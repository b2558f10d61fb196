"""The GM's private cards: the whole mystery, a lead, a clue, the warnings and the way forward."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import discord

from bot.cogs.mystery import buttons, handouts
from bot.cogs.mystery.buttons import Page
from bot.cogs.mystery.rendering import (
    EMOJI,
    arrow_to,
    embed,
    lead_menus,
    named,
    one_page,
    privately,
    room_beside,
)
from bot.cogs.mystery.webs import drawn, whole_web
from bot.core import colours
from bot.core.actions import chosen
from bot.core.base import Interaction
from bot.core.controls import Control, Row, button, menu, option, page_buttons, page_count
from bot.core.messages import Reply
from bot.core.text import bold, clip, counted, listed, plain
from bot.core.transactions import reading
from rules.mystery.model import Clue, Lead, Mystery
from rules.mystery.play import weak_spots, within_reach
from storage.features.handouts import load_picture
from storage.features.mysteries import Case, open_case

_WARNINGS_IN_OVERVIEW = 3
_CLUES_IN_REACH_A_PAGE = 6


async def show(
    interaction: Interaction, case: Case, page: Page, number: int = 0, *, receipt: str = ""
) -> None:
    """A lead or clue that is gone gives way to the overview."""
    mystery = case.value
    lead = next((lead for lead in mystery.leads if lead.id == number), None)
    clue = next((clue for clue in mystery.clues if clue.id == number), None)
    if page == "lead" and lead:
        card = _lead_card(case, lead)
    elif page == "clue" and clue:
        async with interaction.client.database.read() as session:
            picture = await load_picture(session, case.id, clue.picture)
        card = _clue_card(case, clue, picture)
    elif page == "web":
        card = await _web_card(case, lead)
    else:
        lists = {"list": _list_card, "warnings": _warnings_card, "stuck": _stuck_card}
        card = lists[page](case, number) if page in lists else _overview_card(case)
    await privately(interaction, replace(card, text=plain(receipt) or card.text))


async def look(interaction: Interaction, case_id: int, page: Page, number: int) -> None:
    async with reading(interaction) as (session, viewer):
        case = await open_case(session, viewer, case_id)
    await show(interaction, case, page, number)


buttons.LOOK.handled_by(look)


@buttons.PICK.handled_by
async def _pick(interaction: Interaction, case_id: int, page: Page, _start: int) -> None:
    await look(interaction, case_id, page, int(chosen(interaction)[0]))


def _overview_card(case: Case) -> Reply:
    mystery = case.value
    lines = [plain(mystery.premise), "\n**What is really going on**"]
    lines.append(plain(mystery.truth) or "Note it under **Story**.")
    if not mystery.leads:
        lines.append("\nAdd the people, places and things that matter with **Add lead**.")
    warnings = list(_warnings(mystery))
    lines += ["", *warnings[:_WARNINGS_IN_OVERVIEW]]
    card = embed(f"🔎 {case.name}", lines, colours.SECRET)
    leads, clues = counted(len(mystery.leads), "lead"), counted(len(mystery.clues), "clue")
    known, found = len(mystery.known_ids()), len(mystery.found_clues())
    card.set_footer(
        text=f"The party has {known} of {leads} and {found} of {clues}."
        if mystery.begun
        else f"{leads} and {clues}. The players see nothing until you begin."
    )
    views = [
        _to(case, "Web", "web"),
        _to(case, "List", "list"),
        _to(case, f"Warnings ({len(warnings)})", "warnings"),
        _to(case, "Stuck?", "stuck"),
    ]
    changes = [
        button("Add lead", buttons.EDIT_LEAD.id(case.id, 0)),
        button("Story", buttons.EDIT_STORY.id(case.id)),
        _undo(case, "desk", 0),
    ]
    if not mystery.begun:
        changes.insert(0, button("Begin", buttons.BEGIN.id(case.id), "success"))
    return Reply(embeds=[card], rows=[*_lead_menus(case), views, changes])


def _lead_card(case: Case, lead: Lead) -> Reply:
    mystery, clues = case.value, case.value.clues_at(lead.id)
    length = 2200 // max(1, len(clues))
    lines = [plain(lead.description), f"🔒 {plain(lead.notes)}" if lead.notes else ""]
    card = embed(
        f"{EMOJI[lead.kind]} {lead.name}", lines, colours.SECRET, above=case.name, limit=1800
    )
    known = lead.id in mystery.known_ids()
    state = "The party knows of it" if mystery.begun else "The party will start with it"
    sources = list(dict.fromkeys(mystery.lead(it.at).name for it in mystery.clues_to(lead.id)))
    ways = f"Pointed to from {listed(sources)}." if sources else "No clue points to it."
    card.set_footer(text=clip(f"{state if known else 'Not found yet'}. {ways}", 300))
    lines = [_clue_line(mystery, clue, length) for clue in clues] or ["None yet."]
    listing = embed("Clues here", lines, colours.SECRET, limit=3400)

    unfound = [clue for clue in clues if not clue.found]
    looking = buttons.PICK.id(case.id, "clue", 0)
    controls = [
        button("Draw a clue", buttons.DRAW.id(case.id, lead.id), "primary", emoji="🎲"),
        button("Add clue", buttons.EDIT_CLUE.id(case.id, 0, lead.id)),
        button("Edit", buttons.EDIT_LEAD.id(case.id, lead.id)),
    ]
    if not known or (lead.revealed and mystery.begun):
        label = "Hide lead" if known else "Reveal lead"
        controls.append(button(label, buttons.SET_KNOWN.id(case.id, lead.id, not known)))
    rows = [
        _reveal_menu(case, unfound, "lead", lead.id),
        _clue_menu(case, "Read or edit a clue", looking, clues),
        controls,
        [
            _to(case, "Back", "desk"),
            _to(case, "Web", "web", lead.id),
            _undo(case, "lead", lead.id),
            button("Delete", buttons.DELETE_LEAD.id(case.id, lead.id), "danger"),
        ],
    ]
    return Reply(embeds=[card, listing], rows=rows)


def _clue_card(case: Case, clue: Clue, picture: bytes | None) -> Reply:
    mystery = case.value
    embeds, uploads = handouts.shown(clue.handout, clue.picture, picture)
    card = embed(
        f"A clue · {mystery.lead(clue.at).name}",
        [plain(clue.text), arrow_to(map(mystery.lead, clue.points_to)).strip()],
        colours.SECRET,
        above=case.name,
        limit=room_beside(embeds),
    )
    card.set_footer(text=f"Found, as clue {clue.found}." if clue.found else "Not found yet.")
    flip = buttons.SET_FOUND.id(case.id, clue.id, not clue.found)
    changes = [
        button("Take back", flip) if clue.found else button("Reveal", flip, "success"),
        button("Edit", buttons.EDIT_CLUE.id(case.id, clue.id, clue.at)),
    ]
    if clue.picture:
        changes.append(button("Remove picture", buttons.REMOVE_PICTURE.id(case.id, clue.id)))
    others = [
        _to(case, "Back", "lead", clue.at),
        _undo(case, "clue", clue.id),
        button("Delete", buttons.DELETE_CLUE.id(case.id, clue.id), "danger"),
    ]
    return Reply(embeds=[card, *embeds], rows=[changes, others], uploads=uploads)


async def _web_card(case: Case, around: Lead | None) -> Reply:
    web = whole_web(case.name, case.value)
    pictures = await drawn(web.around(around.name) if around else web)
    controls = [_to(case, "Back", "desk")]
    if around:
        controls = [_to(case, "Back", "lead", around.id), _to(case, "Whole web", "web")]
    rows = [*_lead_menus(case, "web"), controls]
    # Outside an embed, Discord shows a picture larger.
    return Reply("" if pictures else "There are no leads yet.", rows=rows, uploads=pictures)


def _list_card(case: Case, page: int) -> Reply:
    mystery, known, lines = case.value, case.value.known_ids(), []
    for lead in mystery.leads:
        clues = [_clue_line(mystery, clue) for clue in mystery.clues_at(lead.id)]
        heading = f"\n{named(lead)}" + ("" if lead.id in known else " · not found")
        lines += ["\n".join([heading, *clues[:1]]), *clues[1:]]
    return _paged(case, "Everything", lines or ["There are no leads yet."], "list", page)


def _warnings_card(case: Case, page: int) -> Reply:
    lines = list(_warnings(case.value))
    advice = "Add or draw a clue that points there, at a lead that the party can reach.\n"
    fine = "None: every lead that is still to be found has two clues or more leading to it."
    return _paged(case, "Warnings", [advice, *lines] if lines else [fine], "warnings", page)


def _warnings(mystery: Mystery) -> Iterator[str]:
    spots = weak_spots(mystery)
    if mystery.leads and not mystery.known_ids():
        yield "⛔ The party has nowhere to start. Edit a lead, and make it known from the start."
    for lead in spots.no_clue:
        yield f"⛔ Nothing points to {bold(lead.name)}."
    for lead in spots.cut_off:
        yield f"⛔ The party cannot reach any clue to {bold(lead.name)}."
    for lead, clue in spots.one_clue:
        yield f"⚠️ {bold(lead.name)} hangs on one clue, at {bold(mystery.lead(clue.at).name)}."


def _stuck_card(case: Case, page: int) -> Reply:
    mystery, known, clues = case.value, case.value.known_ids(), within_reach(case.value)
    pages = page_count(len(clues), _CLUES_IN_REACH_A_PAGE)
    page = min(page, pages - 1)
    clues = clues[page * _CLUES_IN_REACH_A_PAGE :][:_CLUES_IN_REACH_A_PAGE]
    lines = [
        f"{named(mystery.lead(clue.at))}: {plain(clip(clue.text, 200))}"
        f"{arrow_to(map(mystery.lead, clue.points_to))}"
        f"{'' if known.issuperset(clue.points_to) else ' 🆕'}\n"
        for clue in clues
    ]
    nothing = "No clue is left at any lead that the party knows. Draw one, or reveal a lead."
    card = embed("Within the party's reach", lines or [nothing], colours.SECRET, above=case.name)
    if clues:
        card.set_footer(text="Unfound clues at leads that they know. 🆕 opens a new lead.")
    turning = page_buttons(page, pages, lambda it: buttons.LOOK.id(case.id, "stuck", it))
    controls = [_to(case, "Back", "desk"), *turning, _undo(case, "stuck", page)]
    return Reply(embeds=[card], rows=[_reveal_menu(case, clues, "stuck", page), controls])


def _paged(case: Case, title: str, lines: list[str], view: Page, page: int) -> Reply:
    lines, turning = one_page(lines, page, lambda it: buttons.LOOK.id(case.id, view, it))
    return Reply(
        embeds=[embed(title, lines, colours.SECRET, above=case.name)],
        rows=[*_lead_menus(case), [_to(case, "Back", "desk"), *turning]],
    )


def _clue_line(mystery: Mystery, clue: Clue, length: int = 1000) -> str:
    handout = " 📄" if clue.handout or clue.picture else ""
    targets = arrow_to(map(mystery.lead, clue.points_to))
    return f"{'✅' if clue.found else '▫️'} {plain(clip(clue.text, length))}{handout}{targets}"


def _lead_menus(case: Case, page: Page = "lead") -> list[Row]:
    known = case.value.known_ids()

    def offered(lead: Lead) -> discord.SelectOption:
        left = sum(not clue.found for clue in case.value.clues_at(lead.id))
        state = f"{'Known' if lead.id in known else 'Not found'} · {counted(left, 'clue')} left"
        return option(lead.name, lead.id, state, emoji=EMOJI[lead.kind])

    options = map(offered, case.value.leads)
    return lead_menus(options, lambda start: buttons.PICK.id(case.id, page, start))


def _reveal_menu(case: Case, clues: Sequence[Clue], page: Page, number: int) -> Row:
    revealing = buttons.PICK_TO_REVEAL.id(case.id, page, number)
    return _clue_menu(case, "Reveal a clue to the table", revealing, clues)


def _clue_menu(case: Case, prompt: str, custom_id: str, clues: Sequence[Clue]) -> Row:
    options = [
        option(it.text, it.id, " ".join(f"→ {case.value.lead(end).name}" for end in it.points_to))
        for it in clues
    ]
    return [menu(prompt, custom_id, options)] if options else []


def _to(case: Case, label: str, page: Page, number: int = 0) -> Control:
    return button(label, buttons.LOOK.id(case.id, page, number))


def _undo(case: Case, page: Page, number: int) -> Control:
    return button("Undo", buttons.UNDO.id(case.id, case.revision, page, number))
