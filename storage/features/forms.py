"""Forms that were refused, kept so that their senders can mend them."""

from dataclasses import dataclass

from storage.documents.pieces import PieceStore


@dataclass(frozen=True, slots=True)
class FormField:
    key: str
    label: str
    hint: str = ""
    required: bool = False
    limit: int = 4000
    """The most characters in a box, or picks in a menu."""
    paragraph: bool = True
    options: tuple[tuple[str, str, str], ...] = ()
    """A menu's labels, values and descriptions. A text box has none."""
    values: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Form:
    title: str
    custom_id: str
    fields: tuple[FormField, ...]
    public_id: int | None = None
    """The public message that it was opened from, which its handler may rewrite."""


REFUSED_FORMS = PieceStore("form.refused", Form, noun="form", limit=30, exported=False)
