"""The Windows code page that is usual for a model's language."""

import tomllib
from pathlib import Path

from lemmaflow.languages import catalogue
from lemmaflow.stored import Json


def usual_code_page(info: Json) -> str | None:
    """Looks it up by the treebank or the word lists that the model's `info` names."""
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    treebanks = catalogue.named(info.get("treebank") or info.get("data") or "")[:1]
    keys = [*(key for treebank in treebanks for key in (treebank.name, treebank.code)), info.get("word_list_language")]
    return next((code_page for key in keys for code_page, languages in table.items() if key in languages), None)
