import numpy as np
import pytest
import torch
import torch.nn.functional as F
from hypothesis import given, settings
from hypothesis import strategies as st

from shapeseek.model.level import Level, kernel_lines, search_neighbours
from shapeseek.model.sparse import Conv, DownConv, UpConv

SIDE = 10


def level_of(coordinates):
    """From rows of sample, x, y, z."""
    return Level.of(torch.tensor(coordinates[:, 1:]), torch.tensor(coordinates[:, 0]).long())[0]


def random_level(seed, fullness):
    occupied = np.random.default_rng(seed).random((2, SIDE, SIDE, SIDE)) < fullness
    return level_of(np.argwhere(occupied) - np.array([0, 4, 4, 4]))


def in_order(coordinates):
    return np.lexsort(coordinates[:, [1, 2, 3, 0]].T)


def densify(features, level, side):
    dense = features.new_zeros(2, side, side, side, features.shape[1])
    x, y, z = (level.cells + 4 * side // SIDE).T
    dense[level.samples, z, y, x] = features
    return dense.movedim(-1, 1)


def sparsify(dense, level):
    x, y, z = (level.cells + 4 * dense.shape[-1] // SIDE).T
    return dense.movedim(1, -1)[level.samples, z, y, x]


def dense_twin(layer, x, fine):
    size = round(len(layer.kernel) ** (1 / 3))
    kernel = layer.kernel.unflatten(0, (size, size, size))
    if isinstance(layer, UpConv):
        dense = densify(x, fine.coarser, SIDE // 2)
        return sparsify(F.conv_transpose3d(dense, kernel.permute(3, 4, 0, 1, 2), stride=2), fine)
    dense, kernel = densify(x, fine, SIDE), kernel.permute(4, 3, 0, 1, 2)
    if isinstance(layer, DownConv):
        return sparsify(F.conv3d(dense, kernel, stride=2), fine.coarser)
    return sparsify(F.conv3d(dense, kernel, padding=size // 2), fine)


@pytest.mark.parametrize(
    "make", [lambda: Conv(3, 4, 3), lambda: Conv(3, 2, 5), lambda: DownConv(3, 4), lambda: UpConv(3, 4)]
)
@settings(max_examples=10, deadline=None, derandomize=True)
@given(seed=st.integers(0, 2**31), fullness=st.floats(0.01, 0.9))
def test_values_and_gradients_equal_dense_convolution(make, seed, fullness):
    torch.manual_seed(seed)
    fine, layer = random_level(seed, fullness), make().double()
    rows = len(fine.coarser if isinstance(layer, UpConv) else fine)
    x = torch.randn(rows, 3, dtype=torch.float64, requires_grad=True)

    ours, theirs = layer(x, fine), dense_twin(layer, x, fine)
    upstream = torch.randn_like(ours)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(y, (x, layer.kernel), upstream) for y in (ours, theirs)))


@pytest.mark.parametrize("size", [3, 5])
def test_a_gpus_way_of_finding_neighbours_equals_a_cpus(size):
    level = random_level(0, 0.3)
    assert search_neighbours(level.keys, torch.tensor(kernel_lines(size))).equal(level.neighbours(size))


def test_a_chain_of_layers_equals_minkowski_engine(outside_data):
    reference = np.load(outside_data / "minkowski" / "layers.npz")

    def features(name):
        return torch.from_numpy(reference[f"{name}.features"][in_order(reference[f"{name}.coords"])])

    fine = level_of(reference["input.coords"])
    x, coarse = features("input"), fine.coarser
    for name, layer, level in [
        ("stem_k5", Conv(3, 4, 5), fine),
        ("down_k2s2", DownConv(4, 5), fine),
        ("conv_k3", Conv(5, 6, 3), coarse),
        ("conv_k1", Conv(6, 5, 1), coarse),
        ("up_k2s2", UpConv(5, 4), fine),
    ]:
        layer.load_state_dict({"kernel": torch.from_numpy(reference[f"{name}.kernel"])})
        x = layer(x, level)
        torch.testing.assert_close(x, features(name), atol=1e-5, rtol=1e-5)
