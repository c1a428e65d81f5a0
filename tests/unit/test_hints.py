"""What boxes teach the parser."""

import pytest
import torch

from stylekit.core.analysis import Part
from training.hints import garment_loss

SIDE = 20
TOP_AND_SKIRT = {
    "boxes": torch.tensor([[Part.UPPER, 0, 0, 1, 0.5], [Part.LOWER, 0, 0.5, 1, 1]]),
    "tight": torch.tensor(False),
    "silhouette": torch.full((SIDE, SIDE), 5.0),
}


def loss(above, below):
    logits = torch.zeros(len(Part), SIDE, SIDE)
    logits[above, : SIDE // 2] = logits[below, SIDE // 2 :] = 20
    return float(garment_loss(logits.log_softmax(0), TOP_AND_SKIRT))


def test_the_labelled_garments_cost_nothing_and_nor_does_skin():
    assert loss(Part.UPPER, Part.LOWER) < 1e-3
    assert loss(Part.SKIN, Part.LOWER) < 1e-3


@pytest.mark.parametrize("below", [Part.DRESS, Part.UPPER, Part.BACKGROUND])
def test_another_garment_is_costly_and_background_is_no_way_out(below):
    assert loss(Part.UPPER, below) > 5
