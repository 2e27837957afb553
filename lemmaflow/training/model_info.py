"""What a model tells of how it was made."""

from typing import Any

from lemmaflow import __version__
from lemmaflow.corpus.datasets import Splits
from lemmaflow.heads.codec import Codec
from lemmaflow.training.checkpoints import ModelInfo
from lemmaflow.training.config.schema import SourceConfig, TrainConfig
from lemmaflow.training.sources import LoadedData


def describe_run(
    config: TrainConfig, splits: Splits, loaded: LoadedData, codec: Codec[Any, Any], older: ModelInfo | None
) -> ModelInfo:
    sources = loaded.resources.word_lists if codec.knowledge.word_lists else []
    word_lists = [{"name": source.name, "licence": source.licence} for source in sources]
    treebanks = [{"name": s.treebank, "licence": _licence(s) or "not stated"} for s in config.sources if s.treebank]
    return ModelInfo(
        lemmaflow_version=__version__,
        model=older.model if older else config.model.name,
        head=codec.name,
        data=config.data.name,
        files=[*(older.files if older else []), *loaded.files],
        training_words=sum(len(record.words) for record in splits.train),
        seed=config.seed,
        treebank=config.data.treebank or (older.treebank if older else None),
        release=config.data.release or (older.release if older else None),
        licence=_licence(config.data) or (older.licence if older else None),
        treebanks=_joined(older.treebanks if older else [], treebanks),
        word_lists=_joined(older.word_lists if older else [], word_lists),
        word_list_language=config.data.word_lists if sources else older.word_list_language if older else None,
    )


def _licence(source: SourceConfig) -> str | None:
    return source.licence or (source.corpus or {}).get("licence")


def _joined(older: list[dict[str, str]], own: list[dict[str, str]]) -> list[dict[str, str]]:
    return [*older, *(source for source in own if source not in older)]
