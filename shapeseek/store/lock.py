"""The lock that lets one indexer at a time into a library folder."""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from shapeseek.errors import ShapeseekError


@contextmanager
def hold_folder(folder: Path) -> Iterator[None]:
    holder = folder / "index.holder"  # apart from the lock, which Windows lets no one else read
    lock = FileLock(folder / "index.lock")
    try:
        lock.acquire(timeout=1)
    except Timeout:
        raise ShapeseekError(
            f"The library is locked: {holder.read_text()} is indexing it. Try again when that is done."
        ) from None
    try:
        holder.write_text(f"process {os.getpid()} on {platform.node()}")
        yield
    finally:
        lock.release()
