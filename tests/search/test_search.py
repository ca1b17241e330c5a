import io
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from shapeseek import Filter, ShapeseekError
from shapeseek.store.words import split_words
from tests.standin import FLAT, StandInAnalyser, write_box, write_obj, write_room


def names(hits) -> list[str]:
    return [Path(hit.path).name for hit in hits]


@pytest.fixture
def filled(library, models):
    library.index(models)
    return library


def test_text_finds_the_shape(filled):
    assert names(filled.search("a green tall box")) == ["2.ply", "1.ply", "3.ply"]
    assert [names(hits) for hits in filled.search_many(["blue", "red"], k=1)] == [["3.ply"], ["1.ply"]]


def test_a_picture_finds_the_shape(filled, tmp_path):
    Image.new("RGBA", (4, 4), "blue").save(tmp_path / "photo.png")
    for picture in (tmp_path / "photo.png", io.BytesIO((tmp_path / "photo.png").read_bytes())):
        assert names(filled.search(image=picture, k=1)) == ["3.ply"]
    with pytest.raises(ShapeseekError, match="picture cannot be read"):
        filled.search(image=io.BytesIO(b"not a picture"))


def test_like_uses_the_stored_vector_until_the_file_changes(filled, models, stand_in):
    assert names(filled.search(like=models / "1.ply")) == ["2.ply", "3.ply"]
    assert stand_in.analysed == 3
    write_box(models / "1.ply", "blue", FLAT)
    assert names(filled.search(like=models / "1.ply", k=1)) == ["3.ply"]


def test_like_takes_an_outside_file_or_an_archive_of_one(filled, tmp_path):
    with zipfile.ZipFile(tmp_path / "upload.zip", "w") as archive:
        archive.write(write_box(tmp_path / "outside.ply", "green"), "box.ply")
    for query in (tmp_path / "outside.ply", tmp_path / "upload.zip"):
        (hit,) = filled.search(like=query, k=1)
        assert (Path(hit.path).name, hit.score) == ("2.ply", pytest.approx(1, abs=1e-3))
    assert filled.count() == 3
    with pytest.raises(ShapeseekError, match="no file"):
        filled.search(like=tmp_path / "typo.ply")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("SM_OfficeChair_02", ["sm", "office", "chair"]),
        ("the LCDScreens of a Boeing747", ["lcd", "screen", "boeing", "747"]),
        ("boxes, benches, glasses, bodies", ["box", "bench", "glass", "body"]),
        ("Étagère étagère", ["etagere"]),
        ("办公椅", ["办公", "公椅"]),
    ],
)
def test_names_are_split_into_words(text, words):
    assert split_words(text) == words


def test_an_exact_name_always_comes_first(library, models):
    for name in ("SM_OfficeChair_02.ply", "SM_OfficeChair_03.ply", "red tall box.ply", "🪑.ply"):
        write_box(models / name, "yellow", FLAT)
    write_obj(models / "SM_OfficeChair_02.obj", "none.mtl")
    library.index(models)
    for query, name in {
        "SM_OfficeChair_03": "SM_OfficeChair_03.ply",
        "sm officechair 02.OBJ": "SM_OfficeChair_02.obj",
        "SM_OfficeChair_02.ply": "SM_OfficeChair_02.ply",
        "red tall box": "red tall box.ply",
        "🪑": "🪑.ply",
        "2": "2.ply",
    }.items():
        assert names(library.search(query, k=1)) == [name]
    assert names(library.search("red tall box", k=1, words=False)) == ["1.ply"]


def test_words_of_names_folders_tags_and_descriptions_count(filled, models):
    write_box(models / "OfficeChairs_v2.ply", "yellow")
    filled.index(models)
    filled.tag(models / "2.ply", add=["Client Acme"])
    filled.import_descriptions(b"path,description\n1.ply,A bracket for the shelf\n")
    for query, name in {"office chair": "OfficeChairs_v2.ply", "acme": "2.ply", "brackets": "1.ply"}.items():
        assert names(filled.search(query, k=1)) == [name]
    assert names(filled.search("inner", k=1)) == ["3.ply"]

    filled.tag(models / "2.ply", remove=["Client Acme"])
    assert filled.search("acme") == filled.search("acme", words=False)


