import contextlib
import io
import json
import logging
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from lemmaflow.cli.main import main

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared" / "data"
SAMPLES = ROOT / "lemmaflow" / "corpus" / "samples"
STORED = Path(__file__).parent / "stored_formats"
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


def in_process(*arguments, program=COMMAND, **options):
    result = subprocess.run([*program, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options)
    assert "Traceback" not in result.stderr, result.stderr
    return result


def train(folder, *overrides):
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
