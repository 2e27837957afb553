"""What stands around every route: a limit on the body, and failures that repeat nothing of a user's text."""

import logging
import traceback

from fastapi import HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger(__name__)

_FAULTS_SHOWN = 5


class BodyLimit:
    """Refuses a body as soon as its declared length, or what has come of it, is over the limit.

    FastAPI's `max_body_size` does the same, but its answer is no JSON and names neither the limit nor a remedy.
    """

    def __init__(self, app: ASGIApp, max_bytes: int) -> None:
        self._app, self._max_bytes = app, max_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared, received = int(dict(scope.get("headers", ())).get(b"content-length", 0)), 0

        async def receive_within_limit() -> Message:
            nonlocal received
            self._check(declared)
            message = await receive()
            received += len(message.get("body", b""))
            self._check(received)
            return message

        await self._app(scope, receive_within_limit, send)

    def _check(self, size: int) -> None:
        if size > self._max_bytes:
            remedy = "Send fewer texts at a time, or start the service with a higher --max-body."
            raise HTTPException(413, f"The body is over the limit of {self._max_bytes:,} bytes. {remedy}")


class PrivateFailures:
    """Logs where an unforeseen error arose, but not its message, which may quote the text."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._app(scope, receive, send)
        except Exception as error:
            log.error(
                "A request failed: %s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
            )
            await failure(500, "The request failed. The service's log says where.")(scope, receive, send)


def failure(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="backslashreplace").decode()}, status)


async def wrong_setting(request: Request, error: Exception) -> JSONResponse:
    return failure(422, str(error))


async def wrong_body(request: Request, error: Exception) -> JSONResponse:
    """Answers an invalid body with status 422 and its first faults.

    FastAPI's own answer would hold the input, which JSON cannot always spell.
    """
    assert isinstance(error, RequestValidationError)
    if "json" not in request.headers.get("content-type", ""):
        return failure(422, "The body must be JSON, with the header Content-Type: application/json.")
    faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in error.errors()[:_FAULTS_SHOWN])
    return failure(422, f"{' '.join(faults)} /openapi.json describes the requests.")
