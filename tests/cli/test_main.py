import json

import pytest
from helpers import run_program, succeed


def test_info(english_model):
    info = json.loads(succeed("info", english_model))
    assert (info["format"], info["head"]) == (4, "ranker")
    assert [file["path"] for file in info["files"]] == ["train.tsv", "dev.tsv", "test.tsv"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["train", "evaluate", "lemmatize", "review", "check", "compare", "export", "info"])
def test_help_does_not_wait_for_heavy_imports(name):
    import sys

    result = run_program("-X", "importtime", "-m", "lemmaflow", name, "--help", program=[sys.executable])
    assert result.returncode == 0
    assert f"lemmaflow {name}" in result.stdout
    assert not {"torch", "onnxruntime", "lightning"} & {
        line.split("|")[-1].strip() for line in result.stderr.splitlines()
    }
