import torch
import torch.nn.functional as F

from shapeseek.model.fusion import Calibration
from shapeseek.model.hubness import prominence

CHAIR, ROCKER, BANANA, NONSENSE = torch.eye(768)[:4]


def test_a_shape_that_fits_many_words_counts_for_less():
    typical, odd = prominence(torch.stack([CHAIR, BANANA]), torch.stack([CHAIR] * 4 + [BANANA]))
    assert 0.8 < typical < 1 < odd < 1.25


def test_a_rare_label_beats_a_common_one_that_fits_as_well_but_nonsense_does_not():
    calibration = Calibration()
    calibration.shapes.copy_(100 * F.normalize(CHAIR + 2 * BANANA, dim=0))
    rocking_chair, plain_chair = 0.4 * CHAIR + 0.35 * ROCKER, 0.4 * CHAIR
    chances, _ = calibration(
        torch.stack([rocking_chair, plain_chair]), torch.stack([CHAIR, ROCKER, NONSENSE])
    )
    assert chances.argmax(dim=1).tolist() == [1, 0]
