"""Every figure here is worked out in the test, from the metric's definition."""

import math

import numpy as np
import pytest
from pytest import approx

from shapeseek.metrics.boxes import accuracy_at, box_iou, boxes_around
from shapeseek.metrics.captions import bleu_1, rouge_l
from shapeseek.metrics.masks import class_accuracy, class_iou, confusion, mask_iou
from shapeseek.metrics.precision import Detections, average_precision, mean_average_precision
from shapeseek.metrics.ranking import recall_at

CUBE, SHIFTED, APART, FLAT = (0, 0, 0, 2, 2, 2), (1, 0, 0, 3, 2, 2), (3, 3, 0, 4, 4, 2), (0, 0, 0, 2, 2, 0)


def detections(overlaps, scores, unlabelled=None):
    return Detections(np.array(overlaps), np.array(scores), unlabelled and np.array(unlabelled))


def test_any_of_the_models_that_share_a_name_is_right():
    rankings, right = ["abc", "cab", "cba", ""], [{"a"}, {"b", "c"}, {"a"}, {"a"}]
    assert [recall_at(k, rankings, right) for k in (1, 2, 3)] == [0.5, 0.5, 0.75]


def test_box_iou():
    assert box_iou([CUBE, FLAT], [CUBE, SHIFTED, APART, FLAT]) == approx(
        np.array([[1, 4 / 12, 0, 0], [0, 0, 0, 0]])
    )
    assert box_iou([], [CUBE]).shape == (0, 1)


def test_box_iou_is_exact_far_from_the_origin():
    assert box_iou(np.array(CUBE) / 100 + 1e6, np.array(SHIFTED) / 100 + 1e6).item() == approx(1 / 3)


def test_accuracy_pairs_each_box_with_its_own():
    predicted, true = [CUBE, SHIFTED, APART], [CUBE, CUBE, CUBE]
    assert [accuracy_at(threshold, predicted, true) for threshold in (0.25, 0.5)] == approx([2 / 3, 1 / 3])


def test_boxes_around_instances():
    points = np.array([[0.0, 5, 0], [1, 2, 3], [9, 9, 9]])
    assert boxes_around(points, np.array([1, 1, -1]), 2).tolist() == [[0] * 6, [0, 2, 0, 1, 5, 3]]


def test_mask_iou_counts_the_points_of_no_instance():
    table = confusion(np.array([0, 0, 0, 1, 1, -1]), np.array([0, 0, -1, 0, 1, 1]), (2, 2))
    assert mask_iou(table) == approx(np.array([[2 / 4, 0], [1 / 4, 1 / 3]]))


def test_classes_are_scored_on_labelled_points_and_absent_ones_are_left_out():
    table = confusion(np.array([0, 0, 0, 1, 1, -1, 2]), np.array([0, 0, -1, 0, 1, 1, 1]), (3, 3))
    assert class_iou(table) == approx([2 / 3, 1 / 4, np.nan], nan_ok=True)
    assert class_accuracy(table) == approx([2 / 3, 1 / 3, np.nan], nan_ok=True)


@pytest.mark.parametrize(("threshold", "expected"), [(0.5, (1 + 1 / 2) / 3), (0.25, (1 + 3 / 4 + 3 / 4) / 3)])
def test_average_precision_pools_scans_and_counts_an_object_once(threshold, expected):
    # By score: right, a second find of the same object, right only at 0.25, right.
    first = detections([[0.6, 0], [0.9, 0], [0, 0.7]], [0.9, 0.8, 0.1])
    assert average_precision(threshold, [first, detections([[0.3]], [0.5])]) == approx(expected)


def test_equal_scores_are_accepted_together():
    right, wrong = detections([[1.0]], [1.0]), detections([[0.0]], [1.0])
    assert average_precision(0.5, [right, wrong]) == average_precision(0.5, [wrong, right]) == 1 / 4


def test_a_prediction_where_the_truth_is_unknown_is_not_wrong():
    assert average_precision(0.5, [detections([[0], [1]], [0.9, 0.8], [0.4, 0])]) == 1 / 2
    assert average_precision(0.5, [detections([[0], [1]], [0.9, 0.8], [0.6, 0])]) == 1


def test_nothing_found_and_nothing_to_find():
    assert average_precision(0.5, [detections(np.empty((0, 2)), [])]) == 0
    assert math.isnan(average_precision(0.5, [detections(np.empty((1, 0)), [1.0])]))


def test_a_perfect_mask_with_the_wrong_class_is_wrong():
    scan = detections(np.eye(3), [0.7, 0.9, 0.8])
    predicted, true = np.array(["bed", "bed", "door"]), np.array(["bed", "sofa", "door"])
    assert mean_average_precision(0.5, [scan], [predicted], [true]) == approx((1 / 2 + 0 + 1) / 3)


def test_bleu_clips_repeats_and_penalises_brevity():
    assert bleu_1(["a a red chair"], [["A red, wooden stool."]]) == 2 / 4
    assert bleu_1(["red chair"], [["a chair of oak", "a very large red wooden seat"]]) == approx(math.exp(-1))
    assert bleu_1([""], [["a chair"]]) == 0


def test_rouge_rewards_order_and_takes_the_best_reference():
    assert rouge_l(["a chair red"], [["a red wooden chair", "oak"]]) == approx(2 * 2 / 7)
    assert rouge_l(["a chair", "lamp"], [["A chair."], ["a bed"]]) == 1 / 2
