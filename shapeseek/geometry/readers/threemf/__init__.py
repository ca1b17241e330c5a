"""3MF, with slicers' projects, in the file's own unit."""

from shapeseek.geometry.readers.threemf.build import read

__all__ = ["read"]
