"""JSON in and out, with the type of each incoming field checked."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

from starlette.responses import JSONResponse

from bw.core.game import SIDES, Side
from bw.text.reading import split_lines
from tablegen.errors import Error, InputError

T = TypeVar("T")


class NotFoundError(Error):
    """There is no such game, or no such puzzle."""


class Reply(JSONResponse):
    """Spelt as the command line spells it, in ASCII, so that no user text can fail to encode."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Reply:
    return Reply({"error": cause}, status, headers)


class Fields:
    """The JSON object in a request's body. A field that is null counts as absent."""

    def __init__(self, body: bytes) -> None:
        try:
            self._values = json.loads(body)
        except (ValueError, RecursionError):
            raise InputError("the body is not JSON") from None
        if not isinstance(self._values, dict):
            raise InputError("the body is not a JSON object")

    def __contains__(self, name: str) -> bool:
        return self._values.get(name) is not None

    def get(self, name: str, kind: type[T]) -> T:
        if name not in self:
            raise InputError(f"{name!r} is missing")
        value: T = self._values[name]
        if type(value) is not kind:
            raise InputError(f"{name!r} must be {kind.__name__}, not {type(value).__name__}")
        return value

    def text(self, name: str) -> str:
        """What the user typed or pasted, without its byte order mark."""
        return "\n".join(split_lines(self.get(name, str)))

    def side(self, name: str) -> Side:
        number = self.get(name, int)
        if number not in SIDES:
            raise InputError(f"{name!r} is 0 for the first player or 1 for the second")
        return SIDES[number]
