"""Points as lines of text: XYZ, PTS, ASC, CSV and TXT."""

from shapeseek.geometry.readers.xyz.points import holds_points, read

__all__ = ["holds_points", "read"]
