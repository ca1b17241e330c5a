"""glTF and GLB. General mesh libraries skip sparse, quantised and instanced data without a word."""

from shapeseek.geometry.readers.gltf.scene import read, read_content

__all__ = ["read", "read_content"]
