"""Checking what a user asks."""

from collections.abc import Sequence
from os import PathLike
from typing import IO, TYPE_CHECKING, TypeAlias

from shapeseek.errors import ShapeseekError
from shapeseek.store.columns import printable
from shapeseek.store.filters import as_list
from shapeseek.store.paths import AnyPath, absolute

if TYPE_CHECKING:
    from PIL.Image import Image

Picture: TypeAlias = "AnyPath | IO[bytes] | Image"

_MOST_RESULTS = 100_000_000  # more than any library has, and small enough for SQL when multiplied
_LONGEST_TEXT = 4000  # the encoder reads the first 64 tokens


def result_count(k: int) -> int:
    if k < 1:
        raise ShapeseekError("Ask for at least one result.")
    return min(k, _MOST_RESULTS)


def exactly_one(**queries: object) -> None:
    if sum(query is not None for query in queries.values()) != 1:
        raise ShapeseekError(f"Give exactly one of: {', '.join(queries)}.")


def object_needs_like(object_id: int | None, like: AnyPath | None) -> None:
    if object_id is not None and like is None:
        raise ShapeseekError("`object` needs `like`: the scene that it is in.")


def clean_text(text: str) -> str:
    if not (cleaned := " ".join(printable(text[:_LONGEST_TEXT]).split())):
        raise ShapeseekError("The query is empty. Say what you are looking for.")
    return cleaned


def clean_labels(labels: Sequence[str]) -> list[str]:
    """Without blanks and repeats, which would split a label's probability."""
    distinct: dict[str, str] = {}
    for label in map(clean_text, filter(str.strip, as_list(labels))):
        distinct.setdefault(label.casefold(), label)
    if not distinct:
        raise ShapeseekError("The list of labels is empty.")
    return list(distinct.values())


def open_picture(picture: Picture) -> "Image":
    from PIL import Image

    if isinstance(picture, Image.Image):
        return picture
    try:
        with Image.open(absolute(picture) if isinstance(picture, str | PathLike) else picture) as opened:
            opened.draft(None, (896, 896))  # a JPEG from a camera decodes many times faster
            return opened.copy()
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or is not a JPEG, PNG, WebP or the like"
        raise ShapeseekError(f"The picture cannot be read: {cause}.") from error
