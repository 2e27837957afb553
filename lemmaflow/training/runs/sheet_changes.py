"""What fine-tuning on review sheets has changed in their own text, which is the contexts of all their rows."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lemmaflow.corpus.reading import open_sheet
from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.tables.table import cell
from lemmaflow.runtime.predictor import Predictor, predict
from lemmaflow.stored import Json
from lemmaflow.text.occurrences import Occurrence
from lemmaflow.text.records import Record, expression, tidy
from lemmaflow.training.config.schema import SourceConfig, paths_of

_SAMPLE = 12
_OVERLAP = 3  # two contexts that share this many words in a row are taken to show the same passage
_BRACKETED = re.compile(r"(?<!\S)\[(\S.*?)\](?!\S)")


def _contexts(path: Path, encoding: str) -> list[str]:
    try:
        sheet = open_sheet(path, encoding)
        return [text for row in sheet.rows if (text := cell(row.cells, sheet.column("context")))] if sheet else []
    except LemmaflowError:  # a corpus beside the sheet, which only its own data keys can read
        return []


def _record(context: str, knows_sentences: bool) -> Record:
    """Returns the words of a context. That of an expression is the expression alone."""
    text = _BRACKETED.sub(r"\1", context, count=1)
    is_expression = _BRACKETED.fullmatch(context) and (" " in text or not knows_sentences)
    return expression(text) if is_expression else Record(tuple(text.split()))


def _own_indexes(records: Sequence[Record]) -> Iterator[list[int]]:
    """Yields for each context the indexes of the words that no earlier one shows, so that each word counts once."""
    shown: set[tuple[str, ...]] = set()
    for words in (record.words if record.is_sentence else (record.text,) for record in records):
        runs = [words[start : start + _OVERLAP] for start in range(len(words) - _OVERLAP + 1)]
        repeated = {start + step for start, run in enumerate(runs) if run in shown for step in range(_OVERLAP)}
        shown.update(runs)
        yield [index for index in range(len(words)) if index not in repeated]


def sheet_changes(
    sources: Sequence[SourceConfig], corrections: Sequence[Record], before: Predictor, after: Predictor
) -> Json:
    """Counts the words whose lemma has changed, and gives a sample. Those that nobody corrected come first."""
    sheets = [(path, source.encoding) for source in sources for path in paths_of(source.train)]
    contexts = [tidy(context) for path, encoding in sheets for context in _contexts(path, encoding)]
    contexts.sort(key=len, reverse=True)  # the longest show their words best
    records = list(dict.fromkeys(_record(context, after.preprocessor.knows_sentences) for context in contexts))
    corrected = {form for record in corrections for form, _ in record.pairs()}
    changes, words = [], 0
    found = zip(records, _own_indexes(records), predict(before, records), predict(after, records), strict=True)
    for record, indexes, old, new in found:
        forms = record.words if record.is_sentence else [record.text]
        words += len(indexes)
        for index in indexes:
            if (was := old.lemmas[index]) != (now := new.lemmas[index]):
                context = str(Occurrence.at(forms, index))
                changes.append({"form": forms[index], "before": was, "after": now, "context": context})
    distinct = {(change["form"], change["after"]): change for change in changes}
    return {
        "words": words,
        "changed": len(changes),
        "changed_without_correction": sum(change["form"] not in corrected for change in changes),
        "sample": sorted(distinct.values(), key=lambda change: change["form"] in corrected)[:_SAMPLE],
    }
