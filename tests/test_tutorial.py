"""The tutorial's section on a TEI edition, run from the page itself."""

import itertools
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, succeed
from lxml import etree

pytestmark = pytest.mark.slow

QUICK_TRAINING = ["logger=none", "trainer.max_epochs=2"]


def run_section(title):
    """lemmaflow runs in this process, which saves importing torch again. The other lines go to a shell."""
    section = (ROOT / "docs/tutorial.md").read_text("utf-8").partition(f"\n## {title}\n")[2].partition("\n## ")[0]
    lines = "".join(re.findall(r"(?s)```sh\n(.*?)```", section)).replace("\\\n", "").splitlines()
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for is_ours, run in itertools.groupby(lines, lambda line: line.startswith("lemmaflow ")):
        if is_ours:
            for _, name, *arguments in map(shlex.split, run):
                succeed(name, *arguments, *(QUICK_TRAINING if name == "train" else []))
        else:
            subprocess.run(["sh", "-ec", "\n".join(run)], check=True, env=os.environ | {"PATH": path})


def lemmas(path, form):
    return [word.get("lemma") for word in etree.parse(path).iter("{*}w") if "".join(word.itertext()) == form]


def without_words(path):
    tree = etree.parse(path)
    etree.strip_tags(tree, "{*}w", "{*}pc")
    return etree.tostring(tree, method="c14n")


def test_an_edition_is_lemmatized_reviewed_corrected_and_learnt(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_section("A TEI edition")
    draft = etree.parse("draft.xml")
    assert len(list(draft.iter("{*}w"))) > 200
    assert all(word.get("lemma") for word in draft.iter("{*}w"))
    assert lemmas("draft.xml", "appellantur")
    assert lemmas("draft.xml", "Garumna")[0] == "Garumna"
    assert not any(lemmas("draft.xml", form) for form in ("Κελτοί", "Greeks", "diferunt", "Lavinaque", "Three"))
    assert lemmas("draft.xml", "quod") == ["quod"] * 3
    for name in ("corrected.xml", "final.xml"):
        assert lemmas(name, "oris") == ["ora"]
        assert lemmas(name, "quod") == ["quod", "quod", "qui"]
        assert without_words(name) == without_words("edition.xml")
    assert "read as tei" in succeed("check", "final.xml")
