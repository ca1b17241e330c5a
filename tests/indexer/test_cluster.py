"""Indexing on a Ray instance that the test starts on this machine."""

import os
import shutil
import signal
from pathlib import Path

import pytest

from shapeseek import Library
from tests.standin import COLOURS, StandInAnalyser, write_box, write_room


@pytest.fixture(autouse=True)
def _ray_stays_on_loopback(tmp_path, monkeypatch):
    """Ray reads these settings when it is first imported, so nothing above may import it."""
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on every system, despite its name
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    # Without this file, even a Ray that reports nothing asks the clouds' metadata servers where it runs.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    monkeypatch.setenv("HOME", str(tmp_path))


def test_a_killed_worker_loses_no_file_and_the_result_is_that_of_a_local_run(tmp_path, monkeypatch):
    folder, killed = tmp_path / "models", tmp_path / "killed"
    for number in range(70):
        write_box(folder / f"{number}.ply", list(COLOURS)[number % 5], (1, 2, 1 + number / 10))
    write_room(folder / "room.ply")
    (folder / "empty.ply").touch()

    class DiesOnce(StandInAnalyser):
        def analyse(self, geometries, **options):
            if self.analysed and not killed.exists():
                killed.write_text(str(os.getpid()))
                os.kill(os.getpid(), signal.SIGKILL)
            return super().analyse(geometries, **options)

    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    with (
        Library(tmp_path / "local", analyser=StandInAnalyser()) as local,
        Library(tmp_path / "on ray", analyser=DiesOnce()) as on_ray,
    ):
        for library in (local, on_ray):
            library.index(shutil.copy(folder / "0.ply", tmp_path))  # so that one analysis is already stored
        assert on_ray.index(folder, ray="local") == local.index(folder)
        assert int(killed.read_text()) != os.getpid()
        assert on_ray.items() == local.items()
        assert on_ray.search("red box", k=100) == local.search("red box", k=100)
        assert on_ray.locate("green") == local.locate("green")
