"""An analysis as a prediction's row, and back."""

from datetime import UTC, datetime, timedelta

from pydantic import TypeAdapter

from ml.formats.units import HOUR
from ml.welltest.analysis_result import Adjustments, Analysis
from ml.welltest.periods.timeline import SHUT_INS, Period
from ml.welltest.result import TITLES, Interpretation, Model
from webapp.predictions.models import Prediction
from webapp.training.models import Task

ANALYSIS = TypeAdapter(Analysis)
ADJUSTMENTS = TypeAdapter(Adjustments)

_FINDINGS = {
    "matched": "{model}",
    "ambiguous": "Possibly {model}",
    "too-short": "Too short to name a model",
    "no-match": "No model matches",
}


def prediction_of(analysis: Analysis, origin: datetime | None, **fields: object) -> Prediction:
    """An unsaved row. `origin` is the moment of the file's first row."""
    period = analysis.period
    return Prediction(
        task=Task.WELLTEST,
        subject=f"{period.kind.capitalize()} from {hours(period.start)} h",
        finding=finding(analysis.interpretation),
        verdict=analysis.interpretation.verdict,
        recorded=_recorded(origin, period),
        weight=_weight(analysis),
        adjustments=ADJUSTMENTS.dump_python(analysis.adjustments, mode="json", exclude_defaults=True),
        result=ANALYSIS.dump_python(analysis, mode="json"),
        **fields,
    )


def analysis_of(prediction: Prediction) -> Analysis:
    return ANALYSIS.validate_python(prediction.result)


def hours(seconds: float) -> str:
    """A time on the record's clock, to the nearest few seconds."""
    return f"{round(seconds / HOUR, 3) + 0:,.3f}".rstrip("0").removesuffix(".")


def short_title(model: Model) -> str:
    """A model by what sets it apart from the plainest."""
    return ", ".join(TITLES[part] for part in model.features or ("homogeneous",))


def finding(interpretation: Interpretation) -> str:
    model = short_title(interpretation.candidates[0].model) if interpretation.candidates else ""
    words = _FINDINGS[interpretation.verdict].format(model=model)
    return words[0].upper() + words[1:]


def _recorded(origin: datetime | None, period: Period) -> datetime | None:
    if origin is None:
        return None
    # Pages show UTC, so a clock with no zone is shown as it reads.
    return (origin.astimezone(UTC) if origin.tzinfo else origin.replace(tzinfo=UTC)) + timedelta(
        seconds=period.start
    )


def _weight(analysis: Analysis) -> float:
    """Any shut-in that has a model outweighs any flow, and a longer period a shorter one."""
    length = analysis.period.end - analysis.period.start
    rank = 2 * bool(analysis.interpretation.candidates) + (analysis.period.kind in SHUT_INS)
    return rank + length / (length + 24 * HOUR)
