"""The one exception that is meant for people to read."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError


class Refusal(Exception):
    """A request that cannot be met. The message names the cause and says what to do next.

    It is plain text and may quote what a user typed: whoever shows it escapes all of it.
    """


class Faults:
    """Gathers refusals, so that someone can mend them all at once."""

    MOST = 15

    def __init__(self) -> None:
        self._found: list[tuple[int, str]] = []

    @contextmanager
    def noting(self, line: int = 0) -> Iterator[None]:
        """Keep the block's refusal and go on, unless there are too many to tell."""
        try:
            yield
        except Refusal as refusal:
            self._found += ((line, fault) for fault in str(refusal).splitlines())
        if len(self._found) > self.MOST:
            self.refuse_if_any()

    def refuse_if_any(self) -> None:
        """Raise one refusal that has a line for each fault, in the order of the text."""
        in_order = sorted(dict.fromkeys(self._found), key=lambda pair: pair[0])
        told = [f"Line {line}: {fault}" if line else fault for line, fault in in_order]
        if told:
            more = ["There are more faults after these."] * (len(told) > self.MOST)
            raise Refusal("\n".join([*told[: self.MOST], *more]))


@contextmanager
def refusing_invalid(subject: str = "") -> Iterator[None]:
    """Turn pydantic's report on bad input into a one-line refusal about its first fault."""
    try:
        yield
    except ValidationError as report:
        fault = report.errors(include_url=False)[0]
        place = ".".join(str(part) for part in fault["loc"] if part != "[key]")
        cause = fault["msg"].removeprefix("Value error, ")
        raise Refusal(": ".join(part for part in (subject, place, cause) if part)) from None


@contextmanager
def placed(place: str) -> Iterator[None]:
    """Start any refusal with where it arose, such as a file or a step."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal}") from None
