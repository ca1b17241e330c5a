"""A FAISS index on disk: FAISS's own format, then a trailer that says what it was made from."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

import faiss
import numpy as np
from filelock import FileLock

from shapeseek.store.database import Commit

_TRAILER = struct.Struct("<4q")
_CHECKSUM_BYTES = 4


@dataclass
class Snapshot:
    index: faiss.Index
    commit: Commit
    """It holds every vector that the library had at this commit, and maybe some deleted ones."""
    last_id: int
    built_for: int
    """How many vectors there were when its layout was chosen."""


def version(path: Path) -> int | None:
    """Changes whenever the file is saved."""
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


def load(path: Path) -> Snapshot | None:
    """None if the file is missing, cut or damaged."""
    try:
        content = memoryview(path.read_bytes())
    except OSError:
        return None
    body, checksum = content[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
    if len(body) <= _TRAILER.size or checksum != _checksum(body):
        return None
    commit_id, token, last_id, built_for = _TRAILER.unpack(body[-_TRAILER.size :])
    try:
        index = faiss.deserialize_index(np.frombuffer(body[: -_TRAILER.size], np.uint8))
    except RuntimeError:  # written by a newer FAISS
        return None
    return Snapshot(index, Commit(commit_id, token), last_id, built_for)


def save(path: Path, snapshot: Snapshot) -> None:
    """Other processes see the old file or the new one, never a part."""
    trailer = _TRAILER.pack(*snapshot.commit, snapshot.last_id, snapshot.built_for)
    body = b"".join([faiss.serialize_index(snapshot.index).data, trailer])
    partial = path.with_suffix(".partial")
    with FileLock(path.with_suffix(".lock")):
        try:
            with partial.open("wb") as file:
                file.writelines([body, _checksum(body)])
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def _checksum(body: bytes | memoryview) -> bytes:
    return zlib.crc32(body).to_bytes(_CHECKSUM_BYTES, "little")
