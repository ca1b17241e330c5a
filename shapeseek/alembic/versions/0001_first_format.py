"""The first format."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table("commits", _id(), *_required(token=BigInteger))
    op.create_table(
        "sources",
        _path(),
        *_required(root=LargeBinary, kind=Text, up=Text),
        Column("exclude", Text),
    )
    op.create_table("places", _path(), *_required(identity=Text, is_mount=Boolean))
    op.create_table("ignored", _path())
    op.create_table("failures", _path(), *_required(reason=Text))

    op.create_table(
        "analyses",
        _id(),
        Column("key", LargeBinary, nullable=False, unique=True),
        *_required(weights=Text, kind=Text, caption=Text, up=Text, triangles=BigInteger, points=BigInteger),
        *_required(extent=Text, longest_side=Double, has_colour=Boolean),
        sqlite_autoincrement=True,
    )
    for table, columns in {
        "embeddings": _required(vector=LargeBinary, signature=LargeBinary),
        "thumbnails": _required(jpeg=LargeBinary),
        "scenes": _required(preview=LargeBinary, masks=LargeBinary),
    }.items():
        op.create_table(table, _part_of("id", "analyses", primary_key=True), *columns)
    op.create_table(
        "objects",
        _id(),
        _part_of("analysis_id", "analyses", index=True),
        *_required(number=Integer, label=Text, caption=Text, score=Double, box=Text, upright_box=Text),
        *_required(vector=LargeBinary, thumbnail=LargeBinary),
        sqlite_autoincrement=True,
    )

    op.create_table(
        "files",
        _id(),
        Column("path", LargeBinary, nullable=False, unique=True),
        Column("analysis_id", Integer, ForeignKey("analyses.id"), index=True),
        *_required(root=LargeBinary, format=Text, size=BigInteger, stamp=Text, recipe=Text),
        Column("side_files", Text),
        Column("warnings", Text),
        Column("digest", LargeBinary, nullable=False, index=True),
        Column("arrived", Boolean, nullable=False, index=True),
    )
    op.create_table(
        "departures",
        _id(),
        _part_of("analysis_id", "analyses", index=True),
        Column("path", LargeBinary, nullable=False, index=True),
        *_required(time=Double),
    )
    op.create_table(
        "tags",
        _part_of("file_id", "files", primary_key=True),
        Column("tag", Text, primary_key=True, index=True),
    )
    op.create_table(
        "descriptions",
        _id(),
        _part_of("file_id", "files", index=True),
        *_required(text=Text, vector=LargeBinary),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "words",
        Column("word", Text, primary_key=True),
        _part_of("file_id", "files", primary_key=True, index=True),
        *_required(weight=Double),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "caption_vectors",
        Column("caption", Text, primary_key=True),
        *_required(vector=LargeBinary),
    )


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _path() -> Column[bytes]:
    return Column("path", LargeBinary, primary_key=True)


def _required(**types: Any) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name, kind in types.items()]


def _part_of(name: str, owner: str, **options: Any) -> Column[int]:
    return Column(name, Integer, ForeignKey(f"{owner}.id", ondelete="CASCADE"), nullable=False, **options)
