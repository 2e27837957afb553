import json

import pytest
from helpers import metrics, run_program, succeed


def test_info(english):
    info = json.loads(succeed("info", english / "model.lemmaflow"))
    assert (info["format"], info["head"], info["files"]) == (3, "ranker", metrics(english)["files"])


@pytest.mark.parametrize("name", ["train", "evaluate", "lemmatize", "review", "check", "compare", "export", "info"])
def test_help_does_not_wait_for_heavy_imports(name):
    import sys

    result = run_program("-X", "importtime", "-m", "lemmaflow", name, "--help", program=[sys.executable])
    assert result.returncode == 0 and f"lemmaflow {name}" in result.stdout
    assert not {"torch", "onnxruntime", "lightning"} & {
        line.split("|")[-1].strip() for line in result.stderr.splitlines()
    }
