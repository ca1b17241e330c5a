"""One file that a query names, read with the same protection as in a run of the indexer."""

from shapeseek.errors import ShapeseekError, UnreadableFileError
from shapeseek.geometry.readers import Reading, archive_members, read
from shapeseek.indexer.loading import time_limit_s
from shapeseek.indexer.workers import Workers
from shapeseek.store.paths import AnyPath, absolute, file_on_disk, is_archive


def read_one(workers: Workers, path: AnyPath, root: AnyPath | None = None) -> Reading:
    """An archive stands for the one model in it."""
    place = absolute(path)
    if not (file := file_on_disk(place)).is_file():
        problem = f"{file} is a folder, not a 3D file." if file.is_dir() else f"There is no file {file}."
        raise UnreadableFileError(problem)
    try:
        own_root = None if root is None else absolute(root)
        return workers.call(_read, place, own_root, timeout_s=time_limit_s(file.stat().st_size))
    except UnreadableFileError as error:
        raise UnreadableFileError(f"{place} cannot be read. {error}") from None


def _read(path: str, root: str | None) -> Reading:
    if is_archive(path):
        if not (members := archive_members(path)):
            raise ShapeseekError("The archive holds no 3D file.")
        if len(members) > 1:
            raise ShapeseekError(f"The archive holds {len(members)} models. Name one, such as {members[0]}")
        path = members[0]
    return read(path, root=root)
