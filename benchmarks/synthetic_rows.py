"""Fills a library with synthetic rows, for sizes that would take days to index."""

import io
import os
import secrets
from collections.abc import Sequence

import numpy as np
from PIL import Image
from sqlalchemy import Connection, Table, func, insert, select

from shapeseek.analysis.analyser import Analyser
from shapeseek.analysis.results import Analysis
from shapeseek.geometry.types import Geometry
from shapeseek.indexer import staleness
from shapeseek.indexer.stamps import stamp_of
from shapeseek.store import ledger, schema, words
from shapeseek.store.batches import batched
from shapeseek.store.columns import DIMENSIONS, pack_vector
from shapeseek.store.database import Database
from shapeseek.store.records import Source

NOUNS = ("chair", "table", "lamp", "sofa", "bed", "shelf", "plant", "car", "mug", "door", "clock", "vase")
FORMATS = ("stl", "obj", "glb", "ply")
OBJECTS_PER_SCENE = 40


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


class Clusters:
    """Unit vectors that cluster as stored ones do.

    Most of the variance lies in a few dozen directions, some kinds of thing are far more common than
    others, and two things of a kind have a cosine of about 0.55. Queries are as far from the items as
    texts are: their best matches score about 0.35.
    """

    def __init__(self, seed: int = 0) -> None:
        world = np.random.default_rng(0)
        basis = np.linalg.qr(world.standard_normal((DIMENSIONS, DIMENSIONS)))[0]
        self._spread = ((np.arange(DIMENSIONS) + 5)[:, None] ** -0.6 * basis).astype(np.float32)
        families = self._noise(world, 60)
        self._kinds = _unit(families[world.integers(60, size=3000)] + 1.2 * self._noise(world, 3000))
        commonness = 1 / np.arange(10, 3010)
        self._frequencies = commonness / commonness.sum()
        self._chance = np.random.default_rng([1, seed])

    def items(self, count: int) -> np.ndarray:
        return _unit(self._common_kinds(count) + 0.9 * self._noise(self._chance, count))

    def queries(self, count: int) -> np.ndarray:
        meant = _unit(self._common_kinds(count) + 0.6 * self._noise(self._chance, count))
        return _unit(meant + 1.7 * _unit(self._chance.standard_normal((count, DIMENSIONS), np.float32)))

    def _common_kinds(self, count: int) -> np.ndarray:
        return self._kinds[self._chance.choice(len(self._kinds), count, p=self._frequencies)]

    def _noise(self, chance: np.random.Generator, count: int) -> np.ndarray:
        return _unit(chance.standard_normal((count, DIMENSIONS), np.float32) @ self._spread)


class InstantAnalyser(Analyser):
    """Answers with synthetic vectors, so that indexing with it times everything but the model."""

    def __init__(self) -> None:
        super().__init__()
        self._clusters, self._jpeg = Clusters(), _thumbnail()

    def analyse(self, geometries: Sequence[Geometry], **_options: str) -> list[Analysis]:
        vectors = self._clusters.items(len(geometries))
        return [Analysis(vector, "a shape", self._jpeg, "z") for vector in vectors]


