"""The point encoder: a sparse residual U-Net, named as Res16UNet is so that its checkpoints load."""

from pathlib import Path
from pickle import UnpicklingError

import torch
from torch import nn

from shapeseek.errors import ModelUnavailableError
from shapeseek.model.config import UNetConfig
from shapeseek.model.level import Level
from shapeseek.model.sparse import Conv, DownConv, Norm, UpConv

STAGES = 4


class Chain(nn.ModuleList):
    """Modules that run one after the other on the same level."""

    def forward(self, x: torch.Tensor, level: Level) -> torch.Tensor:
        for module in self:
            x = module(x, level)
        return x


class ResidualBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int, shape_norms: bool) -> None:
        super().__init__()
        self.conv1, self.norm1 = Conv(inputs, outputs, 3), Norm(outputs, shape_norms)
        self.conv2, self.norm2 = Conv(outputs, outputs, 3), Norm(outputs, shape_norms)
        self.downsample = Chain(
            [Conv(inputs, outputs, 1), Norm(outputs, shape_norms)] if inputs != outputs else []
        )

    def forward(self, x: torch.Tensor, level: Level) -> torch.Tensor:
        inner = self.norm1(self.conv1(x, level), level).relu_()
        return (self.norm2(self.conv2(inner, level), level) + self.downsample(x, level)).relu_()


class PointEncoder(nn.Module):
    def __init__(self, config: UNetConfig) -> None:
        super().__init__()
        self.inputs = config.inputs
        self.conv0p1s1 = Conv(config.inputs, config.stem, config.stem_kernel)
        self.bn0 = Norm(config.stem, config.shape_norms)
        self.stages: list[tuple[nn.Module, nn.Module, nn.Module]] = []

        widths = [config.stem]
        for stage, (planes, blocks) in enumerate(zip(config.planes, config.blocks, strict=True)):
            resample: nn.Module
            if stage < STAGES:
                names = f"conv{stage + 1}p{2**stage}s2", f"bn{stage + 1}"
                resample, resampled, skipped = DownConv(widths[-1], widths[-1]), widths[-1], 0
            else:
                names = f"convtr{stage}p{2 ** (2 * STAGES - stage)}s2", f"bntr{stage}"
                resample, resampled = UpConv(widths[-1], planes), planes
                skipped = widths[2 * STAGES - 1 - stage]
            sizes = [resampled + skipped, *[planes] * blocks]
            chain = Chain(ResidualBlock(inputs, planes, config.shape_norms) for inputs in sizes[:-1])
            self.stages.append((resample, Norm(resampled, config.shape_norms), chain))
            for name, module in zip((*names, f"block{stage + 1}"), self.stages[-1], strict=True):
                self.add_module(name, module)
            widths.append(sizes[-1])
        self.widths = widths[STAGES:]
        """Channels of each output level, coarsest first."""

    def forward(self, features: torch.Tensor, finest: Level, outputs: int = STAGES + 1) -> list[torch.Tensor]:
        """(V, C) voxel features -> the features of the `outputs` coarsest levels, coarsest first."""
        level, x = finest, features[:, : self.inputs]
        if torch.is_autocast_enabled(x.device.type):  # the sparse convolutions follow their input's type
            x = x.to(torch.get_autocast_dtype(x.device.type))
        x = self.bn0(self.conv0p1s1(x, level), level).relu_()
        skips = []
        for down, norm, blocks in self.stages[:STAGES]:
            skips.append((x, level))
            x, level = down(x, level), level.coarser
            x = blocks(norm(x, level).relu_(), level)
        pyramid = [x]
        for up, norm, blocks in self.stages[STAGES : STAGES + outputs - 1]:
            skip, level = skips.pop()
            x = blocks(torch.cat([norm(up(x, level), level).relu_(), skip], dim=1), level)
            pyramid.append(x)
        return pyramid


def load_mask3d_backbone(encoder: PointEncoder, checkpoint: Path) -> None:
    """Load a Mask3D checkpoint's U-Net strictly. Its last layer, a classifier, has no use here."""
    prefix = "model.backbone."
    try:
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)["state_dict"]
        wanted = (name for name in saved if name.startswith(prefix) and prefix + "final." not in name)
        encoder.load_state_dict({name.removeprefix(prefix): saved[name] for name in wanted}, strict=True)
    except (OSError, KeyError, RuntimeError, UnpicklingError) as error:
        raise ModelUnavailableError(
            f"{checkpoint} is not a Mask3D checkpoint of plain tensors that fits the `paper` preset's U-Net."
        ) from error
