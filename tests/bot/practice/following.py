"""A newcomer who does what the tip says, and never scrolls."""

import re

from playwright.async_api import expect

PICTURES_LOADED = "() => [...document.images].every((image) => image.complete)"


async def follow_tip(visitor, strict=True):
    """Press what the tip names, and return its text, or None if it asks for nothing more."""
    tip = visitor.pane.locator(".tip .step")
    text = await tip.inner_text()
    if text.startswith(("That is all", "That is an evening")):
        return None
    if await tip.get_by_role("button").count():
        target = tip.get_by_role("button")
    elif "red attack" in text:
        target = visitor.last.locator(".control.danger").first
    elif "Act…" in text:
        target = visitor.last.get_by_text("Act…")
    else:
        label = await tip.locator("strong").first.inner_text()
        target = visitor.button(re.compile(f"^{re.escape(label)}"))
    await visitor.page.wait_for_function(PICTURES_LOADED)
    if strict:
        await expect(target).to_be_in_viewport(ratio=0.95)
    await visitor.press(target)
    if await (option := visitor.messages.locator("details[open] .option").first).count():
        await visitor.press(option)
    if await (form := visitor.page.get_by_role("dialog")).count():
        await visitor.press(form.get_by_role("button", name="Submit"))
    return text
