"""The Python API, and what must hold for every head."""

import itertools
import json
import multiprocessing
import os
import re
import sys
import unicodedata
import weakref
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from unittest import mock

import numpy as np
import pytest
from helpers import ROOT, SAMPLES, metrics, run_program, write
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.model.model_file import ModelFile, read_model_bytes
from lemmaflow.runtime import predictor, quick_cache

RECORDS = read_labelled(SAMPLES / "english/test.tsv", ReadOptions())
SENTENCES = [list(record.words) for record in RECORDS]


@pytest.fixture(scope="module")
def any_model(each_head):
    return Lemmatizer.load(each_head / "model.lemmaflow", threads=1)


@pytest.fixture(scope="module")
def default(english_model):
    return Lemmatizer.load(english_model, threads=1)


@pytest.mark.slow
def test_the_runtime_scores_as_training_did(any_model, each_head):
    pairs = zip(
        itertools.chain(*any_model.lemmatize(SENTENCES)), itertools.chain(*(r.lemmas for r in RECORDS)), strict=True
    )
    right = [lemma == gold for lemma, gold in pairs]
    assert 100 * sum(right) / len(right) == pytest.approx(metrics(each_head)["test"]["accuracy"])
    assert any_model.info["scores"]["test"] == metrics(each_head)["test"]


@pytest.mark.slow
def test_nothing_to_do(any_model):
    assert any_model.lemmatize([]) == any_model.lemmatize_expressions([]) == any_model.lemmatize_text(" \n\n") == []
    assert any_model.lemmatize([[], [""], []]) == [[], [""], []]
    assert any_model.lemmatize_expressions(["", " "]) == ["", ""]


@pytest.mark.parametrize("wrong", ["a string", ["a", "flat", "list"], [[1, 2]], [[["deep"]]], None])
def test_a_wrong_shape_shows_the_right_call(default, wrong):
    with pytest.raises(TypeError, match=re.escape('lemmatize([["a", "sentence"]])')):
        default.lemmatize(wrong)
    if wrong != ["a", "flat", "list"]:
        with pytest.raises(TypeError, match="lemmatize_expressions"):
            default.lemmatize_expressions(wrong)


@pytest.mark.slow
def test_unknown_characters_survive_and_no_lemma_is_empty(any_model):
    words = ["Żorbs", "🙂", "λόγος", "s", "es", "'", "STRASSE", "ß", "ΟΔΟΣ", "İ"]
    (lemmas,) = any_model.lemmatize([words])
    assert "Ż" in lemmas[0]
    assert "🙂" in lemmas[1]
    assert "λόγος" in lemmas[2]
    assert all(lemmas)
    assert "\u0307" not in lemmas[-1]


@pytest.mark.slow
@settings(max_examples=40)
@given(st.lists(st.text(min_size=1, max_size=8), min_size=1, max_size=5))
def test_any_words_get_ordered_distinct_lemmas_in_either_unicode_form(any_model, words):
    (ranked,), (lemmas,) = any_model.rank([words], n_best=4), any_model.lemmatize([words])
    assert [choices[0].lemma for choices in ranked] == lemmas
    assert all(lemmas)
    for choices in ranked:
        shares = [choice.probability for choice in choices]
        assert len({choice.lemma for choice in choices}) == len(choices)
        assert shares == sorted(shares, reverse=True)
        assert shares[-1] >= 0
        assert sum(shares) < 1.0001
    assert any_model.lemmatize([[unicodedata.normalize("NFD", word) for word in words]]) == [lemmas]
    text = " ".join(words)
    assert any_model.rank_expressions([text], 3)[0][0].lemma == any_model.lemmatize_expressions([text])[0]


@pytest.mark.slow
def test_absurd_lengths(any_model):
    giant, line = "x" * 100_000, ["the", "cats"] * (25_000 if any_model.info["head"] == "ranker" else 1000)
    first, second, third = any_model.lemmatize([["a", giant], line, ["dogs"]])
    assert (first[1], len(second), len(third)) == (giant, len(line), 1)
    assert all(second)
    assert giant in any_model.lemmatize_expressions([f"a {giant}"])[0]


@pytest.mark.slow
def test_a_lemma_does_not_depend_on_its_batch(any_model, each_head):
    fresh = Lemmatizer.load(each_head, threads=1)
    assert [fresh.lemmatize([sentence])[0] for sentence in SENTENCES] == any_model.lemmatize(SENTENCES * 20)[
        : len(SENTENCES)
    ]


