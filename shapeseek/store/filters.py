"""Which items a query is about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import ColumnElement, and_, exists, func, true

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

    def with_default_kind(self, kind: Literal["shape", "scene"]) -> "Filter":
        return replace(self, kind=self.kind or kind)

    def condition(self) -> ColumnElement[bool]:
        """For a query over ITEMS."""
        conditions: list[ColumnElement[bool]] = [
            exists().where(tags.c.file_id == files.c.id, tags.c.tag == tag) for tag in as_list(self.tags)
        ]
        if self.folder is not None:
            conditions.append(within(files.c.path, absolute(self.folder)))
        if self.kind is not None:
            conditions.append(analyses.c.kind == self.kind)
        if self.formats:
            conditions.append(files.c.format.in_([f.lower().lstrip(".") for f in as_list(self.formats)]))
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

    def check(self) -> ColumnElement[bool]:
        """`condition` for a few known rows: COALESCE keeps the planner from starting with it."""
        return func.coalesce(self.condition(), False)


EVERYTHING = Filter()


def as_list(texts: Sequence[str]) -> list[str]:
    """A lone string is one text, not a sequence of letters."""
    return [texts] if isinstance(texts, str) else list(texts)
