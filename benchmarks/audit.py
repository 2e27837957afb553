"""What the catalogue's rules and the audit change in a treebank: python benchmarks/audit.py TREEBANK FILE

`unconfirmed` is a rougher count than the audit's own, of what is left after it: words that are common, whose lemma is
30 times rarer and is in no dictionary.
"""

import math
from collections import Counter
from pathlib import Path
from typing import Any

from headwords import read_gold
from reporting import parser_for, report

from lemmaflow.corpus.reading import read_labelled
from lemmaflow.corpus.resources import Resources
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.heads.ranker.learning.audit import suspect_pairs
from lemmaflow.heads.ranker.learning.outside_evidence import gather_word_lists
from lemmaflow.knowledge.store import Lookup
from lemmaflow.languages.word_lists.sources import sources_for
from lemmaflow.text.casing import Casing
from lemmaflow.text.records import nfc
from lemmaflow.training.particles import without_particles


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("treebank")
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()
    own = read_labelled(arguments.file, ReadOptions())
    mended = list(map(without_particles, read_gold(arguments.file, arguments.treebank)))
    casing = Casing.learn(word for record in own for word in record.words)
    lists = gather_word_lists(Resources(word_lists=sources_for(arguments.treebank)), casing, None)
    assert lists is not None, "no word list covers this language"

    words = [
        word
        for old, new in zip(own, mended, strict=True)
        for word in zip(old.words, old.lemmas, new.lemmas, strict=True)
    ]
    pairs = Counter((casing.fold(form), casing.fold(lemma)) for form, _, lemma in words if lemma)
    suspect = suspect_pairs(pairs, lists)
    left = [pair for pair in pairs if pair not in suspect]
    forms, lemmas = (Lookup(lists, side) for side in zip(*left, strict=True))
    is_rare = (forms.frequencies > math.log10(3000)) & (lemmas.frequencies < forms.frequencies - math.log10(30))
    found: dict[str, Counter[Any]] = {
        "mended": Counter(word for word in words if word[1] != word[2]),
        "unlearnt": Counter({pair: pairs[pair] for pair in suspect}),
        "unconfirmed": Counter(
            {
                pair: pairs[pair]
                for pair, flag in zip(left, is_rare & ~lemmas.is_form & ~lemmas.is_headword, strict=True)
                if flag
            }
        ),
    }
    figures = {
        name: {
            "percent": round(100 * counts.total() / len(words), 2),
            "commonest": nfc("; ".join(" ".join(map(str, word)) for word, _ in counts.most_common(25))),
        }
        for name, counts in found.items()
    }
    report(figures, arguments.metrics)


if __name__ == "__main__":
    main()
