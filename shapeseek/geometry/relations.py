"""How well boxes fit spatial relations. Boxes are upright, in metres, with the walls along X and Y."""

from enum import IntEnum, auto

import numpy as np


class Relation(IntEnum):
    NEAR = 0
    NEAREST = auto()
    FARTHEST = auto()
    ON = auto()
    ABOVE = auto()
    UNDER = auto()
    BETWEEN = auto()
    IN_FRONT_OF = auto()
    BEHIND = auto()
    OPPOSITE = auto()
    LEFT_OF = auto()
    RIGHT_OF = auto()
    # From here on no anchor is needed. For the first two, one says which way the speaker faces.
    LEFT = auto()
    RIGHT = auto()
    CORNER = auto()
    MIDDLE = auto()
    LARGEST = auto()
    SMALLEST = auto()
    TALLEST = auto()
    SHORTEST = auto()
    HIGHEST = auto()
    LOWEST = auto()

    @property
    def needs_anchor(self) -> bool:
        return self < Relation.LEFT


def gaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(M, K, 3) empty distance along each axis between (M, 6) and (K, 6) boxes."""
    return np.maximum(boxes[:, None, :3] - others[:, 3:], others[:, :3] - boxes[:, None, 3:]).clip(min=0)


def fit(
    relation: Relation, boxes: np.ndarray, anchors: np.ndarray, room: np.ndarray, other: np.ndarray
) -> np.ndarray:
    """(M, K) scores, on the scale of log odds, for each of M boxes with each of K anchors.

    `room` is the box of the whole scene and `other` the second anchor of BETWEEN. The speaker is taken to
    stand in the middle of the room.
    """
    centres, anchor_centres, speaker = _centre(boxes)[:, None], _centre(anchors), _centre(room)[:2]
    gap, offset = gaps(boxes, anchors), centres - anchor_centres
    distance = (np.linalg.norm(gap, axis=-1) + np.linalg.norm(offset[..., :2], axis=-1)) / 2
    aside = np.linalg.norm(gap[..., :2], axis=-1) + 0.2 * np.linalg.norm(offset[..., :2], axis=-1)
    ahead = _unit(anchor_centres[:, :2] - speaker)
    beyond = (offset[..., :2] * ahead).sum(axis=-1)
    rightward = offset[..., 0] * ahead[:, 1] - offset[..., 1] * ahead[:, 0]
    size = (boxes[:, None, 3:] - boxes[:, None, :3]).clip(min=0.05)
    sign = -1 if relation in _OPPOSITES else 1

    match relation:
        case Relation.NEAR:
            scores = -3 * distance
        case Relation.NEAREST | Relation.FARTHEST:
            scores = -2.5 * sign * distance
        case Relation.ON:
            bottoms = boxes[:, None, 2]
            floating = (bottoms - anchors[:, 5]).clip(min=0)
            grounded = (anchors[:, 2] + 0.2 - bottoms).clip(min=0)
            scores = -6 * aside - 5 * floating - 15 * grounded
        case Relation.ABOVE | Relation.UNDER:
            scores = -5 * aside - 6 * (0.1 - sign * offset[..., 2]).clip(min=0)
        case Relation.BETWEEN:
            span = _centre(other)[:2] - anchor_centres[:, :2]
            along = (offset[..., :2] * span).sum(axis=-1) / (span**2).sum(axis=-1).clip(min=0.01)
            scores = -4 * np.linalg.norm(offset[..., :2] - along.clip(0.3, 0.7)[..., None] * span, axis=-1)
        case Relation.IN_FRONT_OF | Relation.BEHIND:
            scores = -2 * distance - np.tanh(3 * sign * beyond) - np.abs(rightward)
        case Relation.OPPOSITE:
            scores = -2 * np.abs(rightward) - 2 * np.tanh(beyond)
        case Relation.LEFT_OF | Relation.RIGHT_OF:
            scores = 3 * np.tanh(3 * sign * rightward) - 1.5 * distance
        case Relation.LEFT | Relation.RIGHT:
            scores = 3 * np.tanh(sign * rightward)
        case Relation.CORNER:
            to_walls = np.minimum(boxes[:, :2] - room[:2], room[3:5] - boxes[:, 3:5])
            scores = -3 * to_walls.sum(axis=-1, keepdims=True)
        case Relation.MIDDLE:
            scores = -2 * np.linalg.norm(centres[..., :2] - speaker, axis=-1)
        case Relation.LARGEST | Relation.SMALLEST:
            scores = sign * np.log(size).sum(axis=-1)
        case Relation.TALLEST | Relation.SHORTEST:
            scores = 3 * sign * np.log(size[..., 2])
        case Relation.HIGHEST | Relation.LOWEST:
            scores = 3 * sign * centres[..., 2]
    return np.broadcast_to(scores, distance.shape)


def enclosing(boxes: np.ndarray) -> np.ndarray:
    return np.concatenate([boxes[:, :3].min(axis=0), boxes[:, 3:].max(axis=0)])


_OPPOSITES = {
    *(Relation.FARTHEST, Relation.UNDER, Relation.BEHIND, Relation.LEFT_OF, Relation.LEFT),
    *(Relation.SMALLEST, Relation.SHORTEST, Relation.LOWEST),
}


def _centre(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., :3] + boxes[..., 3:]) / 2


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-6)
