"""Libraries for tests. With $SHAPESEEK_TEST_POSTGRES set to a server's URL, they run on both databases."""

import os
import subprocess
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path

import pytest
from sqlalchemy import create_engine, make_url

_POSTGRES = os.environ.get("SHAPESEEK_TEST_POSTGRES")


@pytest.fixture(autouse=True)
def _away_from_the_users_library(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SHAPESEEK_LIBRARY", str(tmp_path / "library"))
    monkeypatch.delenv("SHAPESEEK_DATABASE", raising=False)


@pytest.fixture(params=["sqlite", "postgresql"] if _POSTGRES else ["sqlite"])
def database_url(request: pytest.FixtureRequest) -> Iterator[str | None]:
    if request.param == "sqlite":
        yield None
        return
    server = make_url(_POSTGRES).set(drivername="postgresql+psycopg")
    name = f"shapeseek_test_{uuid.uuid4().hex}"
    engine = create_engine(server, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield server.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture
def stand_in():
    from tests.standin import StandInAnalyser

    return StandInAnalyser()


@pytest.fixture
def library(tmp_path: Path, database_url: str | None, stand_in):
    """Empty, and with the stand-in for a model."""
    from shapeseek import Library

    with Library(tmp_path / "library", database=database_url, analyser=stand_in) as opened:
        yield opened


@pytest.fixture
def models(tmp_path: Path) -> Path:
    """A folder of three boxes with meaningless names."""
    from tests.standin import FLAT, write_box

    folder = tmp_path / "models"
    write_box(folder / "1.ply", "red")
    write_box(folder / "2.ply", "green")
    write_box(folder / "inner" / "3.ply", "blue", FLAT)
    return folder


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory: pytest.TempPathFactory) -> tuple[Path, str]:
    """The library that `shapeseek demo` makes with the real model, and what it printed. Do not change it."""
    folder = tmp_path_factory.mktemp("demo")
    command = [sys.executable, "-m", "shapeseek", "demo", "--no-ui", "--library", str(folder)]
    return folder, subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="session")
def outside_data() -> Path:
    if not (folder := os.environ.get("SHAPESEEK_TEST_DATA")):
        pytest.skip("SHAPESEEK_TEST_DATA does not name the folder of outside data")
    return Path(folder)


@pytest.fixture(scope="session")
def analyser():
    """The shipped weights and the real encoder."""
    from shapeseek.analysis.analyser import Analyser

    return Analyser()
