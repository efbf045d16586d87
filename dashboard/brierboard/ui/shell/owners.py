"""Telling browsers apart by a cookie, and knowing the person at this machine by the key in the printed address."""

import hashlib
import os
import secrets
from collections.abc import Mapping
from functools import cache

from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from brierboard.common import limits
from brierboard.workspace import disk
from brierboard.workspace.library import Library

KEEP_NOTHING = "BRIERBOARD_KEEP_NOTHING"
KEY = secrets.token_hex(24)  # new at each start
_COOKIE = "brierboard"
_LONGEST_COOKIE_LIFE = 400 * 24 * 3600  # that browsers allow; each visit renews it


@cache
def library() -> Library:
    """This server's evaluations."""
    if os.environ.get(KEEP_NOTHING, "0") in ("", "0"):
        return Library(disk.home())
    MultiPartParser.spool_max_size = 2 * limits.FILE_BYTES  # Starlette's setting for when an upload goes to a file
    return Library()


def browser_of(cookies: Mapping[str, str]) -> str | None:
    """The store holds only a hash, which opens nothing."""
    return hashlib.sha256(cookies[_COOKIE].encode()).hexdigest() if _COOKIE in cookies else None


class OwnerCookie:
    """Middleware that gives each browser its cookie along with the page."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in (request := Request(scope)).headers.get("accept", ""):
            return await self._app(scope, receive, send)
        cookie = request.cookies.get(_COOKIE) or secrets.token_hex(24)
        app = self._app
        if "key" in request.query_params:
            if secrets.compare_digest(request.query_params["key"].encode(), KEY.encode()):
                cookie = secrets.token_hex(24)  # one that somebody else had planted must not gain by the key
                library().make_local(str(browser_of({_COOKIE: cookie})), before=browser_of(request.cookies))
            app = RedirectResponse(f"./?{request.url.remove_query_params('key').query}".rstrip("?"))

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("set-cookie", _set_cookie(cookie, request))
            await send(message)

        return await app(scope, receive, send_with_cookie)


def _set_cookie(value: str, request: Request) -> str:
    response = Response()
    is_secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    response.set_cookie(_COOKIE, value, max_age=_LONGEST_COOKIE_LIFE, httponly=True, secure=is_secure)
    return response.headers["set-cookie"]
