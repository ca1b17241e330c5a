"""Telling from a folder which set it holds."""

from pathlib import Path

from shapeseek.datasets.arrays import open_arrays
from shapeseek.datasets.s3dis import ANNOTATIONS, open_s3dis
from shapeseek.datasets.scannet import MESH_ENDING, open_scannet
from shapeseek.datasets.scans import ScanSet, Split
from shapeseek.errors import ShapeseekError


def open_scans(folder: Path, split: Split) -> ScanSet:
    """A folder of NPZ files has no splits, and is taken whole."""
    if any(folder.glob(f"scans/*/*{MESH_ENDING}")):
        scans = open_scannet(folder, split)
    elif any(folder.glob(ANNOTATIONS)):
        scans = open_s3dis(folder, split)
    else:
        scans = open_arrays(folder)
    if not scans.names:
        raise ShapeseekError(
            f"{folder} has no labelled scans for the {split} split. "
            "Give the folder that holds ScanNet's scans/, S3DIS's Area_N folders, or NPZ files."
        )
    return scans
