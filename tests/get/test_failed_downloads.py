"""`lemmaflow get URL` names the real cause of a failure. All servers and proxies are the tests' own."""

import contextlib
import http.server
import socket
import ssl
import subprocess
import threading
from shutil import which
from types import SimpleNamespace

import pytest
from helpers import STORED, fail, succeed


@pytest.fixture(autouse=True)
def waits(monkeypatch, tmp_path):
    """The pauses between attempts, which are not waited for."""
    seconds = []
    monkeypatch.setattr("lemmaflow.corpus.downloads.time", SimpleNamespace(sleep=seconds.append))
    monkeypatch.setenv("LEMMAFLOW_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return seconds


@contextlib.contextmanager
def serving(*retry_afters, tls=None):
    """Gives the address of a model, which is first refused with status 429 once for each value of Retry-After."""
    refusals = list(retry_afters)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(429 if refusals else 200)
            self.send_header("Retry-After", refusals.pop(0) if refusals else "0")
            self.end_headers()
            with contextlib.suppress(ConnectionError):
                self.wfile.write((STORED / "1/ranker.lemmaflow").read_bytes())

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/en.lemmaflow"
        finally:
            server.shutdown()


def test_retry_after_is_honoured(waits):
    with serving("30", "soon") as url:
        succeed("get", url)
    assert waits == [30, 2]


@pytest.mark.parametrize(
    ("retry_afters", "cause"), [(["1"] * 3, "429 Too Many Requests"), (["3600"], "asks to wait 60 minutes")]
)
def test_a_server_that_keeps_refusing(retry_afters, cause):
    with serving(*retry_afters) as url:
        assert cause in fail("get", url)


@pytest.mark.skipif(not which("openssl"), reason="needs openssl")
def test_an_untrusted_certificate(tmp_path):
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -keyout key -out certificate"
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    with serving(tls=tls) as url:
        assert "REQUESTS_CA_BUNDLE" in fail("get", url)


@pytest.mark.parametrize(("scheme", "cause"), [("socks5", "SOCKS"), ("http", "proxy cannot be reached")])
def test_a_proxy_that_cannot_be_used(monkeypatch, scheme, cause):
    with serving() as url, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.delenv("NO_PROXY", raising=False)
        assert cause in fail("get", url)
