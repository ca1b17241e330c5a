"""Runs of different lengths that lie end to end in one array."""

import numpy as np


def starts_of(sizes: np.ndarray) -> np.ndarray:
    """Where each run begins."""
    return np.cumsum(sizes) - sizes


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """`arange(start, start + size)` for each pair, end to end."""
    return np.repeat(starts - starts_of(sizes), sizes) + np.arange(sizes.sum())
