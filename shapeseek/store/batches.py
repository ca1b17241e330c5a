"""Long sequences in pieces."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

SQL_PARAMETERS = 10_000
"""How many values go into one `IN (...)`: well under every database's limit."""


def batched(values: Iterable[T], size: int = SQL_PARAMETERS) -> Iterator[list[T]]:
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch
