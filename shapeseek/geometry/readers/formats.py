"""Which module reads which suffix. Each is imported on first use, along with its library."""

from importlib import import_module
from types import ModuleType

from shapeseek.errors import UnreadableFileError

_SUFFIXES_BY_MODULE = {
    "arrays": (".npy", ".npz"),
    "gltf": (".gltf", ".glb"),
    "obj": (".obj",),
}
_MODULES = {suffix: module for module, suffixes in _SUFFIXES_BY_MODULE.items() for suffix in suffixes}

SUFFIXES = frozenset(_MODULES)
GENERAL_SUFFIXES = frozenset({".csv", ".txt", ".asc", ".npy", ".npz"})
"""These usually hold something other than geometry. Their modules have a `holds_points`."""


def module_for(suffix: str) -> ModuleType:
    if suffix not in _MODULES:
        kind = f"{suffix} files" if suffix else "Files without a suffix"
        raise UnreadableFileError(f"{kind} cannot be read. Export the model as GLB, OBJ, STL or PLY.")
    return import_module(f"{__package__}.{_MODULES[suffix]}")
