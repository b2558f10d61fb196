"""What moving a game and erasing a user rely on, checked for everything that can be stored."""

import re
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints

from pydantic import BaseModel

from bot.app import create_bot
from bot.cogs.privacy.cog import NOUNS
from storage.alarms import SUBJECTS
from storage.documents.formats import FORMATS
from storage.documents.mentions import MENTION_TABLES
from storage.documents.references import ID_FIELD, relinked
from storage.schema import METADATA
from storage.user_data.finding import USER_COLUMNS

LIKE_AN_ID = re.compile(r"_ids?$|user|owner|channel|message|guild")
NOT_A_ROW_OR_USER = {
    "Mystery.next_id",
    "Form.custom_id",
    "Form.public_id",
    "Question.owner",
    "Supply.news_message_id",
}


def stored_fields(shape, seen):
    """Each field of each class that a type can hold, with its type."""
    for part in get_args(shape):
        yield from stored_fields(part, seen)
    if isinstance(shape, type) and shape not in seen:
        seen.add(shape)
        if issubclass(shape, BaseModel):
            hints = {name: field.annotation for name, field in shape.model_fields.items()}
        else:
            hints = get_type_hints(shape)
        for name, hint in hints.items():
            yield shape, name, hint
            yield from stored_fields(hint, seen)


def test_a_stored_id_is_in_a_dataclass_under_a_name_that_says_what_it_is(config):
    create_bot(config)
    seen = set()
    fields = [it for format in FORMATS.values() for it in stored_fields(format.shape, seen)]
    ids = {f"{shape.__name__}.{name}" for shape, name, _ in fields if LIKE_AN_ID.search(name)}
    findable = {
        f"{shape.__name__}.{name}"
        for shape, name, hint in fields
        if is_dataclass(shape) and ID_FIELD.fullmatch(name)
        # Erasing a user leaves None in the place of their id.
        if not (hint is int and name.endswith("user_id"))
    }
    assert "Seat.user_id" in ids
    assert ids - findable <= NOT_A_ROW_OR_USER


def test_every_column_for_a_user_is_marked_and_has_words_in_the_overview():
    columns = [column for table in METADATA.sorted_tables for column in table.columns]
    assert {it for it in columns if re.search("user|owner", it.name)} == set(USER_COLUMNS)
    assert {column.table.name for column in USER_COLUMNS} == NOUNS.keys() | MENTION_TABLES


def test_every_kind_of_alarm_has_a_known_subject(config):
    kinds = {kind for feature in create_bot(config).features for kind in feature.alarms}
    assert kinds == SUBJECTS.keys()


def test_a_name_that_a_user_typed_is_never_taken_for_an_id():
    @dataclass(frozen=True)
    class Stored:
        piece_ids: tuple[int, ...]
        edges: dict[str, int]

    moved = relinked([Stored((1, 2), {"piece_id": 1})], {("piece", 1): 7})
    assert moved == [Stored((7, 0), {"piece_id": 1})]


def test_a_kind_that_holds_a_users_id_says_how_it_forgets_them(config):
    create_bot(config)
    holding = {
        name
        for name, format in FORMATS.items()
        if any("user_id" in field for _, field, _ in stored_fields(format.shape, set()))
    }
    holding.remove("log.entry")  # `erasing_log` deletes or rewords the entries that name a user.
    assert holding == {name for name, format in FORMATS.items() if "forget_user" in format.hooks}


def test_no_kind_of_document_is_declared_outside_storage():
    declaring = re.compile(r"\b(PieceStore|SheetStore|ProgressStore|Format)\(")
    sources = list((Path(__file__).parents[3] / "bot").rglob("*.py"))
    assert sources
    assert [path for path in sources if declaring.search(path.read_text("utf-8"))] == []
