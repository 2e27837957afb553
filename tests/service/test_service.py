"""`lemmaflow serve`, as a process of its own on 127.0.0.1."""

import asyncio
import contextlib
import dataclasses
import http.client
import json
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient
from helpers import COMMAND, STORED, fail, write
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmaflow import Lemmatizer
from lemmaflow.service.app import make_app
from lemmaflow.service.batches import Batches

ENGLISH = STORED / "1/ranker.lemmaflow"
JSON = {"Content-Type": "application/json"}
LIMIT = 20_000
TEXTS = ["👍 L'enfant parle du film. Les chats étaient arrivés.", None, ""]
# As in the slim install, which lacks these.
WITHOUT_TRAINING = (
    "import sys; sys.modules.update(dict.fromkeys(['torch', 'lightning', 'hydra', 'scipy', 'sklearn', 'onnx']));"
    "from lemmaflow.cli.main import main; main()"
)


@contextlib.contextmanager
def started(*arguments, program=COMMAND):
    """Gives the process and its port."""
    command = [*program, "serve", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            line = process.stdout.readline()
            assert " at http://127.0.0.1:" in line, line
            yield process, int(line.rpartition(":")[2])
        finally:
            process.kill()


def connected(port):
    return contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60))


def ask(port, path, body=None, headers=JSON):
    with connected(port) as connection:
        content = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        connection.request("GET" if body is None else "POST", path, content, headers)
        answer = connection.getresponse()
        return answer.status, json.load(answer)


@pytest.fixture(scope="module")
def port(treebank_model):
    slim = [sys.executable, "-c", WITHOUT_TRAINING]
    with started(treebank_model, ENGLISH, "--max-body", LIMIT, program=slim) as (_, port):
        yield port


@pytest.mark.slow
def test_each_route_answers_as_the_api_does(port, treebank_model):
    lemmatizer, name = Lemmatizer.load(treebank_model, threads=1), treebank_model.stem

    def answer(path, **body):
        status, content = ask(port, path, {"model": name, **body})
        assert status == 200, content
        return content

    def as_json(value):
        return json.loads(json.dumps(value, default=dataclasses.asdict))

    assert ask(port, "/health") == (200, {"status": "ok", "models": [name, "ranker"]})
    assert answer("/lemmatize", texts=TEXTS) == {"lemmas": lemmatizer.lemmatize_documents(TEXTS)}
    chosen = {"keep": "content", "lower": True, "stop_words": ["film"]}
    assert answer("/lemmatize", texts=TEXTS, **chosen)["lemmas"][0] == ["enfant", "parler", "chat", "arriver"]
    served, own = answer("/analyze", texts=TEXTS)["documents"], as_json(lemmatizer.analyze_documents(TEXTS))
    assert served[1:] == [None, []]
    assert sum(served[0], []) == [pytest.approx(word) for word in sum(own[0], [])]
    assert answer("/lemmatize-terms", terms=["dogs", ""], model=str(ENGLISH)) == {"lemmas": ["dog", ""]}
    matches = [[{"term": "chat", "start": 30, "end": 35}], [], []]
    assert answer("/find-terms", texts=TEXTS, terms=["chat"]) == {"matches": matches}
    assert answer("/lemmatize", texts=["two dogs"], model=str(ENGLISH)) == {"lemmas": [["two", "dog"]]}
    assert answer("/readings", words=["chats"]) == {"readings": [[{"lemma": "chat", "upos": "NOUN"}]]}
    assert len(ask(port, "/openapi.json")[1]["paths"]) == 6


def test_requests_at_the_same_time_get_their_own_answers(port):
    def lemmas(number):
        body = {"model": "ranker", "texts": [f"{number} cats"] * (number % 3), "stop_words": ["cat"] * (number % 2)}
        return ask(port, "/lemmatize", body)[1]["lemmas"]

    with ThreadPoolExecutor(16) as threads:
        found = list(threads.map(lemmas, range(96)))
    assert found == [[[str(number), *["cat"] * (1 - number % 2)]] * (number % 3) for number in range(96)]


def test_waiting_requests_share_a_call_unless_one_is_long():
    calls = []

    def work(texts):
        calls.append((len(texts), threading.current_thread() is threading.main_thread()))
        return [text[0] for text in texts]

    async def together(*requests):
        batches = Batches()
        return await asyncio.gather(*(batches.run("kind", work, texts) for texts in requests))

    assert asyncio.run(together(["a"], ["b", "c"], ["d" * 100_000], ["e"])) == [["a"], ["b", "c"], ["d"], ["e"]]
    assert calls == [(3, True), (1, False), (1, True)]  # the long one leaves the event loop free


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"texts": ["cats"]}, 422, '"model" as one of'),
        ({"texts": ["cats"], "model": str(STORED / "2/bgru_bgru.lemmaflow")}, 422, '"model" as one of'),
        ({"texts": "cats", "model": "ranker"}, 422, "texts: Input should be a valid list"),
        ({"texts": [], "model": "ranker", "lowercase": True}, 422, "lowercase: Extra inputs"),
        ({"texts": ["cats"], "model": "ranker", "keep": "content"}, 422, "no parts of speech"),
        ({"texts": ["\ud800", float("nan")], "model": "ranker"}, 422, "texts.0"),
        (b'{"texts": [', 422, "JSON decode error"),
        (b'{"texts": ["caf\xe9"]}', 400, "parsing the body"),
    ],
)
def test_a_mistake_is_named(port, body, status, cause):
    found, content = ask(port, "/lemmatize", body)
    assert found == status
    assert cause in content["detail"]


