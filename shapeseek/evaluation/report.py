"""What an evaluation returns."""

import math
from dataclasses import dataclass

from shapeseek.store.records import Failure

AS_SAVED = "as saved"
THOSE_VARIED = "as saved, those varied"
"""The row to compare variations with, when they were run on part of the set."""

Figures = dict[str, float]
"""By name. An int is a count, and a float is a percentage."""


@dataclass(frozen=True)
class Report:
    figures: dict[str, Figures]
    """For the set as saved, and for each variation of it."""
    failed: tuple[Failure, ...]
    """Files that could not be indexed. Whatever was asked about them counts as wrong."""


def percentages(shares: dict[str, float]) -> Figures:
    """NaN stands for a figure that the set has no truth for, and is left out."""
    return {name: round(100 * float(share), 1) for name, share in shares.items() if not math.isnan(share)}
