"""The small nets that we train on the frozen backbones' tokens."""

from typing import TypeVar

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from stylekit.core.analysis import Part
from stylekit.vision.card import CARD
from stylekit.vision.encoders import Dino, Siglip

DINO_FEATURES = Dino.width * len(Dino.taps)
SIGLIP_FEATURES = Siglip.width * len(Siglip.taps)

Head = TypeVar("Head", bound=nn.Module)


def load_head(head: Head, name: str, device: torch.device) -> Head:
    """Load the shipped weights of this name into a head, and return it ready for inference."""
    head.load_state_dict(load_file(CARD.heads / f"{name}.safetensors"))
    return head.to(device).eval()


def cell_centres(rows: int, columns: int, device: torch.device) -> Tensor:
    """Return the x and y of every cell's centre, (rows, columns, 2), from 0 to 1."""
    across, down = ((torch.arange(n, device=device) + 0.5) / n for n in (columns, rows))
    return torch.stack(torch.meshgrid(across, down, indexing="xy"), dim=-1)


def _convolve(layer: nn.Module, x: Tensor) -> Tensor:
    """Apply a convolution to a tensor whose channels come last."""
    return layer(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


def _unfold_cells(x: Tensor, by: int) -> Tensor:
    """Turn (n, rows, columns, by x by x channels) into (n, rows x by, columns x by, channels)."""
    n, rows, columns, _ = x.shape
    by_line = x.reshape(n, rows, columns, by, -1).transpose(2, 3)
    return by_line.reshape(n, rows * by, columns * by, -1)


class Trunk(nn.Module):
    """Layers that let each token see its neighbours and the whole picture."""

    def __init__(self, features: int, width: int, depth: int) -> None:
        super().__init__()
        self.project = nn.Linear(features, width)
        self.place = nn.Linear(2, width)
        self.local = nn.ModuleList(
            nn.Conv2d(width, width, 3, padding=1, groups=width) for _ in range(depth)
        )
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, width // 32, 2 * width, 0.0, batch_first=True, norm_first=True
            )
            for _ in range(depth)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, tokens: Tensor) -> Tensor:
        """Map (n, rows, columns, features) to (n, rows, columns, width)."""
        centres = cell_centres(tokens.shape[1], tokens.shape[2], tokens.device)
        x = self.project(tokens) + self.place(4 * centres - 2)
        for local, layer in zip(self.local, self.layers, strict=True):
            x = x + _convolve(local, x)
            x = layer(x.flatten(1, 2)).view(x.shape)
        return self.norm(x)


class WearerHead(nn.Module):
    """A detector in which each token says if it lies on an outfit, and votes for that one's box."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = Trunk(DINO_FEATURES, width=96, depth=3)
        self.out = nn.Linear(96, 5)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Map (n, rows, columns, features) to logits (n, cells) and boxes (n, cells, 4)."""
        out = self.out(self.trunk(tokens)).float()
        centres = cell_centres(tokens.shape[1], tokens.shape[2], tokens.device)
        reach = functional.softplus(out[..., 1:]) / 4
        boxes = torch.cat([centres - reach[..., :2], centres + reach[..., 2:]], dim=-1)
        return out[..., 0].flatten(1), boxes.flatten(1, 2)


class UprightHead(nn.Linear):
    """A classifier of how many anticlockwise quarter turns a photo needs, as four logits."""

    def __init__(self) -> None:
        super().__init__(3 * DINO_FEATURES, 4)

    @staticmethod
    def summary(tokens: Tensor) -> Tensor:
        """Reduce (n, rows, columns, features) to this head's input, (n, 3 x features).

        That is the mean token, and how tokens change from left to right and from top to bottom.
        """
        centres = cell_centres(tokens.shape[1], tokens.shape[2], tokens.device).flatten(0, 1)
        weights = torch.cat([torch.ones_like(centres[:, :1]), 4 * centres - 2], 1).T
        return (weights @ tokens.flatten(1, 2)).flatten(1) / len(centres)


class NobodyHead(nn.Linear):
    """A classifier of whether a photo shows one piece with nobody in it, as a logit."""

    def __init__(self) -> None:
        super().__init__(2 * DINO_FEATURES, 1)

    @staticmethod
    def summary(tokens: Tensor) -> Tensor:
        """Reduce (n, rows, columns, features) to this head's input, (n, 2 x features).

        That is each feature's mean and its peak, in which a small hand or face still shows.
        """
        return torch.cat([tokens.mean((1, 2)), tokens.amax((1, 2)) / 2], 1)


class MaskHead(nn.Module):
    """A segmentation head. Tokens say what is there, and the pixels say where its edges run."""

    def __init__(self, features: int, classes: int, width: int, depth: int, detail: int) -> None:
        super().__init__()

        def stage(inputs: int, kernel: int, stride: int) -> nn.Module:
            convolution = nn.Conv2d(inputs, detail, kernel, stride, (kernel - stride) // 2)
            return nn.Sequential(convolution, nn.BatchNorm2d(detail), nn.ReLU())

        self.trunk = Trunk(features, width, depth)
        self.coarse = nn.Linear(width, classes)
        self.spread = nn.Linear(width, 16 * detail)
        self.edges = stage(3, 8, 4)
        self.fuse = nn.Sequential(stage(detail, 3, 1), stage(detail, 3, 1))
        self.fine = nn.Linear(detail, 4 * classes)

    def forward(self, tokens: Tensor, pixels: Tensor) -> Tensor:
        """Return logits, (n, classes, rows x 8, columns x 8).

        `tokens` is (n, rows, columns, features), and `pixels` is bytes, (n, rows x 16, columns x
        16, 3).
        """
        x = self.trunk(tokens)
        detail = _unfold_cells(self.spread(x), 4) + _convolve(self.edges, pixels / 64 - 2)
        fine = _unfold_cells(self.fine(_convolve(self.fuse, detail)), 2).permute(0, 3, 1, 2)
        coarse = self.coarse(x).permute(0, 3, 1, 2).float()
        return fine + functional.interpolate(coarse, scale_factor=8, mode="bilinear")


def silhouette_head() -> MaskHead:
    """Build the untrained head that tells the wearer from the scenery."""
    return MaskHead(DINO_FEATURES, classes=1, width=64, depth=2, detail=16)


def parser_head() -> MaskHead:
    """Build the untrained head that labels each pixel with a `Part`."""
    return MaskHead(DINO_FEATURES + SIGLIP_FEATURES, len(Part), width=128, depth=2, detail=32)


def product_head() -> MaskHead:
    """Build the untrained head that tells a garment from the floor, bed or backdrop behind it."""
    return MaskHead(DINO_FEATURES, classes=1, width=96, depth=2, detail=24)
