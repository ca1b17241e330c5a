"""What users wrote about their files: tags and descriptions."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from sqlalchemy import Connection, delete, func, insert, literal, select

from shapeseek.errors import ShapeseekError
from shapeseek.store import words
from shapeseek.store.batches import batched
from shapeseek.store.catalogue import not_indexed, texts_by_file
from shapeseek.store.columns import pack_vector, printable
from shapeseek.store.filters import ITEMS, Filter
from shapeseek.store.schema import descriptions, files, tags

_LONGEST_TAG = 200


def file_ids(connection: Connection, paths: Iterable[str]) -> dict[str, int]:
    """The ids of those paths that are in the library."""
    query = select(files.c.path, files.c.id).select_from(ITEMS)
    ids: dict[str, int] = {}
    for batch in batched(paths):
        ids |= {row.path: row.id for row in connection.execute(query.where(files.c.path.in_(batch)))}
    return ids


def _file_ids_within(connection: Connection, paths: Collection[str]) -> set[int]:
    """A folder stands for all the items in it."""
    exact = file_ids(connection, paths)
    found = set(exact.values())
    for folder in set(paths) - exact.keys():
        query = select(files.c.id).select_from(ITEMS).where(Filter(folder=folder).condition())
        if not (inside := connection.scalars(query).all()):
            raise not_indexed(folder)
        found.update(inside)
    return found


def _tidy(tag: str) -> str:
    tidied = " ".join(printable(tag).split())
    if not 0 < len(tidied) <= _LONGEST_TAG:
        raise ShapeseekError(f"A tag must have 1 to {_LONGEST_TAG} characters.")
    return tidied


def retag(connection: Connection, paths: Collection[str], add: Iterable[str], remove: Iterable[str]) -> int:
    """Returns how many items the paths stand for."""
    added, removed = {_tidy(tag) for tag in add}, {_tidy(tag) for tag in remove}
    ids = _file_ids_within(connection, paths)
    for batch in batched(ids):
        _retag(connection, batch, added, removed)
    return len(ids)


def _retag(connection: Connection, ids: Sequence[int], added: set[str], removed: set[str]) -> None:
    connection.execute(delete(tags).where(tags.c.file_id.in_(ids), tags.c.tag.in_(added | removed)))
    if rows := [{"file_id": file_id, "tag": tag} for file_id in ids for tag in added]:
        connection.execute(insert(tags), rows)
    words.refresh(connection, ids)


def tag_counts(connection: Connection) -> dict[str, int]:
    query = select(tags.c.tag, func.count()).select_from(ITEMS.join(tags)).group_by(tags.c.tag)
    return dict(sorted((tag, count) for tag, count in connection.execute(query)))


def unknown_descriptions(connection: Connection, pairs: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
    """The (file id, text) pairs that are not stored yet."""
    stored = texts_by_file(connection, descriptions.c.text, [file_id for file_id, _ in pairs])
    return [(file_id, text) for file_id, text in pairs if printable(text) not in stored[file_id]]


def add_descriptions(
    connection: Connection, pairs: Sequence[tuple[int, str]], vectors: Mapping[str, np.ndarray]
) -> None:
    packed = {text: pack_vector(vector) for text, vector in vectors.items()}
    rows = [{"file_id": file_id, "text": text, "vector": packed[text]} for file_id, text in pairs]
    connection.execute(insert(descriptions), rows)
    words.refresh(connection, {file_id for file_id, _ in pairs})


def keep_only_descriptions(connection: Connection, kept: Mapping[int, Collection[str]]) -> None:
    """Delete these files' other descriptions."""
    for file_id, texts in kept.items():
        others = (descriptions.c.file_id == file_id) & descriptions.c.text.not_in(texts)
        connection.execute(delete(descriptions).where(others))
    words.refresh(connection, kept)


def copy(connection: Connection, *, giver: int, heir: int) -> None:
    """Give one file's tags and descriptions to another."""
    had = texts_by_file(connection, descriptions.c.text, [heir])[heir]
    given = select(literal(heir), descriptions.c.text, descriptions.c.vector)
    given = given.where(descriptions.c.file_id == giver, descriptions.c.text.not_in(had))
    connection.execute(insert(descriptions).from_select(["file_id", "text", "vector"], given))
    given_tags = texts_by_file(connection, tags.c.tag, [giver])[giver]
    _retag(connection, [heir], added=set(given_tags), removed=set())


def clear(connection: Connection, file_id: int) -> None:
    for table in (tags, descriptions):
        connection.execute(delete(table).where(table.c.file_id == file_id))
