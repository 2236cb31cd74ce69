"""The failures that only the explorer has, and the HTTP status of every failure."""

from http import HTTPStatus

from tablegen.errors import Error, InputError, MissingTableError, NotCoveredError


class NotFoundError(Error):
    """There is no such game, or no such puzzle."""


def status_of(error: Error) -> HTTPStatus:
    if isinstance(error, NotFoundError | MissingTableError | NotCoveredError):
        return HTTPStatus.NOT_FOUND
    if isinstance(error, InputError):
        return HTTPStatus.BAD_REQUEST
    return HTTPStatus.SERVICE_UNAVAILABLE  # the table is damaged, foreign or unreadable
