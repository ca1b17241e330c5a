import re
from pathlib import Path

from tests.standin import write_room

PAGE = Path(__file__).parents[2] / "docs" / "api.md"


def test_the_examples_run(models, stand_in, tmp_path, monkeypatch):
    write_room(tmp_path / "scans" / "room.ply")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("shapeseek.library.Analyser", lambda **_: stand_in)
    names: dict = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL):
        exec(example, names)
    assert names["hits"][0].caption == "a red tall box"
    assert {"labels.csv", "chair.ply", "segmented.ply"} <= {file.name for file in tmp_path.iterdir()}
