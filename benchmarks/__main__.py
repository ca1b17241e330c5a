"""Times everything: the model, the store and the app. `--share 0.1` gives a quick run."""

import subprocess
import sys

for part in ("speed", "scale", "app"):  # each in a process of its own, whose peak memory it reports
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}", *sys.argv[1:]], check=True)
