"""Finding a set of weights. Nothing here imports torch."""

import hashlib
import re
from pathlib import Path

from shapeseek.errors import ModelUnavailableError

FILE = "model.safetensors"
SHIPPED = Path(__file__).with_name("compact")


def find_weights(name: str | Path | None = None) -> Path:
    """The weights file in a folder or a hub repository; by default the shipped one."""
    folder = SHIPPED if name is None else Path(name).expanduser()
    if (folder / FILE).is_file():
        return folder / FILE
    if not folder.exists() and re.fullmatch(r"\w[\w.-]*/[\w.-]+", str(name)):
        from shapeseek.model.download import hub_file

        return hub_file(str(name), FILE)
    raise ModelUnavailableError(
        f"There is no {FILE} in {folder}. Name the folder that `shapeseek train` wrote."
    )


def fingerprint(weights: Path) -> str:
    with weights.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
