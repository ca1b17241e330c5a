import pytest

from shapeseek.evaluation.bench import open_bench


@pytest.fixture
def bench(stand_in):
    with open_bench(stand_in) as opened:
        yield opened
