"""Turns away other sites and oversized requests before any route sees them."""

import ipaddress
import re
import socket
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from bw.explorer.messages import Reply, refusal
from bw.text.quoting import quoted

MAX_URL = 8 * 1024
MAX_BODY = 256 * 1024

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::[0-9]{1,5})?")
RESPONSE_HEADERS = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-cache"),  # or an upgrade would mix old modules with new
]


class Guard:
    """`host` is the name that the server was told to listen on."""

    def __init__(self, app: ASGIApp, host: str, loopback_only: bool) -> None:
        self._app = app
        self._loopback_only = loopback_only
        self._names = {"localhost", host.lower()}
        if not loopback_only:
            self._names.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        objection = self._objection(scope) if scope["type"] == "http" else None
        await (objection or self._app)(scope, receive, send)

    def _objection(self, scope: Scope) -> Reply | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if not self._is_own(host):
            return refusal(HTTPStatus.FORBIDDEN, f"this server is not called {quoted(host)}")
        if scope["method"] not in ("GET", "HEAD") and headers.get("origin") != f"http://{host}":
            return refusal(HTTPStatus.FORBIDDEN, "the Origin is not the explorer's own page")
        if len(scope["path"]) + len(scope["query_string"]) > MAX_URL:
            return refusal(HTTPStatus.REQUEST_URI_TOO_LONG, f"the URL is over {MAX_URL:,} bytes")
        # With no chunked bodies, the declared length is all that can ever be read.
        if "transfer-encoding" in headers:
            return refusal(HTTPStatus.LENGTH_REQUIRED, "a body needs a Content-Length")
        if int(headers.get("content-length", 0)) > MAX_BODY:
            cause = f"the request is over {MAX_BODY:,} bytes"
            return refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
        return None

    def _is_own(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but cannot pose as a number."""
        match = _HOST.fullmatch(host)
        if not match:
            return False
        name = match[1] or match[2]
        try:
            return (
                name in self._names
                or ipaddress.ip_address(name).is_loopback
                or not self._loopback_only
            )
        except ValueError:
            return False
