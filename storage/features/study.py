"""What characters are studying, and the GM's own projects."""

from rules.kit.study import MAX_HOURS, Project, Student, Study
from storage.documents.checks import Limits
from storage.documents.pieces import PieceStore
from storage.documents.sheets import ProgressStore

_LIMITS: Limits = {Project: {"hours": (1, MAX_HOURS)}, Study: {"leftover": (0, 2 * MAX_HOURS)}}

STUDENTS = ProgressStore("study", Student, limits=_LIMITS)


HOUSE_PROJECTS = PieceStore("study.project", Project, noun="project", limit=24, limits=_LIMITS)
