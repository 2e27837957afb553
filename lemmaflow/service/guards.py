"""What stands around every route: a limit on the body, and failures that repeat nothing of a user's text."""

import logging
import traceback

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

log = logging.getLogger(__name__)

_FAULTS_SHOWN = 5


class Guard:
    """Refuses a body whose declared length is over the limit, which Starlette would do without naming a remedy.

    It logs where an unforeseen error arose, but not its message, which may quote the text.
    """

    def __init__(self, app: ASGIApp, max_body: int) -> None:
        self._app, self._max_body = app, max_body

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if int(dict(scope.get("headers", ())).get(b"content-length", 0)) > self._max_body:
            return await too_long(self._max_body)(scope, receive, send)
        try:
            await self._app(scope, receive, send)
        except Exception as error:
            log.error(
                "A request failed: %s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
            )
            await failure(500, "The request failed. The service's log says where.")(scope, receive, send)


def failure(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="backslashreplace").decode()}, status)


def too_long(max_body: int) -> JSONResponse:
    remedy = "Send fewer texts at a time, or start the service with a higher --max-body."
    return failure(413, f"The body is over the limit of {max_body:,} bytes. {remedy}")


async def wrong_body(request: Request, error: Exception) -> JSONResponse:
    """Answers an invalid body with status 422 and its first faults.

    FastAPI's own answer would hold the input, which JSON cannot always spell.
    """
    assert isinstance(error, RequestValidationError)
    if "json" not in request.headers.get("content-type", ""):
        return failure(422, "The body must be JSON, with the header Content-Type: application/json.")
    faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in error.errors()[:_FAULTS_SHOWN])
    return failure(422, f"{' '.join(faults)} /openapi.json describes the requests.")
