"""What characters are studying, and the GM's own projects."""

from rules.kit.study import Project, Student
from storage.documents.journal import Journal
from storage.documents.pieces import PieceStore
from storage.documents.sheets import ProgressStore

STUDENTS = Journal(ProgressStore("study", Student), Student())


HOUSE_PROJECTS = PieceStore("study.project", Project, noun="project", limit=24)
