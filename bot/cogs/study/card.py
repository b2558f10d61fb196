"""A study project as a card, and the changes that its controls and the commands share."""

from dataclasses import replace

from bot.cogs.encounter import spend_time
from bot.core import colours
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import Control, Row, button, in_rows
from bot.core.forms import number, number_field
from bot.core.messages import Reply
from bot.core.replies import embed_of, show_form
from bot.core.text import bold, counted, plain, subtext
from bot.play.character_panel import CharacterEdit, CharacterPanel, peek, title_of
from bot.play.editing import editing
from bot.play.percentile import signed
from rules.encounters.game_time import Span
from rules.kit import study as rules
from rules.kit.study import MAX_HOURS, Project, Student, Study
from rules.randomness import Dice
from storage.characters import Character
from storage.documents.sheets import Revised
from storage.engine.database import Session, Stale
from storage.features.study import STUDENTS
from storage.viewer import Viewer

_ROLLS_SHOWN = 40


class _StudyPanel(CharacterPanel[Student]):
    async def card(
        self, session: Session, viewer: Viewer, character: Character, stored: Revised[Student]
    ) -> Reply:
        study = stored.value.study
        lines = _lines(study) if study else ["No project under way. `/study start` begins one."]
        embed = embed_of(
            title_of(character),
            lines,
            colours.RESULT if study and study.confirmed else colours.TABLE,
        )
        if stored.value.earlier:
            embed.set_footer(text=f"Finished before: {', '.join(stored.value.earlier)}")
        rows = _controls(character.id, stored.revision, study) if study else []
        return Reply(embeds=[embed], rows=rows)


PANEL = _StudyPanel(STUDENTS)


def described_test(project: Project) -> str:
    test = plain(project.characteristic) + (
        f" {signed(project.modifier)}" if project.modifier else ""
    )
    return f"{test}, every {counted(project.hours, 'hour')}"


def _lines(study: Study) -> list[str]:
    project = study.project
    theory = f"{_tick(study.theory)} The theory"
    if not study.theory:
        theory += f": next test in {counted(max(1, project.hours - study.leftover), 'hour')}"
    so_far = f"{counted(study.hours, 'hour')} read, {counted(study.tests, 'test')}"
    return [
        bold(project.name),
        theory,
        f"*{study.chance}% ({described_test(project)}) · {so_far}*",
        *(f"{_tick(it in study.gathered)} {plain(it)}" for it in project.components),
        f"{_tick(study.confirmed)} {plain(project.deed)}",
        *([f"🎓 {plain(project.reward)}"] if study.confirmed else []),
    ]


def _tick(done: bool) -> str:
    return "✅" if done else "⬜"


def _controls(character_id: int, revision: int, study: Study) -> list[Row]:
    if study.confirmed:
        return []
    steps: list[Control] = []
    if not study.theory:
        hours = study.project.hours
        steps = [
            button(f"Read {hours} h", _read.id(character_id, revision, hours), "primary"),
            button("Log hours…", _ask_hours.id(character_id)),
        ]
    if study.is_ready:
        steps = [button("Confirm (GM)", _confirm.id(character_id, revision), "primary")]
    components = [
        button(
            name,
            _toggle.id(character_id, revision, place),
            "success" if name in study.gathered else "secondary",
        )
        for place, name in enumerate(study.project.components)
    ]
    return [steps, *in_rows(components)]


def log_hours(edit: CharacterEdit[Student], dice: Dice, hours: int) -> None:
    study, checks = rules.read(dice, edit.value.current, hours)
    news = f"📖 {edit.name} reads for {counted(hours, 'hour')}"
    if study.theory:
        news += " and **grasps the theory**."
    else:
        news += ", and it makes no sense yet." if checks else "."
    if checks:
        rolls = ", ".join(str(it.roll) for it in checks[-_ROLLS_SHOWN:])
        earlier = "… " if len(checks) > _ROLLS_SHOWN else ""
        news += "\n" + subtext(f"Rolled {earlier}{rolls} against {study.chance}")
    edit.change(replace(edit.value, study=study), "some reading", news, rolled=bool(checks))


def gather(edit: CharacterEdit[Student], component: str, *, have: bool) -> None:
    study = rules.gather(edit.value.current, component, have=have)
    news = f"🧪 {edit.name} {'has' if have else 'no longer has'}: {plain(component)}."
    edit.change(replace(edit.value, study=study), "a change of components", news)


def confirm(edit: CharacterEdit[Student]) -> None:
    edit.viewer.require_gm("confirm the final deed")
    study = rules.confirm(edit.value.current)
    news = f"🎓 The GM confirms it: {edit.name} has finished {bold(study.project.name)}."
    edit.change(replace(edit.value, study=study), "a confirmation", news)


@action("study.read")
async def _read(interaction: Interaction, character_id: int, revision: int, hours: int) -> None:
    await PANEL.require_current(interaction, character_id, revision)
    async with editing(interaction, CharacterEdit(PANEL, character_id, revision)) as edit:
        log_hours(edit, interaction.client.dice, hours)
        await spend_time(edit, Span(hours, "hour"))


@action("study.ask_hours")
async def _ask_hours(interaction: Interaction, character_id: int) -> None:
    await peek(interaction, STUDENTS, character_id)
    field = number_field("Hours of reading", "hours")
    await show_form(interaction, "Log hours", _log_from_form.id(character_id), field)


@action("study.log")
async def _log_from_form(interaction: Interaction, character_id: int) -> None:
    async with editing(interaction, CharacterEdit(PANEL, character_id)) as edit:
        hours = number(interaction, "hours", 1, MAX_HOURS)
        log_hours(edit, interaction.client.dice, hours)
        await spend_time(edit, Span(hours, "hour"))


@action("study.toggle")
async def _toggle(interaction: Interaction, character_id: int, revision: int, place: int) -> None:
    await PANEL.require_current(interaction, character_id, revision)
    async with editing(interaction, CharacterEdit(PANEL, character_id, revision)) as edit:
        study = edit.value.current
        if place >= len(study.project.components):
            raise Stale
        component = study.project.components[place]
        gather(edit, component, have=component not in study.gathered)


@action("study.confirm")
async def _confirm(interaction: Interaction, character_id: int, revision: int) -> None:
    await PANEL.require_current(interaction, character_id, revision)
    async with editing(interaction, CharacterEdit(PANEL, character_id, revision)) as edit:
        confirm(edit)
