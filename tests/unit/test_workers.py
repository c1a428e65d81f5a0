"""Handing out batches."""

from concurrent.futures import ThreadPoolExecutor

from stylekit.pipeline import workers


def test_work_in_flight_is_bounded():
    drawn, ahead = [], []
    with ThreadPoolExecutor(2) as pool:
        jobs = (drawn.append(job) or job for job in range(100))
        results = workers.Workers(pool, 1, lambda: 4).run(lambda job: pool.submit(abs, -job), jobs)
        for finished, (job, result) in enumerate(results):
            assert job == result
            ahead.append(len(drawn) - finished)
    assert (len(ahead), max(ahead)) == (100, 4)