def _noun(number: int) -> str:
    return NOUNS[number // 7 % len(NOUNS)]


def synthetic_path(folder: str, number: int) -> str:
    name = f"{_noun(number)}_{number}.{FORMATS[number % len(FORMATS)]}"
    return os.path.join(folder, f"set{number // 1000}", name)  # noqa: PTH118 - a million Paths are slow


def fill_library(
    database: Database,
    *,
    shapes: int = 0,
    scenes: int = 0,
    folder: str = "/synthetic",
    weights: str = "synthetic",
) -> None:
    """Add items at `synthetic_path(folder, 0)` and onwards, one in a hundred tagged "favourite".

    Where such files exist and `weights` is the analyser's fingerprint, a rescan finds them unchanged.
    """
    with database.read() as connection:
        clusters = Clusters(seed=_next_id(connection, schema.analyses))
    for kind, first, count, batch_size in [("shape", 0, shapes, 5000), ("scene", shapes, scenes, 100)]:
        for batch in batched(range(first, first + count), batch_size):
            with database.write() as connection:
                ids = _add_analyses(connection, batch, kind, weights, clusters)
                _add_files(connection, batch, ids, folder, weights)
                if kind == "scene":
                    _add_objects(connection, ids, clusters)


def _next_id(connection: Connection, table: Table) -> int:
    return (connection.scalar(select(func.max(table.c.id))) or 0) + 1


def _insert(connection: Connection, table: Table, rows: Sequence[ledger.Values]) -> range:
    connection.execute(insert(table), rows)
    end = _next_id(connection, table)
    return range(end - len(rows), end)


def _thumbnail() -> bytes:
    buffer = io.BytesIO()
    Image.new("RGB", (16, 16), "steelblue").save(buffer, "JPEG", optimize=True)
    return buffer.getvalue()


def _add_analyses(
    connection: Connection, numbers: list[int], kind: str, weights: str, clusters: Clusters
) -> range:
    rows = [
        {
            "key": secrets.token_bytes(16),
            "weights": weights,
            "kind": kind,
            "caption": f"a {_noun(number)}",
            "up": "z",
            "triangles": 100 + number * 7919 % 10_000,
            "points": 100,
            "extent": (1, 1, 1),
            "longest_side": 1,
            "has_colour": True,
        }
        for number in numbers
    ]
    ids = _insert(connection, schema.analyses, rows)
    vectors, jpeg = clusters.items(len(ids)), _thumbnail()
    embeddings = [
        {"id": id, "vector": pack_vector(vector), "signature": vector[:16].tobytes()}
        for id, vector in zip(ids, vectors, strict=True)
    ]
    connection.execute(insert(schema.embeddings), embeddings)
    connection.execute(insert(schema.thumbnails), [{"id": id, "jpeg": jpeg} for id in ids])
    return ids


def _add_files(
    connection: Connection, numbers: list[int], analysis_ids: range, folder: str, weights: str
) -> None:
    recipe = staleness.recipe(Source(folder, folder), weights)
    rows = [
        {
            "path": (path := synthetic_path(folder, number)),
            "analysis_id": analysis_id,
            "root": folder,
            "format": path.rpartition(".")[2],
            "size": 1000 + number,
            "stamp": stamp_of(path),
            "recipe": recipe,
            "digest": secrets.token_bytes(16),
            "arrived": False,
        }
        for number, analysis_id in zip(numbers, analysis_ids, strict=True)
    ]
    ids = _insert(connection, schema.files, rows)
    connection.execute(insert(schema.tags), [{"file_id": id, "tag": "favourite"} for id in ids[::100]])
    words.refresh(connection, ids)


def _add_objects(connection: Connection, scene_ids: range, clusters: Clusters) -> None:
    chance, jpeg = np.random.default_rng(scene_ids.start), _thumbnail()
    for scene in scene_ids:
        corners = chance.random((OBJECTS_PER_SCENE, 3)) * (6, 5, 1)
        boxes = np.hstack([corners, corners + chance.uniform(0.2, 1.5, corners.shape)]).tolist()
        instance = np.arange(OBJECTS_PER_SCENE, dtype=np.int32)
        colours, masks = np.uint8(corners * 40), {"instance": instance}
        preview = {"points": corners.astype(np.float32), "colours": colours, "instance": instance}
        connection.execute(insert(schema.scenes), {"id": scene, "preview": preview, "masks": masks})
        rows = [
            {
                "analysis_id": scene,
                "number": number,
                "label": NOUNS[number % len(NOUNS)],
                "caption": NOUNS[number % len(NOUNS)],
                "score": 0.9,
                "box": box,
                "upright_box": box,
                "vector": pack_vector(vector),
                "thumbnail": jpeg,
            }
            for number, (box, vector) in enumerate(zip(boxes, clusters.items(len(boxes)), strict=True))
        ]
        connection.execute(insert(schema.objects), rows)
