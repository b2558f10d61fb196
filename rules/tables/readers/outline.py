"""Gives the tables in a document their titles, from the headings and captions above them."""

from rules.tables.readers.cells import die_in, without_die
from rules.tables.readers.columns import says_apart
from rules.tables.readers.draft import Draft, check_table_count


class Outline:
    def __init__(self) -> None:
        self.drafts: list[Draft] = []
        self._headings: list[tuple[int, str]] = []
        self._caption = ""
        self._prose = ""
        self._heading_used = False
        self._apart = False

    @property
    def stated_die(self) -> str:
        """The die that the text just above names, as in "Roll 2d6 each dawn"."""
        heading = self._headings[-1][1] if self._headings and not self._heading_used else ""
        prose = self._prose if "roll" in self._prose.lower() else ""
        return die_in(self._caption) or die_in(heading) or die_in(prose)

    def heading(self, level: int, text: str) -> None:
        self._headings = [*(above for above in self._headings if above[0] < level), (level, text)]
        self._caption, self._prose, self._heading_used = "", "", False
        self._apart = says_apart(text)

    def caption(self, text: str) -> None:
        self._caption = text
        self._apart |= says_apart(text)

    def prose(self, text: str) -> None:
        self._prose = text[:200]
        self._apart |= says_apart(text[:2000])

    def add(self, drafts: list[Draft]) -> None:
        headings = [without_die(text) for _, text in reversed(self._headings)]
        for draft in drafts:
            titles = [without_die(self._caption), *headings]
            if (
                self._heading_used or (len(drafts) > 1 and not draft.variant)
            ) and not self._caption:
                titles.insert(0, draft.column)
            draft.title, *draft.headings = [title for title in titles if title] or [""]
            draft.die_nearby = self.stated_die
            draft.apart = self._apart
        self.drafts += drafts
        check_table_count(len(self.drafts))
        self._heading_used = self._heading_used or not self._caption
        self._caption = self._prose = ""
        self._apart = False
