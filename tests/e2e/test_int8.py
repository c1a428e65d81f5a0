"""The 8-bit products, on planted layers."""

import numpy as np
import pytest
import torch

from stylekit.vision import int8
from stylekit.vision import int8_kernels as kernels
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.int8 import Int8Linear, round_weights

pytestmark = pytest.mark.skipif(
    choose_hardware("cpu").dtype != torch.int8, reason="this processor runs the nets in fp32"
)


def layer(width, peak=0):
    weight = torch.randn(96, width, generator=torch.Generator().manual_seed(width))
    weight[::3, 5] += peak  # which mixing turns into channels of one size
    weight[1::3, 5:13] += peak
    statistics = torch.stack([torch.zeros(width), weight.abs().amax(0)])  # which rescales nothing
    return weight, Int8Linear((weight, torch.zeros(96)), statistics)


@pytest.mark.parametrize("has_vnni", [False, True])
@pytest.mark.parametrize("tokens", [1, 158])
@pytest.mark.parametrize("width", [384, 3072])
def test_products_are_exact_for_the_worst_inputs(width, tokens, has_vnni, monkeypatch):
    monkeypatch.setattr(int8, "_HAS_VNNI", has_vnni)
    weight, linear = layer(width, peak=300)
    # A token that is a row of the weights makes every product of that row positive.
    inputs = np.resize(weight.numpy(), (tokens, width))
    kernels.mix((mixed := weight / kernels.MIXING_GAIN).numpy())
    rounded, scales = round_weights(mixed)
    quantised = linear.quantise(inputs)
    exact = (quantised[0].astype(int) - kernels.ZERO_POINT) @ rounded.numpy().T.astype(int)
    np.testing.assert_allclose(linear.multiply(quantised) / scales.numpy(), exact, atol=0.5)


def test_a_peak_in_a_token_does_not_drown_its_other_channels():
    weight, linear = layer(768)
    inputs = np.random.default_rng(0).normal(size=(20, 768)).astype(np.float32)
    inputs[np.arange(20), np.arange(20) * 7] = 60
    exact = inputs @ weight.numpy().T
    error = linear(linear.quantise(inputs)) - exact
    assert np.linalg.norm(error) < 0.02 * np.linalg.norm(exact)
