"""Finding objects in indexed scenes. The backbone never runs again: all it needs is stored."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from sqlalchemy import Connection, Row

from shapeseek.analysis.analyser import Analyser
from shapeseek.analysis.prompts import Prompt, ground_location
from shapeseek.analysis.results import Candidates, Grounded
from shapeseek.errors import ShapeseekError
from shapeseek.search.results import Located
from shapeseek.store import scenes
from shapeseek.store.columns import unpack_vectors
from shapeseek.store.filters import Filter
from shapeseek.store.neighbours import Neighbours

_FEWEST_SCENES = 32
_OBJECTS_PER_SCENE = 4  # a room that has one chair has several, and they are all neighbours


def candidate_scenes(
    connection: Connection, objects: Neighbours, prompt: Prompt, k: int, where: Filter
) -> dict[str, int]:
    """The scenes with the objects most like the prompt's target: their ids by path."""
    count = max(k, _FEWEST_SCENES)
    nearest = objects.nearest(connection, prompt.target, _OBJECTS_PER_SCENE * count, where)
    ids = {row.path: row.analysis_id for _, row in nearest}
    return dict(islice(ids.items(), count))


def ground(
    connection: Connection, analyser: Analyser, prompt: Prompt, scene_ids: dict[str, int], k: int
) -> list[Located]:
    located: list[Located] = []
    for path, scene in scene_ids.items():
        if rows := scenes.objects_of(connection, scene):
            candidates = Candidates(
                vectors=unpack_vectors(row.vector for row in rows),
                upright_boxes=np.array([row.upright_box for row in rows]),
                scores=np.array([row.score for row in rows]),
                labels=tuple(row.label for row in rows),
            )
            located += _located(path, rows, analyser.ground(prompt, candidates)[:k])
    return sorted(located, key=lambda found: -found.score)[:k]


def ground_point(
    connection: Connection, scene_ids: dict[str, int], point: Sequence[float], k: int
) -> list[Located]:
    if len(scene_ids) != 1:
        raise ShapeseekError("A location means something in one scene only. Say which scene.")
    ((path, scene),) = scene_ids.items()
    if len(point) != 3 or not np.isfinite(point).all():
        raise ShapeseekError("A location is three numbers: x, y and z in the scene's own coordinates.")
    if not (rows := scenes.objects_of(connection, scene)):
        return []
    boxes, labels = np.array([row.box for row in rows]), [row.label for row in rows]
    return _located(path, rows, ground_location(np.array(point, float), boxes, labels)[:k])


def _located(path: str, rows: Sequence[Row], answers: Iterable[Grounded]) -> list[Located]:
    return [
        Located(
            scene=path,
            object=int(answer.object),
            label=rows[answer.object].label,
            caption=rows[answer.object].caption,
            score=float(answer.score),
            confident=bool(answer.confident),
            box=rows[answer.object].box,
            anchors=tuple(map(int, answer.anchors)),
            anchor_labels=tuple(rows[anchor].label for anchor in answer.anchors),
        )
        for answer in answers
    ]
