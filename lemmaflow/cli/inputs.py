"""From a command's arguments to its model and its options for reading."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields

from lemmaflow.cli.parsers.options import user_path
from lemmaflow.corpus.reading import read_dictionary
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.model.model_file import ModelFile
from lemmaflow.model.stored_models import MODEL_FILE_NAME, short_name
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.tasks.workers import available_cores


def read_options(arguments: Namespace) -> ReadOptions:
    given = [field.name for field in fields(ReadOptions) if hasattr(arguments, field.name)]
    return ReadOptions(**{name: getattr(arguments, name) for name in given})


def each_model(arguments: Namespace) -> dict[str, Namespace]:
    """Gives the arguments once for each model of a list such as `fr,nl,en`, by its name in the output."""
    typed = [arguments.model] if arguments.model.exists() else str(arguments.model).split(",")
    paths = list(dict.fromkeys(user_path(name) for part in typed if (name := str(part).strip()))) or [arguments.model]
    names = [short_name(path) for path in paths]
    names = names if len(set(names)) == len(names) else list(map(str, paths))
    return {name: Namespace(**vars(arguments) | {"model": path}) for name, path in zip(names, paths, strict=True)}


def _is_checkpoint(arguments: Namespace) -> bool:
    """Says whether the model is a checkpoint, or a run's folder that has one and no model file.

    Such a folder is left where a part of the model could not be exported.
    """
    path = arguments.model
    return path.suffix.lower() == ".ckpt" or (path / "best.ckpt").is_file() and not (path / MODEL_FILE_NAME).exists()


def processes(arguments: Namespace) -> int:
    """Gives the number of processes to work in. A checkpoint runs in one, on torch's threads."""
    return 1 if _is_checkpoint(arguments) else arguments.threads or available_cores()


def _loader(arguments: Namespace, threads: int | None) -> Callable[[dict[str, str]], Lemmatizer]:
    if not _is_checkpoint(arguments):
        return lambda dictionary: Lemmatizer.load(arguments.model, threads, dictionary, arguments.convention)
    from lemmaflow.training.module import LemmaModule

    module = LemmaModule.load(arguments.model, arguments.allow_class)
    calibration = list(map(list, module.calibration))
    model = ModelFile(module.data.info.to_stored(), module.fitted_preprocessor(), calibration, {})
    return lambda dictionary: Lemmatizer(model, module.run_stage, dictionary, arguments.convention)


def load_model(arguments: Namespace, threads: int | None) -> tuple[Lemmatizer, dict[str, str]]:
    """Loads the model with the user's dictionaries, and returns it with their entries."""
    load, entries = _loader(arguments, threads), dict[str, str]()
    if arguments.dictionary:
        options = ReadOptions(encoding=arguments.dictionary_encoding, skip_malformed=arguments.skip_malformed)
        lemmas_of = load({}).lemmas_alone
        for path in arguments.dictionary:
            entries |= read_dictionary(path, options, lemmas_of)
    return load(entries), entries
