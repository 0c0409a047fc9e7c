"""The routes: files for the page, and one function for each thing that it may ask."""

import json
import threading
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from covary.display.html import style_sheet
from covary.errors import CovaryError
from covary.explorer import documents, games, view
from covary.explorer.questions import Fields, MalformedError, refusal
from covary.explorer.tables import MAX_UPLOAD_BYTES, Tables
from covary.stats.result import plain

MAX_QUESTION_BYTES = 2 * 2**20


def application(tables: Tables, prefix: str) -> Starlette:
    """Return the page and its API, under a prefix."""
    one_at_a_time = threading.Lock()

    def answer(work: Callable[[], Any]) -> Response:
        try:
            with one_at_a_time:
                reply = work()
        except MalformedError as error:
            return JSONResponse({"message": str(error)}, 400)
        except CovaryError as error:
            return JSONResponse(plain(refusal(error)), 422)
        return Response(reply) if isinstance(reply, bytes) else JSONResponse(plain(reply))

    def asking(work: Callable[[Fields], Any]) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            body = await _body(request, MAX_QUESTION_BYTES)
            return await run_in_threadpool(answer, lambda: work(_fields(body)))

        return endpoint

    async def upload(request: Request) -> Response:
        content = await _body(request, MAX_UPLOAD_BYTES)
        name = request.query_params.get("name", "data")
        return await run_in_threadpool(answer, partial(tables.upload, content, name))

    questions: dict[str, Callable[[Fields], Any]] = {
        "start": lambda _: tables.start(),
        "open": partial(view.opened, tables),
        "view": partial(view.viewed, tables),
        "steps": partial(documents.worked_steps, tables),
        "report": partial(documents.report, tables),
        "points": partial(documents.points_csv, tables),
        "line-puzzle": games.line_puzzle,
        "line-guess": games.line_guess,
        "r-puzzle": games.r_puzzle,
        "r-guess": games.r_guess,
    }
    routes = [
        *(
            Route(f"/api/{name}", asking(work), methods=["POST"])
            for name, work in questions.items()
        ),
        Route("/api/upload", upload, methods=["POST"]),
        Route("/report.css", Response(style_sheet(), media_type="text/css")),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return Starlette(routes=[Mount(prefix, routes=routes)])


async def _body(request: Request, limit: int) -> bytes:
    too_large = HTTPException(413, f"That is over {limit // 2**20} MB, the most the page may send.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def _fields(body: bytes) -> Fields:
    try:
        return Fields(json.loads(body))
    except (ValueError, RecursionError):
        raise MalformedError("The request is not a JSON object.") from None
