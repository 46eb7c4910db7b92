"""An analysis as a prediction's row, and back."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from pydantic import TypeAdapter

from ml.formats.units import HOUR
from ml.welltest.analysis_result import Adjustments, Analysis
from ml.welltest.periods.timeline import SHUT_INS, Period
from ml.welltest.result import TITLES, Interpretation, Model
from webapp.predictions.models import Prediction
from webapp.training.models import Task


@dataclass(frozen=True)
class Result(Analysis):
    """An analysis, and what its page needs to know besides."""

    found: Period  # before any adjustment
    gas: bool = False
    file_unit: str | None = None  # of pressure
    warning: str = ""  # why an engineer's adjustments were not carried over to it


RESULT = TypeAdapter(Result)
ADJUSTMENTS = TypeAdapter(Adjustments)
PERIOD = TypeAdapter(Period)

_FINDINGS = {
    "matched": "{model}",
    "ambiguous": "Possibly {model}",
    "too-short": "Too short to name a model",
    "no-match": "No model matches",
}


def prediction_of(result: Result, origin: datetime | None, **fields: object) -> Prediction:
    """An unsaved row. `origin` is the moment of the file's first row."""
    period = result.period
    return Prediction(
        task=Task.WELLTEST,
        subject=f"{period.kind.capitalize()} from {hours(period.start)} h",
        finding=finding(result.interpretation),
        verdict=result.interpretation.verdict,
        recorded=_recorded(origin, period),
        weight=_weight(result),
        adjustments=ADJUSTMENTS.dump_python(result.adjustments, mode="json", exclude_defaults=True),
        result=RESULT.dump_python(result, mode="json"),
        **fields,
    )


def analysis_of(prediction: Prediction) -> Result:
    return RESULT.validate_python(prediction.result)


def hours(seconds: float, decimals: int = 3) -> str:
    """A time on the record's clock."""
    return f"{round(seconds / HOUR, decimals) + 0:.{decimals}f}".rstrip("0").removesuffix(".")


def short_title(model: Model) -> str:
    """A model by what sets it apart from the plainest."""
    return ", ".join(TITLES[part] for part in model.features or ("homogeneous",))


def finding(interpretation: Interpretation) -> str:
    model = short_title(interpretation.candidates[0].model) if interpretation.candidates else ""
    return _FINDINGS[interpretation.verdict].format(model=model).capitalize()


def _recorded(origin: datetime | None, period: Period) -> datetime | None:
    if origin is None:
        return None
    # Pages show UTC, so a clock with no zone is shown as it reads.
    first_row = origin.astimezone(UTC) if origin.tzinfo else origin.replace(tzinfo=UTC)
    return first_row + timedelta(seconds=period.start)


def _weight(analysis: Analysis) -> float:
    """A shut-in that could be fitted outweighs any flow, and a longer period a shorter one."""
    length = analysis.period.end - analysis.period.start
    rank = 2 * bool(analysis.interpretation.candidates) + (analysis.period.kind in SHUT_INS)
    return rank + length / (length + 24 * HOUR)