def test_a_body_without_its_type_is_told_so(port):
    form = {"Content-Type": "application/x-www-form-urlencoded"}  # what curl -d sends
    assert "Content-Type: application/json" in ask(port, "/lemmatize", {"texts": []}, form)[1]["detail"]


@settings(max_examples=10)
@given(texts=st.lists(st.text(max_size=30), max_size=3), terms=st.lists(st.text(max_size=8), max_size=3))
def test_any_text_gets_an_answer(port, treebank_model, texts, terms):
    fields = {"/lemmatize": ["texts"], "/analyze": ["texts"], "/lemmatize-terms": ["terms"]}
    for path, names in (fields | {"/find-terms": ["texts", "terms"]}).items():
        body = {name: {"texts": texts, "terms": terms}[name] for name in names}
        assert ask(port, path, body | {"model": treebank_model.stem})[0] == 200


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_long_body_is_refused_before_its_end(port, is_chunked):
    with connected(port) as connection:
        connection.putrequest("POST", "/lemmatize")
        connection.putheader("Content-Type", "application/json")
        connection.putheader(*(("Transfer-Encoding", "chunked") if is_chunked else ("Content-Length", LIMIT + 1)))
        connection.endheaders(b"%x\r\n%s\r\n" % (LIMIT + 1, b" " * (LIMIT + 1)) if is_chunked else None)
        answer = connection.getresponse()
        assert answer.status == 413
        assert "20,000 bytes" in json.load(answer)["detail"]


@pytest.mark.slow
def test_idle_connections_keep_nobody_out(port):
    with contextlib.ExitStack() as idle:
        for _ in range(1000):
            idle.enter_context(socket.create_connection(("127.0.0.1", port)))
        assert ask(port, "/health")[0] == 200


@pytest.fixture(scope="module")
def impatient_port():
    """Of a service that waits only briefly for a client, and whose work takes longer than that."""
    changes = (
        "import time, lemmaflow.service.connections as connections; connections._SECONDS_TO_STALL = 0.5;"
        "from lemmaflow import Lemmatizer; Lemmatizer.lemmatize_expressions = lambda _, terms: time.sleep(2) or terms;"
    )
    with started(ENGLISH, program=[sys.executable, "-c", changes + WITHOUT_TRAINING]) as (_, port):
        yield port


@pytest.mark.slow
@pytest.mark.parametrize(
    "sent", [b"", b"POST /lemmatize HT", b"POST /lemmatize HTTP/1.1\r\nHost: a\r\nContent-Length: 50\r\n\r\n{"]
)
def test_a_client_that_stalls_is_dropped(impatient_port, sent):
    with socket.create_connection(("127.0.0.1", impatient_port), timeout=60) as client:
        client.sendall(sent)
        assert client.recv(1) == b""


@pytest.mark.slow
def test_a_client_that_waits_for_long_work_is_kept(impatient_port):
    assert ask(impatient_port, "/lemmatize-terms", {"terms": ["cats"] * 2000})[0] == 200


@pytest.mark.slow
def test_sigterm_lets_a_request_finish_and_no_text_is_logged(tmp_path):
    dictionary, body = write(tmp_path / "own.tsv", "secrets\tmine\n"), b'{"texts": ["two secrets"]}'
    with started(ENGLISH, "--dictionary", dictionary) as (process, port), connected(port) as connection:
        connection.putrequest("POST", "/lemmatize?secrets")
        connection.putheader("Content-Type", "application/json")
        connection.putheader("Content-Length", len(body))
        connection.endheaders(body[:5])
        assert ask(port, "/lemmatize", {"texts": "secrets"})[0] == 422  # by now it has seen the first request begin
        process.send_signal(signal.SIGTERM)
        with pytest.raises(ConnectionError):
            for _ in range(600):
                ask(port, "/health")
                time.sleep(0.05)
        connection.send(body[5:])
        assert json.load(connection.getresponse()) == {"lemmas": [["two", "mine"]]}
        assert process.communicate(timeout=60)[0] == ""
        assert process.returncode == 0


def test_an_unforeseen_error_is_logged_without_its_text(monkeypatch):
    lemmatizer, logged, text = Lemmatizer.load(ENGLISH, threads=1), [], "secrets"
    monkeypatch.setattr(lemmatizer._model, "segment", lambda text: {}[text])
    monkeypatch.setattr("lemmaflow.service.guards.log.error", lambda message, *values: logged.append(message % values))
    answer = TestClient(make_app({"en": lemmatizer}, LIMIT, {})).post("/lemmatize", json={"texts": [text]})
    assert answer.status_code == 500
    assert "KeyError" in logged[0]
    assert text not in logged[0] + answer.text


def test_what_keeps_it_from_starting(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --host or --port" in fail("serve", ENGLISH, "--port", taken.getsockname()[1])
    assert "one language" in fail("serve", ENGLISH, "other", "--dictionary", tmp_path / "own.tsv")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "pip install fastapi uvicorn" in fail("serve", ENGLISH)
