"""Cut-outs against CCP's masks, beside the stored mask enlarged. No net runs.

The pieces are the garments, pairs of shoes and bags that the sample's stored masks find in 100
photos of the test split. The boundary F-score allows 2 pixels, and times leave out decoding.
"""

import time
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from threadpoolctl import threadpool_limits

from benchmarks.common import show, with_interval
from stylekit.core.analysis import GARMENTS, Analysis, Part
from stylekit.photos.cutouts import cut_out, find_matte
from stylekit.sample import shipped
from training.ccp import CcpPhoto, ccp_photos

Mask = NDArray[np.bool_]

PARTS = (*GARMENTS, Part.SHOES, Part.BAG)
TOLERANCE = 2  # pixels, in photos about 830 high


def scores(found: Mask, truth: Mask) -> tuple[float, float]:
    """Return the IoU and the boundary F-score (Perazzi et al., 2016)."""
    (window,) = ndimage.find_objects((found | truth).astype(np.uint8))
    found, truth = found[window], truth[window]
    ours, theirs = (mask & ~ndimage.binary_erosion(mask) for mask in (found, truth))
    precision, recall = (
        (edge & ndimage.binary_dilation(other, iterations=TOLERANCE)).sum() / max(1, edge.sum())
        for edge, other in ((ours, theirs), (theirs, ours))
    )
    iou = (found & truth).sum() / (found | truth).sum()
    return iou, 2 * precision * recall / max(precision + recall, 1e-9)


def measure(photo: CcpPhoto, analysis: Analysis) -> tuple[dict[str, list[float]], list[float]]:
    """Return each method's sums of (IoU, F-score, 1) over a photo's pieces, and their times."""
    image, truth = photo.image(), photo.mask()
    stored = np.asarray(analysis.mask(image.size))
    sums: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(3))
    times = []
    for part in PARTS:
        if not ((stored == part) & (truth == part)).any():
            continue
        matte = find_matte(image, analysis, part)
        methods = {
            "Stored mask, enlarged": stored == part,
            "The same, blurred": ndimage.gaussian_filter(stored == part, 3, output=np.float32)
            > 0.5,
            "Cut-out": np.asarray(matte.mask(image.size)) > 127
            if matte
            else np.zeros_like(truth, bool),
        }
        for name, found in methods.items():
            sums[name] += (*scores(found, truth == part), 1)
        start = time.process_time()
        cut_out(image, analysis, part)
        times.append(time.process_time() - start)
    return {name: total.tolist() for name, total in sums.items()}, times


def mean(sums: NDArray[np.float64], counts: NDArray[np.float64]) -> float:
    return float(sums.sum() / counts.sum())


def main() -> None:
    analyses, files = shipped.analyses(shipped.outfits()), shipped.manifest()
    by_photo, times = defaultdict(list), []
    for photo in ccp_photos("test"):
        if photo.has_mask and (analysis := analyses.get(files[photo.path.name][0])):
            sums, taken = measure(photo, analysis)
            times += taken
            for name, total in sums.items():
                by_photo[name].append(total)
    rows = []
    for name, totals in by_photo.items():
        ious, f_scores, counts = np.transpose(totals)
        rows.append((name, *(with_interval(mean, sums, counts) for sums in (ious, f_scores))))
    title = f"{len(times)} pieces in {len(by_photo['Cut-out'])} photos"
    show(title, ("Method", "IoU", "Boundary F-score"), rows)
    median, slow = 1000 * np.quantile(times, [0.5, 0.95])
    print(
        f"\nProcessor time: {median:.0f} ms at the median, and {slow:.0f} at the 95th percentile."
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
