"""Reading items."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from sqlalchemy import Column, ColumnElement, Connection, Row, func, select

from shapeseek.errors import ShapeseekError
from shapeseek.store.batches import batched
from shapeseek.store.columns import fitting, unpack_directions
from shapeseek.store.filters import ITEMS, Filter
from shapeseek.store.records import Item
from shapeseek.store.schema import analyses, descriptions, embeddings, files, tags, thumbnails

_ITEM_FIELDS = {field.name for field in fields(Item)}
_ITEM_COLUMNS = [column for column in (*files.c, *analyses.c) if column.name in _ITEM_FIELDS]
_ANY_ITEM = select(files.c.id).select_from(ITEMS).limit(1)


def not_indexed(path: str) -> ShapeseekError:
    return ShapeseekError(f"{path} is not in the library. Add it with `shapeseek index`.")


def analysis_id(connection: Connection, path: str) -> int:
    found = connection.scalar(select(files.c.analysis_id).where(files.c.path == path))
    if found is None:
        raise not_indexed(path)
    return found


def count(connection: Connection, where: Filter) -> int:
    return connection.execute(select(func.count()).select_from(ITEMS).where(where.condition())).scalar_one()


def is_empty(connection: Connection) -> bool:
    return connection.scalar(_ANY_ITEM) is None


def page(connection: Connection, where: Filter, offset: int = 0, limit: int | None = None) -> list[Item]:
    limit = None if limit is None else fitting(limit)
    return list(_items(connection, where.condition(), fitting(offset), limit))


def at_paths(connection: Connection, paths: Sequence[str]) -> dict[str, Item]:
    found = (item for batch in batched(paths) for item in _items(connection, files.c.path.in_(batch)))
    return {item.path: item for item in found}


def item(connection: Connection, path: str) -> Item:
    for found in _items(connection, files.c.path == path):
        return found
    raise not_indexed(path)


def _items(
    connection: Connection, condition: ColumnElement[bool], offset: int = 0, limit: int | None = None
) -> Iterator[Item]:
    query = select(files.c.id, *_ITEM_COLUMNS).select_from(ITEMS).where(condition).order_by(files.c.path)
    for rows in batched(connection.execute(query.offset(offset).limit(limit)).all()):
        ids = [row.id for row in rows]
        tags_of = texts_by_file(connection, tags.c.tag, ids)
        descriptions_of = texts_by_file(connection, descriptions.c.text, ids)
        for file_id, *values in rows:
            stored = {column.name: value for column, value in zip(_ITEM_COLUMNS, values, strict=True)}
            yield Item(tags=tags_of[file_id], descriptions=descriptions_of[file_id], **stored)


def texts_by_file(
    connection: Connection, column: Column[Any], file_ids: Sequence[int]
) -> defaultdict[int, tuple[str, ...]]:
    """The tags or the descriptions of each of some files, sorted."""
    owner = column.table.c.file_id
    texts: defaultdict[int, tuple[str, ...]] = defaultdict(tuple)
    for file_id, text in sorted(connection.execute(select(owner, column).where(owner.in_(file_ids)))):
        texts[file_id] += (text,)
    return texts


def thumbnail(connection: Connection, path: str) -> bytes:
    query = select(thumbnails.c.jpeg).where(thumbnails.c.id == analysis_id(connection, path))
    return connection.execute(query).scalar_one()


def caption_and_vector(connection: Connection, path: str) -> tuple[str, np.ndarray]:
    query = select(analyses.c.caption, embeddings.c.vector).select_from(analyses.join(embeddings))
    caption, vector = connection.execute(query.where(analyses.c.id == analysis_id(connection, path))).one()
    return caption, unpack_directions([vector])[0]


def scan(connection: Connection, column: Column[Any], where: Filter) -> Iterator[Sequence[Row]]:
    """The path and one column of `embeddings` for every item, a few thousand at a time."""
    query = select(files.c.path, column).select_from(ITEMS.join(embeddings)).where(where.condition())
    return connection.execute(query.execution_options(yield_per=4096)).partitions()
