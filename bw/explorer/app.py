"""Every route, and the status and JSON with which each expected failure is answered."""

import asyncio
from functools import partial
from http import HTTPStatus

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.routing import Route

from bw.core.position import Position
from bw.explorer import page_files
from bw.explorer.builds import Builds
from bw.explorer.game_report import game_report, table_report
from bw.explorer.library import Library
from bw.explorer.messages import Fields, NotFoundError, Reply, refusal
from bw.explorer.questions import QUESTIONS, Question, players, review
from bw.tables.extent import quick_endgames
from bw.tables.reports import game_entry, probe_report
from tablegen.errors import Error, InputError, MissingTableError, NotCoveredError

JOBS_AT_ONCE = 4


def create_app(library: Library, builds: Builds) -> Starlette:
    return Starlette(
        routes=[*_public_routes(library), *_private_routes(library, builds), *page_files.routes()],
        exception_handlers=dict.fromkeys((Error, HTTPException, ClientDisconnect), _explain),
    )


def _public_routes(library: Library) -> list[Route]:
    """The documented ones. Each answers as the command of the same name does."""

    def games(_: Request) -> Reply:
        return Reply([game_entry(game, library.tables) for game in library.games.values()])

    # On the event loop: a probe takes less time than handing it to a thread would.
    async def probe(request: Request) -> Reply:
        tablebase = library.tablebase(request.path_params["game"])
        texts = request.query_params.getlist("position")
        if len(texts) != 1:
            raise InputError(f"give one position, as in ?position={Position.start(tablebase.game)}")
        return Reply(probe_report(tablebase, Position.parse(tablebase.game, texts[0])))

    return [Route("/api/games", games), Route("/api/{game}/probe", probe)]


def _private_routes(library: Library, builds: Builds) -> list[Route]:
    """Those that only the page uses. They may change in any release."""

    def about(request: Request) -> Reply:
        return Reply(game_report(library, library.game(request.path_params["game"])))

    async def table(request: Request) -> Reply:
        game = library.game(request.path_params["game"])
        if request.method == "POST":
            builds.start(game)
        return Reply(table_report(library, game, builds.latest(game)))

    async def endgames(request: Request) -> Reply:
        game = library.game(request.path_params["game"])
        if not (extent := quick_endgames(game.rules)):
            raise InputError(f"{game.name} has no endgame table to offer")
        builds.start(game, extent)
        return Reply(table_report(library, game, builds.latest(game)))

    async def stop_build(request: Request) -> Reply:
        game = library.game(request.path_params["game"])
        builds.stop(game)
        return Reply(table_report(library, game, None))

    def opening(request: Request) -> Reply:
        game = library.opening_game(request.query_params.get("last", ""))
        return Reply(game_report(library, game))

    def asking(name: str, question: Question) -> Route:
        # Each question queues apart from the others, so a slow one cannot take every thread.
        slots = asyncio.Semaphore(JOBS_AT_ONCE)

        async def endpoint(request: Request) -> Reply:
            try:
                game = library.game(request.path_params["game"])
                tablebase = library.tablebase_if_built(game.name)
                fields = Fields(await request.body())
                async with slots:
                    return Reply(await run_in_threadpool(question, game, tablebase, fields))
            except (MissingTableError, NotCoveredError) as error:
                # The page takes any 4xx for a fault in what it sent, which it would then discard.
                return refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(error))

        return Route(f"/private/{{game}}/{name}", endpoint, methods=["POST"])

    return [
        Route("/private/opening", opening),
        Route("/private/{game}/about", about),
        Route("/private/{game}/table", table, methods=["GET", "POST"]),
        Route("/private/{game}/endgames", endgames, methods=["POST"]),
        Route("/private/{game}/stop-build", stop_build, methods=["POST"]),
        asking("review", partial(review, library)),
        asking("players", partial(players, library)),
        *(asking(name, question) for name, question in QUESTIONS.items()),
    ]


async def _explain(_: Request, error: Exception) -> Reply:
    if isinstance(error, NotFoundError | MissingTableError | NotCoveredError):
        return refusal(HTTPStatus.NOT_FOUND, str(error))
    if isinstance(error, InputError):
        return refusal(HTTPStatus.BAD_REQUEST, str(error))
    if isinstance(error, Error):  # the table is damaged, foreign or unreadable
        return refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail.lower(), error.headers)
    return refusal(HTTPStatus.BAD_REQUEST, "the request was cut short")
