"""The model file: ONNX graphs and plain data in one versioned archive."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write, require_file
from lemmaflow.model.archive import Archive, write_archive
from lemmaflow.model.migrations import FORMAT, check_format
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.model.stored_models import model_path
from lemmaflow.stored import Json, to_stored
from lemmaflow.text.arrays import Array


@dataclass
class SettledForms:
    """Likely forms whose lemma holds in every sentence. The model file keeps all that plain lemmatizing needs."""

    forms: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    vectors: Array = field(default_factory=lambda: np.zeros(0))  # as the context of other words


@dataclass
class ModelFile:
    info: Json
    preprocessor: Preprocessor
    calibration: list[list[float]]
    graphs: dict[str, bytes]
    settled: SettledForms = field(default_factory=SettledForms)

    def write(self, path: Path) -> None:
        network = {"calibration": self.calibration, "graphs": self.graphs, "settled": to_stored(self.settled)}
        info = {"format": FORMAT, **self.info}
        with atomic_write(path) as file:
            write_archive(file, {"info": info, "frontend": self.preprocessor.to_stored(), "network": network})

    @classmethod
    def parse(cls, content: bytes, name: object) -> "ModelFile":
        with reading_model(name):
            archive, info = _open(content, name)
            preprocessor = Preprocessor.from_stored(archive.read("frontend"), info["format"])
            network = archive.read("network")
            settled = SettledForms(**network.get("settled", {}))
            return cls(info, preprocessor, network["calibration"], network["graphs"], settled)


@contextmanager
def reading_model(name: object) -> Iterator[None]:
    try:
        yield
    except LemmaflowError:
        raise
    except Exception as error:  # a damaged or foreign file can fail in zipfile, json, numpy or onnxruntime
        cause = str(error).partition("\n")[0][:120]
        raise LemmaflowError(
            f"{name} is not a lemmaflow model file, or is damaged ({cause}). Copy or export it again."
        ) from None


def _open(content: bytes, name: object) -> tuple[Archive, Json]:
    if b"data.pkl" in content[:200]:
        raise LemmaflowError(f"{name} is a checkpoint, not a model file. Make one from it: lemmaflow export CKPT")
    archive = Archive(content, name)
    info = archive.read("info")
    check_format(info["format"], name)
    return archive, info


def read_model_bytes(path: Path) -> bytes:
    return require_file(model_path(path)).read_bytes()


def read_info(path: Path) -> Json:
    content = read_model_bytes(path)
    with reading_model(path):
        return _open(content, path)[1]
