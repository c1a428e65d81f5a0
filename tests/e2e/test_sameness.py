"""One machine gives one answer."""

import os

from tests.support import json_lines, run


def test_the_answer_does_not_depend_on_the_process_cache_threads_or_order(home, photos, tmp_path):
    def describe(files, threads):
        env = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], threads)
        env["NUMBA_CACHE_DIR"] = str(tmp_path / "numba")
        result = run("describe", *files, "--json", "--all", env=os.environ | env)
        return {line["path"]: line for line in json_lines(result.stdout)}

    compiled = describe(photos[:4], threads="1")
    assert [line["status"] for line in compiled.values()] == ["ok"] * 4
    assert list((tmp_path / "numba").rglob("*.nbc"))
    assert describe(photos[3::-1], threads="3") == compiled
