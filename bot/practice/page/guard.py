"""Keeps other websites from reading or using the table through the user's browser."""

from aiohttp import web
from aiohttp.typedefs import Handler

_OWN_NAMES = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@web.middleware
async def own_page_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    # A site that points its own name at 127.0.0.1 still sends that name as the host.
    own_host = request.host.partition(":")[0] in _OWN_NAMES
    origin = request.headers.get("Origin")
    own_origin = origin == f"http://{request.host}" or (origin is None and request.method == "GET")
    own_site = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
    # Anyone may link to the empty page.
    if not (own_host and own_origin and (own_site or request.path == "/")):
        raise web.HTTPForbidden(text="The practice table answers only its own page, on 127.0.0.1.")
    return await handler(request)


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-cache")
