"""Gives each table in a file a name of its own."""

from collections import defaultdict

from rules.names import name_key, salvaged_name, unused_name
from rules.tables.readers.draft import Draft


def distinct_names(drafts: list[Draft], fallback: str) -> list[str]:
    """Tables that share a title are told apart by a heading above them: "Weather (Winter)"."""
    untitled = salvaged_name(fallback) or "Table"
    titles = (map(salvaged_name, (it.title, it.column, it.anchor)) for it in drafts)
    names = [next(filter(None, each), untitled) for each in titles]
    for index, draft in enumerate(drafts):
        if variant := salvaged_name(draft.variant):
            names[index] = f"{names[index][:55]} ({variant[:40]})"
    namesakes = defaultdict(list)
    for index, name in enumerate(names):
        namesakes[name_key(name)].append(index)
    for indexes in namesakes.values():
        qualifiers = _telling_apart([drafts[index] for index in indexes])
        for index, qualifier in zip(indexes, qualifiers, strict=True):
            if qualifier and name_key(qualifier) != name_key(names[index]):
                names[index] = f"{names[index][:55]} ({qualifier[:40]})"

    taken: set[str] = set()
    for index, name in enumerate(names):
        names[index] = unused_name(name, taken)
        taken.add(name_key(names[index]))
    return names


def _telling_apart(drafts: list[Draft]) -> list[str]:
    """The nearest heading, or else the column or anchor, that differs the most among them."""
    options = [
        *(["".join(draft.headings[depth : depth + 1]) for draft in drafts] for depth in range(6)),
        [draft.column for draft in drafts],
        [draft.anchor for draft in drafts],
    ]
    best = max(options, key=lambda option: len(set(option)))
    return [salvaged_name(word) if len(set(best)) > 1 else "" for word in best]
