"""The script that checks requests against an OpenAPI description, given a small one of our own."""

from simcord.types import HttpLogEntry

from tests.bench.openapi import Description, report

_TEXT_ID = {"properties": {"id": {"type": "string"}}}
_NOTE = {"properties": {"content": {"maxLength": 5}, "attachments": {"items": _TEXT_ID}}}
_BODY = {"application/json": {"schema": {"$ref": "#/components/schemas/Note"}}}
DOCUMENT = {
    "components": {"schemas": {"Note": _NOTE}},
    "paths": {
        "/notes/{note_id}": {"get": {"parameters": [{"name": "full"}]}},
        "/notes/@mine": {"patch": {"requestBody": {"required": True, "content": _BODY}}},
    },
}


def test_only_requests_that_do_not_fit_are_reported(capsys):
    fitting = [
        ("GET", "/notes/1", {"full": 1}, None),
        ("PATCH", "/notes/@mine", {}, {"content": "Short", "attachments": [{"id": 0}]}),
    ]
    unfit = {
        "$.content: 'Too long' is too long": ("PATCH", "/notes/@mine", {}, {"content": "Too long"}),
        "it needs a body": ("PATCH", "/notes/@mine", {}, None),
        "it takes no body": ("GET", "/notes/1", {}, {}),
        "it takes no half in its query": ("GET", "/notes/1", {"half": 1}, None),
        "DELETE /notes/{note_id}: there is no such route": ("DELETE", "/notes/1", {}, None),
        "GET /notes/1/2: there is no such route": ("GET", "/notes/1/2", {}, None),
    }
    requests = [HttpLogEntry(*it, None) for it in [*fitting, *unfit.values()]]

    assert report(Description(DOCUMENT), requests) == len(unfit)
    printed = capsys.readouterr().out
    assert [it for it in unfit if it not in printed] == []
