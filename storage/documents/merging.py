"""Combining two changes that were made to one document, each without the other."""

from typing import Any

_ABSENT = object()


def merged(base: Any, ours: Any, theirs: Any) -> Any:
    """Return JSON with both changes to `base`. Where they changed one value, theirs stands."""
    if ours == base:
        return theirs
    if theirs == base:
        return ours
    if _ABSENT in (ours, theirs):
        return _ABSENT
    versions = base, ours, theirs
    if all(isinstance(version, dict) for version in versions):
        parts = {
            key: merged(*(version.get(key, _ABSENT) for version in versions))
            for key in theirs | ours
        }
        return {key: part for key, part in parts.items() if part is not _ABSENT}
    if all(map(_is_numbered, versions)):
        by_number = ({item["number"]: item for item in version} for version in versions)
        return list(merged(*by_number).values())
    return theirs


def _is_numbered(items: Any) -> bool:
    """Return whether this is a list of records that each have a `number` of their own."""
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        return False
    return len({item.get("number") for item in items} - {None}) == len(items)
