"""`lemmaflow info`."""

import json
from argparse import Namespace

from lemmaflow.languages.word_lists.sources import possible_sources
from lemmaflow.model.model_file import read_info


def run(arguments: Namespace) -> None:
    info = read_info(arguments.model)
    licences = {source.name: source.licence for source in possible_sources(info.get("word_list_language") or "")}
    for word_list in info.get("word_lists") or ():  # an older model may have stored a laxer one
        word_list["licence"] = licences.get(word_list["name"], word_list["licence"])
    print(json.dumps(info, indent=2, ensure_ascii=False))
