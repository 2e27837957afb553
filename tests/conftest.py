import functools
import gc
import http.server
import os
import tempfile
import threading
import zlib

import pytest
import treebanks
from filelock import FileLock
from helpers import SEED_VARIABLE, SHARED, STORED, train, write
from hypothesis import settings

# Before any test imports torch: with its threads, parallel tests would fight for the cores.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["HF_HUB_OFFLINE"] = "1"

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--seed", help="train every test's model with this seed, unless the test names its own")


def pytest_configure(config):
    if seed := config.getoption("--seed"):
        os.environ[SEED_VARIABLE] = seed


def pytest_collection_modifyitems(items):
    for item in items:
        if "trained" in item.fixturenames and not item.get_closest_marker("slow"):
            raise pytest.UsageError(f"{item.nodeid} trains a model. Mark it as slow, or use a stored model.")


def stored_model(name):
    return pytest.fixture(lambda: STORED / f"4/{name}.lemmaflow", scope="session", name=f"{name}_model")


# Tiny models for the tests of files and commands; stored_formats/make.py says what they have learnt.
english_model, terms_model, treebank_model, latin_model = map(stored_model, ["english", "terms", "treebank", "latin"])
german_model = stored_model("german")


@pytest.fixture(scope="session", autouse=True)
def private_folders():
    """No test reads or writes the user's caches."""
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        for name in ("LEMMAFLOW_CACHE", "WANDB_CACHE_DIR", "WANDB_DATA_DIR", "WANDB_CONFIG_DIR"):
            patch.setenv(name, os.path.join(folder, name))
        patch.delenv("LEMMAFLOW_DATA", raising=False)
        yield


@pytest.fixture(scope="module", autouse=True)
def collected_garbage(request):
    """The commands make the collector run seldom, so the runs of earlier tests would pile up."""
    if any(item.module is request.module and item.get_closest_marker("slow") for item in request.session.items):
        gc.collect()


@pytest.fixture
def shared(monkeypatch):
    if not SHARED.is_dir():
        pytest.skip("needs the corpora in ../shared/data")
    monkeypatch.setenv("LEMMAFLOW_DATA", str(SHARED))
    return SHARED


@pytest.fixture(scope="session")
def common_folder(tmp_path_factory):
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session")
def trained(common_folder):
    """Trains a run once for all the tests and workers that ask for the same overrides, and gives its folder."""

    def run(*overrides):
        folder = common_folder / f"run{zlib.crc32(repr(overrides).encode())}"
        with FileLock(folder.with_suffix(".lock")):
            return folder if (folder / "metrics.json").exists() else train(folder, *overrides)

    return run


def written_once(path, text):
    with FileLock(path.with_suffix(".lock")):
        return path if path.exists() else write(path, text)


@pytest.fixture(scope="session")
def english(trained):
    """The default run."""
    return trained()


@pytest.fixture(scope="session")
def french(trained):
    return trained("data=mwe_sample")


@pytest.fixture(scope="session", params=["ranker", "bgru_bgru", "mwe_attention"])
def each_head(request, trained):
    if request.param == "ranker":
        return trained()
    return trained(f"model={request.param}", "trainer.max_epochs=6")


@pytest.fixture(scope="session")
def treebank_run(trained, common_folder):
    """On a French treebank with raw text, contractions and tags."""
    parts = {"train": treebanks.french(), "test": treebanks.french(40, seed=1)}
    files = [f"data.{part}={written_once(common_folder / f'{part}.conllu', text)}" for part, text in parts.items()]
    return trained("data=files", *files, "trainer.max_epochs=10")


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Its address, and the paths that it was asked for."""
    monkeypatch.setenv("LEMMAFLOW_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    requests = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *arguments):
            requests.append(self.path)

    (tmp_path / "archive/refs/tags").mkdir(parents=True)
    with http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path)) as http_server:
        threading.Thread(target=http_server.serve_forever).start()
        yield f"http://127.0.0.1:{http_server.server_port}", requests
        http_server.shutdown()


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The override that names it."""
    from stored_formats.tiny_encoder import save

    return f"model.word_encoder.name={save(tmp_path_factory.mktemp('encoder'))}"
