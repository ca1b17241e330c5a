"""STEP and IGES, tessellated by OpenCASCADE, in metres."""

from dataclasses import replace
from typing import Literal

import cascadio

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers.gltf import read_content
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.types import Geometry

_EDGE_DEFLECTION = 0.05
"""As a share of each edge's length, so that a screw and a ship get equally fine meshes."""


def read(source: Source) -> Geometry:
    kind: Literal["iges", "step"] = "iges" if source.suffix in (".iges", ".igs") else "step"
    glb = cascadio.load(
        source.read(), kind, tol_linear=_EDGE_DEFLECTION, tol_relative=True, use_parallel=False
    )
    if not glb:
        raise UnreadableFileError(f"No surface could be read from this {kind.upper()} file. Export it again.")
    return replace(read_content(glb, source), up=None)
