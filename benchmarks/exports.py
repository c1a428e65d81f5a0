"""`stylekit export` of a large shop, from launch to exit, beside pandas writing a finished frame.

python -m benchmarks.exports

The outfits are the sample's, varied. Each has a row of a table, and a date in its file's name.
"""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import in_fresh_process, seconds, show
from benchmarks.synthetic import lifelike_collection

SIZES, ROUNDS = (10_000, 100_000), 3
EXPORTS = {
    "JSON lines": [],
    "CSV": ["--format", "csv"],
    "tidy outfits": ["--tidy", "outfits"],
    "tidy words": ["--tidy", "words"],
}
# A small parent for the command, since a child's peak memory counts its parent's at the fork.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, "-m", "stylekit", *sys.argv[1:]], check=True)
spent, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
print(spent, usage.ru_utime + usage.ru_stime, megabytes, file=sys.stderr)
"""


def export(name: str, options: list[str], file: Path) -> list[float]:
    """Return the command's seconds, its processor seconds and its peak megabytes."""
    command = [sys.executable, "-c", LAUNCHER, "export", name, *options]
    with file.open("wb") as out:
        done = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, check=True)
    return list(map(float, done.stderr.split()))


def pandas_seconds(file: Path, is_json: bool) -> float:
    """Read an export into a frame, and return the seconds that pandas takes to write it again."""
    if not is_json:
        return seconds(partial(pd.read_csv(file, low_memory=False).to_csv, index=False), file)
    with file.open() as lines:
        frame = pd.DataFrame(map(json.loads, lines))
    return seconds(partial(frame.to_json, orient="records", lines=True), file)


def main(folder: Path) -> None:
    os.environ["STYLEKIT_HOME"] = str(folder / "home")
    file, rows = folder / "export", []
    for size in SIZES:
        lifelike_collection(str(size), size).close()
        for title, options in EXPORTS.items():
            laps = [export(str(size), options, file) for _ in range(ROUNDS)]
            (*spent, peak), written = np.median(laps, axis=0), file.stat().st_size / 1e6
            peer = in_fresh_process(pandas_seconds, file, not options)
            rows.append([title, f"{size:,}", f"{written:.0f}", *spent, f"{peak:.0f}", peer])
    header = ["", "outfits", "file, MB", "seconds", "processor seconds", "peak, MB", "pandas, s"]
    show("Exports", header, rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
