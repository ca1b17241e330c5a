"""The plain way to find things in a scan, which the model has to beat.

    python -m benchmarks.baseline_scenes FOLDER... [--limit N]

It removes the room's planes, clusters what is left, and names the clusters from pictures of them. No
trained weights of ours take part. It is told which way is up, gets the product's own thinning, pictures,
encoder and sentence parser, and is marked by the code that marks `shapeseek evaluate scenes`.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from shapeseek.analysis.analyser import Analyser
from shapeseek.analysis.closeups import SURROUNDINGS, closeups
from shapeseek.analysis.engine import unit
from shapeseek.analysis.results import STRUCTURE
from shapeseek.analysis.survey import Survey, survey
from shapeseek.cli.evaluating import print_figures
from shapeseek.datasets.layouts import open_scans
from shapeseek.datasets.scans import LabelledScan, ScanSet
from shapeseek.evaluation.scene_scores import NO_BOX, Answers, mark, scene_figures
from shapeseek.geometry.sampling import estimate_normals
from shapeseek.metrics.boxes import boxes_around
from shapeseek.search.results import Segment
from shapeseek.synthetic.furniture import ROLES

WALL, FLOOR, CEILING = range(len(STRUCTURE))
THICKNESS, GAP = 0.04, 0.05
"""Metres: how far from a plane its points may lie, and how far apart those of one cluster."""
LOWEST_CEILING, LOWEST_WALL = 2.0, 1.5
SMALLEST_PLANE, SMALLEST_CLUSTER = 1500, 40
"""In points, of which a square metre has about 1,600."""
MOST_BEHIND = 0.05
"""A wall has at most this share of the scan behind it, which tells it from a cupboard's front."""
TRIES, VIEWS = 200, 2


def find_structure(points: np.ndarray) -> np.ndarray:
    """(P,) each point's place in `STRUCTURE`, or -1. The survey has put the floor at 0."""
    normals, heights = estimate_normals(points, 16)[0], points[:, 2]
    owners = np.where(heights < THICKNESS, FLOOR, -1)
    overhead = (np.abs(normals[:, 2]) > 0.9) & (heights > LOWEST_CEILING)
    if overhead.sum() > SMALLEST_PLANE:
        counts, edges = np.histogram(heights[overhead], np.arange(LOWEST_CEILING, heights.max() + 0.04, 0.02))
        if counts.max() > SMALLEST_PLANE / 2:
            owners[heights > edges[counts.argmax()] - THICKNESS] = CEILING

    random = np.random.default_rng(0)
    upright = np.flatnonzero((owners < 0) & (np.abs(normals[:, 2]) < 0.3))
    while len(upright) > SMALLEST_PLANE:
        on_plane = _largest_upright_plane(points[upright, :2], normals[upright, :2], random)
        plane, upright = points[upright[on_plane]], upright[~on_plane]
        if len(plane) < SMALLEST_PLANE:
            break
        centre = plane[:, :2].mean(axis=0)
        across = (points[:, :2] - centre) @ np.linalg.eigh(np.cov(plane[:, :2].T))[1][:, 0]
        behind = min((across > 3 * THICKNESS).mean(), (across < -3 * THICKNESS).mean())
        if behind < MOST_BEHIND and plane[:, 2].max() > min(LOWEST_WALL, heights.max() - 0.2):
            owners[(owners < 0) & (np.abs(across) < THICKNESS)] = WALL
    return owners


def _largest_upright_plane(plan: np.ndarray, normals: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """RANSAC, where one point and its normal propose a plane. Returns which of the points lie on it."""
    normals = unit(normals)
    proposals = (
        (np.abs((plan - plan[seed]) @ normals[seed]) < THICKNESS) & (np.abs(normals @ normals[seed]) > 0.9)
        for seed in random.integers(len(plan), size=TRIES)
    )
    return max(proposals, key=np.count_nonzero)


def find_clusters(points: np.ndarray) -> np.ndarray:
    """(P,) each point's cluster, or -1 for one that is too small."""
    pairs = KDTree(points).query_pairs(GAP, output_type="ndarray")
    clusters = connected_components(coo_array((np.ones(len(pairs)), pairs.T), (len(points),) * 2))[1]
    large = np.bincount(clusters) >= SMALLEST_CLUSTER
    return np.where(large, large.cumsum() - 1, -1)[clusters]


def view_vector(analyser: Analyser, scan: Survey, is_subject: np.ndarray) -> np.ndarray:
    subject = scan.points[is_subject]
    low, high = subject.min(axis=0) - SURROUNDINGS, subject.max(axis=0) + SURROUNDINGS
    around = ((scan.points > low) & (scan.points < high)).all(axis=1)
    colours = None if scan.colours is None else scan.colours[around]
    pictures = closeups(scan.points[around], colours, is_subject[around], VIEWS)
    return unit(analyser.encoder.images(pictures).sum(axis=0))


def answer(analyser: Analyser, labelled: LabelledScan, names: list[str], name_vectors: np.ndarray) -> Answers:
    scan = survey(labelled.geometry, "z")
    owners = find_structure(scan.points)
    clusters = find_clusters(scan.points[owners < 0])
    owners[owners < 0] = np.where(clusters < 0, -1, clusters + len(STRUCTURE))
    things = range(len(STRUCTURE), owners.max() + 1)
    boxes = list(map(tuple, boxes_around(scan.in_file(scan.points), owners, len(STRUCTURE) + len(things))))

    vectors = np.array([view_vector(analyser, scan, owners == thing) for thing in things])
    vectors = vectors.reshape(len(things), name_vectors.shape[1])
    # A cluster that looks much like some known thing is the likeliest to be one whole object.
    objects = [Segment(n, label, label, 1.0, boxes[n]) for n, label in enumerate(STRUCTURE)]
    for thing, fits in zip(things, vectors @ name_vectors.T, strict=True):
        objects.append(Segment(thing, names[fits.argmax()], "", float(fits.max()), boxes[thing]))
    targets = (analyser.prompt(sentence.text).target for sentence in labelled.sentences)
    located = [boxes[things[(vectors @ target).argmax()]] if things else NO_BOX for target in targets]
    return Answers(np.append(owners, -1)[scan.cells], objects, objects, located)


def score(analyser: Analyser, scans: ScanSet, limit: int | None) -> dict[str, float]:
    names = list(scans.classes or ROLES)
    name_vectors = analyser.embed_texts(names)
    with_truth = (scan for scan in map(scans.read, scans.names[:limit]) if scan.names or scan.sentences)
    return scene_figures(
        [mark(scan, answer(analyser, scan, names, name_vectors), scans) for scan in with_truth]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER", help="as for `evaluate scenes`")
    parser.add_argument("--limit", type=int, metavar="N", help="only the first N scans of each")
    arguments, analyser = parser.parse_args(), Analyser()
    for folder in arguments.folders:
        print_figures({folder.name: score(analyser, open_scans(folder, "val"), arguments.limit)})


if __name__ == "__main__":
    main()
