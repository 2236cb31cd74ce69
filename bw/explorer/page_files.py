"""Serves the page's own files, and nothing else.

They are listed at the start, so no request's path reaches the file system, and an installer may
make them links to anywhere.
"""

from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route

STATIC = Path(__file__).parent / "static"

# The system's table may call a script plain text, and a browser then refuses to run it.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def routes(directory: Path = STATIC) -> list[Route]:
    files = [path for path in directory.rglob("[!.]*") if path.suffix in MEDIA_TYPES]
    return [
        _route("/", directory / "index.html"),
        *(_route(f"/static/{path.relative_to(directory)}", path) for path in files),
    ]


def _route(address: str, path: Path) -> Route:
    response = Response(path.read_bytes(), media_type=MEDIA_TYPES[path.suffix])
    return Route(address, response, methods=["GET"])
