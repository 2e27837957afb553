"""`lemmaflow lemmatize`."""

import os
import re
import shlex
import tempfile
from argparse import Namespace
from pathlib import Path

from lemmaflow.cli.inputs import driving, input_files, output_path
from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import WriteOptions
from lemmaflow.formats.listings import listing_format, write_listing
from lemmaflow.tasks.grouping import group_variants
from lemmaflow.tasks.inputs import FoundFile
from lemmaflow.tasks.lemmatizing import LemmatizeJob
from lemmaflow.tasks.saving import saving, targets_in_folder


def run(arguments: Namespace) -> None:
    if arguments.text is None:
        for name in map(str, arguments.inputs):
            if not re.search(r"^-$|[/\\]|\.\w+$", name) and not os.path.exists(name):
                raise LemmaflowError(f"{name}: no such file. To lemmatize these words, use: --text {shlex.quote(name)}")
        _lemmatize_files(arguments)
        return
    if arguments.inputs:
        raise LemmaflowError(
            f"--text takes the place of files. Leave {arguments.inputs[0]} out, or quote the whole text."
        )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        path.write_text(f"{arguments.text}\n", "utf-8", "surrogateescape")
        arguments.inputs, arguments.format, arguments.encoding = [path], arguments.format or "text", "utf-8"
        arguments.to = arguments.to or (None if output_path(arguments) else "tsv")
        _lemmatize_files(arguments)


def _lemmatize_files(arguments: Namespace) -> None:
    output, files = output_path(arguments), input_files(arguments)
    if arguments.group:
        _group(arguments, output, files)
        return
    targets = _targets(arguments, output, files) if output else {}
    with driving(arguments, files, list(targets.values())) as driver:
        options = WriteOptions(
            to=arguments.to,
            n_best=max(arguments.n_best, int(arguments.confidence)),
            tags=arguments.tags,
            readings=arguments.readings,
            only_empty=arguments.only_empty,
            drops_words=_drops_words(arguments),
            language=driver.router.has_several,
        )
        job = LemmatizeJob(driver.router, options, targets)
        with saving(driver, targets) as sink:
            driver.run(job, sink)


def _drops_words(arguments: Namespace) -> bool:
    return bool(arguments.keep or arguments.stop_words)


def _targets(arguments: Namespace, output: Path, files: list[FoundFile]) -> dict[FoundFile, Path]:
    are_many = len(files) > 1 or files[0].is_in_folder
    if are_many or output.is_dir() or arguments.output.endswith(("/", os.sep)):
        return dict(zip(files, targets_in_folder(output, files, arguments.to, _drops_words(arguments)), strict=True))
    return {files[0]: output}


def _group(arguments: Namespace, output: Path | None, files: list[FoundFile]) -> None:
    if arguments.tags or arguments.confidence or arguments.n_best or arguments.only_empty:
        raise LemmaflowError(
            "--group makes a table of its own, without --tags, --confidence, --n-best or --only-empty."
        )
    if _drops_words(arguments) or arguments.lower or arguments.readings:
        raise LemmaflowError("--group takes no --keep, --lower, --readings or --stop-words.")
    format = listing_format(output, arguments.to)
    with driving(arguments, files, [output]) as driver:
        write_listing(output, format, *group_variants(driver))
