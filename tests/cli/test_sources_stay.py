"""No command changes or removes a file that it reads, wherever its output goes."""

import os
import tempfile
from contextlib import chdir
from pathlib import Path

import pytest
from helpers import STORED, command, fail, succeed, write
from hypothesis import given
from hypothesis import strategies as st

MODEL = STORED / "4/treebank.lemmaflow"
COMMANDS = ["lemmatize", "lemmatize --to csv", "lemmatize --group", "vocabulary", "terms --all", "find terms.txt"]
COMMANDS += ["search-dictionary --for solr", "review"]
FILES = ["docs/a.csv", "docs/b.csv", "docs/sub/a.csv", "docs/sub/b.csv", "other/a.csv", "other/b.csv"]
FOLDERS = ["docs", "docs/sub", "other"]
LINKS = ["docs/link", "docs/link.csv", "other/link.csv", "link"]


def run(line, inputs, output):
    name, *options = line.split()
    return command(name, MODEL, *options, *inputs, "-o", output)


@pytest.fixture
def docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs/sub").mkdir(parents=True)
    write(tmp_path / "terms.txt", "chat\n")
    write(tmp_path / "docs/a.txt", "Le chat du village dort. Les chats du village dorment.\n")
    return tmp_path / "docs"


def read_by(path, seen=()):
    if path.is_dir() and path.resolve() not in seen:
        return [file for inner in path.iterdir() for file in read_by(inner, (*seen, path.resolve()))]
    return [path] if path.is_file() else []


@pytest.mark.slow
@given(
    line=st.sampled_from(COMMANDS),
    files=st.sets(st.sampled_from(FILES), min_size=2),
    links=st.dictionaries(st.sampled_from(LINKS), st.tuples(st.sampled_from(FILES + FOLDERS), st.booleans())),
    data=st.data(),
)
def test_no_placing_of_inputs_outputs_and_links_changes_a_source(line, files, links, data):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name in FOLDERS:
            Path(name).mkdir()
        for name in files:
            write(Path(name), "form\nles\nchats\n")
        for name, (target, is_hard) in links.items():
            (os.link if is_hard and target in files else os.symlink)(Path(target).absolute(), name)
        write(Path("terms.txt"), "chat\n")
        inputs = data.draw(st.lists(st.sampled_from([*FOLDERS, *sorted(files), *links]), min_size=1, max_size=2))
        output = data.draw(st.sampled_from([*FILES, *FOLDERS, *LINKS, "docs/link/a.csv", "docs/../terms.txt"]))
        before = {file: file.read_bytes() for name in inputs for file in read_by(Path(name))}
        for _ in range(2):
            run(line, inputs, output)
            assert {file: file.read_bytes() for file in before} == before


@pytest.mark.parametrize("line", COMMANDS[2:-1])
def test_a_source_in_an_input_folder_is_refused_as_output(docs, line):
    write(docs / "b.csv", "form\nchats\n")
    assert "also an input" in run(line, ["docs"], "docs/b.csv").err


def test_the_sources_in_an_output_folder_are_read_and_kept(docs):
    write(docs / "sub/b.txt", "Les chats dorment.\n")
    succeed("lemmatize", MODEL, docs, "-o", docs / "sub")
    assert (docs / "sub/sub/b.txt").exists()
    write(docs / "b.txt", "Le chat dort.\n")
    assert "also an input" in fail("lemmatize", MODEL, docs, "-o", docs / "sub")


@pytest.mark.parametrize(
    "line, output",
    [("lemmatize", "docs/sub"), ("lemmatize --to csv", "docs"), *((line, "docs/out.csv") for line in COMMANDS[3:])],
)
def test_a_second_run_does_not_read_the_output_of_the_first(docs, line, output):
    results = []
    for _ in range(3):
        assert run(line, ["docs"], output).code == 0
        results.append({file: file.read_bytes() for file in read_by(docs) if ".old" not in file.name})
    assert results[0] == results[1] == results[2]


def test_an_output_that_was_edited_is_a_source(docs):
    succeed("vocabulary", MODEL, docs, "-o", docs / "words.csv")
    write(docs / "words.csv", (docs / "words.csv").read_text() + "my note\n")
    assert "also an input" in fail("vocabulary", MODEL, docs, "-o", docs / "words.csv")


@pytest.mark.parametrize("protected, output", [("old.csv", "old.csv"), ("sub", "sub/new/words.csv")])
def test_a_protected_output_is_refused_before_the_work(docs, protected, output):
    write(docs / "old.csv", "mine")
    write(docs / "a.txt", "\0")
    (docs / protected).chmod(0o555)
    assert "write-protected" in fail("vocabulary", MODEL, docs / "a.txt", "-o", docs / output)
