"""The lock that lets one indexer at a time into a library folder."""

import os
import platform
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from shapeseek.errors import ShapeseekError


@contextmanager
def hold_folder(folder: Path) -> Iterator[None]:
    holder = folder / "index.holder"  # apart from the lock, which Windows lets no one else read
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(folder / "index.lock", timeout=1))
            holder.write_text(f"process {os.getpid()} on {platform.node()}", "utf-8")
        except Timeout:
            who = holder.read_text("utf-8") if holder.exists() else "another process"
            raise ShapeseekError(
                f"The library is locked: {who} is indexing it. Try again when that is done."
            ) from None
        except OSError as error:
            raise ShapeseekError(f"The library at {folder} cannot be used: {error.strerror}.") from error
        yield
