"""Errors whose message is a sentence for the user."""


class ShapeseekError(Exception):
    """A problem that the user can fix. The message says what it is."""


class UnreadableFileError(ShapeseekError):
    """A file that cannot be turned into geometry."""


class ModelUnavailableError(ShapeseekError):
    """The weights or the frozen encoder cannot be loaded, so no file can be analysed."""
