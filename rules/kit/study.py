"""Advancing without a teacher: hours of reading, components and a final deed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from rules.kit.percentile import Check, check
from rules.names import clean_name, name_key
from rules.randomness import Dice
from rules.refusal import Refusal

MAX_COMPONENTS = 10
MAX_COMPONENT_LENGTH = 60
MAX_HOURS = 1000
_MAX_SENTENCE_LENGTH = 300
_PROJECTS_REMEMBERED = 5


@dataclass(frozen=True, slots=True)
class Project:
    name: str
    hours: int
    """The reading that earns one test."""
    characteristic: str
    modifier: int
    components: tuple[str, ...]
    deed: str
    reward: str


GRIMOIRE = Project(
    "Grimoire",
    hours=8,
    characteristic="Intelligence",
    modifier=-10,
    components=("Diamond (earth)", "Magnesium (fire)", "Ice (water)", "Gossamer (air)"),
    deed="Cast all four into a blaze that can melt them",
    reward="May spend the experience on the new career",
)


def read_sentence(typed: str, what: str) -> str:
    if not typed.strip() or len(typed) > _MAX_SENTENCE_LENGTH:
        raise Refusal(f"Give the {what} in 1 to {_MAX_SENTENCE_LENGTH} characters.")
    return clean_name(typed, limit=_MAX_SENTENCE_LENGTH)


def read_components(typed: str) -> tuple[str, ...]:
    """From a list with commas between."""
    names = [clean_name(it, limit=MAX_COMPONENT_LENGTH) for it in typed.split(",") if it.strip()]
    if len(names) > MAX_COMPONENTS:
        raise Refusal(f"A project can have at most {MAX_COMPONENTS} components.")
    if len(set(map(name_key, names))) < len(names):
        raise Refusal("Each component needs a name of its own.")
    return tuple(names)


@dataclass(frozen=True, slots=True)
class Study:
    project: Project
    score: int
    """The student's score in the project's characteristic."""
    hours: int = 0
    leftover: int = 0
    """Hours that have not yet earned a test."""
    tests: int = 0
    theory: bool = False
    gathered: tuple[str, ...] = ()
    confirmed: bool = False

    @property
    def chance(self) -> int:
        return self.score + self.project.modifier

    @property
    def missing(self) -> list[str]:
        return [it for it in self.project.components if it not in self.gathered]

    @property
    def is_ready(self) -> bool:
        return self.theory and not self.missing and not self.confirmed


@dataclass(frozen=True, slots=True)
class Student:
    study: Study | None = None
    earlier: tuple[str, ...] = ()
    """The last few projects that were finished before this one."""

    @property
    def current(self) -> Study:
        if self.study is None:
            raise Refusal("That character has no study project. Begin one with /study start.")
        return self.study


def start(student: Student, project: Project, score: int) -> Student:
    if student.study and not student.study.confirmed:
        name = student.study.project.name
        raise Refusal(f"“{name}” is still under way. Finish it, or give it up with /study drop.")
    if score + project.modifier < 1:
        raise Refusal(
            f"With {project.characteristic} {score}, no d100 could pass this project's test."
        )
    finished = (student.study.project.name,) if student.study else ()
    return Student(Study(project, score), (*student.earlier, *finished)[-_PROJECTS_REMEMBERED:])


def read(dice: Dice, study: Study, hours: int) -> tuple[Study, list[Check]]:
    """Roll the tests that the hours earn, stopping at the first success."""
    if not 1 <= hours <= MAX_HOURS:
        raise Refusal(f"Log 1 to {MAX_HOURS} hours at a time.")
    if study.theory:
        raise Refusal("The theory is already learned, and more reading adds nothing.")
    unspent = study.leftover + hours
    checks: list[Check] = []
    theory = False
    while unspent >= study.project.hours and not theory:
        unspent -= study.project.hours
        checks.append(check(dice, study.chance))
        theory = checks[-1].passed
    tests = study.tests + len(checks)
    read_so_far = study.hours + hours
    return replace(study, hours=read_so_far, leftover=unspent, tests=tests, theory=theory), checks


def gather(study: Study, component: str, *, have: bool = True) -> Study:
    if study.confirmed:
        raise Refusal("That project is finished.")
    if have == (component in study.gathered):
        raise Refusal(f"{component} is {'already' if have else 'not'} ticked off.")
    return _holding(study, set(study.gathered) ^ {component})


def confirm(study: Study) -> Study:
    if study.confirmed:
        raise Refusal("That project is already finished.")
    lacking = study.missing if study.theory else ["the theory", *study.missing]
    if lacking:
        raise Refusal(f"It is too soon. Still needed: {', '.join(lacking)}.")
    return replace(study, confirmed=True)


def revise(student: Student, project: Project) -> Student:
    """Carry unfinished work over to a project's new definition."""
    study = student.study
    if not study or study.confirmed or name_key(study.project.name) != name_key(project.name):
        return student
    return replace(student, study=_holding(replace(study, project=project), study.gathered))


def _holding(study: Study, components: Iterable[str]) -> Study:
    held = set(map(name_key, components))
    gathered = tuple(it for it in study.project.components if name_key(it) in held)
    return replace(study, gathered=gathered)
