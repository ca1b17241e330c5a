"""The examples of the README and the API page, run as they are written."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from shapeseek.cli.app import app
from tests.standin import write_room

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def _a_users_folder(models, stand_in, tmp_path, monkeypatch):
    write_room(tmp_path / "scans" / "room.ply")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("shapeseek.library.Analyser", lambda **_: stand_in)


def run_python(page):
    names: dict = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL):
        exec(example, names)
    return names


def test_the_api_page(tmp_path):
    assert run_python("docs/api.md")["hits"][0].caption == "a red tall box"
    assert {"labels.csv", "chair.ply", "segmented.ply"} <= {file.name for file in tmp_path.iterdir()}


def test_the_readme():
    assert run_python("README.md")["hits"][0].caption == "a red tall box"
    readme = (ROOT / "README.md").read_text("utf-8")
    commands = re.findall(r"^shapeseek (?!demo|ui)(.*)", readme, re.MULTILINE)
    assert [CliRunner().invoke(app, shlex.split(command)).exit_code for command in commands] == [0] * 5
