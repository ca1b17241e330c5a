"""How much one file may hold. Each limit is well above what people really bring."""

from shapeseek.errors import UnreadableFileError

MAX_FILE_BYTES = 4 * 2**30
MAX_TRIANGLES = 50_000_000
MAX_POINTS = 100_000_000
MAX_INSTANCES = 500_000
MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVE_RATIO = 500
RATIO_EXEMPT_BYTES = 64 * 2**20
"""A small file may pack as tightly as it likes: a blank bitmap reaches 1000 to 1."""


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UnreadableFileError(
            f"The file holds {size / 2**30:.1f} GiB, over the limit of {MAX_FILE_BYTES / 2**30:.0f} GiB. "
            "Split it or thin it out."
        )


def check_unpacked_size(size: int, packed_size: int) -> None:
    check_size(size)
    if size > max(RATIO_EXEMPT_BYTES, packed_size * MAX_ARCHIVE_RATIO):
        raise UnreadableFileError(
            f"The archive unpacks to over {MAX_ARCHIVE_RATIO} times its size, which is the limit. "
            "If you trust it, unpack it yourself and index the folder."
        )


def check_counts(*, points: int = 0, triangles: int = 0) -> None:
    for count, limit, things in (points, MAX_POINTS, "points"), (triangles, MAX_TRIANGLES, "triangles"):
        if count > limit:
            raise UnreadableFileError(
                f"The file has {count:,} {things}, over the limit of {limit:,}. Split it or thin it out."
            )


def check_instances(count: int) -> None:
    if count > MAX_INSTANCES:
        raise UnreadableFileError(
            f"The file places more than {MAX_INSTANCES:,} parts, which is the limit. Split it or thin it out."
        )
