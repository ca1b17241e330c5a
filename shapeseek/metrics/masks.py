"""Per-point labellings: (N,) integers that number instances or classes from 0, with -1 for none."""

import numpy as np


def confusion(predicted: np.ndarray, true: np.ndarray, counts: tuple[int, int]) -> np.ndarray:
    """(P + 1, T + 1) points with each predicted and true number. The last row and column are for -1.

    The tables of several scans add up to that of the whole set.
    """
    rows, columns = counts[0] + 1, counts[1] + 1
    cells = predicted.astype(np.int64) % rows * columns + true.astype(np.int64) % columns
    return np.bincount(cells, minlength=rows * columns).reshape(rows, columns)


def mask_iou(table: np.ndarray) -> np.ndarray:
    """(P, T) intersection over union of every predicted mask with every true one, from `confusion`."""
    union = table.sum(axis=1, keepdims=True) + table.sum(axis=0) - table
    return (table / np.maximum(union, 1))[:-1, :-1]


def class_iou(table: np.ndarray) -> np.ndarray:
    """(K,) from a square `confusion`, over the points that have a true class. NaN for a class with none.

    Its `nanmean` is mIoU.
    """
    labelled = table.copy()
    labelled[:, -1] = 0
    return _where_present(mask_iou(labelled).diagonal(), table)


def class_accuracy(table: np.ndarray) -> np.ndarray:
    """(K,) share of each class's points that were given it. NaN as above, and its `nanmean` is mAcc."""
    return _where_present((table.diagonal() / np.maximum(table.sum(axis=0), 1))[:-1], table)


def _where_present(figures: np.ndarray, table: np.ndarray) -> np.ndarray:
    return np.where(table[:, :-1].any(axis=0), figures, np.nan)
