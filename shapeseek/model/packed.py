"""Frozen linear layers for x86 CPUs, whose weights are laid out for oneDNN once and not on every call."""

import torch

MIDDLE, LOW = 128, 32
"""Which of the 256 levels stands for zero. The low one suits a GELU's output, which is seldom negative."""


class Bf16Linear:
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor) -> None:
        self.packed, self.bias = torch.ops.mkldnn._reorder_linear_weight(weight, None), bias

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        return torch.ops.mkldnn._linear_pointwise(x, self.packed, self.bias, "none", [], "")


class Int8Linear:
    """Each output and each token has a scale of its own, so there is nothing to calibrate."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor, zero: int) -> None:
        self.bias, self.zero = bias, zero
        self.scales = weight.abs().amax(dim=1) / 127
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack((weight / self.scales[:, None]).round_().char(), None)

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        low, high = x.amin(dim=-1, keepdim=True), x.amax(dim=-1, keepdim=True)
        steps = torch.maximum(high / (255 - self.zero), -low / self.zero).clamp_(min=1e-12)
        levels = torch.addcdiv(torch.tensor(self.zero + 0.5), x, steps).byte()
        products = torch.ops.onednn.qlinear_pointwise(
            qx=levels,
            x_scale=1.0,
            x_zero_point=self.zero,
            qw=self.packed,
            w_scale=self.scales,
            w_zero_point=self.zeros,
            bias=None,
            output_scale=1.0,
            output_zero_point=0,
            output_dtype=torch.float32,
            post_op_name="none",
            post_op_args=[],
            post_op_algorithm="",
        )
        return torch.addcmul(self.bias, products, steps)
