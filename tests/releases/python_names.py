"""The Python names that a release offered, with their arguments, as `python-names/` lists them."""

import inspect

_VARIADIC = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}


def find(path):
    """From `module:Name` or `module:Class.method`."""
    module, _, name = path.partition(":")
    first, *rest = name.split(".")
    found = getattr(__import__(module, fromlist=[first]), first)
    for part in rest:
        found = getattr(found, part)
    return found


def arguments_of(function):
    """Such as `a`, `b=` for one with a default, and `!c` for one that must be given by name."""
    return [
        _VARIADIC.get(it.kind, "!" * (it.kind is it.KEYWORD_ONLY))
        + it.name
        + "=" * (it.default is not it.empty)
        for it in inspect.signature(function).parameters.values()
    ]


def still_takes(old, new):
    """Whether every call that fitted the old arguments fits the new ones."""
    in_order = [
        [it.rstrip("=") for it in side if not it.startswith(("!", "**"))] for side in (old, new)
    ]
    required = [
        {it.lstrip("!") for it in side if it[-1] != "=" and it[0] != "*"} for side in (old, new)
    ]
    named = [{it.strip("!=") for it in side} for side in (old, new)]
    kept_order = in_order[1][: len(in_order[0])] == in_order[0]
    return kept_order and required[1] <= required[0] and named[0] <= named[1]
