"""The model file: ONNX graphs and plain data in one versioned archive."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write, require_file
from lemmaflow.morphology.arrays import Arrays
from lemmaflow.runtime.archive import Archive, check_format, write_archive
from lemmaflow.runtime.frontend import Frontend

FORMAT = 1
MODEL_FILE_NAME = "model.lemmaflow"


class OnnxStages:
    """Runs the network's stages with onnxruntime."""

    def __init__(self, graphs: dict[str, bytes], threads: int | None) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = threads or 0, 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it would keep a plan for every batch shape
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.load_model_format", "ONNX")
        # A tensor may name a file to take its data from. Such names must lie below this path, where nothing can.
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
        self._stages = {}
        for stage, graph in graphs.items():
            session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], enable_fallback=False)
            inputs, outputs = ([node.name for node in nodes] for nodes in (session.get_inputs(), session.get_outputs()))
            self._stages[stage] = session, inputs, [name.removeprefix("out:") for name in outputs]

    def __call__(self, stage: str, inputs: Arrays) -> Arrays:
        session, names, outputs = self._stages[stage]
        return dict(zip(outputs, session.run(None, {name: inputs[name] for name in names}), strict=True))


@dataclass
class ModelFile:
    info: dict[str, Any]
    frontend: Frontend
    calibration: list[list[float]]
    graphs: dict[str, bytes]

    def write(self, path: Path) -> None:
        network = {"calibration": self.calibration, "graphs": self.graphs}
        with atomic_write(path) as file:
            write_archive(
                file, {"info": {"format": FORMAT, **self.info}, "frontend": self.frontend.assets, "network": network}
            )

    @classmethod
    def parse(cls, content: bytes, name: object) -> "ModelFile":
        with reading_model(name):
            archive, info = _open(content, name)
            return cls(info, Frontend(archive.read("frontend")), **archive.read("network"))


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


def _open(content: bytes, name: object) -> tuple[Archive, dict[str, Any]]:
    if b"data.pkl" in content[:200]:
        raise LemmaflowError(f"{name} is a checkpoint, not a model file. Make one from it: lemmaflow export CKPT")
    archive = Archive(content, name)
    info = archive.read("info")
    check_format(info["format"], FORMAT, name)
    return archive, info


def model_path(path: Path) -> Path:
    """A run's folder stands for its model file."""
    return path / MODEL_FILE_NAME if path.is_dir() else path


def read_model_bytes(path: Path) -> bytes:
    return require_file(model_path(path)).read_bytes()


def read_info(path: Path) -> dict[str, Any]:
    content = read_model_bytes(path)
    with reading_model(path):
        return _open(content, path)[1]
