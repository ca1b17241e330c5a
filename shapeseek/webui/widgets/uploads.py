"""Uploaded 3D files, which are read from disk like any other."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from streamlit.runtime.uploaded_file_manager import UploadedFile

from shapeseek.errors import ShapeseekError
from shapeseek.geometry.readers import ARCHIVE_SUFFIXES, SUFFIXES

MODEL_SUFFIXES = sorted(SUFFIXES | ARCHIVE_SUFFIXES)
PICTURE_SUFFIXES = [".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff"]


def is_picture(upload: UploadedFile) -> bool:
    return upload.name.lower().endswith(tuple(PICTURE_SUFFIXES))


@contextmanager
def on_disk(upload: UploadedFile) -> Iterator[Path]:
    """The file, alone in a folder. With that folder as its root, it can refer to nothing else."""
    with TemporaryDirectory(prefix="shapeseek-") as folder:
        # The browser chose the name, so only its suffix is kept.
        path = Path(folder, "upload" + "".join(re.findall(r"\.\w{1,8}\Z", upload.name, re.ASCII)))
        path.write_bytes(upload.getvalue())
        try:
            yield path
        except ShapeseekError as error:
            raise ShapeseekError(str(error).replace(str(path), upload.name)) from None
