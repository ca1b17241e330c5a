"""Indexes a folder with a slow stand-in, as a process for the tests to kill, starve or race."""

import resource
import signal
import sys
import time

from shapeseek import Library, ShapeseekError
from tests.standin import StandInAnalyser


class SlowAnalyser(StandInAnalyser):
    def analyse(self, geometries, **options):
        print("analysing", len(geometries), flush=True)
        time.sleep(0.02)
        return super().analyse(geometries, **options)


signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore it
with Library(analyser=SlowAnalyser()) as library:
    folder, *largest_file = sys.argv[1:]
    for limit in map(int, largest_file):
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    try:
        library.index(folder)
    except ShapeseekError as error:
        sys.exit(str(error))
