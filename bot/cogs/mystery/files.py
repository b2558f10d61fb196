"""Whole mysteries: starting, importing, exporting and deleting one."""

from importlib.resources import files

from bot.cogs.mystery import buttons
from bot.cogs.mystery.gm_cards import show
from bot.cogs.mystery.mystery_edit import MysteryEdit
from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import button, text_field
from bot.core.forms import handing_back
from bot.core.messages import Reply, Upload
from bot.core.replies import show_form, update, whisper
from bot.core.text import bold, counted
from bot.core.transactions import changing, reading
from bot.play.editing import editing, log_change
from rules.mystery.editing import rewritten
from rules.mystery.model import Mystery
from rules.mystery.text_format import read_mystery, write_mystery
from rules.refusal import Refusal, placed
from storage.engine import workers
from storage.features.mysteries import MYSTERIES, Case, delete_case, make_current, open_case

EXAMPLE = files("bot.cogs.mystery") / "example.md"


async def add(interaction: Interaction, title: str, mystery: Mystery, advice: str) -> None:
    """`advice` is for a title that is in use."""
    async with changing(interaction) as (session, viewer):
        viewer.require_gm("start a mystery")
        if await MYSTERIES.get(session, viewer.game.id, title):
            raise Refusal(f"This game already has a mystery called “{title}”. {advice}")
        case = await MYSTERIES.add(session, viewer.game.id, mystery, name=title, audience="gm")
        await make_current(session, viewer, case)
        await log_change(session, viewer, "mystery", f"adding the mystery {title}")
    await show(interaction, case, "desk", receipt=f"Saved “{title}”.")


async def bring_in(interaction: Interaction, content: bytes, source: str, replacing: bool) -> None:
    with placed(f"I could not read {source}"):
        title, mystery = await workers.FILES.run(read_mystery, content)
    async with reading(interaction) as (session, viewer):
        old = await MYSTERIES.get(session, viewer.game.id, title) if replacing else None
    if old is None:
        advice = "To update it and keep what the party has found, import with replace:True."
        await add(interaction, title, mystery, advice)
        return
    async with editing(interaction, MysteryEdit(old.id)) as edit:
        mystery = rewritten(edit.mystery, mystery)
        receipt = f"Updated “{title}” from {source}.{_losses(edit.mystery, mystery)}"
        edit.revise(mystery, receipt, "desk")


def _losses(old: Mystery, new: Mystery) -> str:
    kept = {clue.id for clue in new.clues}
    lost = sum(bool(clue.found or clue.picture) for clue in old.clues if clue.id not in kept)
    if not lost:
        return ""
    return f" It drops or rewords {counted(lost, 'clue')} that had been found or had a picture."


async def ask_for_paste(interaction: Interaction, replacing: bool) -> None:
    hint = "# Title\n## The inn (place, start)\n- A clue -> The cook\n## The cook (person)"
    field = text_field("Paste a mystery", "text", hint=hint, limit=4000, paragraph=True)
    await show_form(interaction, "Import a mystery", _paste.id(replacing), field)


@action("mystery.paste")
async def _paste(interaction: Interaction, replacing: bool) -> None:
    async with handing_back(interaction, "text"):
        await bring_in(interaction, filled(interaction, "text").encode(), "your text", replacing)


async def export(interaction: Interaction, case: Case) -> None:
    upload = Upload("mystery.md", write_mystery(case.name, case.value).encode())
    note = f"{bold(case.name)}, ready for `/mystery import`. The file holds every secret"
    note += ", but no pictures and none of the party's progress."
    await whisper(interaction, Reply(note, uploads=[upload]))


def delete_question(case: Case) -> Reply:
    controls = [
        button("Delete", _delete.id(case.id), "danger"),
        button("Keep it", buttons.LOOK.id(case.id, "desk", 0)),
    ]
    return Reply(f"Delete {bold(case.name)}, with its board and handouts?", rows=[controls])


@action("mystery.delete")
async def _delete(interaction: Interaction, case_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        case = await open_case(session, viewer, case_id)
        await delete_case(session, case)
        await log_change(session, viewer, "mystery", f"deleting the mystery {case.name}")
    await update(interaction, f"{bold(case.name)} is deleted. `/undo` brings it back.")
