"""Meshes and point clouds: reading, sampling, voxels, segments and rendering."""
