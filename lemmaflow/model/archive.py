"""Plain data, arrays and byte strings as one ZIP archive. Nothing in it is ever executed or unpacked to disk."""

import io
import json
import zipfile
from typing import IO, Any

import numpy as np

from lemmaflow.files import check_unpacked_size
from lemmaflow.stored import Json

_MEMBER = "$member"
_DENSE_TYPES = (np.float32, np.uint64)


def write_archive(file: IO[bytes], parts: Json) -> None:
    """Each part becomes a JSON member, so that it can be read without the others."""
    with zipfile.ZipFile(file, "w") as archive:

        def add(name: str, content: bytes, is_dense: bool = False) -> None:
            # Weights and hashes hardly shrink, and inflating them would slow every start.
            method = zipfile.ZIP_STORED if is_dense else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method)

        def store(value: Any) -> dict[str, str]:
            if isinstance(value, bytes):
                add(name := f"{len(archive.filelist)}.onnx", value, is_dense=True)
            else:
                np.save(buffer := io.BytesIO(), value, allow_pickle=False)
                add(name := f"{len(archive.filelist)}.npy", buffer.getvalue(), value.dtype in _DENSE_TYPES)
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
            with self._zip.open(name := value[_MEMBER]) as member:  # an array is read in pieces, and so not held twice
                return np.lib.format.read_array(member, allow_pickle=False) if name.endswith(".npy") else member.read()

        return json.loads(self._zip.read(f"{part}.json"), object_hook=restore)
