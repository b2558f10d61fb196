"""Shortcuts through the commands, for tests that need a fighter."""

import json


async def create(person, name="Ann", **options):
    return await person.press(await person.run("fighter create", name=name, **options), "Save")


async def exported(person, name="Ann", **options):
    answer = await person.run("fighter export", name=name, **options)
    return json.loads(await answer.message.attachments[0].read())


async def upload(person, content, **options):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return await person.run("fighter import", file=("ann.json", content), **options)
