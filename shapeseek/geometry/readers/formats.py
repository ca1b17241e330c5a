"""Which module reads which suffix. Each is imported on first use, along with its library."""

from importlib import import_module
from types import ModuleType

from shapeseek.errors import UnreadableFileError

_SUFFIXES_BY_MODULE = {
    "arrays": (".npy", ".npz"),
    "assimp": (".fbx", ".dae", ".3ds"),
    "e57": (".e57",),
    "gltf": (".gltf", ".glb"),
    "las": (".las", ".laz"),
    "obj": (".obj",),
    "off": (".off",),
    "pcd": (".pcd",),
    "ply": (".ply",),
    "step": (".step", ".stp", ".iges", ".igs"),
    "stl": (".stl",),
    "threemf": (".3mf",),
    "usd": (".usd", ".usda", ".usdc", ".usdz"),
    "xyz": (".xyz", ".xyzn", ".xyzrgb", ".pts", ".asc", ".csv", ".txt"),
}
_MODULES = {suffix: module for module, suffixes in _SUFFIXES_BY_MODULE.items() for suffix in suffixes}
_EXTRAS = ("e57", "step", "usd")

SUFFIXES = frozenset(_MODULES)
GENERAL_SUFFIXES = frozenset({".csv", ".txt", ".asc", ".npy", ".npz"})
"""These usually hold something other than geometry. Their modules have a `holds_points`."""
_FOREIGN = (
    ".3dm .abc .amf .b3d .blend .brep .c4d .catpart .drc .dwg .dxf .f3d .fcstd .iam .ifc .ipt .jt .lwo "
    ".lxo .ma .max .mb .md2 .md3 .md5mesh .ms3d .pmx .rcs .rfa .rvt .scad .skp .sldasm .sldprt .splat "
    ".spz .vox .vrm .vrml .wrl .x .x3d .x_t .ztl"
)
FOREIGN_SUFFIXES = frozenset(_FOREIGN.split())
"""3D formats that have no reader. Suffixes that often mean something else, such as .ac, are left out."""


def module_for(suffix: str) -> ModuleType:
    if suffix not in _MODULES:
        cause = f"There is no reader for {suffix} files" if suffix else "The file's name has no suffix"
        raise UnreadableFileError(f"{cause}. Export the model as GLB, OBJ, STL or PLY.")
    name = _MODULES[suffix]
    try:
        return import_module(f"{__package__}.{name}")
    except ImportError as error:
        requirement = f".[{name}]" if name in _EXTRAS else "."
        raise UnreadableFileError(
            f"Reading {suffix} files needs the {error.name} package. "
            f'In shapeseek\'s folder, run: pip install "{requirement}"'
        ) from error
