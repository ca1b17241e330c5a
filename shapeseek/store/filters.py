"""Which items a query is about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from sqlalchemy import ColumnElement, Select, and_, exists, func, true

from shapeseek.store.columns import fitting
from shapeseek.store.paths import AnyPath, absolute, within
from shapeseek.store.schema import analyses, files, tags

ITEMS = files.join(analyses)
"""The files that are in the library now: one that is gone has no analysis."""


@dataclass(frozen=True, kw_only=True)
class Filter:
    """An item must meet every condition that is given. Bounds are inclusive."""

    folder: AnyPath | None = None
    """A folder, an archive or one file."""
    kind: Literal["shape", "scene"] | None = None
    formats: Sequence[str] = ()
    """Any of these suffixes."""
    tags: Sequence[str] = ()
    """All of these."""
    min_size: int | None = None
    """Bytes."""
    max_size: int | None = None
    min_triangles: int | None = None
    max_triangles: int | None = None
    min_extent: float | None = None
    """The longest side of the bounding box, in the file's units."""
    max_extent: float | None = None

    def __post_init__(self) -> None:
        """Each value gets one spelling, so that a filter can be the key of a cache."""
        spelled = {
            "folder": None if self.folder is None else absolute(self.folder),
            "formats": tuple(suffix.lower().lstrip(".") for suffix in as_list(self.formats)),
            "tags": tuple(as_list(self.tags)),
        }
        for name, value in spelled.items():
            object.__setattr__(self, name, value)

    def with_default_kind(self, kind: Literal["shape", "scene"]) -> "Filter":
        return replace(self, kind=self.kind or kind)

    def condition(self) -> ColumnElement[bool]:
        """For a query over ITEMS."""
        conditions: list[ColumnElement[bool]] = [
            exists().where(tags.c.file_id == files.c.id, tags.c.tag == tag) for tag in self.tags
        ]
        if self.folder is not None:
            conditions.append(within(files.c.path, str(self.folder)))
        if self.kind is not None:
            conditions.append(analyses.c.kind == self.kind)
        if self.formats:
            conditions.append(files.c.format.in_(self.formats))
        for column, low, high in (
            (files.c.size, self.min_size, self.max_size),
            (analyses.c.triangles, self.min_triangles, self.max_triangles),
            (analyses.c.longest_side, self.min_extent, self.max_extent),
        ):
            if low is not None:
                conditions.append(column >= fitting(low))
            if high is not None:
                conditions.append(column <= fitting(high))
        return and_(true(), *conditions)


def as_list(texts: Sequence[str]) -> list[str]:
    """A lone string is one text, not a sequence of letters."""
    return [texts] if isinstance(texts, str) else list(texts)


EVERYTHING = Filter()


@lru_cache(maxsize=64)  # building a statement takes as long as running it
def checked(lookup: Select, where: Filter) -> Select:
    """A lookup of a few rows, held to a filter. COALESCE keeps the planner from starting with the filter."""
    return lookup.where(func.coalesce(where.condition(), False))
