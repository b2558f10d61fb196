"""Menus keep to Discord's limit on what starts chosen, and the fakes know that limit."""

import pytest

from bot.core.controls import as_modal, as_view, menu, menu_field, option
from tests.support.limits import has_too_many_defaults


def in_a_message(options):
    return {"components": as_view([[menu("Target", "aim", options, most=2)]]).to_components()}


def in_a_form(options):
    return as_modal("Amend", "amend", [menu_field("Who", "who", options, most=2)]).to_dict()


@pytest.mark.parametrize("payload_of", [in_a_message, in_a_form])
def test_a_menu_starts_with_no_more_chosen_than_it_allows(payload_of):
    payload = payload_of([option(name, name, chosen=name != "A") for name in "ABCD"])
    [row] = payload["components"]
    options = (row.get("component") or row["components"][0])["options"]
    assert [choice["label"] for choice in options if choice["default"]] == ["B", "C"]
    assert not has_too_many_defaults(payload)
    options[0]["default"] = True
    assert has_too_many_defaults(payload)
