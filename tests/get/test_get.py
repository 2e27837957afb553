"""`lemmaflow get`, against a server on loopback."""

import json
import re
import resource
import shutil
import signal
import socket
import zipfile

import pytest
import treebanks
from forked import Forked
from helpers import STORED, command, fail, killed, run_program, succeed, train, write

import lemmaflow
from lemmaflow import LemmaflowError, Lemmatizer

QUICK = "trainer.max_epochs=2"


def publish(folder, licence="CC BY-SA 4.0", **parts):
    with zipfile.ZipFile(folder / "archive/refs/tags/r2.18.zip", "w") as archive:
        archive.writestr("UD-r2.18/README.md", f"Includes text: yes\nLicense: {licence}\n")
        for name, sentences in parts.items():
            archive.writestr(f"UD-r2.18/xx-ud-{name.replace('_', '-')}.conllu", treebanks.french(sentences))


def files_that_tell(folder, secret):
    """Of the stored models' files, unpacked."""

    def content(path):
        if not zipfile.is_zipfile(path):
            return path.read_bytes()
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))

    return [path.name for path in folder.glob("cache/models/**/*.*") if secret.encode() in content(path)]


@pytest.mark.slow
def test_from_a_name_to_lemmas(server, tmp_path):
    address, requests = server
    publish(tmp_path, "Creative Commons NonCommercial", train_a=60, train_b=60, dev=10, test=10)
    assert "lemmaflow get fr" in fail("lemmatize", "fr")
    assert not requests
    arguments = ["get", "ud_french-sequoia", f"data.corpus.origin='{address}'", "data.word_lists=null", QUICK]
    result = command(*arguments)
    assert result.err.count("Licence") == 1
    assert "NonCommercial is not known to allow commercial use" in result.err
    assert "100%" in result.err
    assert list(dict.fromkeys(re.findall(r"(\d)/4 ", result.err))) == ["1", "2", "3", "4"]
    assert "Expect many errors" in result.err
    assert "from raw text" in result.out
    assert "Epoch" not in result.err
    assert "Training" not in command(*arguments).err
    assert len(requests) == 1
    assert lemmaflow.get_model("UD_French-Sequoia").is_file()
    assert "states the licence" in fail(*arguments, "--commercial")

    (tmp_path / "fr").mkdir()
    for name in ("fr", "FRA", "French", "UD_French-Sequoia"):
        assert Lemmatizer.load(name).lemmatize_documents(["du film"]) == [["de", "le", "film"]]
    assert Lemmatizer.load("fr").knows_expressions
    info = json.loads(succeed("info", "fr"))
    assert (info["treebank"], info["release"]) == ("UD_French-Sequoia", "r2.18")
    assert "NonCom" in info["licence"]
    assert any("UD_French-Sequoia" in line and "stored" in line for line in succeed("languages").splitlines())

    own = write(tmp_path / "own.conllu", treebanks.french(10, seed=2))
    train(tmp_path / "tuned", "init=French", "data=files", f"data.train={own}", "trainer.max_epochs=1")
    assert "UD_French-Sequoia" in succeed("info", "tuned")
    assert succeed("compare", "French", "tuned", "--split", "dev")


@pytest.mark.slow
def test_get_takes_a_hunspell_dictionary_and_a_treebank_without_dependencies(server, tmp_path):
    (folder := tmp_path / "data/ud/UD_Abaza-ATB").mkdir(parents=True)
    write(folder / "abq_atb-ud-test.conllu", re.sub(r"\t\d\t(dep|root)", "\t_\t_", treebanks.french(30)))
    headwords = write(tmp_path / "my words.dic", "1\nchameau/X\n")
    arguments = ["get", "Abaza", "--headwords", headwords, "trainer.max_epochs=1"]
    assert "No word list covers" in command(*arguments).err
    lemmatizer = Lemmatizer.load("Abaza")
    assert lemmatizer._model.knows("chameau")
    assert not lemmatizer.knows_expressions
    assert "my words.dic" in succeed("info", "Abaza")
    assert not files_that_tell(tmp_path, str(tmp_path))

    assert "Training" not in command(*arguments).err
    write(headwords, "1\nvélo/X\n")
    succeed(*arguments)
    assert Lemmatizer.load("Abaza")._model.knows("vélo")


