"""Scores the marked words of everyday text, by group: python benchmarks/marked_words.py FILE fr=MODEL de=MODEL ...

A line of the file is a language's code and a text, with words marked as [form=lemma]. A | parts lemmas that are equally
right, and a line that begins with ## names a group. The group `cells` is lemmatized as a table's cells are.
"""

import re
from collections import defaultdict
from pathlib import Path

from reporting import parser_for, report

from lemmaflow import Lemmatizer

_MARK = re.compile(r"\[([^=\]]+)=([^\]]+)\]")


def mistakes(lemmatizer: Lemmatizer, marked: str, is_cell: bool) -> list[str | None]:
    """Gives for each marked word None if it is right, or else its form and the lemma that it got."""
    text = _MARK.sub(r"\1", marked)
    words = [word for sentence in lemmatizer.analyze_text(text) for word in sentence]
    found = []
    for mark in _MARK.finditer(marked):
        start = len(_MARK.sub(r"\1", marked[: mark.start()]))
        lemma = next(word.lemma for word in words if (word.end or 0) > start)
        if is_cell:
            (lemma,) = lemmatizer.lemmatize_expressions([text])
        found.append(None if lemma.lower() in mark[2].lower().split("|") else f"{mark[1]} {lemma}")
    return found


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("models", nargs="+", metavar="CODE=MODEL")
    arguments = parser.parse_args()
    models = {code: Lemmatizer.load(path, threads=1) for code, path in (pair.split("=") for pair in arguments.models)}

    groups: dict[str, list[str | None]] = defaultdict(list)
    group = ""
    for line in arguments.file.read_text("utf-8").splitlines():
        code, _, marked = line.partition(" ")
        if code == "##":
            group = marked.partition(":")[0]
        elif code in models:
            groups[group] += mistakes(models[code], marked, group == "cells")
    figures = {
        group: {"right": found.count(None), "words": len(found), "wrong": "; ".join(filter(None, found))}
        for group, found in groups.items()
    }
    report(figures, arguments.metrics)


if __name__ == "__main__":
    main()
