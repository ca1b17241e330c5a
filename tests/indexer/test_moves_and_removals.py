"""What a user wrote, or removed, must survive whatever happens to the folders."""

import os
import random
import shutil
from pathlib import Path

import pytest
from sqlalchemy import func, select

from shapeseek import ShapeseekError
from shapeseek.store import ledger, schema
from tests.standin import write_box, write_room


def tags_by_path(library) -> dict[Path, tuple[str, ...]]:
    return {Path(item.path): item.tags for item in library.items()}


def test_a_moved_file_keeps_its_notes_without_the_model(library, models, stand_in):
    library.index(models)
    library.tag(models / "1.ply", add=["oak"])
    library.import_descriptions(b"path,description\n1.ply,my first print\n")
    moved = (models / "1.ply").rename(models / "inner" / "renamed.ply")

    report = library.index(models)
    assert (report.indexed, report.unchanged, report.moved, report.removed) == (0, 3, 1, 0)
    assert (library.item(moved).tags, library.item(moved).descriptions) == (("oak",), ("my first print",))
    assert stand_in.analysed == 3
    assert library.search("oak")[0].path == str(moved)


def test_identical_files_keep_their_own_tags_when_their_folder_is_renamed(library, tmp_path):
    twins = ["a/x.ply", "a/y.ply", "b/x.ply"]
    for name in twins:
        write_box(tmp_path / "old" / name)
    library.index(tmp_path / "old")
    for name in twins:
        library.tag(tmp_path / "old" / name, add=[name])

    new = (tmp_path / "old").rename(tmp_path / "new")
    library.index(new)
    assert tags_by_path(library) == {new / name: (name,) for name in twins}
    assert [source.path for source in library.status().sources] == [str(new)]


def test_a_move_that_two_runs_each_see_half_of_keeps_the_notes_and_the_analysis(
    library, models, tmp_path, stand_in
):
    room = write_room(models / "room.ply")
    library.index(models)
    library.tag(models / "1.ply", add=["oak"])
    library.import_descriptions(b"path,description\n1.ply,my first print\n")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    for file in (models / "1.ply", models / "2.ply", room):
        shutil.move(file, elsewhere)

    assert library.index(models).removed == 3
    library.index(models)
    assert [Path(hit.path).name for hit in library.search("oak red box")] == ["3.ply"]
    assert library.locate("green") == []

    library.index(elsewhere)
    item = library.item(elsewhere / "1.ply")
    assert (item.tags, item.descriptions, stand_in.analysed) == (("oak",), ("my first print",), 4)
    assert library.search("green tall box")[0].path == str(elsewhere / "2.ply")
    assert library.locate("green")[0].scene == str(elsewhere / "room.ply")


def stored_analyses(library) -> int:
    with library._database.read() as connection:
        return connection.scalar(select(func.count()).select_from(schema.analyses))


def test_the_analysis_of_a_deleted_file_goes_in_time_or_with_its_folder(library, models, monkeypatch):
    library.index(models)
    (models / "1.ply").unlink()
    (models / "inner" / "3.ply").rename(models / "inner" / "3.bak")
    write_box(models / "inner" / "4.ply", "yellow")
    library.index()
    assert stored_analyses(library) == 4
    library.remove(models / "inner")
    assert stored_analyses(library) == 2
    monkeypatch.setattr(ledger, "DEPARTURES_KEPT_S", -1)
    library.index()
    assert stored_analyses(library) == 1


def test_of_two_copies_that_become_one_the_tags_are_kept(library, tmp_path):
    plain, tagged = write_box(tmp_path / "set" / "a.ply"), write_box(tmp_path / "set" / "b.ply")
    library.index(tmp_path / "set")
    library.tag(tagged, add=["oak"])
    plain.unlink()
    renamed = tagged.rename(tmp_path / "set" / "c.ply")
    library.index()
    assert tags_by_path(library) == {renamed: ("oak",)}


