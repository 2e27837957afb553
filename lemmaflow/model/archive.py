"""Plain data, arrays and byte strings as one ZIP archive. Nothing in it is ever executed or unpacked to disk."""

import io
import json
import struct
import zipfile
from typing import IO, Any

import numpy as np

from lemmaflow.files import check_unpacked_size
from lemmaflow.stored import Json
from lemmaflow.text.arrays import Array

_MEMBER = "$member"
_DENSE_TYPES = (np.float32, np.uint64)
_MOST_COPIED_BYTES = 1_000_000
_HEADER_BYTES = 30  # of a member's fixed header. Its last four give the sizes of the name and extra field that follow
_PADDING_FIELD = 0xD935


def write_archive(file: IO[bytes], parts: Json) -> None:
    """Writes the parts as a ZIP archive. Each becomes a JSON member, so that it can be read without the others."""
    with zipfile.ZipFile(file, "w") as archive:

        def add(name: str, content: bytes, is_dense: bool = False) -> None:
            member = zipfile.ZipInfo(name)
            if is_dense:  # weights and hashes hardly shrink, and inflating them would slow every start
                member.extra = _padding(file.tell() + _HEADER_BYTES + len(name))
            archive.writestr(member, content, zipfile.ZIP_STORED if is_dense else zipfile.ZIP_DEFLATED)

        def store(value: Any) -> dict[str, str]:
            if isinstance(value, bytes):
                add(name := f"{len(archive.filelist)}.onnx", value, is_dense=True)
            else:
                np.save(buffer := io.BytesIO(), value, allow_pickle=False)
                add(name := f"{len(archive.filelist)}.npy", buffer.getvalue(), value.dtype in _DENSE_TYPES)
            return {_MEMBER: name}

        for part, content in parts.items():
            add(f"{part}.json", json.dumps(content, default=store, ensure_ascii=False).encode())


def _padding(offset: int) -> bytes:
    """Builds a ZIP extra field that ends on a multiple of 8 if it starts at `offset`, so that arrays are aligned."""
    size = -(offset + 4) % 8
    return struct.pack("<HH", _PADDING_FIELD, size) + bytes(size)


class Archive:
    def __init__(self, content: bytes, name: object) -> None:
        self._content, self._zip = content, zipfile.ZipFile(io.BytesIO(content))
        check_unpacked_size(self._zip, name)

    def read(self, part: str) -> Any:
        def restore(value: Json) -> Any:
            if _MEMBER not in value:
                return value
            name = value[_MEMBER]
            return self._array(name) if name.endswith(".npy") else self._zip.read(name)

        return json.loads(self._zip.read(f"{part}.json"), object_hook=restore)

    def _array(self, name: str) -> Array:
        # A large one that is not compressed becomes a view of the archive's bytes.
        # Hashes and vectors are most of a model, and a copy would put them in memory twice.
        with self._zip.open(name) as file:
            array = np.lib.format.read_array(file, allow_pickle=False)  # this also checks them for damage
        member = self._zip.getinfo(name)
        is_stored_as_it_is = member.compress_type == zipfile.ZIP_STORED and array.flags.c_contiguous
        if not is_stored_as_it_is or (array.dtype != np.uint64 and array.nbytes <= _MOST_COPIED_BYTES):
            return array
        name_size, extra_size = struct.unpack_from("<HH", self._content, member.header_offset + _HEADER_BYTES - 4)
        end = member.header_offset + _HEADER_BYTES + name_size + extra_size + member.file_size
        view = np.frombuffer(self._content, array.dtype, array.size, end - array.nbytes).reshape(array.shape)
        return view if view.flags.aligned else array
