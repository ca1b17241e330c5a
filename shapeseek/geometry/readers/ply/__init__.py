"""PLY meshes, point clouds and Gaussian splats. The file's vertices keep their order."""

from shapeseek.geometry.readers.ply.geometry import read

__all__ = ["read"]