@pytest.mark.parametrize("indexed", ["set", "."])
def test_a_copy_deleted_earlier_does_not_pass_for_the_file_that_moved(library, tmp_path, indexed):
    old, new = tmp_path / "top" / "set", tmp_path / "top" / "renamed"
    spare, kept = write_box(old / "a" / "x.ply"), write_box(old / "b" / "x.ply")
    library.index(old.parent / indexed)
    library.tag(spare, add=["spare"])
    library.tag(kept, add=["kept"])
    spare.unlink()
    library.index()

    (old.rename(new) / "b").rename(new / "c")
    library.index(new if indexed == "set" else new.parent)
    assert tags_by_path(library) == {new / "c" / "x.ply": ("kept",)}
    assert library.index().failed == ()


def test_notes_survive_a_move_made_by_copying_and_later_deleting(library, models):
    library.index(models)
    library.tag(models / "1.ply", add=["oak"])
    copy = Path(shutil.copy(models / "1.ply", models / "inner"))
    lookalike = Path(shutil.copy(models / "1.ply", models / "other.ply"))
    library.index()
    library.tag(models / "1.ply", add=["to delete"])
    (models / "1.ply").unlink()
    library.index()
    assert (library.item(copy).tags, library.item(lookalike).tags) == (("oak",), ())


def test_files_that_swap_names_are_not_analysed_again(library, models, stand_in):
    library.index(models)
    for old, new in [("1", "spare"), ("2", "1"), ("spare", "2")]:
        (models / f"{old}.ply").rename(models / f"{new}.ply")
    os.utime(models / "1.ply", (1, 1))
    os.utime(models / "2.ply", (2, 2))
    library.index(models)
    assert (library.item(models / "1.ply").caption, stand_in.analysed) == ("a green tall box", 3)


def test_removal_survives_rescans_until_the_path_is_indexed_by_name(library, models):
    library.index(models)
    assert library.remove(models / "1.ply", models / "inner") == 2
    assert library.index(models).unchanged == library.count() == 1
    assert (models / "1.ply").exists()
    library.index(models / "inner")
    library.index(models)
    assert set(tags_by_path(library)) == {models / "2.ply", models / "inner" / "3.ply"}


def test_removing_a_source_forgets_it(library, models):
    library.index(models)
    with pytest.raises(ShapeseekError, match="not in the library"):
        library.remove(models / "1.ply", models / "typo")
    assert library.remove(models) == 3
    assert (library.status().sources, library.status().ignored, library.search("box")) == ((), (), [])


@pytest.mark.parametrize("seed", range(2))
def test_random_histories_agree_with_a_simple_model(library, tmp_path, stand_in, seed):
    chance = random.Random(seed)
    folder = tmp_path / "models"
    heights: dict[Path, int] = {}
    tags: dict[Path, set[str]] = {}
    indexed: set[Path] = set()
    ever_indexed: set[int] = set()
    for step in range(1, 81):
        fresh = folder / chance.choice("abc") / f"{step}.ply"
        action = chance.choice(["add", "add", "edit", "move", "delete", "remove", "tag", "tag"])
        if action == "add" or not indexed:
            heights[write_box(fresh, size=(1, 1, step))], tags[fresh] = step, set()
        elif action == "tag":
            library.tag(path := chance.choice(sorted(indexed)), add=[f"tag {step}"])
            tags[path].add(f"tag {step}")
        else:
            indexed.remove(path := chance.choice(sorted(indexed)))
            height, own_tags = heights.pop(path), tags.pop(path)
            if action == "edit":
                heights[write_box(path, size=(1, 1, step))], tags[path] = step, own_tags
            elif action == "move":
                fresh.parent.mkdir(exist_ok=True)
                heights[path.rename(fresh)], tags[fresh] = height, own_tags
            elif action == "delete":
                path.unlink()
            else:
                library.remove(path)

        if step % 10 == 0:
            library.index(folder)
            indexed = set(heights)
            stored = {Path(item.path): (item.extent[2], set(item.tags)) for item in library.items()}
            assert stored == {path: (heights[path], tags[path]) for path in heights}
            assert {Path(hit.path) for hit in library.search("box", k=1000)} == indexed
            ever_indexed.update(heights.values())
            assert stand_in.analysed == len(ever_indexed)