@pytest.mark.slow
def test_an_interrupted_get_resumes_and_two_at_once_share_it(server, tmp_path):
    """From a local folder with UD's own file names, which has only a test file."""
    (folder := tmp_path / "data/ud/UD_Abaza-ATB").mkdir(parents=True)
    write(folder / "abq_atb-ud-test.conllu", treebanks.french(100))
    arguments = ["get", "Abaza", "trainer.max_epochs=8"]
    message, code = killed(arguments, lambda _: any(tmp_path.glob("cache/models/*/*/last.ckpt")), signal.SIGTERM)
    assert code == 143
    assert "repeat the command" in message
    both = [Forked(arguments), Forked(arguments)]
    said = "".join(process.communicate()[1] for process in both)
    assert [process.returncode for process in both] == [0, 0]
    assert said.count("Licence") == 1
    assert "  0%" not in said
    assert Lemmatizer.load("abq").info["scores"]["dev"]["accuracy"] > 90
    assert not server[1]


@pytest.mark.slow
def test_a_treebank_without_a_training_file_is_learnt_whole_and_word_lists_are_named(server, tmp_path):
    publish(tmp_path, dev=20)
    said = succeed("get", "Manx", f"data.corpus.origin='{server[0]}'", "trainer.max_epochs=1")
    assert "(dev set)" in said
    assert "simplemma, licence: " in said


@pytest.mark.slow
def test_the_network_may_train_on_a_sample_while_the_lexicon_sees_all(tmp_path):
    from lemmaflow.training import TokenDataModule, load_config

    text = "".join(f"word{n}s\tword{n}\n\n" for n in range(5000))
    data = TokenDataModule(
        load_config(["data=files", f"data.train={write(tmp_path / 'a.tsv', text)}", "data.max_words=1000"])
    )
    data.setup("fit")
    assert 800 < data.sampler.words < 1200
    assert data.checkpoint_data.preprocessor.codec.data.lexicon.is_lemma.sum() == 4500


def test_a_published_model_is_checked_before_it_is_kept(server, tmp_path):
    write(tmp_path / "page.lemmaflow", "<html>Sign in</html>")
    assert "not a lemmaflow model" in fail("get", f"{server[0]}/page.lemmaflow")
    assert "404" in fail("get", f"{server[0]}/absent.lemmaflow")
    assert not list(tmp_path.glob("cache/**/*.lemmaflow"))
    shutil.copy(STORED / "1/ranker.lemmaflow", tmp_path / "a.lemmaflow")
    assert "cannot be a model's name" in fail("get", f"{server[0]}/a.lemmaflow", "--name", "../up")
    succeed("get", f"{server[0]}/a.lemmaflow", "--name", "Mine")
    assert succeed("lemmatize", "mine", stdin=b"cats\n") == "cats\tcat\n"
    assert "mine" in succeed("languages")


@pytest.mark.slow
def test_a_name_means_one_model(server, tmp_path):
    for name, model in {"fr": "ranker", "fr-1.0": "bgru_bgru"}.items():
        shutil.copy(STORED / f"1/{model}.lemmaflow", tmp_path / f"{name}.lemmaflow")
    first, second = (f"{server[0]}/{name}.lemmaflow" for name in ("fr", "fr-1.0"))
    assert "lemmatize fr FILE" in succeed("get", first)
    assert "lemmatize fr-1_0 FILE" in succeed("get", second)
    assert "is taken" in fail("get", second, "--name", "fr")
    assert Lemmatizer.load("French").info["model"] == "ranker"
    assert "is taken" in fail("get", second, "--name", "fra")
    assert Lemmatizer.load("fr").info["model"] == "ranker"
    succeed("get", second, "--name", "fra", "--force")  # the model last given for a language has all of its names
    assert Lemmatizer.load("fr").info["model"] == "bgru_bgru"
    report = write(tmp_path / "cache/models/fra/report.html", "of the model that is replaced")
    succeed("get", first, "--name", "fra", "--force")
    assert Lemmatizer.load("fr").info["model"] == "ranker"
    assert not report.exists()


