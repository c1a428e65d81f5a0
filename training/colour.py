"""The small net that names a pixel's colour. It learns from model-labelled plain garments."""

import torch
from torch import Tensor, nn

from stylekit.vision.colour import colour_features

PIXELS_PER_GARMENT = 32

_STEPS, _BATCH, _WIDTH = 1200, 256, 32
_EVERY_PIXEL = 0.3  # the weight of each pixel's agreeing, beside that of the garment as a whole


def train_colour_names(pixels: Tensor, names: Tensor) -> dict[str, Tensor]:
    """`pixels` is (garments, pixels, 3) in bytes, and `names` is (garments, colours)."""
    described = colour_features(pixels.flatten(0, 1).float().numpy() / 255)
    features = torch.from_numpy(described).unflatten(0, pixels.shape[:2])
    hidden, out = nn.Linear(features.shape[2], _WIDTH), nn.Linear(_WIDTH, names.shape[1], False)
    net = nn.Sequential(hidden, nn.Tanh(), out, nn.LogSoftmax(-1))
    optimiser = torch.optim.AdamW(net.parameters(), 0.02, weight_decay=0.03)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _STEPS)
    for _ in range(_STEPS):
        batch = torch.randint(len(names), (_BATCH,))
        belief = net(features[batch])
        pooled = torch.lerp(belief.logsumexp(1), belief.mean(1), _EVERY_PIXEL)
        optimiser.zero_grad()
        (-(names[batch] * pooled).sum(1).mean()).backward()
        optimiser.step()
        schedule.step()
    return {
        "colour.hidden": hidden.weight.T,
        "colour.offset": hidden.bias,
        "colour.out": out.weight.T,
    }
