"""The model card's figures: `shapeseek evaluate` on one set, then again with each part turned off.

python -m benchmarks.accuracy shapes modelnet40-dev.npz --up z --vary turned --vary-limit 400
python -m benchmarks.accuracy scenes rooms/ --vary millimetres y-up offset --vary-limit 4
"""

import argparse
import hashlib
import json
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch

from shapeseek.analysis.prompts import Prompt
from shapeseek.datasets.layouts import open_scans
from shapeseek.evaluation.bench import RememberingAnalyser, open_bench
from shapeseek.evaluation.scenes import SceneOptions, evaluate_scenes
from shapeseek.evaluation.shape_sets import read_shape_set
from shapeseek.evaluation.shapes import ShapeOptions, evaluate_shapes
from shapeseek.model.device import choose_runtime
from shapeseek.model.frozen import FrozenEncoder
from shapeseek.model.prompt_stage import PromptStage
from shapeseek.model.view_adapter import ViewAdapter

STREAM_SWITCHES = ("view stream alone", "3D stream alone")
PROMPT_SWITCHES = ("prompt stage untrained", "prompt stage off")


class RememberingEncoder(FrozenEncoder):
    """The pictures are the same whichever part is off."""

    def __init__(self) -> None:
        super().__init__(choose_runtime())
        self.seen: dict[bytes, np.ndarray] = {}

    def images(self, images: Sequence[np.ndarray], adapter: ViewAdapter | None = None) -> np.ndarray:
        keys = [hashlib.sha256(image.tobytes()).digest() for image in images]
        new = {key: image for key, image in zip(keys, images, strict=True) if key not in self.seen}
        self.seen.update(zip(new, super().images(list(new.values()), adapter), strict=True))
        return np.stack([self.seen[key] for key in keys])


def switched(switch: str, analyser: RememberingAnalyser) -> ExitStack:
    model, stack, whole_prompt = analyser.engine.model, ExitStack(), analyser.prompt

    def share_of_3d(logit: float) -> None:
        trust = torch.nn.Parameter(torch.full_like(model.gate.trust, logit), requires_grad=False)
        stack.enter_context(patch.dict(model.gate._parameters, trust=trust))

    if switch == "view stream alone":
        share_of_3d(-torch.inf)
        stack.enter_context(patch("shapeseek.analysis.objects.QUERY_SHARE", 0))
    elif switch == "3D stream alone":
        share_of_3d(torch.inf)
        stack.enter_context(patch("shapeseek.analysis.objects.QUERY_SHARE", 1))
    elif switch == "prompt stage untrained":  # it then passes the fixed geometric fits through
        stack.enter_context(patch.dict(model._modules, prompt_stage=PromptStage().requires_grad_(False)))
    elif switch == "prompt stage off":
        stack.enter_context(patch.object(analyser, "prompt", lambda text: Prompt(whole_prompt(text).target)))
    return stack


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=["shapes", "scenes"])
    parser.add_argument("source", type=Path)
    parser.add_argument("--up", default="auto")
    parser.add_argument("--vary", nargs="+", default=())
    parser.add_argument("--vary-limit", type=int)
    parser.add_argument("--classes", nargs="+", default=())
    parser.add_argument("--captions", type=Path)
    given = parser.parse_args()

    common = {"up": given.up, "variations": given.vary, "vary_limit": given.vary_limit}
    if given.kind == "shapes":
        evaluate, examples, switches = evaluate_shapes, read_shape_set(given.source, None), STREAM_SWITCHES
        options = ShapeOptions(**common, classes=given.classes, captions=given.captions)
    else:
        evaluate, examples, switches = (
            evaluate_scenes,
            open_scans(given.source, "val"),
            PROMPT_SWITCHES + STREAM_SWITCHES,
        )
        options = SceneOptions(**common)

    analyser = RememberingAnalyser(encoder=RememberingEncoder())
    for switch in ("everything on", *switches):
        with switched(switch, analyser), open_bench(analyser, lambda progress: None) as bench:
            for row, figures in evaluate(bench, examples, options).figures.items():
                print(f"{switch}; {row}: {json.dumps(figures)}", flush=True)
        options = replace(options, variations=(), vary_limit=None)


if __name__ == "__main__":
    main()
