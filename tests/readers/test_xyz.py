import numpy as np
import pytest

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import read
from tests.readers.samples import CORNERS, RED, lines, load, write

POINTS = CORNERS + 5_648_349.125
CLEAN = lines(POINTS, suffix=" 200 40 20")
COMMAS = CLEAN.replace(" ", ",")
SPELLINGS = {
    "clean": CLEAN,
    "header": "//X Y Z R G B\n8\n" + CLEAN,
    "title": "Scan of room 12, 3rd floor\n\nx,y,z,red,green,blue\n" + COMMAS,
    "title alone": "Scan of the hall\n" + CLEAN,
    "excel": "\ufeffsep=;\r\n" + CLEAN.replace(" ", ";").replace(".", ",").replace("\n", ";\r\n;;;\r\n"),
    "decimal commas": CLEAN.replace(".", ","),
    "comma and space": CLEAN.replace(" ", ", "),
    "quoted": "".join('"' + line.replace(" ", '","') + '"\n' for line in CLEAN.splitlines()),
    "aligned": CLEAN.replace(" ", " \t ").replace("\n", "\n\n  "),
    "latin-1 comment": ("# relevé\n" + CLEAN).encode("latin-1"),
    "utf-16": CLEAN.replace(" ", "\t").encode("utf-16"),
    "other order": "id Northing(m) Easting(m) Height(m) r g b\n"
    + lines(POINTS[:, [1, 0, 2]], "7 ", " 200 40 20"),
    "named points": "".join(f"P{n},{line}\n" for n, line in enumerate(COMMAS.splitlines())),
    "numbered rows": "".join(f"{n},{line}\n" for n, line in enumerate(COMMAS.splitlines())),
    "joined files": "".join(f"x y z r g b\n{line}\n" for line in CLEAN.splitlines()),
    "fractions": lines(POINTS, suffix=" 0.7843 0.1569 0.0784"),
    "normals first": lines(POINTS, suffix=" 0 0 1 200 40 20"),
    "normals last": lines(POINTS, suffix=" 200 40 20 0 0 1"),
    "alpha": lines(POINTS, suffix=" 200 40 20 255"),
    "intensity": lines(POINTS, suffix=" 0.37 200 40 20"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_cloud(tmp_path, spelling):
    cloud = load(tmp_path / "a.xyz", SPELLINGS[spelling])
    assert np.array_equal(cloud.vertices, POINTS)
    assert (cloud.colours == RED).all()


def test_pts_with_two_scans(tmp_path):
    scans = ("4\n" + lines(half, suffix=" 90 200 40 20") for half in np.split(POINTS, 2))
    cloud = load(tmp_path / "a.pts", "".join(scans))
    assert np.array_equal(cloud.vertices, POINTS)
    assert (cloud.colours == RED).all()


@pytest.mark.parametrize(
    ("header", "extra"), [("", " 0.6 0 0.8"), ("", " -3 0 5"), ("", " 17"), ("x y z a b c\n", " 9 8 7")]
)
def test_other_columns_are_no_colour(tmp_path, header, extra):
    assert not load(tmp_path / "a.xyz", header + lines(POINTS, suffix=extra)).has_colour


def test_an_uncertain_choice_of_colour_columns_is_a_warning(tmp_path):
    reading = read(write(tmp_path / "a.txt", lines([*point, *RED[:3], n] for n, point in enumerate(POINTS))))
    assert (reading.geometry.colours == RED).all()
    assert "Columns 4 to 6" in reading.warnings[0]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (CLEAN + "1 2 3 4 5\n" + CLEAN, 9),
        ("x,y,z,r,g,b\n#DIV/0!,2,3,4,5,6\n" + COMMAS, 2),
        (COMMAS + "1,,3,4,5,6", 9),
    ],
)
def test_a_faulty_line_is_named(tmp_path, content, line):
    with pytest.raises(UnreadableFileError, match=f"Line {line} "):
        load(tmp_path / "a.xyz", content)


@pytest.mark.parametrize("y", ["1,200.5", "1.200,5", "1 200,5", "\N{MINUS SIGN}3.5", "(3.5)", "3.5-"])
def test_a_column_of_formatted_numbers_is_refused_and_not_skipped(tmp_path, y):
    rows = "".join(f"{n};{y};{n * n};255;0;0\n" for n in range(9))
    with pytest.raises(UnreadableFileError, match="Line 2 lacks the 6 plain numbers"):
        load(tmp_path / "p.csv", "x;y;z;r;g;b\n" + rows)
