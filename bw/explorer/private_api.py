"""The routes that only the page uses, under /private. They may change in any release."""

import asyncio
from functools import partial
from http import HTTPStatus

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.routing import Route

from bw.explorer.builds import Builds
from bw.explorer.game_report import game_report, table_report
from bw.explorer.library import Library
from bw.explorer.messages import Fields, Reply, refusal
from bw.explorer.questions import QUESTIONS, Question
from bw.explorer.reviews import review
from tablegen.errors import MissingTableError, NotCoveredError

JOBS_AT_ONCE = 4


def routes(library: Library, builds: Builds) -> list[Route]:
    def about(request: Request) -> Reply:
        return Reply(game_report(library, library.game(request.path_params["game"])))

    async def table(request: Request) -> Reply:
        game = library.game(request.path_params["game"])
        if request.method == "POST":
            builds.start(game)
        return Reply(table_report(library, game, builds.latest(game)))

    async def stop_build(request: Request) -> Reply:
        game = library.game(request.path_params["game"])
        builds.stop(game)
        return Reply(table_report(library, game, None))

    def opening(request: Request) -> Reply:
        return Reply({"game": library.opening_game(request.query_params.get("last", "")).name})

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
        Route("/private/{game}/stop-build", stop_build, methods=["POST"]),
        asking("review", partial(review, library)),
        *(asking(name, question) for name, question in QUESTIONS.items()),
    ]
