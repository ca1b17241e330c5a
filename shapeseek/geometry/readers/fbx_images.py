"""The images inside an FBX, which assimp-py does not pass on. They are found by their records' names."""

import base64
import re
from pathlib import PureWindowsPath


def embedded_images(content: bytes) -> dict[str, bytes]:
    """Each image under its file name, and under `*0`, `*1` and so on, as assimp may call it."""
    is_binary = content.startswith(b"Kaydara FBX Binary")
    videos = content.split(b"\x05VideoL") if is_binary else re.split(rb"\n\s*Video: ", content)
    found = [(_binary_video if is_binary else _text_video)(video) for video in videos[1:]]
    named = [(PureWindowsPath(path.decode(errors="replace")).name, image) for path, image in found if image]
    return dict(named) | {f"*{number}": image for number, (_, image) in enumerate(named)}


def _binary_video(record: bytes) -> tuple[bytes, bytes]:
    def sized_value(label: bytes) -> bytes:
        rest = record.partition(label)[2]
        return rest[4 : 4 + int.from_bytes(rest[:4], "little")]

    return sized_value(b"\x10RelativeFilenameS"), sized_value(b"\x07ContentR")


def _text_video(record: bytes) -> tuple[bytes, bytes]:
    path = re.search(rb'RelativeFilename: *"([^"]*)"', record)
    pieces = re.search(rb'Content: *((?:,?\s*"[^"]*")+)', record)
    if not path or not pieces:
        return b"", b""
    return path[1], b"".join(map(base64.b64decode, pieces[1].split(b",")))
