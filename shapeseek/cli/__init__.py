"""The command line: parse, call `Library`, show. Importing it is cheap, so that `--help` is quick."""

from shapeseek.cli.app import main

__all__ = ["main"]
