"""Reading the objects of indexed scenes."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection, Row, exists, select

from shapeseek.errors import ShapeseekError
from shapeseek.store import catalogue
from shapeseek.store.schema import analyses, files, objects, scenes


def exist(connection: Connection) -> bool:
    in_use = select(scenes.c.id).where(exists().where(files.c.analysis_id == scenes.c.id))
    return connection.scalar(in_use.limit(1)) is not None


def scene_id(connection: Connection, path: str) -> int:
    analysis_id = catalogue.analysis_id(connection, path)
    if connection.scalar(select(analyses.c.kind).where(analyses.c.id == analysis_id)) != "scene":
        raise ShapeseekError(f"{path} was indexed as a shape, not a scene. Index it with `--as scene`.")
    return analysis_id


def objects_of(connection: Connection, scene: int, *, thumbnails: bool = False) -> Sequence[Row]:
    columns = [column for column in objects.c if thumbnails or column is not objects.c.thumbnail]
    query = select(*columns).where(objects.c.analysis_id == scene).order_by(objects.c.id)
    return connection.execute(query).all()


def one_object(connection: Connection, path: str, number: int) -> Row:
    found = objects_of(connection, scene_id(connection, path), thumbnails=True)
    if not 0 <= number < len(found):
        raise ShapeseekError(f"{path} has no object {number}: it has {len(found)}, numbered from 0.")
    return found[number]


def preview(connection: Connection, scene: int) -> dict[str, np.ndarray]:
    return connection.execute(select(scenes.c.preview).where(scenes.c.id == scene)).scalar_one()


def instance(connection: Connection, scene: int) -> np.ndarray:
    return connection.execute(select(scenes.c.masks).where(scenes.c.id == scene)).scalar_one()["instance"]
