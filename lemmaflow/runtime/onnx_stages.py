"""The network of a model file, as onnxruntime runs it."""

import ctypes
import os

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
        """Says whether this is a forked child that needs new sessions, and if so keeps the old ones from being closed.

        A child has none of the sessions' threads, and closing those sessions would wait for them forever.
        """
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
