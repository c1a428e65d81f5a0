"""The 8-bit products, on planted layers."""

import numpy as np
import pytest
import torch

from stylekit.vision import int8_kernels as kernels
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.int8 import Int8Linear, round_weights

pytestmark = pytest.mark.skipif(
    choose_hardware("cpu").dtype != torch.int8, reason="this processor runs the nets in fp32"
)


def layer(width):
    weight = torch.randn(96, width, generator=torch.Generator().manual_seed(width))
    statistics = torch.stack([torch.zeros(width), weight.abs().amax(0)])  # which rescales nothing
    return weight, Int8Linear((weight, torch.zeros(96)), statistics)


@pytest.mark.parametrize("tokens", [1, 160])
@pytest.mark.parametrize("width", [384, 3072])
def test_products_are_exact_for_the_largest_inputs(width, tokens):
    weight, linear = layer(width)
    kernels.mix((mixed := weight / kernels.MIXING_GAIN).numpy())
    rounded, scales = round_weights(mixed)
    inputs = np.random.default_rng(0).choice(np.uint8([1, 255]), (tokens, width))
    exact = (inputs.astype(int) - kernels.ZERO_POINT) @ rounded.numpy().T.astype(int)
    product = linear.multiply((inputs, np.ones(tokens, np.float32)))
    np.testing.assert_allclose(product / scales.numpy(), exact, atol=0.5)


def test_a_peak_in_a_token_does_not_drown_its_other_channels():
    weight, linear = layer(768)
    inputs = np.random.default_rng(0).normal(size=(20, 768)).astype(np.float32)
    inputs[np.arange(20), np.arange(20) * 7] = 60
    exact = inputs @ weight.numpy().T
    error = linear(linear.quantise(inputs)) - exact
    assert np.linalg.norm(error) < 0.02 * np.linalg.norm(exact)
