import json
import os
import re
import subprocess
import sys
import zipfile
from typing import NamedTuple

import pytest

from shapeseek import Library
from shapeseek.analysis.analyser import Analyser
from shapeseek.cli import main
from shapeseek.cli.app import app
from shapeseek.model import weights
from tests.standin import write_box, write_room


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def shapeseek(monkeypatch, capsys, stand_in, tmp_path):
    monkeypatch.setattr("shapeseek.library.Analyser", lambda **_: stand_in)
    monkeypatch.chdir(tmp_path)

    def run(*arguments: object) -> Ran:
        monkeypatch.setattr(sys, "argv", ["shapeseek", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Ran(stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def answer(shapeseek):
    def run(*arguments: object):
        ran = shapeseek(*arguments, "--json")
        assert ran.code == 0, ran.err
        return json.loads(ran.out)

    return run


@pytest.fixture
def room(shapeseek, models):
    """Indexes a room and the three boxes."""
    room = write_room(models / "room.ply")
    assert str(room) in shapeseek("index", "models").out
    return room


def test_index_reports_counts_and_exits_with_1_if_a_file_failed(shapeseek, models):
    (models / "empty.ply").touch()
    ran = shapeseek("index", models, "--as", "shape", "--exclude", "inner", "--json")
    report = json.loads(ran.out)
    assert (ran.code, report["indexed"], report["unchanged"], report["removed"]) == (1, 2, 0, 0)
    assert report["failed"][0].keys() == {"path", "reason"}
    status = shapeseek("status").out
    assert f"{models} --as shape --exclude inner" in status and "empty.ply: The file is empty" in status


def test_index_counts_the_formats_that_it_cannot_read(shapeseek, answer, models):
    for name in ("a.blend", "inner/b.BLEND", "c.max", "old.skp", "notes.pdf", "configure.ac"):
        (models / name).touch()
    with zipfile.ZipFile(models / "pack.zip", "w") as archive:
        archive.writestr("d.c4d", "")
        archive.writestr("old.c4d", "")
    report = answer("index", models, "--exclude", "old.*")
    assert (report["indexed"], report["unsupported"]) == (3, {"blend": 2, "max": 1, "c4d": 1})
    ran = shapeseek("index")
    assert ran.code == 0 and "(2 .blend, 1 .max, 1 .c4d). Export" in ran.out.splitlines()[1]
    assert shapeseek("index", models / "pack.zip").out.startswith("Passed over 2 files")


def test_shape_commands_print_the_promised_json(answer, room, models, tmp_path):
    (tmp_path / "queries.txt").write_bytes(b"\xef\xbb\xbfred\r\n\r\nblue\r\n")
    (hit,) = answer("search", "green", "box", "-k", 1)
    assert hit.keys() >= {"path", "score", "caption"} and hit["path"] == str(models / "2.ply")
    assert [hits[0]["caption"] for hits in answer("search", "--queries", "queries.txt")] == [
        "a red tall box",
        "a blue flat box",
    ]
    assert len(answer("search", "--like", "models/1.ply", "--max-size", "1kB", "--format", "ply,obj")) == 2

    described = answer("describe", "models/1.ply")
    assert described["caption"] == described["descriptions"][0]["text"] == "a red tall box"
    first, *_ = answer("label", "--labels-file", "queries.txt", "--csv", "labels.csv", "--save-tags")
    assert (first["labels"][0]["label"], first["confident"]) == ("red", True)
    assert len((tmp_path / "labels.csv").read_text().splitlines()) == 4
    assert answer("list", "--tag", "red")[0].keys() >= {"path", "kind", "caption", "tags"}
    assert answer("tag") == {"blue": 1, "red": 1}
    assert [len(group) for group in answer("duplicates")] == [2]
    facts = answer("inspect", "models/1.ply")
    assert [facts[key] for key in ("triangles", "points", "extent", "has_colour")] == [12, 8, [1, 1, 3], True]
    assert answer("remove", "models/inner") == {"removed": 1}


def test_scene_commands_print_the_promised_json(answer, room, tmp_path):
    (found,) = answer("locate", "green box", "-k", 1)
    assert found.keys() >= {"scene", "object", "label", "caption", "score", "confident", "box", "anchors"}
    assert (found["scene"], found["box"], found["anchors"]) == (str(room), [2, 0, 0, 3, 1, 1], [0])
    assert answer("locate", "--at", "-0.1,0.5,0.5", "--scene", room)[0]["object"] == 0
    (tmp_path / "queries.txt").write_text("red\ngreen\n")
    assert [each[0]["object"] for each in answer("locate", "--queries", "queries.txt")] == [0, 1]
    segments = answer("segment", room, "--labels", "red,green", "--out", "segmented.ply")
    assert segments[1].keys() >= {"object", "label", "score", "box"}
    assert answer("inspect", "segmented.ply")["points"] == 110
    assert answer("inspect", answer("export", room, 1)["path"])["points"] == 50


def test_every_command_prints_for_a_person(shapeseek, room, tmp_path):
    (tmp_path / "notes.csv").write_text("path,description\nmodels/1.ply,a red thing\n")
    for arguments, expected in [
        (["index"], "0 indexed, 4 unchanged, 0 removed, 0 failed."),
        (["import-descriptions", "notes.csv"], "1 imported"),
        (["search", "blue"], "a blue flat box"),
        (["describe", "models/1.ply"], "a red thing"),
        (["label", "--labels", "red,green"], "(none of these)"),
        (["duplicates"], "2.ply"),
        (["locate", "sofa"], "Nothing matches well"),
        (["segment", room], "2.00,0.00,0.00 to 3.00,1.00,1.00"),
        (["inspect", "models/1.ply"], "1 x 1 x 3"),
        (["tag", "models", "--add", "oak"], "4 items"),
        (["list"], "oak"),
        (["status"], "1, with 2 objects"),
    ]:
        ran = shapeseek(*arguments)
        assert ran.code == 0 and expected in ran.out


def test_commas_separate_tags_unless_they_are_part_of_one(shapeseek, answer, models, tmp_path):
    shapeseek("index", models)
    with Library(tmp_path / "library") as library:
        library.tag(models / "2.ply", add=["sofa, couch"])
    shapeseek("tag", "models/1.ply", "--add", "oak, old", "--add", "tall")
    assert answer("tag") == {"oak": 1, "old": 1, "sofa, couch": 1, "tall": 1}
    assert [item["path"] for item in answer("list", "--tag", "oak,old")] == [str(models / "1.ply")]
    assert [item["path"] for item in answer("list", "--tag", "sofa, couch")] == [str(models / "2.ply")]
    shapeseek("tag", "models", "--remove", "oak,old", "--remove", "sofa, couch")
    assert answer("tag") == {"tall": 1}
    assert shapeseek("tag", "models", "--add", ",").code == 1


def test_labels_may_be_given_in_several_options(shapeseek, answer, models):
    shapeseek("index", models)
    first, *_ = answer("label", "--labels", "red,green", "--labels", "blue")
    assert {one["label"] for one in first["labels"]} == {"red", "green", "blue"}


def test_an_answer_that_may_surprise_says_why(shapeseek, room, tmp_path):
    assert "meets the filters" in shapeseek("locate", "box", "--tag", "oak").err
    assert f"No item in {tmp_path / 'inner'} " in shapeseek("list", "--folder", "inner").err
    assert "--like" in shapeseek("search", "models/1.ply").err
    assert shapeseek("search", "red " * 500)[::2] == (0, "")


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
def test_names_and_tags_stay_text(shapeseek, answer, tmp_path):
    odd = write_box(tmp_path / "odd" / os.fsdecode(b"[bold]caf\xe9\x1b[2J.ply"))
    shapeseek("index", odd.parent)
    shapeseek("tag", odd, "--add", "[/red] :smile:")
    listed = shapeseek("list").out
    assert "[/red] :smile:" in listed and "[bold]caf??[2J.ply" in listed
    assert answer("list")[0]["path"] == str(odd)


def test_the_library_may_be_named_before_or_after_the_verb(shapeseek, answer, models):
    shapeseek("--library", "other", "index", models)
    assert len(answer("list", "--library", "other")) == 3
    assert answer("list") == []
    assert "is empty" in shapeseek("search", "chair").err


@pytest.mark.parametrize(
    "arguments",
    [
        "search",
        "search chair --like a.obj",
        "search chair -k 0",
        "search chair --max-size huge",
        "label",
        "locate --at 1,2,3",
        "locate --at 1,2 --scene a.ply",
        "segment a.ply --out a.obj",
        "export a.ply 0 --out a.stl",
        "tag a.obj",
        "index --up z",
    ],
)
def test_misuse_exits_with_2(shapeseek, arguments):
    assert shapeseek(*arguments.split())[:2] == (2, "")


@pytest.mark.parametrize(
    "arguments",
    ["describe typo.obj", "inspect .", "remove typo", "search --queries typo", "search --image typo"],
)
def test_an_error_is_one_sentence_and_exits_with_1(shapeseek, arguments):
    ran = shapeseek(*arguments.split(), "--json")
    assert (ran.code, ran.out, len(ran.err.splitlines())) == (1, "", 1)


@pytest.mark.parametrize("verb", ["index", "remove", "tag --add oak"])
def test_an_empty_path_is_not_the_current_folder(shapeseek, answer, models, verb):
    shapeseek("index", models / "inner")
    before = answer("list")
    assert shapeseek(*verb.split(), "").code == 1
    assert answer("list") == before


def test_help_names_no_python_types(shapeseek):
    verbs = [command.name for command in app.registered_commands]
    for verb in ["", *verbs, "evaluate", "evaluate shapes", "evaluate scenes"]:
        ran = shapeseek(*verb.split(), "--help")
        assert ran.code == 0 and not re.findall(r"<(?:bool|str|int|float|path|file|dir|list)\S*", ran.out), (
            verb
        )


def imported_by(*arguments: object) -> set[str]:
    command = [sys.executable, "-X", "importtime", *map(str, arguments)]
    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in trace.splitlines()}


def test_cheap_commands_import_nothing_heavy(shapeseek, models, stand_in, tmp_path):
    (tmp_path / weights.FILE).write_text("Only its hash is read.")
    stand_in.fingerprint = Analyser(weights=tmp_path).fingerprint
    shapeseek("index", models)
    heavy = {"torch", "numba", "faiss", "alembic", "scipy", "trimesh"}
    for arguments in (["status"], ["list"], ["index", models]):
        assert not imported_by("-m", "shapeseek", "--weights", tmp_path, *arguments) & heavy
    for arguments in (["-m", "shapeseek", "--help"], ["-c", "import shapeseek"]):
        assert not imported_by(*arguments) & {*heavy, "numpy", "sqlalchemy"}


def test_the_shell_completes_verbs():
    request = {"_SHAPESEEK_COMPLETE": "complete_bash", "COMP_WORDS": "shapeseek se", "COMP_CWORD": "1"}
    script = "import sys; from shapeseek.cli import main; sys.argv[0] = 'shapeseek'; main()"
    completed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | request, text=True)
    assert completed.split() == ["search", "segment"]
