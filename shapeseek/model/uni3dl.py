"""The whole model, and its weights on disk."""

import json
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import nn

from shapeseek.errors import ModelUnavailableError
from shapeseek.model.captioner import Captioner, Vocabulary
from shapeseek.model.config import PRESETS, Preset
from shapeseek.model.fusion import Calibration, Gate
from shapeseek.model.pose_head import PoseJudge
from shapeseek.model.prompt_stage import PromptStage
from shapeseek.model.stream import Stream3D
from shapeseek.model.view_adapter import ViewAdapter


class Uni3DL(nn.Module):
    """Everything that is trained. The frozen encoders stand beside it."""

    def __init__(self, preset: Preset, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.preset = preset
        self.stream = Stream3D(PRESETS[preset])
        self.view_adapter = ViewAdapter()
        self.pose_judge = PoseJudge()
        self.gate = Gate()
        self.calibration = Calibration()
        self.captioner = Captioner(vocabulary)
        self.prompt_stage = PromptStage()

    def save(self, path: Path) -> None:
        tensors = {
            name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
            for name, tensor in self.state_dict().items()
        }
        partial = path.with_suffix(".partial")
        save_file(
            tensors,
            partial,
            {"preset": self.preset, "vocabulary": json.dumps(asdict(self.captioner.vocabulary))},
        )
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Uni3DL":
        """Strictly: a missing or misshapen tensor is an error, never a random weight."""
        try:
            file = safe_open(path, "pt")
            metadata = file.metadata()
            words = {kind: tuple(nouns) for kind, nouns in json.loads(metadata["vocabulary"]).items()}
            with torch.random.fork_rng(devices=[]):
                model = cls(metadata["preset"], Vocabulary(**words))
            model.load_state_dict({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
        except (SafetensorError, KeyError, TypeError, RuntimeError) as error:
            raise ModelUnavailableError(
                f"{path} is damaged, or does not hold weights for this release."
            ) from error
        return model.eval().requires_grad_(False)
