"""Checks what the bot sends to the monkey against Discord's OpenAPI description.

`python -m tests.bench.openapi PATH [INTERACTIONS [SEED]]`, where PATH is specs/openapi.json from
github.com/discord/discord-api-spec.
"""

import asyncio
import json
import logging
import re
import sys
from collections import Counter
from copy import deepcopy
from pathlib import Path

import discord
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from tests.support.browser import scripted_table
from tests.support.monkey import Monkey

_FORM = discord.InteractionResponseType.modal.value


class Description:
    def __init__(self, document):
        self._validator = Draft202012Validator(document)
        self._paths = document["paths"]
        # "/messages/@original" must be tried before "/messages/{message_id}".
        self._patterns = {
            template: re.compile(re.sub(r"\{\w+\}", "[^/]+", template))
            for template in sorted(self._paths, key=lambda it: it.count("{"))
        }

    def template_of(self, path):
        return next((it for it, pattern in self._patterns.items() if pattern.fullmatch(path)), None)

    def objection_to(self, request):
        """None if the request fits."""
        route = self._paths.get(self.template_of(request.path), {})
        if (operation := route.get(request.method.lower())) is None:
            return "there is no such route"
        parameters = [*route.get("parameters", ()), *operation.get("parameters", ())]
        if unknown := set(request.params) - {it["name"] for it in parameters}:
            return f"it takes no {', '.join(sorted(unknown))} in its query"
        body = operation.get("requestBody")
        if request.json is None:
            return "it needs a body" if body and body.get("required") else None
        if body is None:
            return "it takes no body"
        validator = self._validator.evolve(schema=body["content"]["application/json"]["schema"])
        error = best_match(validator.iter_errors(_with_ids_as_text(request.json)))
        return error and f"{error.json_path}: {error.message[-300:]}"


def _with_ids_as_text(body):
    """discord.py itself sends these as numbers, where the description has only text."""
    if not isinstance(body, dict):
        return body
    body = deepcopy(body)
    if "recipient_id" in body:
        body["recipient_id"] = str(body["recipient_id"])
    message = body.get("data") or body
    for attachment in message.get("attachments") or ():
        attachment["id"] = str(attachment["id"])
    if users := (message.get("allowed_mentions") or {}).get("users"):
        users[:] = map(str, users)
    return body


def _variety(requests):
    commands = [it for request in requests if request.method == "PUT" for it in request.json or ()]
    menus = sum(it["type"] != discord.AppCommandType.chat_input.value for it in commands)
    forms = {
        it.json["data"]["custom_id"].partition(":")[0]
        for it in requests
        if it.path.endswith("/callback") and it.json["type"] == _FORM
    }
    return f"With {len(commands) - menus} commands, {menus} context menus and {len(forms)} forms:"


def report(description, requests):
    """Prints the count for each route and each objection, and gives the number that do not fit."""
    routes, objections = Counter(), Counter()
    for request in requests:
        route = f"{request.method} {description.template_of(request.path) or request.path}"
        routes[route] += 1
        if objection := description.objection_to(request):
            objections[f"{route}: {objection}"] += 1
    for line, count in [*routes.most_common(), *objections.most_common()]:
        print(f"{count:7,}  {line}")
    print(_variety(requests))
    print(f"{objections.total():,} of {routes.total():,} requests do not fit")
    return objections.total()


async def traffic(interactions=10_000, seed=1):
    logging.getLogger().addHandler(logging.NullHandler())
    async with scripted_table() as table:
        monkey = Monkey(table, seed)
        await monkey.play(interactions)
        print("Never tried, so not checked:", ", ".join(monkey.never_tried()) or "none")
        return table.env.http_requests


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    description = Description(json.loads(Path(sys.argv[1]).read_bytes()))
    sys.exit(bool(report(description, asyncio.run(traffic(*map(int, sys.argv[2:]))))))
