import csv
import io
from pathlib import Path

import pytest

from shapeseek import Filter, labels_csv
from tests.standin import FLAT, TALL, write_box, write_room


def test_captions_and_imported_descriptions_share_one_ranking(library, models, tmp_path):
    library.index(models)
    table = tmp_path / "descriptions.csv"
    table.write_text(
        f"path,description\nmodels/2.ply,yellow tall thing\n{models / '1.ply'},red\ntypo.ply,lost\n"
    )
    report = library.import_descriptions(table)
    assert (report.imported, [failure.path for failure in report.failed]) == (2, ["typo.ply"])
    assert library.import_descriptions(table).unchanged == 2

    described = library.describe(write_box(tmp_path / "outside.ply", "blue"), k=10)
    assert described.caption == "a blue tall box"
    assert [(found.text, found.source, Path(found.path).name) for found in described.descriptions[3:]] == [
        ("yellow tall thing", "imported", "2.ply"),
        ("red", "imported", "1.ply"),
    ]
    assert {found.source for found in described.descriptions[:3]} == {"caption"}


def test_a_text_that_many_items_share_hides_no_other(library, models, tmp_path):
    stock = [write_box(tmp_path / "stock" / f"{number}.ply", "black", FLAT) for number in range(200)]
    library.index(models / "inner", tmp_path / "stock")
    rows = [f"{path},red tall box" for path in stock] + [f"{models / 'inner' / '3.ply'},red tall thing"]
    library.import_descriptions("\n".join(["path,description", *rows]).encode())
    described = library.describe(models / "1.ply", k=2)
    assert [found.text for found in described.descriptions] == ["red tall box", "red tall thing"]


def test_an_import_can_replace_or_clear_descriptions(library, models):
    library.index(models)
    library.import_descriptions(
        b"path,description\n1.ply,tpyo\n1.ply,kept\n2.ply,wrong\ninner/3.ply,untouched\n"
    )
    library.import_descriptions(b"path,description\n1.ply,typo\n1.ply,kept\n2.ply,\n", replace=True)
    assert [item.descriptions for item in library.items()] == [("kept", "typo"), (), ("untouched",)]
    assert library.search("wrong") == library.search("wrong", words=False)


def test_a_description_is_not_given_to_an_item_by_guesswork(library, models, tmp_path):
    library.index(models, write_box(tmp_path / "more" / "1.ply").parent, write_box(tmp_path / "lone.ply"))
    report = library.import_descriptions(b"path,description\n1.ply,which one?\n,whose?\n2.ply,plain\n")
    assert [item.descriptions for item in library.items() if item.descriptions] == [("plain",)]
    assert [failure.path for failure in report.failed] == ["(a row with no path)", "1.ply"]
    assert "full path" in report.failed[1].reason


def test_a_caption_is_embedded_once_and_not_while_indexing(library, models, stand_in):
    library.index(models)
    assert stand_in.embedded == []
    assert library.describe(models / "1.ply") == library.describe(models / "1.ply")
    assert sorted(stand_in.embedded) == ["a blue flat box", "a green tall box", "a red tall box"]


def test_an_empty_library_still_captions(library, models):
    described = library.describe(models / "1.ply", up="x")
    assert (described.caption, described.descriptions) == ("a red flat box", ())


def test_labels_are_probabilities_and_may_be_none_of_these(library, models):
    write_room(models / "room.ply")
    library.index(models)
    labelled = library.label(["green", " red", "Red", "", "purple"])
    assert [(item.labels[0].label, item.confident) for item in labelled[:2]] == [
        ("red", True),
        ("green", True),
    ]
    assert [item.confident for item in labelled[2:]] == [False]
    assert [sum(one.score for one in item.labels) for item in labelled] == pytest.approx([1, 1, 1])
    assert [len(item.labels) for item in library.label(["a", "b"], k=1, where=Filter(kind="scene"))] == [1]

    assert library.save_labels(labelled) == 2
    assert library.tags() == {"green": 1, "red": 1}


def test_the_csv_holds_no_formula(library, models):
    library.index(models)
    table = labels_csv(library.label(['=HYPERLINK("x") red', "@green, or so"], k=2))
    first, *_ = rows = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
    assert (first["path"], first["label"]) == (str(models / "1.ply"), '\'=HYPERLINK("x") red')
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row.values())


def test_duplicates_ignore_colour_scale_and_pose(library, models):
    write_box(models / "lying.ply", "blue", [25.4 * side for side in TALL[::-1]])
    write_box(models / "flat copy.ply", "red", FLAT)
    write_box(models / "nearly.ply", "red", (1, 1, 3.1))
    library.index(models)
    groups = [[Path(item.path).name for item in group] for group in library.duplicates()]
    assert groups == [["1.ply", "2.ply", "lying.ply"], ["flat copy.ply", "3.ply"]]
