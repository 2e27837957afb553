"""What a released lemmaflow stored gives the same answers today."""

import json

import pytest
from helpers import STORED, succeed

from lemmaflow import Lemmatizer

TOLERANCE = 1e-4


def each(suffix):
    paths = sorted(STORED.glob(f"*/*{suffix}"))
    return pytest.mark.parametrize("path", paths, ids=[f"{path.parent.name}-{path.stem}" for path in paths])


def differences(model, record):
    """The recorded words and expressions whose three best lemmas, or their probabilities, are now others."""
    lines = [json.loads(line) for line in record.read_text("utf-8").splitlines()]
    sentences = [line["sentence"] for line in lines if "sentence" in line]
    expressions = [line["expression"] for line in lines if "expression" in line]
    lemmatizer = Lemmatizer.load(model, threads=1)
    found = [choices for words in lemmatizer.rank(sentences, 3) for choices in words]
    found += lemmatizer.rank_expressions(expressions, 3)
    recorded = [choices for line in lines for choices in line["choices"]]
    forms = [*(word for sentence in sentences for word in sentence), *expressions]
    return [form for form, *both in zip(forms, found, recorded, strict=True) if not agree(*both)]


def agree(found, recorded):
    """After the best lemma, another processor may order a near tie the other way."""
    close = [share for _, share in found] == pytest.approx([share for _, share in recorded], abs=TOLERANCE)
    tied = recorded[-1][1] + TOLERANCE
    same_lemmas = all(dict(found).get(lemma, 0) >= share - TOLERANCE for lemma, share in recorded if share > tied)
    return close and same_lemmas and found[0][0] == recorded[0][0]


@each(".jsonl")
def test_model_files_and_checkpoints_give_the_recorded_lemmas_and_probabilities(path, tmp_path):
    succeed("export", path.with_suffix(".ckpt"), "-o", tmp_path / "again")
    assert differences(path.with_suffix(".lemmaflow"), path) == []
    assert differences(tmp_path / "again", path) == []


@each(".json")
def test_the_lemmas_recorded_at_the_first_release(path):
    stored, lemmatizer = json.loads(path.read_text()), Lemmatizer.load(path.with_suffix(".lemmaflow"), threads=1)
    assert lemmatizer.lemmatize(stored["sentences"]) == stored["lemmas"]
    assert lemmatizer.lemmatize_expressions(stored["expressions"]) == stored["expression_lemmas"]
