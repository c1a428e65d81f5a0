"""Which style leads in an outfit. One that fits no style has a nearly even mixture."""

import numpy as np

from stylekit.core.ranking import Rows, Theta

NO_STYLE = -1

_TRACE = 0.02  # of its mixture, which an outfit that fits no style keeps


def leading(theta: Theta) -> Rows:
    """The column of each outfit's style, or NO_STYLE where none stands out."""
    if not theta.size:
        return np.zeros(len(theta), np.int64)
    number = theta.shape[-1]
    least = max(1 / number + _TRACE, min(0.25, 4 / number))
    return np.where(theta.max(-1) >= least, theta.argmax(-1), NO_STYLE)


def evened_out(theta: Theta) -> Theta:
    """So that no style leads, while the nearest can still be told."""
    return _TRACE * theta + (1 - _TRACE) / theta.shape[-1]


def evened_part(theta: Theta) -> Theta:
    """For each outfit, what `evened_out` gave to every style, or 0."""
    least = theta.min(1)
    return least * (least * theta.shape[1] > 1 - 1.001 * _TRACE)