def store_as_an_older_get_did(folder, treebank, code):
    (run := folder / "cache/models" / treebank.lower()).mkdir(parents=True)
    shutil.copy(STORED / "2/ranker_suffixes.lemmaflow", run / "model.lemmaflow")
    write(run / "request.json", json.dumps([treebank]))
    write(run.parent / f"{code}.choice", run.name)
    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    ("treebank", "code", "name"),
    [("UD_French-GSD", "fr", "French"), ("UD_Polish-LFG", "pl", "UD_Polish-LFG")],
)
def test_a_model_of_an_older_get_still_answers(server, tmp_path, treebank, code, name):
    run = store_as_an_older_get_did(tmp_path, treebank, code)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lemmaflow.get.treebank_run.train_on", None)  # it would download
        assert str(run) in succeed("get", treebank)
    assert Lemmatizer.load(name).info == Lemmatizer.load(run).info
    assert succeed("lemmatize", code, stdin=b"cats\n") == "cats\tcat\n"


def test_a_model_of_a_withdrawn_treebank_keeps_its_names(server, tmp_path):
    store_as_an_older_get_did(tmp_path, "UD_Soi-AHA", "soj")
    assert all(Lemmatizer.load(name).info["head"] == "ranker" for name in ("soj", "Soi", "UD_Soi-AHA"))


def test_a_url_does_not_take_a_languages_name_from_its_model(server, tmp_path):
    store_as_an_older_get_did(tmp_path, "UD_French-GSD", "fr")
    shutil.copy(STORED / "1/bgru_bgru.lemmaflow", tmp_path / "fr.lemmaflow")
    assert "--force" in fail("get", f"{server[0]}/fr.lemmaflow")
    assert Lemmatizer.load("fr").info["head"] == "ranker"
    succeed("get", f"{server[0]}/fr.lemmaflow", "--force")
    assert Lemmatizer.load("fr").info["model"] == "bgru_bgru"


def test_a_urls_query_is_sent_and_never_kept_or_shown(server, tmp_path):
    shutil.copy(STORED / "1/ranker.lemmaflow", tmp_path / "a.lemmaflow")
    url = f"{server[0]}/a.lemmaflow?token="
    for token in ("k3y1", "k3y1", "k3y2"):
        assert "k3y" not in succeed("get", url + token)
    assert server[1] == ["/a.lemmaflow?token=k3y1", "/a.lemmaflow?token=k3y2"]
    assert not files_that_tell(tmp_path, "k3y")
    assert "k3y" not in fail("get", f"{server[0]}/absent.lemmaflow?token=k3y")
    shutil.copy(STORED / "1/bgru_bgru.lemmaflow", tmp_path / "a.lemmaflow")
    assert "is taken" in fail("get", url + "k3y3")
    assert Lemmatizer.load("a").info["model"] == "ranker"


@pytest.mark.slow
@pytest.mark.parametrize("url", ["http://[::1/a", "https:///a.lemmaflow", "http://127.0.0.1:port/a", "htp://a/b"])
def test_a_malformed_url_gives_one_line(server, url):
    assert "is no valid address" in fail("get", url)


@pytest.mark.slow
@pytest.mark.parametrize("damaged", ["", "[]", "{}", "null", "[1]"])
def test_a_damaged_request_gives_one_line(server, tmp_path, damaged):
    shutil.copy(STORED / "1/ranker.lemmaflow", tmp_path / "a.lemmaflow")
    succeed("get", url := f"{server[0]}/a.lemmaflow")
    write(tmp_path / "cache/models/a/request.json", damaged)
    assert "request.json is damaged. Add --force" in fail("get", url)
    succeed("get", url, "--force")
    succeed("get", url)


@pytest.mark.slow
@pytest.mark.parametrize("argument", ["de", "data=sample", "data.treebank=UD_German-GSD", "output_dir=run"])
def test_what_would_store_another_model_under_the_name_is_refused(server, argument):
    assert "`get`" in fail("get", "fr", argument, f"data.corpus.origin='{server[0]}'")
    assert not server[1]


@pytest.mark.slow
def test_a_full_disk_gives_one_message(server, tmp_path):
    shutil.copy(STORED / "1/ranker.lemmaflow", tmp_path / "a.lemmaflow")
    result = run_program(
        "get", f"{server[0]}/a.lemmaflow", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))
    )
    assert result.returncode == 1
    assert "LEMMAFLOW_CACHE" in result.stderr
    assert not list(tmp_path.glob("cache/*/a/*"))


@pytest.mark.slow
def test_no_connection_gives_one_message(server, tmp_path):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        result = command("get", "fi", f"data.corpus.origin='{address}'")
    assert result.code == 1
    assert "no connection" in result.err
    assert result.err.count("Downloading") == 1
    with pytest.raises(LemmaflowError, match="lemmaflow get fi"):
        Lemmatizer.load("fi")
