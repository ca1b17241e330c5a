"""The visible meshes, points and instances of a stage, at its first frame."""

import tempfile
from collections.abc import Iterator

import numpy as np
from pxr import Usd, UsdGeom

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import limits
from shapeseek.geometry.readers.colours import linear_to_srgb
from shapeseek.geometry.readers.parts import Part, assemble, flip_v
from shapeseek.geometry.readers.polygons import split_corners, triangulate
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.readers.usd.layers import Layers
from shapeseek.geometry.readers.usd.materials import bound_surface
from shapeseek.geometry.types import Geometry

_TIME = Usd.TimeCode.EarliestTime()
_UV_NAMES = ("st", "st0", "st_0", "UVMap", "uv", "map1")

Placed = tuple[Part, np.ndarray]


def read(source: Source) -> Geometry:
    with tempfile.TemporaryDirectory(prefix="shapeseek-", ignore_cleanup_errors=True) as folder:
        layers = Layers(source, folder)
        stage = layers.stage
        unit = UsdGeom.GetStageMetersPerUnit(stage) if UsdGeom.StageHasAuthoredMetersPerUnit(stage) else 1
        to_metres = np.diag([unit, unit, unit, 1])
        parts = _below(stage.GetPseudoRoot(), layers, source)
        placed = [(part, to_metres @ matrix) for part, matrix in parts]
        if not placed and source.warnings:
            raise UnreadableFileError(source.warnings[0])
        return assemble(placed, up="z" if UsdGeom.GetStageUpAxis(stage) == "Z" else "y")


def _below(prim: Usd.Prim, layers: Layers, source: Source) -> list[Placed]:
    """The parts at and below a prim, in its parent's frame."""
    imageable = UsdGeom.Imageable(prim)
    if imageable and (
        imageable.GetVisibilityAttr().Get(_TIME) == "invisible"
        or imageable.GetPurposeAttr().Get() in ("guide", "proxy")
    ):
        return []
    if prim.IsA(UsdGeom.PointInstancer):
        placed = _instances(UsdGeom.PointInstancer(prim), layers, source)
    else:
        placed = [(part, np.eye(4)) for part in _own_parts(prim, layers, source)]
        for child in prim.GetFilteredChildren(Usd.TraverseInstanceProxies()):
            placed += _below(child, layers, source)
            limits.check_instances(len(placed))
    if not (movable := UsdGeom.Xformable(prim)):
        return placed
    local = np.array(movable.GetLocalTransformation(_TIME)).T
    if movable.GetResetXformStack():
        local = np.linalg.pinv(np.array(movable.ComputeParentToWorldTransform(_TIME)).T) @ local
    return [(part, local @ matrix) for part, matrix in placed]


def _instances(instancer: UsdGeom.PointInstancer, layers: Layers, source: Source) -> list[Placed]:
    stage, targets = instancer.GetPrim().GetStage(), instancer.GetPrototypesRel().GetTargets()
    prototypes = [_below(stage.GetPrimAtPath(target), layers, source) for target in targets]
    indices = instancer.GetProtoIndicesAttr().Get(_TIME) or ()
    limits.check_instances(sum(len(prototypes[index]) for index in indices))
    time = next(iter(instancer.GetPositionsAttr().GetTimeSamples()), Usd.TimeCode.Default())
    poses = instancer.ComputeInstanceTransformsAtTime(
        time, time, instancer.ExcludeProtoXform, instancer.IgnoreMask
    )
    shown = instancer.ComputeMaskAtTime(time) or [True] * len(indices)
    return [
        (part, np.array(pose).T @ matrix)
        for index, pose, is_shown in zip(indices, poses, shown, strict=True)
        if is_shown
        for part, matrix in prototypes[index]
    ]


def _own_parts(prim: Usd.Prim, layers: Layers, source: Source) -> Iterator[Part]:
    if prim.IsA(UsdGeom.Mesh):
        yield from _mesh_parts(UsdGeom.Mesh(prim), layers)
    elif prim.IsA(UsdGeom.Points):
        yield _cloud_part(prim)
    elif prim.IsA(UsdGeom.Gprim):
        source.warn(f"USD's {prim.GetTypeName()} prims cannot be read. Convert them to meshes.")


def _vertices(prim: Usd.Prim) -> np.ndarray:
    points = UsdGeom.PointBased(prim).GetPointsAttr().Get(_TIME)
    return np.array(points or (), np.float64).reshape(-1, 3)


def _cloud_part(prim: Usd.Prim) -> Part:
    vertices = _vertices(prim)
    numbers = np.arange(len(vertices))
    linear = _primvar(prim, ["displayColor"], numbers, numbers, numbers)
    colours = None if linear is None else linear_to_srgb(linear)
    return Part(vertices, np.empty((0, 3), np.int32), colours=colours)


def _mesh_parts(mesh: UsdGeom.Mesh, layers: Layers) -> Iterator[Part]:
    """One part for each subset of faces with a material, and one for the rest."""
    prim = mesh.GetPrim()
    vertices = _vertices(prim)
    corners = np.array(mesh.GetFaceVertexIndicesAttr().Get(_TIME) or (), np.int32)
    sizes = np.array(mesh.GetFaceVertexCountsAttr().Get(_TIME) or (), np.int64)
    triangles, polygons = triangulate(vertices, corners, sizes)
    if mesh.GetOrientationAttr().Get() == "leftHanded":
        triangles = triangles[:, ::-1]
    subsets = UsdGeom.Subset.GetGeomSubsets(mesh, "face")
    owners = np.full(len(sizes), -1)
    for number, subset in enumerate(subsets):
        if subset.GetPrim().HasRelationship("material:binding"):
            owners[np.array(subset.GetIndicesAttr().Get(_TIME) or (), np.int64)] = number

    for owner in np.unique(owners[polygons]):
        surface = bound_surface(prim if owner < 0 else subsets[owner].GetPrim(), layers)
        chosen = owners[polygons] == owner
        own = triangles[chosen]
        used, faces = np.unique(corners[own], return_inverse=True)
        faces = faces.reshape(-1, 3)
        names = ["displayColor"] if surface is None else [surface.uv_name or "st", *_UV_NAMES]
        values = _primvar(prim, names, corners[own], own, np.repeat(polygons[chosen], 3))
        if values is None or (surface and surface.material.texture is None):
            yield Part(vertices[used], faces, surface.material if surface else None)
            continue
        originals, faces, spread = split_corners(faces, values, len(used))
        if surface:
            uv = flip_v(surface.transform_uv(spread[:, :2]))
            yield Part(vertices[used[originals]], faces, surface.material, uv)
        else:
            yield Part(vertices[used[originals]], faces, colours=linear_to_srgb(spread))


def _primvar(
    prim: Usd.Prim, names: list[str], vertices: np.ndarray, corners: np.ndarray, polygons: np.ndarray
) -> np.ndarray | None:
    """The first of these primvars that the prim has, by vertex, corner or polygon as it is stored."""
    for name in names:
        primvar = UsdGeom.PrimvarsAPI(prim).FindPrimvarWithInheritance(name)
        if primvar and (stored := primvar.ComputeFlattened(_TIME)):
            lookups = {"constant": np.zeros_like(vertices), "uniform": polygons, "faceVarying": corners}
            rows = lookups.get(primvar.GetInterpolation(), vertices)
            return np.atleast_2d(stored).take(rows.ravel(), axis=0, mode="clip")
    return None
