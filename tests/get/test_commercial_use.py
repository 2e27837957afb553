"""simplemma's corrections come from treebanks, so it is as non-commercial as they are."""

import json

from helpers import succeed

from lemmaflow.languages import catalogue
from lemmaflow.languages.word_lists.sources import sources_for

ONLY_TEST_FILES = {"UD_German-LIT", "UD_English-GENTLE"}


def test_no_language_with_a_non_commercial_treebank_gets_simplemma():
    codes = {one.code for one in catalogue.treebanks() if "NC" in one.licence and one.name not in ONLY_TEST_FILES}
    assert [code for code in codes if "simplemma" in (one.name for one in sources_for(code, commercial=True))] == []


def test_info_corrects_the_licence_that_a_model_has_stored(monkeypatch):
    stored = {"word_list_language": "fr", "word_lists": [{"name": "simplemma", "licence": "ODbL"}]}
    monkeypatch.setattr("lemmaflow.cli.info.read_info", lambda path: stored)
    assert "BY-NC" in json.loads(succeed("info", "fr"))["word_lists"][0]["licence"]
