"""`lemmaflow get`, against a server on loopback."""

import json
import shutil
import signal
import socket
import subprocess
import zipfile

import pytest
import treebanks
from helpers import COMMAND, STORED, command, fail, killed, succeed, write

import lemmaflow
from lemmaflow import LemmaflowError, Lemmatizer
from lemmaflow.corpus import catalogue

QUICK = "trainer.max_epochs=2"


def publish(folder, licence="CC BY-SA 4.0", **parts):
    with zipfile.ZipFile(folder / "archive/refs/tags/r2.16.zip", "w") as archive:
        archive.writestr("UD-r2.16/README.md", f"Includes text: yes\nLicense: {licence}\n")
        for name, sentences in parts.items():
            archive.writestr(f"UD-r2.16/xx-ud-{name.replace('_', '-')}.conllu", treebanks.french(sentences))


def test_from_a_name_to_lemmas(server, tmp_path):
    address, requests = server
    publish(tmp_path, train_a=60, train_b=60, dev=10, test=10)
    assert "lemmaflow get fr" in fail("lemmatize", "fr") and not requests
    arguments = ["get", "ud_french-partut", f"data.corpus.origin='{address}'", QUICK]
    result = command(*arguments)
    assert "Licence: CC BY-SA 4.0" in result.err and "100%" in result.err and "Expect many errors" in result.err
    assert "from raw text" in result.out and "Epoch" not in result.err
    assert "Training" not in command(*arguments).err and len(requests) == 1
    assert lemmaflow.get_model("UD_French-ParTUT").is_file()

    (tmp_path / "fr").mkdir()
    for name in ("fr", "FRA", "French", "UD_French-ParTUT"):
        assert Lemmatizer.load(name).lemmatize_documents(["du film"]) == [["de", "le", "film"]]
    info = json.loads(succeed("info", "fr"))
    assert [info[key] for key in ("treebank", "release", "licence")] == ["UD_French-ParTUT", "r2.16", "CC BY-SA 4.0"]
    assert any("UD_French-ParTUT" in line and "stored" in line for line in succeed("languages").splitlines())


def test_an_interrupted_get_resumes_and_two_at_once_share_it(server, tmp_path):
    """From a local folder with UD's own file names, which has only a test file."""
    (folder := tmp_path / "data/ud/UD_Abaza-ATB").mkdir(parents=True)
    write(folder / "abq_atb-ud-test.conllu", treebanks.french(100))
    arguments = ["get", "Abaza", "trainer.max_epochs=8"]
    message, code = killed(arguments, lambda _: any(tmp_path.glob("cache/models/*/*/last.ckpt")), signal.SIGTERM)
    assert code == 143 and "repeat the command" in message
    both = [
        subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        for _ in "ab"
    ]
    said = "".join(process.communicate()[1] for process in both)
    assert [process.returncode for process in both] == [0, 0] and said.count("Licence") == 1 and "  0%" not in said
    assert Lemmatizer.load("abq").info["scores"]["dev"]["accuracy"] > 90 and not server[1]


def test_the_network_may_train_on_a_sample_while_the_lexicon_sees_all(tmp_path):
    from lemmaflow.training import TokenDataModule, load_config

    text = "".join(f"word{n}s\tword{n}\n\n" for n in range(5000))
    data = TokenDataModule(
        load_config(["data=files", f"data.train={write(tmp_path / 'a.tsv', text)}", "data.max_words=1000"])
    )
    data.setup("fit")
    assert 800 < data.sampler.words < 1200 and data.checkpoint_data.preprocessor.codec.lexicon.is_lemma.sum() == 4500


def test_a_published_model_is_checked_before_it_is_kept(server, tmp_path):
    write(tmp_path / "page.lemmaflow", "<html>Sign in</html>")
    assert "not a lemmaflow model" in fail("get", f"{server[0]}/page.lemmaflow")
    assert "404" in fail("get", f"{server[0]}/absent.lemmaflow")
    assert not list(tmp_path.glob("cache/**/*.lemmaflow"))
    shutil.copy(STORED / "1/ranker.lemmaflow", tmp_path / "a.lemmaflow")
    assert "cannot be a model's name" in fail("get", f"{server[0]}/a.lemmaflow", "--name", "../up")
    succeed("get", f"{server[0]}/a.lemmaflow", "--name", "Mine")
    assert succeed("lemmatize", "mine", stdin=b"cats\n") == "cats\tcat\n" and "mine" in succeed("languages")


def test_no_connection_gives_one_message(server, tmp_path):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        assert "no connection" in fail("get", "fi", f"data.corpus.origin='{address}'")
    with pytest.raises(LemmaflowError, match="lemmaflow get fi"):
        Lemmatizer.load("fi")


def test_the_catalogue():
    chosen = {name: catalogue.choose(name).name for name in ("fr", "HIN", "ancient_greek", "pt", "la")}
    assert list(chosen.values()) == [
        "UD_French-GSD",
        "UD_Hindi-HDTB",
        "UD_Ancient_Greek-PROIEL",
        "UD_Portuguese-Bosque",
        "UD_Latin-PROIEL",
    ]
    assert "NC" not in catalogue.choose("la", commercial=True).licence
    assert "commercial" in fail("get", "hu", "--commercial") and "Did you mean French" in fail("get", "Frnch")
    assert len(succeed("languages").splitlines()) == 2 + 147
