"""The compiled inner loop of `IVFIndex.nearest`, kept apart so that Numba is imported late."""

import numba
import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Flags, Rows


@numba.njit(nogil=True, cache=True, fastmath=True)
def scan(
    codes: NDArray[np.int8],
    rows: NDArray[np.int32],
    starts: Rows,
    cells: Rows,
    allowed: Flags,
    query: NDArray[np.float32],
    budget: int,
) -> tuple[Rows, NDArray[np.float32]]:
    """Return the first `budget` allowed rows of `cells`, and their dot products with the query."""
    hits, scores, count = np.empty(budget, np.int64), np.empty(budget, np.float32), 0
    for cell in cells:
        for entry in range(starts[cell], starts[cell + 1]):
            if allowed[rows[entry]]:
                code, total = codes[entry], np.float32(0)
                for i in range(len(query)):
                    total += np.float32(code[i]) * query[i]
                hits[count], scores[count] = rows[entry], total
                count += 1
                if count == budget:
                    return hits, scores
    return hits[:count], scores[:count]
