"""What the indexer reports, as plain data."""

from dataclasses import dataclass

from shapeseek.store.records import Failure


@dataclass(frozen=True)
class Progress:
    done: int
    """Files dealt with so far, failed ones included."""
    total: int
    """Files that are new or changed."""
    failed: int


@dataclass(frozen=True)
class IndexReport:
    indexed: int
    """Files that are new, or whose analysis is."""
    unchanged: int
    """Files that kept their analysis, moved ones included."""
    removed: int
    failed: tuple[Failure, ...]
    moved: int
    scenes: tuple[str, ...]
    """The files that this run took for scenes. It took the others for shapes."""
    warned: int
    """Files that were read with warnings, which are kept on their items."""
    unsupported: dict[str, int]
    """How many 3D files were passed over in each format that has no reader, the commonest first."""


@dataclass(frozen=True)
class ImportReport:
    imported: int
    unchanged: int
    """Descriptions that the library already had."""
    failed: tuple[Failure, ...]
