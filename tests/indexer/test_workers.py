import os
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from shapeseek.errors import UnreadableFileError
from shapeseek.indexer import prefetch
from shapeseek.indexer.plan import Job
from shapeseek.indexer.workers import Workers
from shapeseek.store.records import Source
from tests.standin import write_box


@pytest.fixture
def workers():
    with closing(Workers()) as started:
        yield started


def test_a_crash_costs_one_call(workers):
    with pytest.raises(UnreadableFileError, match="crashed"):
        workers.call(os._exit, 139, timeout_s=60)
    assert workers.call(abs, -2, timeout_s=60) == 2


def test_a_hang_costs_one_call(workers):
    with pytest.raises(UnreadableFileError, match="took more than"):
        workers.call(time.sleep, 600, timeout_s=0.5)
    assert workers.call(abs, -2, timeout_s=60) == 2


def test_a_worker_is_reused_until_it_dies(workers):
    first = workers.call(os.getpid, timeout_s=60)
    assert workers.call(os.getpid, timeout_s=60) == first != os.getpid()
    psutil.Process(first).kill()
    psutil.Process(first).wait()
    assert workers.call(os.getpid, timeout_s=60) != first


def test_what_a_reader_prints_does_not_reach_the_reply(workers):
    assert workers.call(os.write, 1, b"chatter", timeout_s=60) == 7


def test_a_script_needs_no_main_guard_and_the_current_folder_is_not_imported(tmp_path):
    script = tmp_path / "script" / "unguarded.py"
    script.parent.mkdir()
    script.write_text(
        "from shapeseek.indexer.workers import Workers\nprint(Workers().call(abs, -3, timeout_s=60))\n"
    )
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True) == "3\n"


def test_reading_ahead_stops_at_the_budget(tmp_path, monkeypatch):
    monkeypatch.setattr(prefetch, "BUDGET_BYTES", 1000)  # room for three boxes
    started = []
    monkeypatch.setattr(Workers, "call", lambda _, load, *job, timeout_s: started.append(job) or load(*job))
    source = Source(str(tmp_path), str(tmp_path))
    jobs = [Job(str(write_box(tmp_path / f"{i}.ply")), source, "", 0) for i in range(20)]

    results = prefetch.prefetch(jobs, processes=1)
    next(results)
    time.sleep(0.3)
    assert len(started) <= 4
    assert len(list(results)) == 19
