"""Axis-aligned boxes, each a row of xmin, ymin, zmin, xmax, ymax, zmax."""

import numpy as np
from numpy.typing import ArrayLike


def box_iou(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    """(N, M) intersection over union of N boxes with M boxes. It is 0 for a box with no volume."""
    return _iou(_rows(first)[:, None], _rows(second)[None])


def accuracy_at(threshold: float, predicted: ArrayLike, true: ArrayLike) -> float:
    """Acc@IoU: the share of N boxes that overlap their own true box by `threshold` or more."""
    return float((_iou(_rows(predicted), _rows(true)) >= threshold).mean())


def boxes_around(points: np.ndarray, instance: np.ndarray, count: int) -> np.ndarray:
    """(count, 6) around the points of each instance. One with no points gets a box with no volume."""
    owned = instance >= 0
    low, high = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
    np.minimum.at(low, instance[owned], points[owned])
    np.maximum.at(high, instance[owned], points[owned])
    return np.nan_to_num(np.hstack([low, high]), posinf=0, neginf=0)


def _rows(boxes: ArrayLike) -> np.ndarray:
    return np.asarray(boxes, np.float64).reshape(-1, 6)


def _iou(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    shared = _volume(np.maximum(first[..., :3], second[..., :3]), np.minimum(first[..., 3:], second[..., 3:]))
    union = _volume(first[..., :3], first[..., 3:]) + _volume(second[..., :3], second[..., 3:]) - shared
    return np.divide(shared, union, out=np.zeros_like(shared), where=union > 0)


def _volume(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return np.maximum(high - low, 0).prod(axis=-1)
