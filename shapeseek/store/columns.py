"""Column types that mean the same on SQLite and PostgreSQL."""

import io
import json
import os
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from sqlalchemy import Dialect, LargeBinary, Text, TypeDecorator

DIMENSIONS = 768

Number = TypeVar("Number", int, float)


def printable(text: str) -> str:
    """Replace what no database or terminal takes: NUL, and the undecodable bytes of a file name."""
    return text.encode(errors="replace").decode().replace("\0", "?")


def fitting(number: Number) -> Number:
    """A limit or a bound from a user, held to what a database can take."""
    return max(0, min(number, 2**62))


def pack_vector(vector: np.ndarray) -> bytes:
    """Half precision halves the library and moves a cosine by less than 0.0001."""
    return vector.astype("<f2").tobytes()


def unpack_vectors(blobs: Iterable[bytes]) -> np.ndarray:
    """(N, DIMENSIONS) float32."""
    return np.frombuffer(b"".join(blobs), "<f2").reshape(-1, DIMENSIONS).astype(np.float32)


def unpack_directions(blobs: Iterable[bytes]) -> np.ndarray:
    """Items' vectors at unit length. They are stored at the length of their prominence in text searches."""
    vectors = unpack_vectors(blobs)
    vectors /= np.sqrt(np.vecdot(vectors, vectors))[:, None]
    return vectors


class FilePath(TypeDecorator[str]):
    """A path as the file system's bytes: any name fits, and order does not depend on a locale."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else os.fsencode(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else os.fsdecode(value)


class Prose(TypeDecorator[str]):
    """Text that comes from a user or quotes a file name."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else printable(value)


class Listing(TypeDecorator[tuple[Any, ...]]):
    """A short sequence as JSON. An empty one is NULL, which costs nothing to read."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: tuple[Any, ...] | None, dialect: Dialect) -> str | None:
        return json.dumps(value) if value else None

    def process_result_value(self, value: str | None, dialect: Dialect) -> tuple[Any, ...]:
        return tuple(json.loads(value)) if value else ()


class Arrays(TypeDecorator[dict[str, np.ndarray]]):
    """Named arrays as a compressed NPZ file."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: dict[str, Any] | None, dialect: Dialect) -> bytes:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **(value or {}))
        return buffer.getvalue()

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> dict[str, np.ndarray]:
        return {} if value is None else dict(np.load(io.BytesIO(value), allow_pickle=False))
