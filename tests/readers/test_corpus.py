"""Files from real exporters, with their right values, from the folder that $SHAPESEEK_TEST_DATA names."""

import csv
import os
from pathlib import Path

import pytest

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import read

FOLDER = Path(os.environ.get("SHAPESEEK_TEST_DATA", "absent"), "formats")
if not FOLDER.is_dir():
    pytest.skip("SHAPESEEK_TEST_DATA is not set", allow_module_level=True)

ROWS = list(csv.DictReader((FOLDER / "manifest.csv").read_text(encoding="utf-8").splitlines()))
REFUSED = {"beam_pyramid.3mf": "beam lattice", "truck_meshopt.glb": "meshopt"}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["path"])
def test_manifest_row(row):
    path = FOLDER / row["path"]
    if path.name in REFUSED:
        with pytest.raises(UnreadableFileError, match=REFUSED[path.name]):
            read(path)
        return
    geometry = read(path).geometry
    assert geometry.is_cloud == row["note"].startswith("[points]")
    if row["expected_count"]:
        assert len(geometry.vertices if geometry.is_cloud else geometry.faces) == int(row["expected_count"])
    if row["has_colour"]:
        assert geometry.has_colour == int(row["has_colour"])
    if row["extent_x"]:
        expected = [float(row[f"extent_{axis}"]) for axis in "xyz"]
        assert geometry.extent == pytest.approx(expected, rel=2e-3, abs=1e-5)
