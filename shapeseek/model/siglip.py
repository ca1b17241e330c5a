"""SigLIP 2's two frozen towers, run straight from the checkpoint that open_clip publishes.

Each tower reads only its own tensors from the memory-mapped file, which is what lets a cold search
start quickly. A test holds the outputs to open_clip's.
"""

import string
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from safetensors import safe_open
from tokenizers import Tokenizer

from shapeseek.model.device import Runtime
from shapeseek.model.packed import LOW, MIDDLE, Bf16Linear, Int8Linear
from shapeseek.model.view_adapter import LAYERS, WIDTH, ViewAdapter

HEADS = 12
PATCH, CONTEXT = 16, 64
PAD, END = 0, 1
LONGEST_TEXT = 2000  # characters: far more than fit in the context

_NO_PUNCTUATION = str.maketrans("_", " ", string.punctuation.replace("_", ""))


class _Tower:
    prefix: str
    block: str
    block_parts: tuple[str, str, str, str, str, str]
    """The checkpoint's names for: norm, qkv, attention output, norm, MLP in, MLP out."""

    def __init__(self, checkpoint: Path, runtime: Runtime) -> None:
        self.runtime = runtime
        self.file = safe_open(checkpoint, "pt")
        names = [name for name in self.file.keys() if name.startswith(self.prefix)]  # noqa: SIM118
        self.tensors = {
            name.removeprefix(self.prefix): self.file.get_tensor(name).to(runtime.device, runtime.dtype)
            for name in names
            if "token_embedding" not in name
        }

    def parameters(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self.tensors[name + "weight"], self.tensors[name + "bias"]

    def linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return F.linear(x.to(self.runtime.dtype), *self.parameters(name))

    def norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = self.parameters(name)
        return F.layer_norm(x, (WIDTH,), weight.to(x.dtype), bias.to(x.dtype), eps=1e-6)

    def mlp(self, x: torch.Tensor, expand: str, shrink: str) -> torch.Tensor:
        return self.linear(F.gelu(self.linear(x, expand)), shrink)

    def transform(self, x: torch.Tensor, adapter: ViewAdapter | None = None) -> torch.Tensor:
        """(B, T, 768) -> (B, T, 768). The first layer's sums keep the precision that `x` comes in."""
        for layer in range(LAYERS):
            norm1, qkv, out, norm2, expand, shrink = (f"{self.block}.{layer}.{p}" for p in self.block_parts)
            x = x + self.linear(_attend(*self.linear(self.norm(x, norm1), qkv).chunk(3, dim=-1)), out)
            normed = self.norm(x, norm2)
            x = x + self.mlp(normed, expand, shrink)
            if adapter:
                x = x + adapter(normed, layer)
            x = x.to(self.runtime.dtype)
        return x


class ImageTower(_Tower):
    prefix, block = "visual.trunk.", "blocks"
    block_parts = ("norm1.", "attn.qkv.", "attn.proj.", "norm2.", "mlp.fc1.", "mlp.fc2.")

    def __init__(self, checkpoint: Path, runtime: Runtime) -> None:
        super().__init__(checkpoint, runtime)
        # A render's flat patches give large terms that nearly cancel, so the tower starts in fp32.
        self.patch_weight, self.patch_bias, self.positions = (
            self.file.get_tensor(self.prefix + name).to(runtime.device)
            for name in ("patch_embed.proj.weight", "patch_embed.proj.bias", "pos_embed")
        )
        self.packed = dict(self._packed_layers())

    def _packed_layers(self) -> Iterator[tuple[str, Bf16Linear | Int8Linear]]:
        _, qkv, out, _, expand, shrink = self.block_parts
        for layer, part in product(range(1, LAYERS), (qkv, out, expand, shrink)):
            name = f"{self.block}.{layer}.{part}"
            if self.runtime.int8:
                yield name, Int8Linear(*self.parameters(name), zero=LOW if part == shrink else MIDDLE)
            elif self.runtime.device.type == "cpu" and self.runtime.dtype == torch.bfloat16:
                yield name, Bf16Linear(*self.parameters(name))

    def linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        if name in self.packed and not x.requires_grad:
            return self.packed[name](x)
        return super().linear(x, name)

    def __call__(self, images: np.ndarray, adapter: ViewAdapter | None = None) -> torch.Tensor:
        """(B, 224, 224, 3) uint8 -> (B, 768), of unit length."""
        pixels = torch.tensor(images, device=self.runtime.device) / 127.5 - 1
        patches = pixels.unfold(1, PATCH, PATCH).unfold(2, PATCH, PATCH).flatten(3).flatten(1, 2)
        x = F.linear(patches, self.patch_weight.flatten(1), self.patch_bias) + self.positions
        x = self.norm(self.transform(x, adapter), "norm.")
        probe = self.linear(self.tensors["attn_pool.latent"], "attn_pool.q.").expand(len(x), -1, -1)
        x = self.linear(_attend(probe, *self.linear(x, "attn_pool.kv.").chunk(2, dim=-1)), "attn_pool.proj.")
        x = x + self.mlp(self.norm(x, "attn_pool.norm."), "attn_pool.mlp.fc1.", "attn_pool.mlp.fc2.")
        return F.normalize(x[:, 0].float(), dim=-1)


class TextTower(_Tower):
    prefix, block = "text.", "transformer.resblocks"
    block_parts = ("ln_1.", "attn.in_proj_", "attn.out_proj.", "ln_2.", "mlp.c_fc.", "mlp.c_proj.")

    def __init__(self, checkpoint: Path, tokenizer: Path, runtime: Runtime) -> None:
        super().__init__(checkpoint, runtime)
        self.token_table = self.file.get_tensor("text.token_embedding.weight")  # 750 MB, left on disk
        self.tokenizer = Tokenizer.from_file(str(tokenizer)).compile()

    def tokenise(self, text: str) -> list[int]:
        cleaned = " ".join(text[:LONGEST_TEXT].translate(_NO_PUNCTUATION).lower().split())
        tokens = [token for token in self.tokenizer.encode(cleaned).ids if token not in (PAD, END)]
        return [*tokens[: CONTEXT - 1], END, *[PAD] * CONTEXT][:CONTEXT]

    def __call__(self, texts: Sequence[str]) -> torch.Tensor:
        """B texts -> (B, 768), of unit length."""
        tokens = torch.tensor([self.tokenise(text) for text in texts])
        x = self.token_table[tokens].to(self.runtime.device, self.runtime.dtype)
        x = self.transform(x + self.tensors["positional_embedding"])
        return F.normalize(self.linear(self.norm(x[:, -1], "ln_final."), "text_projection.").float(), dim=-1)


def _attend(queries: torch.Tensor, keys: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    q, k, v = (x.unflatten(-1, (HEADS, -1)).transpose(1, 2) for x in (queries, keys, values))
    return F.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2)
