"""A stamp changes whenever its file does."""

import os
from pathlib import Path

ABSENT = "absent"


def stamp(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}"


def stamp_of(path: str | Path) -> str:
    try:
        return stamp(os.stat(path))  # noqa: PTH116 - a rescan calls this for every side file, and Path is slow
    except (OSError, ValueError):
        return ABSENT
