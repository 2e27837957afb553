"""Commands that read texts count their words on a terminal."""

import sys
from unittest import mock

import pytest
import tqdm
from helpers import succeed, write

from lemmaflow.cli import progress


@pytest.mark.parametrize("name", ["lemmatize", "find", "review", "terms", "vocabulary"])
def test_each_word_is_counted_on_a_terminal(name, treebank_model, tmp_path, monkeypatch):
    text = write(tmp_path / "text.txt", "Il parle. Les chats mangeaient.\n")
    glossary = [write(tmp_path / "terms.txt", "chat\n")] if name == "find" else []
    monkeypatch.setattr(progress, "sys", mock.Mock(wraps=sys, stderr=mock.Mock(isatty=lambda: True)))
    with mock.patch.object(tqdm.tqdm, "update") as update:
        succeed(name, treebank_model, *glossary, text, "-o", tmp_path / "out.csv")
    assert sum(call.args[0] for call in update.call_args_list) == 7
