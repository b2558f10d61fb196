"""Rules from Discord's documentation that the simulated server does not apply."""

import discord
from simcord.backend import serializers
from simcord.backend.errors import BackendError

from tests.support.limits import has_too_many_defaults

_EDIT_PRESSED_MESSAGE = 7
_NEW_MESSAGE = (4, 5)


def enforce(backend, method, path, body, files):
    """Raises what Discord would answer. A send to an archived thread reopens it."""
    body = body if isinstance(body, dict) else {}
    if has_too_many_defaults(body.get("data") or body):
        raise BackendError(400, 50035, "Invalid Form Body")
    channel = backend.channels.get(_channel_id(backend, path))
    if path.startswith("/interactions/"):
        editing, sending = body["type"] == _EDIT_PRESSED_MESSAGE, body["type"] in _NEW_MESSAGE
    else:
        editing, sending = method == "PATCH", method == "POST" and not path.endswith("/threads")
    if channel is None or channel.guild_id is None or not (editing or sending):
        return

    if thread := channel.thread_metadata:
        if thread.locked:
            raise BackendError(403, 160005, "Thread is locked")
        if thread.archived and editing:
            raise BackendError(400, 50083, "Thread is archived")
        if thread.archived:
            backend.edit_channel(channel.id, {}, thread_metadata={"archived": False})
    if path.startswith("/channels/"):
        bits = backend.compute_permissions(channel.guild_id, backend.bot_user.id, channel.id)
        held = discord.Permissions(bits)
        if files and not held.attach_files:
            raise BackendError(403, 50013, "Missing Permissions")
        if not held.embed_links:
            body.pop("embeds", None)


def manage_thread(backend, method, path, body):
    """Deleting a thread takes Manage Threads, but its maker may archive or rename it.

    The simulated server asks for Manage Channels for all three. Gives None for other calls.
    """
    thread = backend.channels.get(_channel_id(backend, path))
    if not (thread and thread.is_thread and path == f"/channels/{thread.id}" and method != "GET"):
        return None
    bits = backend.compute_permissions(thread.guild_id, backend.bot_user.id, thread.id)
    editing_own = method == "PATCH" and thread.owner_id == backend.bot_user.id
    if not (editing_own or discord.Permissions(bits).manage_threads):
        raise BackendError(403, 50013, "Missing Permissions")
    if method == "DELETE":
        backend.delete_channel(thread.id)
    elif "name" in body:
        backend.edit_channel(thread.id, {"name": body["name"]})
    else:
        backend.edit_channel(thread.id, {}, thread_metadata=body)
    return serializers.thread_payload(backend, thread)


def _channel_id(backend, path):
    match path.split("/")[1:]:
        case ["channels", channel_id, *_]:
            return int(channel_id)
        case ["interactions" | "webhooks", _, token, *_] if token in backend.interaction_tokens:
            return backend.interactions[backend.interaction_tokens[token]].channel_id
    return None