def test_meaningless_names_do_no_harm(filled):
    for query in ("a green box with 3 legs", "1 blue ply box"):
        assert filled.search(query) == filled.search(query, words=False)


def test_filters_narrow_searches_and_lists_alike(library, models):
    write_room(models / "inner 2" / "room.ply")
    write_obj(models / "4.obj", "none.mtl")
    library.index(models)
    library.tag(models / "1.ply", models / "inner", add=["oak"])
    library.tag(models / "1.ply", add=["50%"])
    box_size = (models / "1.ply").stat().st_size
    for where, expected in [
        (Filter(folder=models / "inner"), {"3.ply"}),
        (Filter(kind="scene"), {"room.ply"}),
        (Filter(formats=[".OBJ", "stl"]), {"4.obj"}),
        (Filter(tags="oak"), {"1.ply", "3.ply"}),
        (Filter(tags=["oak", "50%"]), {"1.ply"}),
        (Filter(min_size=box_size, max_size=box_size), {"1.ply", "2.ply", "3.ply"}),
        (Filter(max_triangles=11), {"room.ply"}),
        (Filter(min_extent=4), {"room.ply"}),
        (Filter(min_triangles=13), set()),
    ]:
        assert set(names(library.search("2", where=where))) == set(names(library.items(where))) == expected
    assert names(library.items(offset=1, limit=2)) == ["2.ply", "4.obj"]
    assert library.tags() == {"50%": 1, "oak": 2}


@pytest.mark.parametrize(
    "query",
    ["very long " * 50_000, "🪑🪑", "'; DROP TABLE files; --", "%_\\", "nul\0 and \udce9"],
    ids=range(5),
)
def test_odd_queries_get_an_answer(library, models, query):
    write_room(models / "room.ply")
    library.index(models)
    assert len(library.search(query, k=10**30)) == 4
    assert len(library.locate(query, k=10**30)) == 2
    assert [len(item.labels) for item in library.label([query, "red"], k=10**30)] == [2, 2, 2]
    assert library.search("red", where=Filter(tags=[query], formats=[query])) == []


def test_huge_numbers_get_an_answer(filled, models):
    assert len(filled.describe(models / "1.ply", k=10**30).descriptions) == 3
    assert len(filled.search(like=models / "1.ply", k=10**30)) == 2
    assert len(filled.items(Filter(max_size=10**30, max_triangles=10**30), limit=10**30)) == 3


def test_senseless_queries_get_a_sentence(library):
    for ask, message in [
        (lambda: library.search("  "), "empty"),
        (lambda: library.search("chair", k=0), "at least one"),
        (lambda: library.label(["chair"], k=0), "at least one"),
        (lambda: library.locate("chair", k=-1), "at least one"),
        (lambda: library.describe("/nowhere.ply", k=0), "at least one"),
        (lambda: library.locate(""), "empty"),
        (lambda: library.describe("/nowhere.ply"), "no file"),
        (lambda: library.segment(library.path), "is a folder"),
        (lambda: library.search(), "exactly one"),
        (lambda: library.search("chair", object=3), "needs `like`"),
        (lambda: library.label([" "]), "empty"),
        (lambda: library.tag("/nowhere", add=["oak"]), "not in the library"),
        (lambda: library.tag("/nowhere", add=[" "]), "1 to 200"),
    ]:
        with pytest.raises(ShapeseekError, match=message):
            ask()


def test_an_empty_library_answers_without_the_model(library, stand_in):
    assert library.search("chair") == library.label(["chair"]) == library.locate("chair") == []
    assert library.duplicates() == stand_in.embedded == []


def test_prominence_weighs_text_searches_alone(library, models, stand_in, monkeypatch):
    def blue_stands_out(geometries, **options):
        analyses = StandInAnalyser.analyse(stand_in, geometries, **options)
        return [replace(one, prominence=1.2 if "blue" in one.caption else 0.8) for one in analyses]

    monkeypatch.setattr(stand_in, "analyse", blue_stands_out)
    write_box(models / "copy.ply", "blue", FLAT)
    library.index(models)
    assert library.search("a red tall box", words=False)[0].score == pytest.approx(0.8, abs=1e-3)
    assert library.search(like=models / "copy.ply")[0].score == pytest.approx(1, abs=1e-3)
    assert library.describe(models / "copy.ply").descriptions[0].score == pytest.approx(1, abs=1e-3)
