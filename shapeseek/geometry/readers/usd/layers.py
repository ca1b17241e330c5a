"""Opening a stage without letting USD look for files, which it would do anywhere on the machine."""

import posixpath
from pathlib import Path

import numpy as np
from pxr import Sdf, Usd, UsdUtils

from shapeseek.geometry.readers.source import Source

_LAYER_SUFFIXES = (".usd", ".usda", ".usdc", ".usdz")


class Layers:
    """Copies layers into a private folder, and rewrites every asset path to a copy or to a token."""

    def __init__(self, source: Source, folder: str) -> None:
        self._folder = Path(folder)
        self._copies: dict[tuple[Source, str], str] = {}
        self._assets: dict[str, tuple[Source, str, str]] = {}
        self._open_layers: list[Sdf.Layer] = []  # the rewritten paths live only as long as these do
        path = f"{source.folder}/{source.stem}{source.suffix}"
        self.stage = Usd.Stage.Open(self._copy(source, path, source.read()))

    def texture(self, token: str) -> np.ndarray | None:
        if token not in self._assets:
            return None
        source, reference, folder = self._assets[token]
        return source.texture(reference.replace("<UDIM>", "1001"), folder)

    def _copy(self, source: Source, path: str, content: bytes) -> str:
        if content.startswith(b"PK"):
            package, source = source.unpack(content)
            first = next(member for member in package.members if member.lower().endswith(_LAYER_SUFFIXES))
            path, content = f"/{first}", package.read(first)
        if (source, path) not in self._copies:
            copy = self._folder / f"{len(self._copies)}.usd"
            copy.write_bytes(content)
            self._copies[source, path] = str(copy)
            layer = Sdf.Layer.FindOrOpen(str(copy))
            self._open_layers.append(layer)
            folder = posixpath.dirname(path)
            UsdUtils.ModifyAssetPaths(layer, lambda asset: self._redirect(source, asset, folder))
        return self._copies[source, path]

    def _redirect(self, source: Source, reference: str, folder: str) -> str:
        if not reference.lower().endswith(_LAYER_SUFFIXES):
            token = f"./asset-{len(self._assets)}"
            self._assets[token] = source, reference, folder
            return token if reference else ""
        if found := source.side_file(reference, folder):
            return self._copy(source, *found)
        source.warn(f"The layer {reference} is missing or outside the root. Put it beside the model.")
        return ""
