"""From a command's arguments to its loaded models, with their dictionaries and word filters."""

import re
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lemmaflow.cli.parsers.options import user_path
from lemmaflow.corpus.reading import read_dictionary
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.text_file import TextFile
from lemmaflow.model.model_file import ModelFile
from lemmaflow.model.stored_models import MODEL_FILE_NAME, short_name
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.tasks.routing import Language

_COMMENT = re.compile(r"^\s*#(?!\w).*|\|.*")  # as the lists of Solr and of Snowball have them
_BETWEEN_WORDS = re.compile(r"[\s,;\"]+")


def named_models(typed: Path) -> dict[str, Path]:
    """Splits a list such as `fr,nl,en` into its models, each by its name in the output."""
    parts = [] if typed.exists() else [part.strip() for part in str(typed).split(",")]
    paths = list(dict.fromkeys(user_path(part) for part in parts if part)) or [typed]
    names = [short_name(path) for path in paths]
    if len(set(names)) < len(names):
        names = list(map(str, paths))
    return dict(zip(names, paths, strict=True))


def is_checkpoint(path: Path) -> bool:
    """Says whether a model is a checkpoint, or the folder of a run that could not export its model file."""
    return path.suffix.lower() == ".ckpt" or (path / "best.ckpt").is_file() and not (path / MODEL_FILE_NAME).exists()


def side_options(arguments: Namespace, encoding: str, **own: Any) -> ReadOptions:
    """Builds the options for a file beside the texts, such as a dictionary."""
    return ReadOptions(encoding=encoding, code_page=arguments.code_page, skip_malformed=arguments.skip_malformed, **own)


def load_languages(models: Mapping[str, Path], arguments: Namespace) -> list[Language]:
    dictionary: dict[str, str] = {}
    for path in arguments.dictionary:
        dictionary |= read_dictionary(path, side_options(arguments, arguments.dictionary_encoding))
    stop_words = [word for path in arguments.stop_words for word in _stop_words(path, arguments.dictionary_encoding)]

    languages = []
    for name, path in models.items():
        model = _load(path, dictionary, arguments)
        languages.append(
            Language(name, model, model.word_filter(arguments.keep, arguments.lower, stop_words), dictionary)
        )
    return languages


def _load(path: Path, dictionary: dict[str, str], arguments: Namespace) -> LoadedModel:
    if not is_checkpoint(path):  # one thread, since the worker processes share the cores
        return LoadedModel.load(path, 1, dictionary, arguments.convention)
    from lemmaflow.training.module import LemmaModule

    module = LemmaModule.load(path, arguments.allow_class)
    calibration = list(map(list, module.calibration))
    file = ModelFile(module.data.info.to_stored(), module.fitted_preprocessor(), calibration, {})
    return LoadedModel(file, module.run_stage, dictionary, arguments.convention)


def _stop_words(path: Path, encoding: str) -> list[str]:
    """Reads words that stand on lines of their own, or have spaces or commas between them."""
    words: list[str] = []
    for line in map(str.strip, TextFile(path, encoding)):
        is_one_mark = len(line) == 1
        words += [line] if is_one_mark else _BETWEEN_WORDS.split(_COMMENT.sub("", line))
    return list(filter(None, words))
