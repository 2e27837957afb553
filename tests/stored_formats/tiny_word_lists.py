"""The `lemmaflow` command, with a few made-up word lists in the place of the open ones, which would take megabytes."""

import zlib

from lemmaflow.cli.main import main
from lemmaflow.corpus.named import SAMPLES
from lemmaflow.languages.word_lists import sources

LINES = [line for path in sorted(SAMPLES.glob("english/*.tsv")) for line in path.read_text("utf-8").splitlines()]
PAIRS = sorted({tuple(line.split("\t")[:2]) for line in LINES if "\t" in line})


class LookupTable:
    name, licence, has_all_readings = "lookup table", "none", False

    def entries(self, usual_spellings):
        return ((form, lemma, "") for form, lemma in dict(PAIRS[::3] + PAIRS[1::3]).items())

    def read(self, function):
        return None

    def frequencies(self):
        return {word.lower(): 1e-3 / (1 + zlib.crc32(word.encode()) % 1000) for pair in PAIRS[::2] for word in pair}


class FullDictionary:
    name, licence, has_all_readings = "full dictionary", "none", True

    def entries(self, usual_spellings):
        return ((form, lemma, "VERB" if form.endswith("ed") else "NOUN") for form, lemma in PAIRS[::2])

    def read(self, function):
        return None

    def frequencies(self):
        return {}


if __name__ == "__main__":
    sources.sources_for = lambda language, commercial=False: [LookupTable(), FullDictionary()]
    main()
