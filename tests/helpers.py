import contextlib
import gc
import io
import json
import logging
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest
from forked import Forked

from lemmaflow import Lemmatizer
from lemmaflow.cli.main import main
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.formats.tables.delimited import format_rows
from lemmaflow.formats.tables.xlsx.writing import write_workbook
from lemmaflow.model.model_file import ModelFile

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared" / "data"
SAMPLES = ROOT / "lemmaflow" / "corpus" / "samples"
STORED = Path(__file__).parent / "stored_formats"
SEED_VARIABLE = "LEMMAFLOW_TEST_SEED"  # another seed shows which tests pass only by luck
COMMAND = [sys.executable, "-m", "lemmaflow"]


@dataclass
class Result:
    code: int
    out: str
    err: str


def command(*arguments, stdin=b""):
    """The real entry point, in this process, which saves importing torch each time. A traceback fails the test."""
    out, err, code = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), io.StringIO(), 0
    with (
        mock.patch.object(sys, "argv", ["lemmaflow", *map(str, arguments)]),
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin))),
        mock.patch.object(logging.getLogger("lemmaflow"), "handlers", []),
        mock.patch.dict(os.environ),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
            if isinstance(code, str):
                print(code, file=sys.stderr)
                code = 1
    gc.unfreeze()  # or every model that a command has loaded would stay in memory
    out.flush()
    return Result(code, out.buffer.getvalue().decode(), err.getvalue())


def succeed(*arguments, **options):
    result = command(*arguments, **options)
    assert result.code == 0, result.err
    return result.out


def fail(*arguments, **options):
    """The message of a command that must fail."""
    result = command(*arguments, **options)
    assert result.code != 0, result.out
    return result.err.strip().splitlines()[-1]


def run_program(*arguments, program=COMMAND, **options):
    result = subprocess.run([*program, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options)
    assert "Traceback" not in result.stderr, result.stderr
    return result


def train(folder, *overrides):
    if SEED_VARIABLE in os.environ and not any(str(override).startswith("seed=") for override in overrides):
        overrides = (f"seed={os.environ[SEED_VARIABLE]}", *overrides)
    succeed("train", "logger=none", *overrides, f"output_dir={folder}")
    return folder


def metrics(folder):
    return json.loads((folder / "metrics.json").read_text())


def write(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def word_lines(*sentences):
    """From sentences like "cats/cat sleep", in which a word without a slash is its own lemma."""
    pairs = ([word.partition("/") for word in sentence.split()] for sentence in sentences)
    return "".join("".join(f"{form}\t{lemma or form}\n" for form, _, lemma in words) + "\n" for words in pairs)


def sheet_rows(path):
    """The header and the rows of a CSV or XLSX file, as lemmaflow reads them."""
    document = open_document(path, ReadOptions())
    return [document.table.header, *(row.cells for chunk in document.chunks for row in chunk.rows)]


def save_sheet(path, rows):
    if path.suffix != ".xlsx":
        return write(path, format_rows(rows))
    with path.open("wb") as file:
        write_workbook(file, rows)
    return path


def _started(arguments, **options):
    if arguments[0] in ("train", "get") and "env" not in options:
        return Forked(arguments, **options)
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
    process = subprocess.Popen(
        [*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options
    )
    signal.signal(signal.SIGINT, inherited)
    return process


def killed(arguments, is_time, stop=signal.SIGKILL, **options):
    """Starts a command, and signals it once `is_time(process)`. Gives what it then says, and its exit code."""
    process = _started(arguments, **options)
    deadline = time.monotonic() + 600
    while process.poll() is None and not is_time(process) and time.monotonic() < deadline:
        time.sleep(0.002)
    process.send_signal(stop)
    return process.communicate()[1], process.returncode


TOLERANCE = 1e-4


def differences(model, record):
    """The recorded words and expressions whose three best lemmas, or their probabilities, are now others."""
    lines = [json.loads(line) for line in record.read_text("utf-8").splitlines()]
    sentences = [line["sentence"] for line in lines if "sentence" in line]
    expressions = [line["expression"] for line in lines if "expression" in line]
    lemmatizer = Lemmatizer.load(model, threads=1)
    found = [choices for words in lemmatizer.rank(sentences, 3) for choices in words]
    found += lemmatizer.rank_expressions(expressions, 3)
    recorded = [choices for line in lines for choices in line["choices"]]
    forms = [*(word for sentence in sentences for word in sentence), *expressions]
    return [form for form, *both in zip(forms, found, recorded, strict=True) if not agree(*both)]


def agree(found, recorded):
    """After the best lemma, another processor may order a near tie the other way."""
    close = [share for _, share in found] == pytest.approx([share for _, share in recorded], abs=TOLERANCE)
    tied = recorded[-1][1] + TOLERANCE
    same_lemmas = all(dict(found).get(lemma, 0) >= share - TOLERANCE for lemma, share in recorded if share > tied)
    return close and same_lemmas and found[0][0] == recorded[0][0]


def other_candidates(record):
    """The recorded forms whose candidates, or their order, are now others."""
    rows = [line.split("\t") for line in record.read_text("utf-8").splitlines()]
    model = ModelFile.parse(record.with_suffix(".lemmaflow").read_bytes(), record)
    batch = model.preprocessor.codec.generator.build([form for form, *_ in rows])
    return [form for (form, *old), new in zip(rows, batch.lemmas, strict=True) if old != list(filter(None, new))]
