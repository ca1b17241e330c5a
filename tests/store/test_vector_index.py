"""The FAISS files are a cache: whatever becomes of them, the answers are those of SQL."""

import shutil
from contextlib import closing
from itertools import chain

import faiss
import numpy as np
import pytest

from benchmarks.synthetic_rows import Clusters, fill_library
from shapeseek import Filter, Library
from shapeseek.store import catalogue, index_file, notes, probing, schema, vector_index
from shapeseek.store.columns import unpack_vectors
from shapeseek.store.database import Database
from shapeseek.store.neighbours import Indexes
from tests.standin import write_box


def best_caption(library, database_url, stand_in, text: str) -> str:
    """As a new process would find it."""
    with Library(library.path, database=database_url, analyser=stand_in) as reopened:
        return reopened.search(text)[0].caption


@pytest.mark.parametrize("damage", ["delete", "empty", "cut", "flip"])
def test_a_damaged_file_is_rebuilt(library, models, database_url, stand_in, damage):
    library.index(models)
    file = library.path / "items.faiss"
    whole = file.read_bytes()
    file.unlink()
    if damage != "delete":
        flipped = whole[:-60] + bytes(8) + whole[-52:]
        file.write_bytes({"empty": b"", "cut": whole[:2000], "flip": flipped}[damage])
    assert best_caption(library, database_url, stand_in, "green") == "a green tall box"
    assert file.read_bytes()[:-36] == whole[:-36]
    assert faiss.read_index(str(file)).ntotal == 3


def test_a_stale_file_catches_up(library, models, database_url, stand_in):
    library.index(models)
    stale = (library.path / "items.faiss").read_bytes()
    write_box(models / "1.ply", "yellow")
    library.index(models)
    (library.path / "items.faiss").write_bytes(stale)
    assert best_caption(library, database_url, stand_in, "yellow") == "a yellow tall box"


def test_the_file_of_another_library_is_not_believed(library, models, database_url, stand_in, tmp_path):
    library.index(models)
    with Library(tmp_path / "other", analyser=stand_in) as other:
        other.index(write_box(tmp_path / "yellow.ply", "yellow"))
    shutil.copy(other.path / "items.faiss", library.path)
    best_caption(library, database_url, stand_in, "red")
    rebuilt = index_file.load(library.path / "items.faiss").index
    assert rebuilt.ntotal == 3
    assert np.abs(rebuilt.index.reconstruct_n() @ stand_in.embed_texts(["yellow"])[0]).max() < 0.2


@pytest.fixture
def large(tmp_path, database_url, monkeypatch):
    """Past the size at which the index becomes approximate, which is lowered for the test."""
    monkeypatch.setattr(vector_index, "LARGEST_FLAT", 1000)
    monkeypatch.setattr(probing, "_FEWEST_CODES_SCANNED", 1000)
    with closing(Database(tmp_path / "large", database_url)) as database:
        yield database


def stored(database: Database, where: Filter) -> tuple[list[str], np.ndarray]:
    with database.read() as connection:
        rows = list(chain(*catalogue.scan(connection, schema.embeddings.c.vector, where)))
    return [row.path for row in rows], unpack_vectors(row.vector for row in rows)


def recall(database: Database, indexes: Indexes, where: Filter) -> float:
    paths, vectors = stored(database, where)
    shares = []
    with database.read() as connection:
        for query in Clusters().queries(20):
            best = {paths[place] for place in np.argsort(-vectors @ query)[:10]}
            found = {row.path for _, row in indexes.items.nearest(connection, query, 10, where)[:10]}
            shares.append(len(best & found) / len(best))
    return np.mean(shares)


def test_the_layout_follows_the_size_and_recall_holds_under_filters(large):
    indexes = Indexes(large)
    for count, layout in [(500, faiss.IndexIDMap), (3500, faiss.IndexIVF)]:
        fill_library(large, shapes=count, folder=f"/models/{count}")
        indexes.maintain()
        assert isinstance(index_file.load(large.folder / "items.faiss").index, layout)
    for where in (Filter(), Filter(formats=["stl"]), Filter(tags=["favourite"]), Filter(max_triangles=104)):
        assert recall(large, indexes, where) >= 0.95


def test_a_filter_finds_its_items_when_they_all_lie_far_from_the_query(large, monkeypatch):
    monkeypatch.setattr(probing, "_FEWEST_CODES_SCANNED", 1)
    fill_library(large, shapes=4000)
    (query,) = Clusters().items(1)
    paths, vectors = stored(large, Filter())
    farthest = [paths[place] for place in np.argsort(vectors @ query)[:300]]
    with large.write() as connection:
        notes.retag(connection, farthest, add=["far"], remove=[])
    with large.read() as connection:
        found = Indexes(large).items.nearest(connection, query, 300, Filter(tags=["far"]))
        few = Indexes(large).items.nearest(connection, query, 1, Filter(tags=["far"]))
    assert {row.path for _, row in found} == set(farthest)
    assert few[0].row.path in farthest[-3:]


def test_results_are_complete_while_the_index_still_holds_deleted_rows(large, database_url, stand_in):
    fill_library(large, shapes=900, folder="/doomed")
    fill_library(large, shapes=12, folder="/kept")
    with Library(large.folder, database=database_url, analyser=stand_in) as library:
        library.search("anything")
        library.remove("/doomed")
        assert len(library.search("anything", k=20, words=False)) == 12


def test_a_gpu_gets_a_flat_copy_that_follows_additions(library, models, monkeypatch):
    copies = []
    monkeypatch.setattr(vector_index, "LARGEST_FLAT", 1)
    monkeypatch.setattr(faiss, "get_num_gpus", lambda: 1)
    monkeypatch.setattr(
        faiss,
        "index_cpu_to_all_gpus",
        lambda index, ngpu: copies.append(faiss.clone_index(index)) or copies[-1],
    )
    for folder, count in [(models / "inner", 1), (models, 3)]:
        library.index(folder)
        assert len(library.search("box")) == len(library.search("red")) == count
    assert [copy.ntotal for copy in copies] == [1, 3]
