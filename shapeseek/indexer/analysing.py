"""Running the model so that a geometry that it cannot take is a sentence, and costs no other."""

from collections.abc import Sequence
from typing import get_args

from shapeseek.analysis.analyser import Analyser
from shapeseek.analysis.results import Analysis
from shapeseek.errors import ModelUnavailableError, ShapeseekError
from shapeseek.geometry.types import Geometry, SignedAxis
from shapeseek.store.records import KindOption, UpOption


def check_options(kind: KindOption, up: UpOption) -> None:
    if kind not in get_args(KindOption):
        raise ShapeseekError(f"The kind must be auto, shape or scene, not {kind!r}.")
    if up not in ("auto", *get_args(SignedAxis)):
        raise ShapeseekError(f"The up axis must be auto, x, y or z, not {up!r}.")


def analyse_each(
    analyser: Analyser, geometries: Sequence[Geometry], kind: KindOption, up: UpOption
) -> Sequence[Analysis | str]:
    """For each geometry its analysis, or the reason why it has none."""
    try:
        return analyser.analyse(geometries, kind=kind, up=up)
    except ModelUnavailableError:
        raise
    except Exception as error:
        if len(geometries) > 1:
            return [answer for one in geometries for answer in analyse_each(analyser, [one], kind, up)]
        if isinstance(error, ShapeseekError):
            return [str(error)]
        return [f"The model failed on this file, which is a bug in shapeseek: {error!r}."]


def analyse_one(analyser: Analyser, geometry: Geometry, kind: KindOption, up: UpOption) -> Analysis:
    check_options(kind, up)
    (answer,) = analyse_each(analyser, [geometry], kind, up)
    if isinstance(answer, str):
        raise ShapeseekError(answer)
    return answer
