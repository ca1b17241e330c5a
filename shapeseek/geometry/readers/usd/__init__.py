"""USD and USDZ, through Pixar's library, in metres where the stage states its unit."""

from shapeseek.geometry.readers.usd.prims import read

__all__ = ["read"]
