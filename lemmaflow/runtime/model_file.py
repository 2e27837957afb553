"""The model file: ONNX graphs and plain data in one versioned archive."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write, require_file
from lemmaflow.runtime.archive import Archive, write_archive
from lemmaflow.runtime.form_cache import SettledForms
from lemmaflow.runtime.migrations import FORMAT, check_format
from lemmaflow.runtime.preprocessor import Preprocessor
from lemmaflow.runtime.stored_models import model_path
from lemmaflow.stored import Json, to_stored
from lemmaflow.text.arrays import Arrays


class OnnxStages:
    """Runs the network's stages with onnxruntime."""

    def __init__(self, graphs: dict[str, bytes], threads: int | None) -> None:
        self._graphs, self._threads, self._process = graphs, threads, os.getpid()
        self._open()

    def _open(self) -> None:
        import onnxruntime

        self._process = os.getpid()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = self._threads or 0, 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it would keep a plan for every batch shape
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.load_model_format", "ONNX")
        # A tensor may name a file to take its data from. Such names must lie below this path, where nothing can.
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
        self._stages = {}
        for stage, graph in self._graphs.items():
            session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], enable_fallback=False)
            inputs, outputs = ([node.name for node in nodes] for nodes in (session.get_inputs(), session.get_outputs()))
            self._stages[stage] = session, inputs, [name.removeprefix("out:") for name in outputs]

    def _abandon_if_forked(self) -> bool:
        """A forked child has none of the sessions' threads, and closing those sessions would wait for them forever."""
        if is_forked := self._threads != 1 and self._process != os.getpid():
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._stages))
        return is_forked

    def __del__(self) -> None:
        self._abandon_if_forked()

    def __call__(self, stage: str, inputs: Arrays) -> Arrays:
        if self._abandon_if_forked():
            self._open()
        session, names, outputs = self._stages[stage]
        return dict(zip(outputs, session.run(None, {name: inputs[name] for name in names}), strict=True))


@dataclass
class ModelFile:
    info: Json
    preprocessor: Preprocessor
    calibration: list[list[float]]
    graphs: dict[str, bytes]
    settled: SettledForms = field(default_factory=SettledForms)

    def write(self, path: Path) -> None:
        network = {"calibration": self.calibration, "graphs": self.graphs, "settled": to_stored(self.settled)}
        with atomic_write(path) as file:
            write_archive(
                file,
                {
                    "info": {"format": FORMAT, **self.info},
                    "frontend": self.preprocessor.to_stored(),
                    "network": network,
                },
            )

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
