"""`train init=`."""

import re

import pytest
import torch
from helpers import SAMPLES, STORED, command, metrics, save_sheet, sheet_rows, succeed, train, word_lines, write

from lemmaflow import Lemmatizer
from lemmaflow.training import LemmaModule, TokenDataModule, load_config


@pytest.mark.slow
def test_fine_tuning_teaches_new_words_and_keeps_the_old(each_head, tmp_path):
    stems = [f"ż{stem}" for stem in "kot dom las nos pas lód".split()]
    new = write(tmp_path / "new.tsv", word_lines(*(f"the {stem}ami/{stem}ek saw/see cats/cat" for stem in stems * 30)))
    sentences = [["the", f"{stem}ami", "saw", "cats"] for stem in stems]

    def learnt(run):
        return sum(
            lemmas[1] == f"{stem}ek"
            for lemmas, stem in zip(Lemmatizer.load(run).lemmatize(sentences), stems, strict=True)
        )

    run = train(tmp_path / "run", f"init={each_head}", "data=files", f"data.train={new}", "trainer.max_epochs=6")
    assert (learnt(each_head), learnt(run)) == (0, len(stems))
    assert metrics(run)["model"] == metrics(each_head)["model"]
    assert len(metrics(run)["history"]) == 6
    if metrics(run)["model"] == "ranker":
        assert Lemmatizer.load(run).lemmatize([["two", "mice"]]) == [["two", "mouse"]]
    used, first = (
        torch.load(folder / "last.ckpt")["optimizer_states"][0]["param_groups"][0] for folder in (run, each_head)
    )
    assert (used["betas"], used["weight_decay"]) == (first["betas"], first["weight_decay"])
    assert used["initial_lr"] == first["initial_lr"] / 4


@pytest.mark.slow
@pytest.mark.parametrize(
    "checkpoint, overrides, name, lr, weight_decay",
    [
        ("1/bgru_bgru.ckpt", [], "adam", 0.006, 0),
        ("2/bgru_bgru.ckpt", [], "adam", 0.006, 0),
        ("2/mwe_attention.ckpt", ["model=bgru_bgru"], "adam", 0.005, 0),
        ("2/bgru_bgru.ckpt", ["model.training.optimizer.lr=0.008"], "adam", 0.008, 0),
        ("1/bgru_bgru.ckpt", ["model.training.optimizer={weight_decay:0.1}"], "adam", 0.006, 0.1),
    ],
)
def test_older_checkpoints_get_their_own_schedule_unless_it_is_overridden(
    checkpoint, overrides, name, lr, weight_decay
):
    optimizer = TokenDataModule(load_config([f"init={STORED / checkpoint}", *overrides])).schedule.optimizer
    assert (optimizer.name, optimizer.lr, optimizer.weight_decay) == (name, lr, weight_decay)


@pytest.mark.slow
def test_fine_tuning_on_the_same_text_keeps_the_checkpoints_dev_set(english, tmp_path):
    same = ["data=files", f"data.train={SAMPLES}/english/train.tsv", "trainer.max_epochs=1"]
    run = train(tmp_path / "same", f"init={english}", *same)
    assert metrics(run)["scored_on"]["dev"] == metrics(english)["scored_on"]["dev"]
    counts = [sorted(map(tuple, LemmaModule.load(folder).data.pair_counts)) for folder in (english, run)]
    assert counts[0] == counts[1]  # counted twice, no word could be held out, and unseen ones would suffer
    assert "different" not in command("compare", run, english, "--split", "dev").err
    result = command(
        "train", f"init={english}", *same, same[1].replace("train=", "dev="), "logger=none", f"output_dir={tmp_path}/b"
    )
    assert "inflated" in result.err
    assert "scored on different dev data" in command("compare", tmp_path / "b", english, "--split", "dev").err


@pytest.mark.slow
def test_a_sheet_has_no_numbers_and_fine_tuning_shows_what_it_changed(english, tmp_path):
    poem = write(
        tmp_path / "poem.txt",
        "The oxen ran to the barn and saw no hay 5\n\nTwo oxen slept 10\n\nThe cats saw 1,500 dogs 15\n",
    )
    succeed("review", english, poem, "-o", sheet := tmp_path / "review.csv")
    header, *rows = sheet_rows(sheet)
    assert {row[0] for row in rows} == set(re.findall("[A-Za-z]+", poem.read_text()))
    save_sheet(sheet, [header, *([*row[:4], "OX" * (row[0] == "oxen"), *row[5:]] for row in rows)])
    out = succeed("train", f"init={english}", f"data.train={sheet}", "logger=none", f"output_dir={tmp_path}/run")
    assert "Of the 21 words in the sheet's contexts, 2 changed their lemma, 0 of them without a correction" in out
    assert re.search(r"(?m)^oxen +\w+ +OX +\w+ \[oxen\] \w+", out)


# Counted into the lexicon, these would teach it that -s, -ed and -ing stay.
MISLEADING = {
    stem + end: stem + end for stem in "blorp grunk snarl frimp zolk plint".split() for end in ("s", "ed", "ing")
}


@pytest.mark.slow
def test_a_sheet_alone_changes_no_unrelated_word(english, tmp_path):
    rows = [[form, "", "", f"the [{form}] ran", lemma] for form, lemma in MISLEADING.items()]
    sheet = save_sheet(tmp_path / "review.csv", [["form", "lemma", "alternatives", "context", "correction"], *rows])
    run = train(tmp_path / "run", f"init={english}", f"data.train={sheet}")
    data = LemmaModule.load(english).data
    sentences = [record.words for part in (*data.dev, *data.tests) for record in part.records]
    before, after = (sum(Lemmatizer.load(model).lemmatize(sentences), []) for model in (english, run))
    assert after == before
    assert Lemmatizer.load(run).lemmatize([list(MISLEADING)]) == [list(MISLEADING.values())]


@pytest.mark.slow
def test_a_checkpoint_without_a_tagger_gains_none():
    data = TokenDataModule(load_config([f"init={STORED}/1/ranker.ckpt", "data=demo", "data.word_lists=null"]))
    data.setup("fit")
    assert data.checkpoint_data.architecture.tagger is None
    assert data.checkpoint_data.preprocessor.tag_set is None
