"""Search 3D models and room scans by sentence, photo or shape."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shapeseek.errors import ShapeseekError as ShapeseekError
    from shapeseek.indexer.results import ImportReport as ImportReport
    from shapeseek.indexer.results import IndexReport as IndexReport
    from shapeseek.indexer.results import Progress as Progress
    from shapeseek.library import Library as Library
    from shapeseek.search.labelling import labels_csv as labels_csv
    from shapeseek.search.results import Described as Described
    from shapeseek.search.results import Description as Description
    from shapeseek.search.results import Hit as Hit
    from shapeseek.search.results import Labelled as Labelled
    from shapeseek.search.results import LabelScore as LabelScore
    from shapeseek.search.results import Located as Located
    from shapeseek.search.results import Segment as Segment
    from shapeseek.store.filters import Filter as Filter
    from shapeseek.store.records import Failure as Failure
    from shapeseek.store.records import Item as Item
    from shapeseek.store.records import Source as Source
    from shapeseek.store.records import Status as Status

# Imported on first use, so that `--help`, the readers' workers and the trainer load only what they need.
_NAMES_BY_MODULE = {
    "errors": ["ShapeseekError"],
    "indexer.results": ["ImportReport", "IndexReport", "Progress"],
    "library": ["Library"],
    "search.labelling": ["labels_csv"],
    "search.results": ["Described", "Description", "Hit", "Labelled", "LabelScore", "Located", "Segment"],
    "store.filters": ["Filter"],
    "store.records": ["Failure", "Item", "Source", "Status"],
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

__all__ = sorted(_MODULES)

if not TYPE_CHECKING:  # to a type checker, this would make every misspelt name valid

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'shapeseek' has no attribute {name!r}")
        return getattr(import_module(f"shapeseek.{_MODULES[name]}"), name)
