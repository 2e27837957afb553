"""Plain data, arrays and byte strings as one ZIP archive. Nothing in it is ever executed or unpacked to disk."""

import io
import json
import zipfile
from typing import IO, Any

import numpy as np

from lemmaflow.files import check_unpacked_size
from lemmaflow.stored import Json

_MEMBER = "$member"


def write_archive(file: IO[bytes], parts: Json) -> None:
    """Each part becomes a JSON member, so that it can be read without the others."""
    with zipfile.ZipFile(file, "w") as archive:

        def add(name: str, content: bytes, is_weights: bool = False) -> None:
            # Weights hardly shrink, and inflating them would slow every start.
            method = zipfile.ZIP_STORED if is_weights else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method)

        def store(value: Any) -> dict[str, str]:
            if isinstance(value, bytes):
                add(name := f"{len(archive.filelist)}.onnx", value, is_weights=True)
            else:
                np.save(buffer := io.BytesIO(), value, allow_pickle=False)
                add(name := f"{len(archive.filelist)}.npy", buffer.getvalue(), value.dtype == np.float32)
            return {_MEMBER: name}

        for part, content in parts.items():
            add(f"{part}.json", json.dumps(content, default=store, ensure_ascii=False).encode())


class Archive:
    def __init__(self, content: bytes, name: object) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        check_unpacked_size(self._zip, name)

    def read(self, part: str) -> Any:
        def restore(value: Json) -> Any:
            if _MEMBER not in value:
                return value
            content = self._zip.read(name := value[_MEMBER])
            return np.load(io.BytesIO(content), allow_pickle=False) if name.endswith(".npy") else content

        return json.loads(self._zip.read(f"{part}.json"), object_hook=restore)
