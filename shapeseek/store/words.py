"""Finding files by the words of their names, folders, tags and descriptions, in plain SQL."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import PurePath

from sqlalchemy import Connection, Double, Select, bindparam, delete, func, insert, select, union_all

from shapeseek.store.batches import batched
from shapeseek.store.catalogue import texts_by_file
from shapeseek.store.filters import ITEMS, Filter, checked
from shapeseek.store.schema import descriptions, files, tags, words

# What a word adds to an item's score, shared between the words of the query.
_IN_NAME_OR_TAG, _IN_DESCRIPTION, _IN_FOLDER = 0.2, 0.15, 0.08
# These beat any difference in similarity, so that an exact name always comes first.
_EXACT_STEM, _EXACT_NAME = 2.0, 4.0

_MOST_QUERY_WORDS = 24
_MOST_FILES_PER_WORD = 1000
_LONGEST_WORD, _LONGEST_NAME = 40, 255

_STOP_WORD = re.compile("an|and|at|by|for|from|in|is|it|of|on|or|the|to|with")
_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Chinese characters
_WORD = re.compile(rf"([{_UNSPACED}]+)|([^\W\d_{_UNSPACED}]{{2,}})|(\d{{3,}})")


def split_words(text: str) -> list[str]:
    """`SM_OfficeChairs_02` gives sm, office and chair. Short numbers and lone letters mean nothing."""
    letters = unicodedata.normalize("NFKD", _CAMEL_JOINT.sub(" ", text).casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    found = []
    for unspaced, word, number in _WORD.findall(plain):
        if unspaced:
            found += [unspaced[start : start + 2] for start in range(max(1, len(unspaced) - 1))]
        elif not _STOP_WORD.fullmatch(word):
            found.append(_singular(word or number)[:_LONGEST_WORD])
    return list(dict.fromkeys(found))


def _singular(word: str) -> str:
    """Crude, but names and queries go through it alike."""
    return re.sub(r"(?<=ch|sh|ss|.x)es$|(?<=..[^s])s$", "", re.sub(r"(?<=..)ies$", "y", word))


def _exact(name: str) -> str:
    """The entry for a whole name, whatever its letter case and separators."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "=" + re.sub(r"[\s_.\-]+", " ", folded).strip()[:_LONGEST_NAME]


def _entries(
    path: str, root: str, own_tags: Iterable[str], own_descriptions: Iterable[str]
) -> dict[str, float]:
    file = PurePath(path)
    folders = file.parts[len(PurePath(root).parts) - 1 : -1]
    weighted = (  # from the weakest to the strongest, so that a word keeps its best weight
        (_IN_FOLDER, folders),
        (_IN_DESCRIPTION, own_descriptions),
        (_IN_NAME_OR_TAG, [file.stem, *own_tags]),
    )
    entries = {word: weight for weight, texts in weighted for word in split_words(" ".join(texts))}
    return entries | {_exact(file.stem): _EXACT_STEM, _exact(file.name): _EXACT_NAME}


def refresh(connection: Connection, file_ids: Iterable[int]) -> None:
    """Call after a change to these files' paths, tags or descriptions."""
    for ids in batched(file_ids):
        tags_of = texts_by_file(connection, tags.c.tag, ids)
        descriptions_of = texts_by_file(connection, descriptions.c.text, ids)
        named = connection.execute(select(files.c.id, files.c.path, files.c.root).where(files.c.id.in_(ids)))
        rows = [
            {"word": word, "file_id": file_id, "weight": weight}
            for file_id, path, root in named
            for word, weight in _entries(path, root, tags_of[file_id], descriptions_of[file_id]).items()
        ]
        connection.execute(delete(words).where(words.c.file_id.in_(ids)))
        connection.execute(insert(words), rows)


_MATCHES = select(words).where(
    words.c.word.in_(bindparam("words", expanding=True)),
    words.c.file_id.in_(bindparam("ids", expanding=True)),
)


@cache
def _most_gaining(entries: int) -> Select:
    """File ids, by what they gain from so many entries, of which the first is a whole name."""
    postings = [
        select(words.c.file_id, (words.c.weight * bindparam(f"share{n}", type_=Double)).label("gain"))
        .where(words.c.word == bindparam(f"word{n}"))
        .limit(bindparam("files_per_word") if n else None)
        .subquery()
        for n in range(entries)
    ]
    gains = union_all(*map(select, postings)).subquery()
    matching = select(files.c.id).select_from(gains.join(ITEMS, files.c.id == gains.c.file_id))
    best_first = matching.group_by(files.c.id).order_by(func.sum(gains.c.gain).desc(), files.c.id)
    return best_first.limit(bindparam("count"))


class WordQuery:
    """What the words of a query add to the scores of files."""

    def __init__(self, text: str) -> None:
        own_words = split_words(text)[:_MOST_QUERY_WORDS]
        self._shares = {_exact(text): 1.0} | {word: 1 / len(own_words) for word in own_words}

    def best_files(self, connection: Connection, where: Filter, count: int) -> Sequence[int]:
        """The ids of the files that gain most.

        A very common word is followed only so far: among its files, similarity decides anyway.
        """
        values: dict[str, object] = {"count": count, "files_per_word": max(count, _MOST_FILES_PER_WORD)}
        for n, (word, share) in enumerate(self._shares.items()):
            values |= {f"word{n}": word, f"share{n}": share}
        return connection.scalars(checked(_most_gaining(len(self._shares)), where), values).all()

    def gains(self, connection: Connection, file_ids: Collection[int]) -> dict[int, float]:
        gains = dict.fromkeys(file_ids, 0.0)
        for ids in batched(file_ids):
            matches = connection.execute(_MATCHES, {"words": list(self._shares), "ids": ids})
            for word, file_id, weight in matches.all():
                gains[file_id] += weight * self._shares[word]
        return gains
