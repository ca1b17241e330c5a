"""PQ3D's three kinds of prompt: a sentence, a picture or shape (a target alone), and a location."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shapeseek.analysis.results import STRUCTURE, Grounded
from shapeseek.geometry.relations import Relation, gaps

WITHIN_REACH = 0.02
"""Of the scene's size: a location this close to an object counts as pointing at it."""


@dataclass(frozen=True)
class Constraint:
    relation: Relation
    anchors: np.ndarray
    """(0 to 2, 768) embeddings of the anchor phrases."""


@dataclass(frozen=True)
class Prompt:
    target: np.ndarray
    """(768,)."""
    constraints: tuple[Constraint, ...] = ()


def ground_location(
    point: Sequence[float] | np.ndarray, boxes: np.ndarray, labels: Sequence[str]
) -> list[Grounded]:
    """Nearest first, and the smallest of several that hold the point. The walls' box holds the whole room."""
    boxes, spot = np.asarray(boxes, float), np.asarray(point, float)
    size = float(np.linalg.norm(boxes[:, 3:].max(axis=0) - boxes[:, :3].min(axis=0))) or 1.0
    distances = np.linalg.norm(gaps(boxes, np.tile(spot, 2)[None])[:, 0], axis=1) / size
    walls = np.array([label == STRUCTURE[0] for label in labels])
    to_sides = np.sort(np.minimum(spot - boxes[:, :3], boxes[:, 3:] - spot), axis=1)[:, 0] / size
    distances = np.where(walls, np.maximum(distances, to_sides), distances)
    bulk = np.linalg.norm(boxes[:, 3:] - boxes[:, :3], axis=1) / size
    scores = np.exp(-distances / WITHIN_REACH - 0.5 * bulk)
    return [
        Grounded(int(n), float(scores[n]), bool(distances[n] <= WITHIN_REACH), ())
        for n in np.argsort(distances / WITHIN_REACH + 0.5 * bulk, kind="stable")
    ]
