"""The tables. Any change here needs a migration in `shapeseek/alembic/versions` and a new REVISION.

What belongs to a path (its tags, its words) hangs on `files`. What the model said hangs on
`analyses`, which is keyed by content: copies share one row, and a moved file finds its row again.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

from shapeseek.store.columns import Arrays, FilePath, Listing, Prose

REVISION = "0001"

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
    }
)


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _part_of(name: str, owner: str, **options: Any) -> Column[int]:
    """A reference to the row that this one is deleted with."""
    return Column(name, Integer, ForeignKey(f"{owner}.id", ondelete="CASCADE"), nullable=False, **options)


# One row per write. A cache is valid if the library's history holds the commit that it was made at.
commits = Table(
    "commits",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("token", BigInteger),
)

sources = Table(
    "sources",
    metadata,
    Column("path", FilePath, primary_key=True),
    _required("root", FilePath),
    _required("kind", Text),
    _required("up", Text),
    Column("exclude", Listing),
)

# The sources and the folders in them, as last seen: this tells an emptied folder from an unplugged drive.
places = Table(
    "places",
    metadata,
    Column("path", FilePath, primary_key=True),
    _required("identity", Text),
    _required("is_mount", Boolean),
)

# Paths that the user removed, and that a rescan must not bring back.
ignored = Table("ignored", metadata, Column("path", FilePath, primary_key=True))

failures = Table(
    "failures",
    metadata,
    Column("path", FilePath, primary_key=True),
    _required("reason", Prose),
)

# Tables with vectors never reuse an id, so a FAISS index catches up by adding the ids above its last.
analyses = Table(
    "analyses",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("key", LargeBinary, unique=True),  # a hash of the geometry, the options and the weights
    _required("weights", Text),  # the analyser's fingerprint
    _required("kind", Text),
    _required("caption", Prose),
    _required("up", Text),
    _required("triangles", BigInteger),
    _required("points", BigInteger),
    _required("extent", Listing),
    _required("longest_side", Double),
    _required("has_colour", Boolean),
    sqlite_autoincrement=True,
)

# The wide columns of an analysis lie apart from it, so that a filter scans narrow rows.
embeddings = Table(
    "embeddings",
    metadata,
    _part_of("id", "analyses", primary_key=True),
    _required("vector", LargeBinary),  # its length is the item's prominence
    _required("signature", LargeBinary),
)

thumbnails = Table(
    "thumbnails",
    metadata,
    _part_of("id", "analyses", primary_key=True),
    _required("jpeg", LargeBinary),
)

scenes = Table(
    "scenes",
    metadata,
    _part_of("id", "analyses", primary_key=True),
    _required("preview", Arrays),
    _required("masks", Arrays),
)

objects = Table(
    "objects",
    metadata,
    Column("id", Integer, primary_key=True),
    _part_of("analysis_id", "analyses", index=True),
    _required("number", Integer),
    _required("label", Prose),
    _required("caption", Prose),
    _required("score", Double),
    _required("box", Listing),
    _required("upright_box", Listing),
    _required("vector", LargeBinary),
    _required("thumbnail", LargeBinary),
    sqlite_autoincrement=True,
)

files = Table(
    "files",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("path", FilePath, unique=True),
    # NULL once the file is gone: the row stays while it has tags or descriptions to hand on.
    Column("analysis_id", Integer, ForeignKey("analyses.id"), index=True),
    _required("root", FilePath),
    _required("format", Prose),
    _required("size", BigInteger),
    _required("stamp", Text),  # size and modification time, of the archive for a file inside one
    _required("recipe", Text),  # reader version, options and weights
    Column("side_files", Listing),  # [path, stamp] pairs
    Column("warnings", Listing),
    _required("digest", LargeBinary, index=True),  # a hash of the geometry
    _required("arrived", Boolean, index=True),  # new at this path, and not yet checked for being a move
)

# Files that went missing. Each keeps its analysis for a while, in case it turns up somewhere else.
departures = Table(
    "departures",
    metadata,
    Column("id", Integer, primary_key=True),
    _part_of("analysis_id", "analyses", index=True),
    _required("path", FilePath, index=True),
    _required("time", Double),  # seconds since the epoch
)

tags = Table(
    "tags",
    metadata,
    _part_of("file_id", "files", primary_key=True),
    Column("tag", Prose, primary_key=True, index=True),
)

descriptions = Table(
    "descriptions",
    metadata,
    Column("id", Integer, primary_key=True),
    _part_of("file_id", "files", index=True),
    _required("text", Prose),
    _required("vector", LargeBinary),
    sqlite_autoincrement=True,
)

# An inverted index of names, folders, tags and descriptions that any SQL database can hold.
words = Table(
    "words",
    metadata,
    Column("word", Prose, primary_key=True),
    _part_of("file_id", "files", primary_key=True, index=True),
    _required("weight", Double),
    sqlite_with_rowid=False,
)

caption_vectors = Table(
    "caption_vectors",
    metadata,
    Column("caption", Prose, primary_key=True),
    _required("vector", LargeBinary),
)
