"""Listens on a port, and runs the explorer there until it is interrupted."""

import errno
import ipaddress
import logging
import signal
import socket
from contextlib import suppress
from types import FrameType

import uvicorn

from bw.explorer.app import create_app
from bw.explorer.builds import Builds
from bw.explorer.connections import ACCEPTED_AT_ONCE, Connection
from bw.explorer.guard import RESPONSE_HEADERS, Guard
from bw.explorer.library import Library
from tablegen.errors import Error, InputError

SECONDS_TO_FINISH_REQUESTS = 1


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, proto=socket.IPPROTO_TCP)
    except (OSError, UnicodeError):
        raise InputError(f"cannot listen on {host!r}: there is no such host") from None
    family, kind, protocol, _, address = found[0]
    try:
        # Only a socket that names its protocol gets TCP_NODELAY from asyncio.
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
        listener.listen()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Error(f"port {port} is in use: choose another with --port") from None
        if error.errno == errno.EADDRNOTAVAIL:
            raise InputError(f"cannot listen on {host!r}: it is not this machine") from None
        raise Error(f"cannot listen on {host} port {port}: {error.strerror}") from None
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def url_of(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    if ipaddress.ip_address(address).is_unspecified:
        address = "localhost"
    return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"


def serve(library: Library, listener: socket.socket, host: str) -> None:
    """Returns after Ctrl-C or SIGTERM, once any build has removed its partial file."""
    builds = Builds(library.tables)
    config = uvicorn.Config(
        Guard(create_app(library, builds), host, is_loopback(listener)),
        headers=RESPONSE_HEADERS,
        log_level="error",
        access_log=False,
        lifespan="off",
        http=Connection,  # on h11, which bounds the size of the headers
        backlog=ACCEPTED_AT_ONCE,
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=SECONDS_TO_FINISH_REQUESTS,
    )
    # uvicorn raises the signal again once it has shut down.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        _Server(config).run([listener])
    builds.stop_all()


class _Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        for listener in sockets or ():
            listener.listen(socket.SOMAXCONN)  # asyncio cut the queue to the size of its batches

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Each request that is cut off from here on would be logged with a traceback.
        logging.getLogger("uvicorn.error").disabled = True
        super().handle_exit(sig, frame)
