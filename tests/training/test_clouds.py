"""What augmentation says about a cloud is true of it."""

import pytest
import torch

from shapeseek.geometry.pose import DIRECTIONS
from shapeseek.training.clouds import scanned, spun, toppled


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_spinning_keeps_heights_and_gives_all_eight_square_poses():
    clouds = spun(torch.tensor([[[2.0, 1, 3]]]).expand(64, -1, -1), torch.zeros(64, dtype=torch.bool))
    assert len(clouds.round().unique(dim=0)) == 8 and (clouds[..., 2] == 3).all()


def test_toppling_says_where_the_top_went():
    chosen = torch.arange(64) > 8
    clouds, ups = toppled(torch.tensor([[[0.0, 0, 1]]]).expand(64, -1, -1), chosen)
    assert clouds[:, 0].equal(torch.tensor(DIRECTIONS).float()[ups])
    assert len(ups[chosen].unique()) == 6 and (ups[~chosen] == 2).all()


def test_a_scan_has_points_of_the_surface_and_now_and_then_misses_its_underside():
    ball = torch.nn.functional.normalize(torch.randn(100, 6000, 3), dim=-1) / 2
    clouds = scanned(ball, 2000)
    assert (clouds.norm(dim=-1) - 0.5).abs().mean() < 0.01
    assert 5 < (clouds[..., 2].mean(dim=1) > 0.03).sum() < 30
