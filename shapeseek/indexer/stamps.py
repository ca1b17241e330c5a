"""What `stat` tells: a stamp changes whenever its file does, and an identity survives a rename."""

import os
from pathlib import Path

ABSENT = "absent"


def stamp(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}"


def identity(status: os.stat_result) -> str:
    return f"{status.st_dev}:{status.st_ino}"


def stamp_of(path: str | Path) -> str:
    try:
        return stamp(os.stat(path))  # noqa: PTH116 - a rescan calls this for every side file, and Path is slow
    except (OSError, ValueError):
        return ABSENT
