"""`lemmaflow lemmatize`."""

import gc
import gzip
import itertools
import logging
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO, Any

from lemmaflow.cli.inputs import find_files, read_options, refuse_to_overwrite, takes_expressions, user_dictionary
from lemmaflow.cli.workers import Workers, available_cores
from lemmaflow.corpus import tables
from lemmaflow.corpus.formats import UNSUPPORTED_EXTENSIONS, Source, open_source
from lemmaflow.corpus.text import STANDARD_INPUT, extension
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write
from lemmaflow.runtime.documents import Output
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.runtime.model_file import model_path
from lemmaflow.runtime.pieces import Job, cut

log = logging.getLogger(__name__)

_FORMAT_OF_EXTENSION = {f".{name}": name for name in ("conllu", "tsv", "csv", "xlsx", "jsonl")} | {".json": "jsonl"}


def run(arguments: Namespace) -> None:
    if not arguments.inputs and sys.stdin.isatty():
        log.info("Reading standard input; end it with Ctrl-D.")
    output = None if arguments.output in (None, "-") else Path(arguments.output).expanduser()
    files = find_files(arguments.inputs or [STANDARD_INPUT], output)
    targets: list[Any] = [output] * len(files)
    many = len(files) > 1 or any(map(Path.is_dir, arguments.inputs))
    if output and (many or output.is_dir() or arguments.output.endswith(("/", os.sep))):
        targets = _in_folder(output, [name for _, name in files], arguments.to)
    refuse_to_overwrite(
        list(filter(None, targets)), [model_path(arguments.model), *arguments.dictionary, *(path for path, _ in files)]
    )
    lemmatizer = Lemmatizer.load(arguments.model, threads=1, dictionary=user_dictionary(arguments))
    gc.freeze()  # or the collector would walk the model again and again
    gc.set_threshold(50_000)
    with closing(Workers(lemmatizer, arguments.threads or available_cores())) as workers:
        gap = ""
        for (path, _), target in zip(files, targets, strict=True):
            source, n_best = (
                open_source(path, read_options(arguments)),
                max(arguments.n_best, int(arguments.confidence)),
            )
            wanted = _output_format(source, target, arguments.to)
            job, pieces = cut(
                source, wanted, arguments.only_empty, n_best, takes_expressions(arguments, source, lemmatizer)
            )
            _check_output(job)
            gap = _write(source, job, _counted(workers.map(job, pieces), source), target, "" if target else gap)


def _in_folder(folder: Path, names: list[Path], to: str | None) -> list[Path]:
    if folder.is_file() or (not folder.is_dir() and extension(folder) in _FORMAT_OF_EXTENSION):
        raise LemmaflowError(f"{folder} names a file, and several inputs need a folder. To join them, leave -o out.")
    targets = [folder / (name if to in (None, "same") else name.with_suffix(f".{to}")) for name in names]
    if len(set(targets)) < len(targets):
        raise LemmaflowError(f"Two inputs would get the same name in {folder}. Lemmatize them into separate folders.")
    return targets


def _output_format(source: Source, target: Path | None, asked: str | None) -> str:
    if asked is None and target is not None and extension(target) != extension(source.path):
        if extension(target) in UNSUPPORTED_EXTENSIONS:
            raise LemmaflowError(f"{target}: lemmaflow does not write {extension(target)} files. Choose .xlsx or .csv.")
        asked = _FORMAT_OF_EXTENSION.get(extension(target))
    if (asked, source.format) in (("conllu", "conllu"), ("conllu", "cupt"), ("xlsx", "xlsx")):
        return "same"
    if asked is None and source.format == "xlsx" and (target is None or extension(target) != extension(source.path)):
        return "csv"
    return asked or "same"


def _check_output(job: Job) -> None:
    if job.n_best and (job.kind, job.output) == ("conllu", "same"):
        raise LemmaflowError("In CoNLL-U only the LEMMA column changes. For confidences, add --to tsv or --to jsonl.")
    if job.n_best > 1 and job.output == "conllu":
        log.warning("CoNLL-U has no place for alternatives. To get them, add --to tsv or --to jsonl.")
    if job.expressions and job.output == "conllu":
        raise LemmaflowError(
            f"{job.name} holds expressions, which CoNLL-U cannot. Choose --to tsv, csv, xlsx or jsonl."
        )


def _write(source: Source, job: Job, outputs: Iterable[Output], target: Path | None, gap: str) -> str:
    """`gap` goes first. Returns the line ends that must come before another file's output."""
    with ExitStack() as stack:
        file: Any = sys.stdout.buffer if target is None else stack.enter_context(atomic_write(target))
        if target is not None and target.suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile(target.name, "wb", 6, file, mtime=0))
        if job.output == "xlsx":
            _write_workbook(file, source, job, outputs)
            return ""
        file.write((gap + _preamble(source, job, to_file=target is not None)).encode())
        ending = ""
        for output in outputs:
            file.write(output.text.encode())
            ending = (ending + output.text[-4:])[-4:]
    if not ending or job.output != "same" or job.kind == "table":
        return ""
    return "\n" * max(2 - ending[len(ending.rstrip()) :].count("\n"), 0)


def _preamble(source: Source, job: Job, to_file: bool) -> str:
    """Output is UTF-8. Its byte order mark is kept, and Excel needs one to read a CSV file as UTF-8."""
    was_marked = source.file is not None and source.file.byte_order_mark == "utf-8"
    keeps_mark = job.output == "same" and was_marked and (to_file or job.kind == "conllu")
    from_excel = source.file is None or source.file.byte_order_mark or source.options.encoding != "utf-8"
    is_csv = job.output == "csv" or (job.kind == "table" and job.output == "same" and job.quoted)
    mark = "\ufeff" if keeps_mark or (is_csv and to_file and from_excel) else ""
    return mark + (tables.format_rows(_new_header(job)) if job.output == "csv" else "")


def _new_header(job: Job) -> list[list[str]]:
    return [] if job.kind == "table" else [["form", "lemma", *job.added_columns]]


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
        tables.write_workbook(file, itertools.chain(_new_header(job), (cells for _, cells in rows)))
        return
    book = tables.load_workbook(source.path)  # with its formulas, styles and other sheets
    sheet = book[job.sheet]
    for row, cells in rows:
        for column in [job.lemma, *range(job.columns, job.columns + len(job.added_columns))]:
            is_kept = job.only_empty and sheet.cell(row, column + 1).data_type == "f"  # a formula stays one
            if column < len(cells) and cells[column] != "" and not is_kept:
                tables.set_cell(sheet, row, column + 1, cells[column])
    book.save(file)
