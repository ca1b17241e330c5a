"""The sentences for what can go wrong in any format."""

from collections.abc import Iterator
from contextlib import contextmanager

from shapeseek.errors import ShapeseekError, UnreadableFileError


def cut_short() -> UnreadableFileError:
    return UnreadableFileError("The file is cut short of what its header says. Get a fresh copy.")


@contextmanager
def explained_failures() -> Iterator[None]:
    """Turn whatever a parser raises on a bad file into a sentence for the user."""
    try:
        yield
    except UnreadableFileError:
        raise
    except ShapeseekError as error:
        raise UnreadableFileError(str(error)) from error
    except FileNotFoundError as error:
        raise UnreadableFileError("The file does not exist. Check the path.") from error
    except PermissionError as error:
        raise UnreadableFileError("Permission to read the file was denied. Check its permissions.") from error
    except MemoryError as error:
        raise UnreadableFileError("The file does not fit in memory. Split it or thin it out.") from error
    except Exception as error:
        detail = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        raise UnreadableFileError(
            f"The file is damaged, or is not what its suffix says ({detail}). Export it again."
        ) from error
