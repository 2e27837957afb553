import random

import pytest
from helpers import command, fail, metrics, succeed, train, word_lines, write

from lemmaflow import Lemmatizer

pytestmark = pytest.mark.slow

STEMS = [a + b + c for a in ("bal", "dor", "kim", "sut") for b in "aiou" for c in ("nd", "sk", "m")]
NEW_STEMS = random.Random(0).sample([a + b + stem for a in "pgwhz" for b in "eu" for stem in STEMS], 120)


def corpus(stems, ending):
    return word_lines(*(f"ta {stem}te/{stem}{ending} {stem}a" for stem in stems))


def test_two_conventions_do_not_blur_and_the_user_picks_one(tmp_path):
    # Each corpus also has words of its own, or training would never meet an unseen one.
    first = write(tmp_path / "a.tsv", corpus([*STEMS * 2, *NEW_STEMS[::2]], "en"))
    second = write(tmp_path / "b.tsv", corpus([*STEMS, *NEW_STEMS[1::2]], "o"))
    sources = ["data=files", f"data.train={first}", f"data.extra_sources=[{{name:old,train:{second}}}]"]
    run = train(tmp_path / "run", *sources, "trainer.max_epochs=15")
    assert [scores["accuracy"] for scores in metrics(run)["devs"].values()] == [100, 100]
    sentences = [["ta", "balandte", "balanda"], ["ta", "wenuskte", "wenuska"]]
    for convention, ending in {None: "en", "files": "en", "old": "o"}.items():
        lemmas = Lemmatizer.load(run, convention=convention).lemmatize(sentences)
        assert [words[1] for words in lemmas] == [f"baland{ending}", f"wenusk{ending}"]
    assert "balando" in succeed("lemmatize", run, "--convention", "old", stdin=b"ta balandte balanda.")
    assert "Choose from: files, old" in fail("lemmatize", run, "--convention", "new", stdin=b"ta")
    tuned = train(tmp_path / "tuned", f"init={run}", "data=files", f"data.train={first}", "trainer.max_epochs=1")
    assert Lemmatizer.load(tuned).info["conventions"] == ["files", "old"]


@pytest.mark.parametrize("key", ["data.extra_sources=[{{name:other,train:{0},dev:{1}}}]", "data.dictionary={0}"])
def test_a_sentence_that_is_scored_is_learnt_from_no_other_source(tmp_path, key):
    scored = "arma virumque/vir cano troiae qui primus ab oris"
    test = write(tmp_path / "test.tsv", word_lines(scored, "ab oris"))
    words = "Arma uirumque/uir cano , Troiae qui primus ab oris Italiam".split()
    rows = (word.partition("/") for word in words)
    text = "".join(f"{n}\t{form}\t{lemma or form}" + "\t_" * 7 + "\n" for n, (form, _, lemma) in enumerate(rows, 1))
    other = write(tmp_path / "other.conllu", text + "\n1\tet\tet" + "\t_" * 7 + "\n\n")
    arguments = [f"data.test={test}", key.format(other, write(tmp_path / "dev.tsv", corpus(STEMS[:2], "o")))]
    result = command("train", *arguments, "trainer.max_epochs=1", "logger=none", f"output_dir={tmp_path}/run")
    assert "1 sentences are left out" in result.err
    assert not Lemmatizer.load(tmp_path / "run")._model.knows("Italiam")
