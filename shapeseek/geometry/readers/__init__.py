"""3D files to `Geometry`. A format's library is imported only when a file of that format is read."""

from shapeseek.geometry.readers.archives import ARCHIVE_SUFFIXES
from shapeseek.geometry.readers.discovery import archive_members, is_model
from shapeseek.geometry.readers.formats import FOREIGN_SUFFIXES, SUFFIXES
from shapeseek.geometry.readers.reading import READER_VERSION, Reading, read, read_bytes

__all__ = [
    "ARCHIVE_SUFFIXES",
    "FOREIGN_SUFFIXES",
    "READER_VERSION",
    "SUFFIXES",
    "Reading",
    "archive_members",
    "is_model",
    "read",
    "read_bytes",
]
