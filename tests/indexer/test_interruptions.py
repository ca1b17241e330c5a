"""Kills, Ctrl-C, a full disk and other processes."""

import errno
import os
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from shapeseek import Library, ShapeseekError
from shapeseek.indexer.batches import BATCH_FILES
from tests.standin import COLOURS, StandInAnalyser, write_box

FILES = 1200


@pytest.fixture(scope="module")
def many(tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("many")
    for number in range(FILES):
        write_box(folder / f"{number}.ply", list(COLOURS)[number % 5], (1, 2, 1 + number / 100))
    return folder


def contents(library) -> tuple:
    return library.items(), library.search("red tall box", k=FILES)


@pytest.fixture(scope="module")
def uninterrupted(many, tmp_path_factory) -> tuple:
    with Library(tmp_path_factory.mktemp("uninterrupted"), analyser=StandInAnalyser()) as library:
        library.index(many)
        return contents(library)


def start_indexing(*arguments: object, database_url: str | None = None) -> subprocess.Popen:
    return subprocess.Popen(
        [sys.executable, "-m", "tests.indexer.indexing_process", *map(str, arguments)],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"SHAPESEEK_DATABASE": database_url or ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_twenty_kills_lose_only_the_batches_in_flight(many, uninterrupted, stand_in):
    chance = random.Random(0)
    analysed = kills = 0
    for _ in range(20):
        with start_indexing(many) as process:
            said = process.stdout.readline()
            time.sleep(chance.uniform(0, 0.1))
            process.kill()
            analysed += sum(int(line.split()[1]) for line in (said + process.stdout.read()).splitlines())
        kills += process.returncode == -signal.SIGKILL
        with Library(analyser=stand_in) as library:
            assert len(library.search("box", k=FILES)) == library.count()

    with Library(analyser=stand_in) as library:
        library.index(many)
        assert contents(library) == uninterrupted
    assert kills >= 15
    assert analysed + stand_in.analysed <= FILES + kills * BATCH_FILES


def test_ctrl_c_keeps_what_was_finished(many, uninterrupted, stand_in):
    with start_indexing(many) as process:
        for _ in range(3):
            process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
    with Library(analyser=stand_in) as library:
        kept = library.index(many).unchanged
        assert kept >= 2 * BATCH_FILES and stand_in.analysed == FILES - kept
        assert contents(library) == uninterrupted


def test_a_full_disk_is_a_sentence_and_loses_nothing(many, uninterrupted, stand_in):
    complaint = start_indexing(many, 1_000_000).communicate(timeout=120)[1]
    assert complaint.startswith("The library at") and "Traceback" not in complaint
    with Library(analyser=stand_in) as library:
        kept = library.index(many).unchanged
        assert 0 < kept < FILES and stand_in.analysed == FILES - kept
        assert contents(library) == uninterrupted


def test_a_disk_that_is_full_from_the_start_is_a_sentence_too(library, models, monkeypatch):
    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(ShapeseekError, match="No space left"):
        patch.setattr(Path, "write_text", no_space)
        library.index(models)
    assert library.index(models).indexed == 3


def test_searches_during_another_process_see_whole_batches(library, many, database_url):
    sizes = []
    with start_indexing(many, database_url=database_url) as process:
        process.stdout.readline()
        with pytest.raises(ShapeseekError, match=f"process {process.pid} on"):
            process.send_signal(signal.SIGSTOP)  # so that it cannot finish first
            try:
                library.index(many)
            finally:
                process.send_signal(signal.SIGCONT)
        while process.poll() is None:
            sizes.append(len(library.search("box", k=FILES)))
    assert process.returncode == 0
    assert sizes == sorted(sizes) and all(size % BATCH_FILES == 0 for size in sizes)
    assert len(library.search("box", k=FILES)) == FILES


def test_threads_search_and_tag_while_one_indexes(library, models, many):
    library.index(models)
    indexer = threading.Thread(target=library.index, args=[many])
    indexer.start()
    while indexer.is_alive():
        assert library.tag(models / "1.ply", add=["oak"]) == 1
        assert library.search("oak red tall box")[0].path == str(models / "1.ply")
    assert library.count() == FILES + 3


def test_indexers_with_folders_of_their_own_exclude_each_other(library, models, database_url, tmp_path):
    other_folder = library.path if database_url is None else tmp_path / "on another machine"

    def start_another(_progress):
        with Library(other_folder, database=database_url, analyser=StandInAnalyser()) as other:
            other.index(models)

    with pytest.raises(ShapeseekError, match="Try again when"):
        library.index(models, progress=start_another)
