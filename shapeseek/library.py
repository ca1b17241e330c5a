"""The Python API: a method for each verb that uses a library."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from platformdirs import user_data_path

from shapeseek.analysis.analyser import Analyser
from shapeseek.analysis.prompts import Prompt
from shapeseek.analysis.results import Scene
from shapeseek.errors import ShapeseekError
from shapeseek.geometry.export import PLY_START, cut_out, ply_bytes
from shapeseek.geometry.readers import Reading, read_bytes
from shapeseek.geometry.types import Geometry, SignedAxis
from shapeseek.indexer import descriptions, staleness
from shapeseek.indexer.analysing import analyse_one, check_options
from shapeseek.indexer.naming import source_at
from shapeseek.indexer.results import ImportReport, IndexReport, Progress
from shapeseek.indexer.run import Indexer
from shapeseek.indexer.single import read_one
from shapeseek.indexer.workers import Workers
from shapeseek.search import describing, labelling, locating, output, queries, ranking, segmenting
from shapeseek.search.browsing import Browser
from shapeseek.search.queries import Picture
from shapeseek.search.results import Described, Hit, Labelled, Located, Segment
from shapeseek.store import catalogue, scenes
from shapeseek.store.columns import unpack_vectors
from shapeseek.store.database import Database
from shapeseek.store.filters import EVERYTHING, Filter, as_list
from shapeseek.store.neighbours import Indexes
from shapeseek.store.paths import AnyPath, absolute
from shapeseek.store.records import KindOption, Status, UpOption
from shapeseek.store.status import read_status


class Library(Browser):
    """A searchable collection of 3D files. Threads may share it, and may search while one indexes.

    It is the folder `path`, else `$SHAPESEEK_LIBRARY`, else one in the user's data directory. With a
    `database` URL, or `$SHAPESEEK_DATABASE`, its rows are kept there.
    The model loads when a call first needs it.
    """

    def __init__(
        self,
        path: AnyPath | None = None,
        *,
        database: str | None = None,
        weights: str | Path | None = None,
        device: str = "auto",
        analyser: Analyser | None = None,
    ) -> None:
        folder = path or os.environ.get("SHAPESEEK_LIBRARY") or user_data_path("shapeseek", False) / "library"
        self.path = Path(absolute(folder))
        super().__init__(Database(self.path, database or os.environ.get("SHAPESEEK_DATABASE") or None))

        def make_analyser() -> Analyser:
            return analyser or Analyser(weights=weights, device=device)

        self._analyser = make_analyser()
        self._indexes = Indexes(self._database)
        self._indexer = Indexer(self._database, self._indexes, self._analyser, make_analyser)
        self._workers = Workers()

    def index(
        self,
        *paths: AnyPath,
        kind: KindOption = "auto",
        up: UpOption = "auto",
        exclude: Sequence[str] = (),
        root: AnyPath | None = None,
        ray: str | None = None,
        progress: Callable[[Progress], object] = lambda progress: None,
    ) -> IndexReport:
        """Bring the library up to date with folders, archives or files.

        With no paths, it rescans all the earlier ones, each with its own options. `progress` is called
        after each batch, and an exception from it stops the run with everything so far kept.
        """
        check_options(kind, up)
        chosen = [source_at(path, kind, up, as_list(exclude), root) for path in paths]
        return self._indexer.index(chosen, ray=ray, progress=progress)

    def remove(self, *paths: AnyPath) -> int:
        """Forget files or folders, also in later rescans. Returns how many items that is."""
        return self._indexer.remove([absolute(path) for path in paths])

    def import_descriptions(self, table: AnyPath | bytes, *, replace: bool = False) -> ImportReport:
        """Add a CSV's `path` and `description` columns. With `replace`, its items lose their others."""
        embed = self._analyser.embed_texts
        report = descriptions.import_descriptions(self._database, table, embed, replace=replace)
        self._indexes.descriptions.index.maintain()
        return report

    def status(self) -> Status:
        return read_status(self._database, self._analyser.fingerprint)

    def search(
        self,
        text: str | None = None,
        *,
        image: "Picture | None" = None,
        like: AnyPath | None = None,
        object: int | None = None,
        k: int = 10,
        where: Filter = EVERYTHING,
        words: bool = True,
        up: UpOption = "auto",
        root: AnyPath | None = None,
    ) -> list[Hit]:
        """The items that best match a sentence, a picture or a 3D file, which is itself left out.

        With `object`, `like` is an indexed scene, and shapes are matched to that object of it.
        Without `words`, names, tags and imported descriptions play no part.
        """
        queries.exactly_one(text=text, image=image, like=like)
        queries.object_needs_like(object, like)
        if text is not None:
            return self.search_many([text], k=k, where=where, words=words)[0]
        k = queries.result_count(k)
        vector = self._vector(image, like, object, up, root)
        where = where if object is None else where.with_default_kind("shape")
        with self._database.read() as connection:
            hits = ranking.by_likeness(connection, self._indexes.items, vector, k + 1, where)
        itself = None if like is None else absolute(like)
        return [hit for hit in hits if hit.path != itself][:k]

    def search_many(
        self, texts: Sequence[str], *, k: int = 10, where: Filter = EVERYTHING, words: bool = True
    ) -> list[list[Hit]]:
        """`search` for each text, with the encoder run in batches."""
        k, texts = queries.result_count(k), [queries.clean_text(text) for text in as_list(texts)]
        if not texts or self.is_empty():
            return [[] for _ in texts]
        vectors = self._analyser.embed_texts(texts)
        with self._database.read() as connection:
            return [
                ranking.by_text(connection, self._indexes.items, vector, k, where, text if words else None)
                for text, vector in zip(texts, vectors, strict=True)
            ]

    def describe(
        self, path: AnyPath, *, k: int = 5, up: UpOption = "auto", root: AnyPath | None = None
    ) -> Described:
        """A caption for any 3D file, and the library's captions and descriptions that fit it best."""
        k = queries.result_count(k)
        caption, vector, found_up = self._examine(absolute(path), up, root)
        texts = describing.best_texts(self._database, self._indexes, self._analyser, vector, k)
        return Described(caption, texts, found_up)

    def label(self, labels: Sequence[str], *, k: int = 5, where: Filter = EVERYTHING) -> list[Labelled]:
        """The `k` likeliest of the labels for every item. Shapes, unless `where` names a kind."""
        k, labels = queries.result_count(k), queries.clean_labels(labels)
        if self.is_empty():
            return []
        where = where.with_default_kind("shape")
        with self._database.read() as connection:
            return labelling.label_items(connection, self._analyser, labels, k, where)

    def locate(
        self,
        text: str | None = None,
        *,
        image: "Picture | None" = None,
        like: AnyPath | None = None,
        object: int | None = None,
        at: Sequence[float] | None = None,
        scene: AnyPath | None = None,
        k: int = 5,
        where: Filter = EVERYTHING,
        up: UpOption = "auto",
        root: AnyPath | None = None,
    ) -> list[Located]:
        """The objects that best match a sentence, a picture or a 3D file, or that lie at a point."""
        queries.exactly_one(text=text, image=image, like=like, at=at)
        queries.object_needs_like(object, like)
        k = queries.result_count(k)
        text = None if text is None else queries.clean_text(text)
        named = [] if scene is None else [absolute(scene)]
        with self._database.read() as connection:
            chosen = {path: scenes.scene_id(connection, path) for path in named}
            if at is not None:
                return locating.ground_point(connection, chosen, at, k)
            if not scenes.exist(connection):
                return []
            if text is None:
                prompt = Prompt(target=self._vector(image, like, object, up, root))
            else:
                prompt = self._analyser.prompt(text)
            chosen = chosen or locating.candidate_scenes(connection, self._indexes.objects, prompt, k, where)
            return locating.ground(connection, self._analyser, prompt, chosen, k)

    def segment(
        self,
        scene: AnyPath,
        *,
        labels: Sequence[str] | None = None,
        out: AnyPath | None = None,
        up: UpOption = "auto",
        root: AnyPath | None = None,
    ) -> list[Segment]:
        """The objects of any scan. `out` gets its points as a PLY with `instance` and `label`."""
        path = absolute(scene)
        labels = None if labels is None else queries.clean_labels(labels)
        write = None if out is None else output.claim(out, PLY_START, made_from=path)
        geometry: Geometry | None = None
        found: Scene | None
        if self._is_stored(path, up, root) and self.item(path).kind == "scene":
            found = self._stored_scene(path)  # so that the ids are those of `locate`
        else:
            geometry = self.read(path, root=root).geometry
            found = analyse_one(self._analyser, geometry, "scene", up).scene
        assert found is not None
        segments = segmenting.segments_of(found, self._analyser, labels)
        if write is not None:
            geometry = geometry or self._as_indexed(path)
            write(segmenting.segmented_ply(geometry, found.instance, segments, labels))
        return segments

    def export_object(self, scene: AnyPath, object: int) -> bytes:
        """One object of an indexed scene as a PLY file, in the scene's coordinates."""
        path = absolute(scene)
        with self._database.read() as connection:
            label = scenes.one_object(connection, path, object).label
            mask = scenes.instance(connection, scenes.scene_id(connection, path)) == object
        return ply_bytes(cut_out(self._as_indexed(path), mask), comments=[f"object {object} {label}"])

    def read(self, path: AnyPath, *, root: AnyPath | None = None) -> Reading:
        """Any 3D file, or an archive with one model in it, read in a worker process."""
        return read_one(self._workers, path, root)

    def geometry(self, path: AnyPath) -> Geometry:
        """An indexed item's geometry. Any other path is refused."""
        item = self.item(path)
        return self.read(item.path, root=item.root).geometry

    def file_bytes(self, path: AnyPath) -> bytes:
        """An indexed item's file. Any other path is refused."""
        return read_bytes(self.item(path).path)

    def close(self) -> None:
        self._workers.close()
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _vector(
        self,
        image: "Picture | None",
        like: AnyPath | None,
        number: int | None,
        up: UpOption,
        root: AnyPath | None,
    ) -> np.ndarray:
        if image is not None:
            return self._analyser.embed_images([queries.open_picture(image)])[0]
        assert like is not None
        if number is None:
            return self._examine(absolute(like), up, root)[1]
        with self._database.read() as connection:
            return unpack_vectors([scenes.one_object(connection, absolute(like), number).vector])[0]

    def _examine(self, path: str, up: UpOption, root: AnyPath | None) -> tuple[str, np.ndarray, SignedAxis]:
        """A file's caption, vector and up axis."""
        if self._is_stored(path, up, root):
            with self._database.read() as connection:
                return *catalogue.caption_and_vector(connection, path), catalogue.item(connection, path).up
        analysis = analyse_one(self._analyser, self.read(path, root=root).geometry, "auto", up)
        return analysis.caption, analysis.vector, analysis.up

    def _is_stored(self, path: str, up: UpOption = "auto", root: AnyPath | None = None) -> bool:
        with self._database.read() as connection:
            return root is None and staleness.answers_for_file(connection, path, up)

    def _as_indexed(self, path: str) -> Geometry:
        """The geometry that the stored masks refer to."""
        geometry = self.geometry(path)
        if not self._is_stored(path) or len(geometry.vertices) != self.item(path).points:
            raise ShapeseekError(f"{path} has changed since it was indexed. Index it again first.")
        return geometry
