import gzip
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import func, insert, select, text

from shapeseek import Library, ShapeseekError
from shapeseek.store import migrations, schema
from shapeseek.store.database import Database

FORMATS = Path(__file__).parent / "formats"
SCRIPTS = ScriptDirectory.from_config(migrations.configuration())


@pytest.fixture
def database(tmp_path, database_url):
    with closing(Database(tmp_path / "library", database_url)) as opened:
        yield opened


def test_migrations_and_models_agree(database):
    assert SCRIPTS.get_current_head() == schema.REVISION
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


@pytest.mark.parametrize("revision", [script.revision for script in SCRIPTS.walk_revisions()])
def test_a_library_of_every_format_opens_and_answers(revision, tmp_path, stand_in):
    packed = (FORMATS / f"{revision}.sqlite.gz").read_bytes()
    (tmp_path / "library.sqlite").write_bytes(gzip.decompress(packed))
    with Library(tmp_path, analyser=stand_in) as library:
        item = library.item(library.search("red box")[0].path)
        assert item.caption == "a red tall box"
        assert (item.tags, item.descriptions) == (("oak",), ("my first print",))
        assert library.describe(item.path).descriptions[0].text == "a red tall box"
        (found,) = library.locate("green box", k=1)
        assert (found.box, len(library.preview(found.scene).points)) == ((2, 0, 0, 3, 1, 1), 110)


def test_a_newer_library_is_refused(database, database_url):
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(ShapeseekError, match="newer release"):
        Database(database.folder, database_url)


def test_a_reader_keeps_its_snapshot_and_a_failed_write_leaves_nothing(database):
    count = select(func.count()).select_from(schema.ignored)
    with database.read() as reader:
        assert reader.scalar(count) == 0
        with database.write() as writer:
            writer.execute(insert(schema.ignored).values(path="/kept"))
        assert reader.scalar(count) == 0
    with pytest.raises(KeyboardInterrupt), database.write() as writer:
        writer.execute(insert(schema.ignored).values(path="/lost"))
        raise KeyboardInterrupt
    with database.read() as reader:
        assert reader.scalar(count) == 1


def test_what_is_not_a_library_gets_a_sentence(tmp_path):
    (tmp_path / "library.sqlite").write_text("These are my notes, and they are not a database.")
    with pytest.raises(ShapeseekError, match="file is not a database"):
        Database(tmp_path)
    with pytest.raises(ShapeseekError, match="cannot be a library"):
        Database(tmp_path / "library.sqlite")
    with pytest.raises(ShapeseekError, match="must be a URL"):
        Database(tmp_path, "my database")


def test_an_unreachable_server_is_named_without_its_password(tmp_path):
    with pytest.raises(ShapeseekError, match="cannot be used") as raised:
        Database(tmp_path, f"postgresql://me:secret@/shapes?host={tmp_path}")
    assert "secret" not in str(raised.value)


def test_a_missing_driver_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(ShapeseekError, match=r"\.\[postgres\]"):
        Database(tmp_path, f"postgresql:///shapes?host={tmp_path}")
