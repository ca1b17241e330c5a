"""One search of a FAISS index: which ids may answer, and how many cells to open for them."""

import math
from weakref import WeakKeyDictionary

import faiss
import numpy as np

_FEWEST_CODES_SCANNED = 100_000
_SHARE_OF_CODES_SCANNED = 1 / 10
_CODES_SCANNED_PER_RESULT = 30


class Subset:
    """The ids that pass a filter."""

    def __init__(self, ids: np.ndarray) -> None:
        self._mask = np.zeros(ids.max(initial=0) + 2, bool)  # the last entry stands for all later ids
        self._mask[ids] = True
        self._bits = np.packbits(self._mask, bitorder="little")  # the selector only points to these
        self._per_cell: WeakKeyDictionary[faiss.IndexIVF, np.ndarray] = WeakKeyDictionary()
        self.selector = faiss.IDSelectorBitmap(self._bits)

    def count_per_cell(self, index: faiss.IndexIVF) -> np.ndarray:
        if index not in self._per_cell:
            cells = (_ids_in(index, cell) for cell in range(index.nlist))
            self._per_cell[index] = np.array([self._mask.take(ids, mode="clip").sum() for ids in cells])
        return self._per_cell[index]


def nearest_ids(index: faiss.Index, query: np.ndarray, count: int, among: Subset | None) -> list[int]:
    queries = query[None].astype(np.float32)
    selector = None if among is None else among.selector
    if isinstance(index, faiss.IndexIVF):
        parameters = faiss.SearchParametersIVF(sel=selector, nprobe=_cells(index, queries, count, among))
    else:
        parameters = None if among is None else faiss.SearchParameters(sel=selector)
    ids = index.search(queries, count, params=parameters)[1][0]
    return ids[ids >= 0].tolist()


def _cells(index: faiss.IndexIVF, queries: np.ndarray, count: int, among: Subset | None) -> int:
    """How many of the nearest cells to open."""
    share = max(_SHARE_OF_CODES_SCANNED, _FEWEST_CODES_SCANNED / index.ntotal)
    fewest = _CODES_SCANNED_PER_RESULT * count
    if among is None:
        return math.ceil(index.nlist * min(1, max(share, fewest / index.ntotal)))
    # What passes a filter may all lie far from the query, so it is counted in the cells that it is in.
    nearest_first = index.quantizer.search(queries, index.nlist)[1][0]
    passing = among.count_per_cell(index)[nearest_first].cumsum()
    total = max(passing[-1], 1)
    widening = (index.ntotal / total) ** 0.2  # the best of fewer vectors are spread over more cells
    enough = min(passing[-1], max(fewest, share * widening * total))
    return int(passing.searchsorted(enough)) + 1


def _ids_in(index: faiss.IndexIVF, cell: int) -> np.ndarray:
    size = index.invlists.list_size(cell)
    return faiss.rev_swig_ptr(index.invlists.get_ids(cell), size) if size else np.zeros(0, np.int64)
