"""SigLIP 2's text tower. Indexing never loads it: the vocabulary's vectors ship precomputed.

It runs in NumPy, a layer at a time from the file, so a first sentence waits for no torch and the
weights are not held in memory.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from stylekit.vision import Float32s
from stylekit.vision.card import CARD

WeightLoader = Callable[[str], Float32s]

_TOKENS = 64  # SigLIP was trained on lower-case text padded to exactly this length
_LAYERS, _HEADS, _EPSILON = 12, 12, 1e-6
_BATCH = 64


def encode_text(texts: Sequence[str]) -> Float32s:
    """Return unit vectors, (texts, 768), that can be compared with look vectors."""
    ids = [row.ids for row in load_tokenizer().encode_batch([text.lower() for text in texts])]
    vectors = np.vstack([_encode(ids[i : i + _BATCH]) for i in range(0, len(ids), _BATCH)])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@cache
def load_tokenizer() -> Tokenizer:
    """Return SigLIP's tokenizer, set to pad or cut every text to the same length."""
    tokenizer = Tokenizer.from_file(str(CARD.siglip.folder() / "tokenizer.json"))
    tokenizer.enable_truncation(_TOKENS)
    tokenizer.enable_padding(length=_TOKENS, pad_id=tokenizer.token_to_id("<pad>"))
    return tokenizer


def _encode(ids: list[list[int]]) -> Float32s:
    """Run the tower on token ids, (texts, tokens), and return (texts, 768)."""
    with safe_open(CARD.siglip.folder() / "model.safetensors", "numpy") as file:

        def loader(prefix: str) -> WeightLoader:
            return lambda name: file.get_tensor(f"text_model.{prefix}{name}")

        table = file.get_slice("text_model.embeddings.token_embedding.weight")
        tokens = np.array([np.vstack([table[token : token + 1] for token in row]) for row in ids])
        tokens += loader("embeddings.")("position_embedding.weight")
        for layer in map(loader, (f"encoder.layers.{number}." for number in range(_LAYERS))):
            tokens += _attention(_norm(tokens, layer, "layer_norm1"), layer)
            hidden = _linear(_norm(tokens, layer, "layer_norm2"), layer, "mlp.fc1")
            tokens += _linear(_gelu(hidden), layer, "mlp.fc2")
        return _linear(_norm(tokens[:, -1], loader(""), "final_layer_norm"), loader(""), "head")


def _attention(tokens: Float32s, layer: WeightLoader) -> Float32s:
    """Apply a layer's multi-head self-attention to (texts, tokens, width)."""
    queries, keys, values = (
        _linear(tokens, layer, f"self_attn.{kind}_proj")
        .reshape(len(tokens), _TOKENS, _HEADS, -1)
        .swapaxes(1, 2)
        for kind in "qkv"
    )
    scores = queries @ keys.mT * queries.shape[-1] ** -0.5
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    mixed = (weights / weights.sum(-1, keepdims=True) @ values).swapaxes(1, 2)
    return _linear(mixed.reshape(tokens.shape), layer, "self_attn.out_proj")


def _linear(tokens: Float32s, weights: WeightLoader, name: str) -> Float32s:
    rows = tokens.reshape(-1, tokens.shape[-1]) @ weights(f"{name}.weight").T
    return rows.reshape(*tokens.shape[:-1], -1) + weights(f"{name}.bias")


def _norm(tokens: Float32s, weights: WeightLoader, name: str) -> Float32s:
    spread = np.sqrt(tokens.var(-1, keepdims=True) + _EPSILON)
    standard = (tokens - tokens.mean(-1, keepdims=True)) / spread
    return standard * weights(f"{name}.weight") + weights(f"{name}.bias")


def _gelu(values: Float32s) -> Float32s:
    return 0.5 * values * (1 + np.tanh(0.7978846 * values * (1 + 0.044715 * values * values)))
