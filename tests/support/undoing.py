"""Using `/undo`, and erasing, as someone who means it."""

from tests.support.table import labels_of


async def undo(person):
    """Take back the latest change, agreeing if asked first. Return the message that has Redo."""
    answer = await person.run("undo")
    if "Undo it" in labels_of(answer.messages[0]):
        answer = await person.press(answer.messages[0], "Undo it")
    assert "Took back" in answer.text, answer.text
    return next(message for message in answer.messages if "Redo" in labels_of(message))


async def erase(person, label="Erase everywhere"):
    return await person.press(await person.press(await person.run("privacy"), "Erase"), label)
