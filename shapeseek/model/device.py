"""Where the model runs, and in which precision."""

import os
from dataclasses import dataclass

import torch

from shapeseek.errors import ModelUnavailableError


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    dtype: torch.dtype
    int8: bool = False
    """Whether the image tower multiplies in 8 bits."""

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)


def choose_runtime(device: str = "auto") -> Runtime:
    """`device` is "auto", "cpu", "cuda" or "cuda:N". bf16 is used where the hardware has it, or else int8."""
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cpu":
        # Sparse layers have a new size every time, and keeping a kernel for each would take a gigabyte.
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
        os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
        # The capability follows ATEN_CPU_CAPABILITY, so an older CPU can be tried on a newer one.
        capability = torch.backends.cpu.get_cpu_capability()
        has_bf16 = capability == "AVX512" and torch.cpu._is_avx512_bf16_supported()
        if capability.startswith("AVX") and not has_bf16:
            return Runtime(torch.device(device), torch.float32, int8=True)
    elif device.startswith("cuda") and torch.cuda.is_available():
        has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        raise ModelUnavailableError(f"The device {device!r} is not available here. Use auto or cpu.")
    return Runtime(torch.device(device), torch.bfloat16 if has_bf16 else torch.float32)
