"""A model says how it was made, and a change to what a released recipe computes does not go unnoticed."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers import STORED, differences, other_candidates, succeed, train

from lemmaflow import LemmaflowError, Lemmatizer
from lemmaflow.heads.ranker.candidates import features, proposals, recipes
from lemmaflow.heads.ranker.candidates.recipes import NEWEST
from lemmaflow.heads.ranker.legacy.recipes import V1, V3
from lemmaflow.training import LemmaModule

MODEL, RECORD = STORED / "1/ranker_evidence.lemmaflow", STORED / "1/ranker_evidence.jsonl"
COLUMNS = [(name, column) for name in V1.features for column in features.FEATURE_GROUPS[name].columns]


@pytest.mark.slow
@pytest.mark.parametrize("name, column", COLUMNS)
def test_a_zeroed_feature_is_noticed(name, column, monkeypatch):
    group = features.FEATURE_GROUPS[name]

    def compute(facts):
        return [values * (other != column) for other, values in zip(group.columns, group.compute(facts), strict=True)]

    monkeypatch.setitem(features.FEATURE_GROUPS, name, replace(group, compute=compute))
    assert differences(MODEL, RECORD)


@pytest.mark.slow
@pytest.mark.parametrize("name", V1.hashed_ids)
def test_a_missing_hashed_id_is_noticed(name, monkeypatch):
    monkeypatch.setitem(features.HASHED_IDS, name, lambda facts: (facts.rows, False))
    assert differences(MODEL, RECORD)


def silence(name, monkeypatch):
    table = proposals.LOOKUPS if name in proposals.LOOKUPS else proposals.GUESSES
    source = table[name]
    monkeypatch.setitem(table, name, lambda *arguments: (found := source(*arguments)).where(found.rows < 0))


@pytest.mark.parametrize("name", V1.sources)
def test_a_silent_source_is_noticed(name, monkeypatch):
    silence(name, monkeypatch)
    assert other_candidates(RECORD.with_suffix(".tsv"))


LISTED, LISTED_RECORD = V3.with_word_lists(), STORED / "3/ranker_word_lists.jsonl"


@pytest.mark.slow
@pytest.mark.parametrize("name", LISTED.features[len(NEWEST.features) :])
def test_a_zeroed_group_of_word_list_features_is_noticed(name, monkeypatch):
    group = features.FEATURE_GROUPS[name]
    zeroed = replace(group, compute=lambda facts: [values * 0 for values in group.compute(facts)])
    monkeypatch.setitem(features.FEATURE_GROUPS, name, zeroed)
    assert differences(LISTED_RECORD.with_suffix(".lemmaflow"), LISTED_RECORD)


@pytest.mark.parametrize("name", [name for name in LISTED.sources if name not in V1.sources])
def test_a_silent_newer_source_is_noticed(name, monkeypatch):
    silence(name, monkeypatch)
    model, candidates = LISTED_RECORD.with_suffix(".lemmaflow"), LISTED_RECORD.with_suffix(".tsv")
    assert other_candidates(candidates) or differences(model, LISTED_RECORD)


def recipe_of(run):
    return LemmaModule.load(run).data.preprocessor.codec.data.recipe.name


@pytest.mark.slow
def test_the_recipe_travels_through_fine_tuning_and_export(english, tmp_path):
    assert recipe_of(english) == Lemmatizer.load(english).info["recipe"] == NEWEST.name
    run = train(tmp_path / "run", f"init={STORED}/1/ranker.ckpt", "trainer.max_epochs=1")
    succeed("export", run, "-o", tmp_path / "again")
    assert recipe_of(run) == Lemmatizer.load(tmp_path / "again").info["recipe"] == "v1"


@pytest.mark.slow
def test_weights_are_inherited_by_feature_name(tmp_path, monkeypatch):
    added = features.FeatureGroup(("one",), lambda facts: [np.ones(len(facts.rows))], False)
    monkeypatch.setitem(features.FEATURE_GROUPS, "trial", added)
    monkeypatch.setitem(recipes.RECIPES, "trial", replace(V1, name="trial", features=("trial", *V1.features[::-1])))
    settings = ["model.head.recipe=trial", "trainer.max_epochs=1", "model.training.optimizer.lr=0"]
    run = train(tmp_path, f"init={STORED}/1/ranker.ckpt", *settings)
    old, new = (LemmaModule.load(path).network.head for path in (STORED / "1/ranker.ckpt", run))
    columns = [new.feature_names.index(name) for name in old.feature_names]
    assert columns != sorted(columns)
    assert torch.equal(new.features.weight[:, columns], old.features.weight)
    assert not new.features.weight[:, 0].any()

    monkeypatch.undo()
    with pytest.raises(LemmaflowError, match="'trial', which this lemmaflow lacks. Upgrade"):
        Lemmatizer.load(run)
