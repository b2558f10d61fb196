"""A finished picture."""

from dataclasses import dataclass, field

MAX_ALT_LENGTH = 1024


@dataclass(frozen=True, slots=True)
class Picture:
    png: bytes = field(repr=False)
    alt: str
    """What it shows, in plain text. Anything past Discord's limit is cut off."""

    def __post_init__(self) -> None:
        # Discord may count in UTF-16 units, of which an emoji takes two.
        units = self.alt.encode("utf-16-le", "replace")
        if len(units) > 2 * MAX_ALT_LENGTH:
            kept = units[: 2 * (MAX_ALT_LENGTH - 1)].decode("utf-16-le", "ignore")
            object.__setattr__(self, "alt", kept.rstrip() + "…")


def fits_alt_text(text: str) -> bool:
    return Picture(b"", text).alt == text
