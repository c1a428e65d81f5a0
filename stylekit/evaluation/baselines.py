"""The baselines that styles are compared with: embed the whole photo, and cluster."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.manifold import spectral_embedding
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import normalize

from stylekit.core.looks import Looks
from stylekit.styles.clustering import deterministic_kmeans, reweight_axes
from stylekit.styles.lens import Lens
from stylekit.vision.backbones import Backbone
from stylekit.vision.card import CARD

Vectors = NDArray[np.float32]

RESNET = Backbone(
    repo="microsoft/resnet-50",
    revision="34c2154c194f829b11125337b98c8f5f9965ff19",
    megabytes=102,
    licence="Apache-2.0",
    patch=32,
    mean=(0.485, 0.456, 0.406),
    std=(0.229, 0.224, 0.225),
    companions=("config.json",),
)

_GRAPH_NEIGHBOURS = 15


@cache
def _load(name: str) -> tuple[Any, Any]:
    """Return the model of this name, and the transform that prepares a photo for it."""
    import torch
    import transformers
    from torchvision.transforms import InterpolationMode, v2

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    backbone, model_class, resample = {
        "resnet": (RESNET, transformers.ResNetModel, InterpolationMode.BICUBIC),
        "siglip": (CARD.siglip, transformers.SiglipVisionModel, InterpolationMode.BILINEAR),
    }[name]
    model = model_class.from_pretrained(backbone.folder())  # type: ignore[attr-defined]
    # No centre crop, which would cut off heads and shoes.
    steps = v2.Resize((224, 224), resample), v2.ToImage(), v2.ToDtype(torch.float32, scale=True)
    return model, v2.Compose([*steps, v2.Normalize(backbone.mean, backbone.std)])


def embed(name: str, images: Sequence[Image.Image]) -> Vectors:
    """Embed whole photos with `siglip` or `resnet`, through transformers, in fp32.

    The result is (photos, dimensions), with rows of unit length.
    """
    import torch

    model, transform = _load(name)
    with torch.inference_mode():
        pooled = model(torch.stack([transform(image) for image in images])).pooler_output
    return normalize(pooled.flatten(1).numpy())


def soft_kmeans(vectors: Vectors, n_clusters: int, seed: int) -> Callable[[Vectors], Vectors]:
    """Fit k-means, and return a function from vectors to memberships, (photos, clusters).

    They are a softmax, since raw distances would rank far worse, which would flatter us.
    """
    kmeans = KMeans(n_clusters, n_init=10, random_state=seed).fit(vectors)
    temperature = max(kmeans.inertia_ / len(vectors), 1e-9)
    return lambda rows: softmax(-(kmeans.transform(rows) ** 2) / temperature, axis=1)


def lensed_kmeans(looks: Looks, n_clusters: int, seed: int) -> Callable[[Looks], Vectors]:
    """Fit `soft_kmeans` on look vectors that are prepared as they are for the topic model."""
    with deterministic_kmeans():
        lens = reweight_axes(Lens.fit(looks), looks, n_clusters, np.random.default_rng(seed))
    memberships = soft_kmeans(lens(looks).astype("f4"), n_clusters, seed)
    return lambda rows: memberships(lens(rows).astype("f4"))


def soft_spectral(vectors: Vectors, n_clusters: int, seed: int) -> Vectors:
    """Return soft memberships, (photos, clusters), by spectral clustering of a neighbour graph.

    The method is Ng, Jordan and Weiss's.
    """
    graph = kneighbors_graph(vectors, min(_GRAPH_NEIGHBOURS, len(vectors) - 1))
    embedding = spectral_embedding(
        (graph + graph.T) / 2, n_components=n_clusters, random_state=seed, drop_first=False
    )
    embedding = normalize(embedding)
    return soft_kmeans(embedding, n_clusters, seed)(embedding)