def test_a_lemma_does_not_depend_on_what_the_caches_hold(default, english_model, monkeypatch):
    monkeypatch.setattr(predictor, "_CACHE_BYTES", 1)
    monkeypatch.setattr(quick_cache, "_BYTES", 1)
    small = Lemmatizer.load(english_model, threads=1)
    sentences = [["the", f"thing{n % 1100}s", "saw", "left"] for n in range(3000)]
    expected = [[best.lemma for best, *_ in words] for words in default.rank(sentences)]
    assert list(small.stream(iter(sentences))) == expected
    assert [[best.lemma for best, *_ in words] for words in small.rank(sentences)] == expected


def test_a_stream_is_lazy(default):
    assert next(default.stream(itertools.repeat(["cats"]))) == ["cat"]


def test_running_leaves_no_telemetry_behind(tmp_path, english_model):
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    assert "cat" in run_program("lemmatize", english_model, input="cats", env=home).stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_running_needs_no_training_stack_nor_a_hash_seed(any_model, each_head):
    program = (
        "import json, sys, lemmaflow; model = lemmaflow.Lemmatizer.load(sys.argv[1]); model.lemmatize_text('Cats');"
        "heavy = {'torch', 'lightning', 'hydra', 'wandb', 'fasttext'} & set(sys.modules);"
        "print(json.dumps([list(heavy), model.lemmatize(json.loads(sys.argv[2]))]))"
    )
    for seed in "12":
        result = run_program(
            "-c",
            program,
            each_head,
            json.dumps(SENTENCES),
            program=[sys.executable],
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        assert json.loads(result.stdout) == [[], any_model.lemmatize(SENTENCES)]


def test_threads_and_processes_share_a_lemmatizer(english_model):
    lemmatizer = Lemmatizer.load(english_model, dictionary={"the": "THE"})
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lemmatizer.lemmatize, [SENTENCES] * 8))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        assert results == [processes.submit(lemmatizer.lemmatize, SENTENCES).result()] * 8


def test_a_user_dictionary_wins(english_model, tmp_path):
    path = write(tmp_path / "mine.csv", "form,lemma\ncats,Felis\nétés chauds,été\n")
    for dictionary in (path, {"cats": "Felis", "e\u0301te\u0301s chauds": "été"}):
        lemmatizer = Lemmatizer.load(english_model, dictionary=dictionary)
        assert lemmatizer.rank([["cats"]]) == [[[("Felis", 1.0)]]]
        assert lemmatizer.lemmatize_expressions(["étés  chauds"]) == ["été"]


def test_raw_text_has_offsets_and_whole_words(default):
    text = "🙂 The well-known cats\nran. See https://a.example/Cats?id=10s, or ola@firma.example!\n\n"
    text += "পুরসভার সার্জেন্ট। हिन्दी 3.14 a.example/cats?x=1"
    sentences = default.lemmatize_text(text)
    assert [[token.form for token in sentence] for sentence in sentences] == [
        ["🙂", "The", "well-known", "cats", "ran", "."],
        ["See", "https://a.example/Cats?id=10s", ",", "or", "ola@firma.example", "!"],
        ["পুরসভার", "সার্জেন্ট", "।"],
        ["हिन्दी", "3.14", "a.example/cats?x=1"],
    ]
    assert all(text[token.start : token.end] == token.form for token in itertools.chain(*sentences))
    assert sentences[0][3].lemma == "cat"


@pytest.mark.slow
@given(st.text(max_size=30))
def test_tokens_cover_all_of_any_text_but_its_spaces(text):
    from lemmaflow.segmenter.unicode_rules import segment

    assert "".join(word for sentence in segment(text) for word in sentence.words) == "".join(text.split())


@pytest.mark.slow
def test_the_readmes_example(treebank_run, tmp_path, monkeypatch, capsys):
    code = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    (tmp_path / "fr").symlink_to(treebank_run)
    monkeypatch.chdir(tmp_path)
    exec(code)
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", code) != []


