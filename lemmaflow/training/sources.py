"""From a data config to loaded sources."""

from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from lemmaflow.corpus.datasets import DataSource, describe_file, load_source
from lemmaflow.corpus.named import NamedCorpus, locate
from lemmaflow.corpus.reading import read_labelled, read_records
from lemmaflow.corpus.text import ReadOptions
from lemmaflow.errors import LemmaflowError
from lemmaflow.training import udpipe
from lemmaflow.training.resources import Resources

_PARTS = ("train", "dev", "test", "words")


def _paths(value: Any) -> list[Path]:
    return [
        Path(str(path)).expanduser()
        for path in ([] if value is None else value if isinstance(value, list) else [value])
    ]


def _options(source: dict[str, Any]) -> ReadOptions:
    values = {field.name: source[field.name] for field in fields(ReadOptions)}
    as_text: dict[str, Any] = {
        name: v if v is None or name == "skip_malformed" else str(v) for name, v in values.items()
    }
    return ReadOptions(**as_text)


def _files(source: dict[str, Any], testing: bool) -> dict[str, list[Path]]:
    """A file that the user names takes the place of that part of a named corpus."""
    own = {part: paths for part in _PARTS if (paths := _paths(source[part]))}
    if tests := own.pop("test", []):
        names = [path.name.partition(".")[0] for path in tests]
        names = names if len(set(names)) == len(names) else [str(number) for number in range(1, len(tests) + 1)]
        own |= {f"test-{name}" if len(tests) > 1 else "test": [path] for name, path in zip(names, tests, strict=True)}
    named = (
        locate(NamedCorpus(**source["corpus"]), source["root"]) if source["corpus"] and not (testing and tests) else {}
    )
    files = {part: [path] for part, path in named.items() if not (tests and part.startswith("test"))} | own
    return {part: paths for part, paths in files.items() if not testing or part.startswith("test")}


def load_sources(data: dict[str, Any], testing: bool = False) -> list[DataSource]:
    """With `testing`, only the test parts are read."""
    sources: list[DataSource] = []
    for config in [data, *data["extra_sources"]]:
        files = _files(config, testing)
        if not testing and config is data and "train" not in files:
            raise LemmaflowError(f"data={data['name']} has no training file. Name one: data.train=FILE")
        if config["word_ratio"] == 0 or data["word_ratio"] == 0:
            files.pop("words", None)
        source = load_source(config["name"], files, _options(config), config["unit"], config["ignore_case"])
        if config["tagger"]:
            tagger = udpipe.Tagger(_paths(config["tagger"])[0], config["tagger_features"])
            source.parts = {
                part: records if part == "words" else tagger.tag(records) for part, records in source.parts.items()
            }
        taken = sum(other.name.partition("+")[0] == source.name for other in sources)
        sources.append(replace(source, name=f"{source.name}+{taken}") if taken else source)
    return sources


def load_resources(data: dict[str, Any], sources: Sequence[DataSource]) -> tuple[Resources, list[dict[str, str]]]:
    """Simple words serve as a dictionary too. Also gives the files that were used."""
    options = ReadOptions(encoding=data["encoding"], skip_malformed=data["skip_malformed"])
    paths = {part: _paths(data[part]) for part in ("dictionary", "headwords", "raw_text")}
    dictionary = [record for source in sources for record in source.parts.get("words", [])]
    dictionary += [record for path in paths["dictionary"] for record in read_labelled(path, options, as_entries=True)]
    lists = (record for path in paths["headwords"] for record in read_records(path, options, as_entries=True).records)
    headwords = [word for record in lists for word in record.words]
    files = [describe_file(data["name"], part, path) for part, found in paths.items() for path in found]
    return Resources(dictionary, headwords, paths["raw_text"], options), files
