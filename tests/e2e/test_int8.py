"""The 8-bit products, on planted layers."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from stylekit.vision import int8
from stylekit.vision import int8_kernels as kernels
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.int8 import Int8Linear, round_weights
from tests.support import CHECKOUT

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


# What LLVM reports of a Haswell in such a virtual machine. A newer processor's VAES would turn AVX2
# back on, and hide the fault.
AS_NOCONA = """
from llvmlite import binding
features = binding.get_host_cpu_features()
features.update(vaes=False, vpclmulqdq=False, sha512=False, sm3=False, sm4=False)
binding.get_host_cpu_name, binding.get_host_cpu_features = lambda: "nocona", lambda: features
"""
MULTIPLY = """
import numpy as np, torch
from stylekit.vision import int8
int8.kernels.mix = lambda rows: None  # which takes seconds to compile for another processor
weight = torch.randn(96, 384, generator=torch.Generator().manual_seed(0))
statistics = torch.stack([torch.zeros(384), weight.abs().amax(0)])
linear = int8.Int8Linear((weight, torch.zeros(96)), statistics)
rounded, scales = int8.round_weights(weight / int8.kernels.MIXING_GAIN)
x = np.random.default_rng(0).integers(-40, 40, (5, 384))
product = linear.product((x + int8.kernels.ZERO_POINT).astype(np.uint8))
np.testing.assert_allclose(product / scales.numpy(), x @ rounded.numpy().T, atol=0.5)
"""


@pytest.mark.parametrize(
    ("prelude", "variables"),
    [
        (AS_NOCONA, {}),
        ("", {"NUMBA_CPU_NAME": "generic"}),
        ("", {"NUMBA_CPU_FEATURES": "+avx,-avx2"}),
    ],
    ids=["nocona", "generic", "features"],
)
def test_products_are_exact_where_numba_may_not_use_avx2(prelude, variables, tmp_path):
    held_back = {"ONEDNN_MAX_CPU_ISA": "AVX2", "NUMBA_CACHE_DIR": str(tmp_path)}
    result = subprocess.run(
        [sys.executable, "-c", prelude + MULTIPLY],
        env=os.environ | held_back | variables,
        cwd=CHECKOUT,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