FORKING = """
import multiprocessing, sys, threading
from lemmaflow import Lemmatizer

model = Lemmatizer.load(sys.argv[1], threads=int(sys.argv[2]))
started, finished = threading.Event(), threading.Event()

def keep_busy():
    while not finished.is_set():
        started.set()
        model.lemmatize([["the", f"thing{n}s"] for n in range(2000)])

def work(word):
    return model.lemmatize([[word]] * 500)[0][0]

threading.Thread(target=keep_busy).start()
started.wait()
try:
    for _ in range(3):
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(*pool.map_async(work, ["cats", "dogs"]).get(60))
finally:
    finished.set()
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.parametrize("threads", [1, 2])
def test_a_pool_may_fork_while_another_thread_lemmatizes(english_model, threads):
    assert run_program("-c", FORKING, english_model, threads, program=[sys.executable]).stdout == "cat dog\n" * 3


SETTLING_EAGERLY = "model=ranker_fast", "trainer.max_epochs=6", "model.head.settling_cost=0.5"


@pytest.mark.slow
@pytest.mark.parametrize("model", ["ranker", "ranker_fast"])
def test_the_quick_path_gives_the_first_lemma_of_rank(trained, model):
    run = trained() if model == "ranker" else trained(*SETTLING_EAGERLY)
    lemmatizer = Lemmatizer.load(run, dictionary={"leaves": "LEAF"})
    blocks = (SAMPLES / "english/test.tsv").read_text().strip().split("\n\n")
    sentences = [[line.split("\t")[0] for line in block.splitlines()] for block in blocks]
    sentences += [["saw"], [], ["Dvořáks", "leaves", "¿", "saw", "left"], "he left a saw".split() * 150]
    expected = [[best.lemma for best, *_ in words] for words in lemmatizer.rank(sentences, 3)]
    assert lemmatizer.lemmatize(sentences) == expected
    assert [lemmatizer.lemmatize([sentence])[0] for sentence in sentences] == expected
    rows = lemmatizer._model.predictor.rows(list(filter(None, sum(sentences, []))))
    is_settled = lemmatizer._model.predictor.cache.table.is_settled[rows]
    assert 0 < is_settled.mean() < 1


def test_a_forked_child_can_drop_a_model_that_has_threads(english_model):
    script = (
        "import gc, os, signal, sys, lemmaflow\n"
        "model = lemmaflow.Lemmatizer.load(sys.argv[1], threads=2)\n"
        "if not os.fork():\n"
        "    signal.alarm(20); del model; gc.collect(); os._exit(0)\n"
        "print(os.wait()[1])"
    )
    assert run_program("-c", script, english_model, program=[sys.executable]).stdout == "0\n"


def test_frequent_training_forms_need_no_work_and_still_get_their_ranks(english_model):
    lemmatizer, sentence = Lemmatizer.load(english_model), ["the", "children", "were", "in", "the", "house"]
    encoder = lemmatizer._model.predictor.encoder
    encoder.encode = encode = mock.Mock(wraps=encoder.encode)
    lemmas = lemmatizer.lemmatize([sentence])
    assert not {"the", "in"} & {form for call in encode.call_args_list for form in call.args[0]}
    assert lemmas == [[choices[0].lemma for choices in lemmatizer.rank([sentence])[0]]]
    stored = ModelFile.parse(read_model_bytes(english_model), "").settled
    fresh = encoder.encode(stored.forms)
    assert stored.vectors == pytest.approx(fresh.rows.vector, abs=1e-5)
    assert stored.lemmas == fresh.rows.lemma.tolist()


@pytest.mark.slow
def test_the_threshold_is_lowered_only_as_far_as_the_dev_set_shows_it_to_be_cheap(english, trained):
    from lemmaflow.training import LemmaModule
    from lemmaflow.training.export.settling import lowest_threshold

    certainties, losses = np.array([0.2, 0.5, 0.6, 0.9]), np.array([0.5, 0.5, 0.25, 0.0])
    assert [lowest_threshold(certainties, losses, allowed) for allowed in (0.1, 0.5, 1, 2)] == [0.61, 0.51, 0.21, 0.01]
    too_small, lowered = (Lemmatizer.load(run)._model.predictor for run in (english, trained(*SETTLING_EAGERLY)))
    assert lowered.preprocessor.codec.options.settles_at < too_small.preprocessor.codec.options.settles_at == 0.95
    from_checkpoint = LemmaModule.load(trained(*SETTLING_EAGERLY)).predictor()
    assert from_checkpoint.preprocessor.codec.options == lowered.preprocessor.codec.options


def test_a_dropped_model_frees_its_cache_at_once(english_model):
    lemmatizer = Lemmatizer.load(english_model)
    lemmatizer.lemmatize_text("The cats left.")
    cache = weakref.ref(lemmatizer._model.predictor.cache)
    del lemmatizer
    assert cache() is None
