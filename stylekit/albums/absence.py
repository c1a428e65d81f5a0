"""How far the nets' silence on an article can be trusted."""

import numpy as np

SURE = 0.95

# How alike the people of one style are. At 2, many never wear a piece that others often do.
_CONCENTRATION = 2.0


def is_surely_absent(recall: float, usual_share: float, photos: int) -> bool:
    """Tell whether an article of which no photo gave a hint is, at 95%, in none of them.

    `usual_share` is how often outfits of the same styles have it. There must be enough photos for
    that share to have shown, and a high enough recall that no wearing is likely to be missed.
    """
    from scipy.stats import betabinom  # browsing starts without it

    if (1 - recall * usual_share) ** photos > 1 - SURE:
        return False
    share, wearings = min(usual_share, 0.99), np.arange(photos + 1)
    prior = betabinom.pmf(wearings, photos, _CONCENTRATION * share, _CONCENTRATION * (1 - share))
    posterior = prior * (1 - recall) ** wearings
    return bool(posterior[0] >= SURE * posterior.sum())
