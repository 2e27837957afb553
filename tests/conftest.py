import os
import tempfile

import pytest
from helpers import SHARED, train
from hypothesis import settings

# Before any test imports torch: with its threads, parallel tests would fight for the cores.
os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_folders():
    """No test reads or writes the user's caches."""
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        for name in ("LEMMAFLOW_CACHE", "WANDB_CACHE_DIR", "WANDB_DATA_DIR", "WANDB_CONFIG_DIR"):
            patch.setenv(name, os.path.join(folder, name))
        patch.delenv("LEMMAFLOW_DATA", raising=False)
        yield


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the corpora in ../shared/data")
    return SHARED


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """Trains a run once for all the tests that ask for the same overrides, and gives its folder."""
    runs = {}

    def run(*overrides):
        if overrides not in runs:
            runs[overrides] = train(tmp_path_factory.mktemp("run"), *overrides)
        return runs[overrides]

    return run


@pytest.fixture(scope="session")
def english(trained):
    """The default run, as `make demo` makes it."""
    return trained()


@pytest.fixture(scope="session")
def french(trained):
    return trained("data=mwe_sample")


@pytest.fixture(scope="session", params=["ranker", "bgru_bgru", "mwe_attention"])
def each_head(request, trained):
    if request.param == "ranker":
        return trained()
    return trained(f"model={request.param}", "trainer.max_epochs=6")
