"""`lemmaflow lemmatize`."""

import gc
import gzip
import itertools
import logging
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO, Any

from lemmaflow.cli.inputs import find_files, read_options, refuse_to_overwrite, user_dictionary
from lemmaflow.cli.workers import Workers, available_cores
from lemmaflow.corpus import tables
from lemmaflow.corpus.formats import Source, open_source
from lemmaflow.corpus.text import STANDARD_INPUT, extension
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write
from lemmaflow.runtime import documents
from lemmaflow.runtime.documents import Job, Output
from lemmaflow.runtime.lemmatizer import Lemmatizer

log = logging.getLogger(__name__)

_NAMED_BY_EXTENSION = ("conllu", "tsv", "csv", "xlsx", "jsonl")


def run(arguments: Namespace) -> None:
    if not arguments.inputs and sys.stdin.isatty():
        log.info("Reading standard input; end it with Ctrl-D.")
    files = find_files(arguments.inputs or [STANDARD_INPUT])
    output = None if arguments.output == STANDARD_INPUT else arguments.output
    into_folder = output is not None and (output.is_dir() or len(files) > 1 or any(map(Path.is_dir, arguments.inputs)))
    if into_folder and output is not None:
        if output.is_file():
            raise LemmaflowError(f"{output} is a file, and several inputs need a folder.")
        suffix = "" if arguments.to in (None, "same") else f".{arguments.to}"
        targets: list[Any] = [output / (name.with_suffix(suffix) if suffix else name) for _, name in files]
        if len(set(targets)) < len(targets):
            raise LemmaflowError(
                f"Two inputs would get the same name in {output}. Lemmatize them into separate folders."
            )
    else:
        targets = [output] * len(files)
    refuse_to_overwrite(
        list(filter(None, targets)), [arguments.model, *arguments.dictionary, *(path for path, _ in files)]
    )
    lemmatizer = Lemmatizer.load(arguments.model, threads=1, dictionary=user_dictionary(arguments))
    gc.freeze()  # or the collector would walk the model again and again
    gc.set_threshold(50_000)
    with closing(Workers(lemmatizer, arguments.threads or available_cores())) as workers:
        for (path, _), target in zip(files, targets, strict=True):
            _lemmatize_file(open_source(path, read_options(arguments)), target, arguments, workers)


def _output_format(source: Source, target: Path | None, asked: str | None) -> str:
    if asked is None and target is not None and extension(target) != extension(source.path):
        asked = extension(target)[1:] if extension(target)[1:] in _NAMED_BY_EXTENSION else None
    if (asked, source.format) in (("conllu", "conllu"), ("conllu", "cupt"), ("xlsx", "xlsx")):
        return "same"
    if asked is None and target is None and source.format == "xlsx":
        return "csv"
    return asked or "same"


def _lemmatize_file(source: Source, target: Path | None, arguments: Namespace, workers: Workers) -> None:
    n_best = max(arguments.n_best, int(arguments.confidence))
    wanted = _output_format(source, target, arguments.to)
    job, pieces = documents.cut(source, wanted, arguments.only_empty, n_best, arguments.expressions)
    if n_best and (job.kind, job.output) == ("conllu", "same"):
        raise LemmaflowError("In CoNLL-U only the LEMMA column changes. For confidences, add --to tsv or --to jsonl.")
    outputs = _counted(workers.map(job, pieces), source)
    with ExitStack() as stack:
        file: Any = sys.stdout.buffer if target is None else stack.enter_context(atomic_write(target))
        if target is not None and target.suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile(target.name, "wb", 6, file, mtime=0))
        if job.output == "xlsx":
            _write_workbook(file, source, job, outputs)
            return
        file.write(_preamble(source, job, to_file=target is not None).encode())
        for output in outputs:
            file.write(output.text.encode())


def _preamble(source: Source, job: Job, to_file: bool) -> str:
    """Output is UTF-8. Its byte order mark is kept, and Excel needs one to read a CSV file as UTF-8."""
    was_marked = source.file is not None and source.file.byte_order_mark == "utf-8"
    from_excel = source.file is None or source.file.byte_order_mark or source.options.encoding != "utf-8"
    is_csv = job.output == "csv" or (job.kind == "table" and job.output == "same" and job.quoted)
    mark = (
        "\ufeff"
        if (job.output == "same" and was_marked and (to_file or job.kind == "conllu"))
        or (is_csv and to_file and from_excel)
        else ""
    )
    return mark + (
        tables.format_rows([["form", "lemma", *job.added_columns]])
        if job.output == "csv" and job.kind != "table"
        else ""
    )


def _counted(outputs: Iterable[Output], source: Source) -> Iterator[Output]:
    bar = None
    if sys.stderr.isatty():
        from tqdm import tqdm

        tqdm.monitor_interval = 0  # its thread would not survive a fork
        bar = tqdm(desc=source.path.name, unit=" lemmas", unit_scale=True, delay=0.5)
    skipped = 0
    for output in outputs:
        yield output
        skipped += output.skipped
        if bar is not None:
            bar.update(output.count)
    if bar is not None:
        bar.close()
    if skipped := skipped + len(source.malformed.lines):
        log.warning("%s: skipped %d malformed lines", source.malformed.name, skipped)


def _write_workbook(file: IO[bytes], source: Source, job: Job, outputs: Iterable[Output]) -> None:
    rows = (row for output in outputs for row in output.rows)
    if source.format != "xlsx":
        header = [] if job.kind == "table" else [["form", "lemma", *job.added_columns]]
        tables.write_workbook(file, itertools.chain(header, (cells for _, cells in rows)))
        return
    book = tables.load_workbook(source.path)  # with its formulas, styles and other sheets
    sheet = book[job.sheet]
    for row, cells in rows:
        for column in [job.lemma, *range(job.columns, job.columns + len(job.added_columns))]:
            if (
                column < len(cells)
                and cells[column] != ""
                and not (job.only_empty and sheet.cell(row, column + 1).value not in (None, "_"))
            ):
                tables.set_cell(sheet, row, column + 1, cells[column])
    book.save(file)
