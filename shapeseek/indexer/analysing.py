"""Running the model so that a geometry that it cannot take is a sentence, and costs no other."""

from collections.abc import Sequence

from shapeseek.analysis.analyser import Analyser
from shapeseek.analysis.results import Analysis
from shapeseek.errors import ModelUnavailableError, ShapeseekError
from shapeseek.geometry.types import Geometry
from shapeseek.store.records import KindOption, UpOption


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
    (answer,) = analyse_each(analyser, [geometry], kind, up)
    if isinstance(answer, str):
        raise ShapeseekError(answer)
    return answer
