"""What the benchmarks share."""

import multiprocessing
import os
import resource
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from stylekit.core.analysis import Analysis
from stylekit.evaluation.presentation import markdown_table
from stylekit.photos.decoding import PhotoFile
from stylekit.pipeline.reading import read_batch
from stylekit.pipeline.workers import local_workers


def cache(name: str) -> Path:
    """For the baselines' vectors, which are slow to make and never change."""
    folder = platformdirs.user_cache_path("latent-look", False) / "benchmarks" / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def analyse(sources: Sequence[PhotoFile], device: str = "cpu") -> list[Analysis | None]:
    """Through the shipped pipeline. None for a photo that it rejects."""
    with local_workers(device) as workers:
        size = workers.batch_size
        batches = [sources[start : start + size] for start in range(0, len(sources), size)]
        results = workers.executor.map(read_batch, batches, [device] * len(batches))
        return [reading.analysis for batch in results for reading in batch]


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n\n{markdown_table(header, rows)}", flush=True)


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def peak_gigabytes() -> float:
    """Of this process. On Linux, getrusage would count the parent's memory at the fork."""
    if sys.platform == "linux":
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


def with_interval(measure: Callable[..., float], *per_photo: Any) -> str:
    """A figure and its 95% bootstrap interval over photos."""
    random, count = np.random.default_rng(0), len(per_photo[0])
    draws = (random.integers(count, size=count) for _ in range(200))
    low, high = np.percentile(
        [measure(*(a[rows] for a in per_photo)) for rows in draws], [2.5, 97.5]
    )
    return f"{measure(*per_photo):.3f} ({low:.2f} to {high:.2f})"


def in_fresh_process(work: Callable[..., Any], *arguments: Any, **variables: str) -> Any:
    os.environ.update(variables)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        result = fresh.submit(work, *arguments).result()
    for name in variables:
        del os.environ[name]
    return result
