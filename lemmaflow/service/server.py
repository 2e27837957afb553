"""Listening for requests until a signal comes, and then finishing those that have begun."""

import gc
import logging
import signal
import socket

import uvicorn
from fastapi import FastAPI

from lemmaflow.errors import STOP_SIGNALS, LemmaflowError
from lemmaflow.service.connections import WatchedConnection

log = logging.getLogger(__name__)

_SECONDS_TO_FINISH = 60  # or a client that stalls would keep the service from ending


def serve(app: FastAPI, host: str, port: int) -> None:
    config = uvicorn.Config(
        app,
        access_log=False,  # a URL may hold a user's text
        log_level="warning",
        ws="none",
        lifespan="off",
        server_header=False,
        http=WatchedConnection,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    server = uvicorn.Server(config)
    with _listening(host, port) as listener:
        for number in STOP_SIGNALS:  # uvicorn knows no SIGHUP, and would end with the signal and not with 0
            if signal.getsignal(number) is not signal.SIG_IGN:
                signal.signal(number, server.handle_exit)
        gc.freeze()  # or the collector would walk the models again and again
        shown = f"[{host}]" if ":" in host else host
        log.info("Serving %s at http://%s:%d", ", ".join(app.state.models), shown, listener.getsockname()[1])
        server.run([listener])


def _listening(host: str, port: int) -> socket.socket:
    if not host.strip():  # as from a variable that is not set; it would mean every address
        raise LemmaflowError("--host is empty. Give an address, or 0.0.0.0 for all of them.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise LemmaflowError(f"Cannot listen on {host}, port {port}: {cause}. Give another --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer's body would wait 40 ms
    return listener
