"""`lemmaflow check`. It exits with 1 where training would stop, and with 0 on mere suspicions."""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from lemmaflow.cli.inputs import read_options
from lemmaflow.corpus import checks
from lemmaflow.corpus.reading import CorpusFile, check_labelled, read_records
from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Segment
from lemmaflow.lemmatizer import Lemmatizer
from lemmaflow.segmenter.segmenter import DEFAULT_SEGMENT
from lemmaflow.tasks.inputs import find_files
from lemmaflow.text.records import Record

_LAYOUTS = {
    "sentences": ", with empty lines between sentences",
    "text": ", as running text that is cut at sentence ends (--layout list reads each row alone)",
    "list": ", as a list of separate words or terms (--layout text reads it as running text)",
}


def _describe(path: Path, reading: CorpusFile) -> None:
    sentences = [record for record in reading.records if record.is_sentence]
    pairs = [pair for record in reading.records for pair in record.pairs()]
    units = f"{len(sentences):,} sentences" if sentences else f"{len(reading.records):,} expressions"
    print(f"{path}: read as {reading.format}" + _LAYOUTS.get(reading.layout, ""))
    print(f"  {units}, {sum(len(record.words) for record in reading.records):,} words")
    print(f"  {len(pairs):,} labelled, with {len(dict(pairs)):,} forms and {len({x for _, x in pairs}):,} lemmas")


def _check(path: Path, earlier: dict[Path, list[Record]], arguments: Namespace, segment: Segment) -> bool:
    options = read_options(arguments)
    reading = read_records(path, replace(options, skip_malformed=True), segment=segment)
    _describe(path, reading)
    findings = checks.find_all(path, reading, options, earlier)
    for title, found in findings.items():
        if found:
            print(f"  {title}: {len(found):,}")
            for line, text in found[: arguments.examples]:
                print(f"    {path}:{line}: {text[:200]}")
    earlier[path] = reading.records
    check_labelled(path, reading, options)
    return options.skip_malformed or not reading.skipped


def run(arguments: Namespace) -> None:
    earlier: dict[Path, list[Record]] = {}
    usable = True
    segment = Lemmatizer.load(arguments.model).segment if arguments.model else DEFAULT_SEGMENT
    for file in find_files(arguments.files):
        try:
            usable &= _check(file.path, earlier, arguments, segment)
        except LemmaflowError as error:
            sys.stdout.flush()
            print(f"error: {error}", file=sys.stderr)
            usable = False
    if not usable:
        raise LemmaflowError(
            "Training would stop on these files. Mend them; --skip-malformed passes over malformed lines."
        )
