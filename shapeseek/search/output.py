"""Writing a result to a file without ever overwriting one of the user's."""

from collections.abc import Callable
from pathlib import Path

from shapeseek.errors import ShapeseekError
from shapeseek.store.paths import AnyPath, absolute, file_on_disk


def claim(path: AnyPath, start: bytes, *, made_from: AnyPath | None = None) -> Callable[[bytes], None]:
    """Check the place before the work is done, and return the function that writes there.

    Only an earlier result may be replaced, which is known by how it starts.
    """
    target = Path(absolute(path))
    if not target.parent.is_dir():
        raise ShapeseekError(f"There is no folder {target.parent} to write {target.name} into.")
    if target.exists() and not _is_earlier_result(target, start, made_from):
        raise ShapeseekError(
            f"{target} exists, and shapeseek never overwrites your files. Choose another name."
        )

    def write(content: bytes) -> None:
        try:
            target.write_bytes(content)
        except OSError as error:
            raise ShapeseekError(f"{target} cannot be written: {error.strerror}.") from error

    return write


def _is_earlier_result(target: Path, start: bytes, made_from: AnyPath | None) -> bool:
    try:
        is_input = made_from is not None and target.samefile(file_on_disk(absolute(made_from)))
        if is_input or not target.is_file():
            return False
        with target.open("rb") as file:
            return file.read(len(start)) in (start, b"")
    except OSError:
        return False
