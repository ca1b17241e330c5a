import torch
import torch.nn.functional as F

from shapeseek.model.pose_head import PoseJudge
from shapeseek.training.judging import fit_pose_judge


def test_the_judge_learns_what_upright_views_have_in_common():
    torch.manual_seed(0)
    views = torch.randn(600, 3, 768)
    views[:, 0, :20] += 1.5
    views, judge = F.normalize(views, dim=-1), PoseJudge()
    fit_pose_judge(judge, views[:500], 100)
    assert (judge(views[500:]).argmax(dim=1) == 0).float().mean() > 0.9
