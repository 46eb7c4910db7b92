"""An engineer's adjustments as typed: hours from the file's first row, and the reader's units."""

import math
import re
from typing import Any, get_args

from django import forms
from django.http import QueryDict

from ml.formats.units import HOUR
from ml.welltest.analysis_result import Adjustments
from ml.welltest.parameters import PARAMETERS
from ml.welltest.periods.timeline import SHUT_INS, Period
from ml.welltest.result import AXES, TITLES, FitChoice, Model
from ml.welltest.well_test import PeriodKind
from webapp.display import System
from webapp.welltests.records import Result, hours
from webapp.welltests.scales import Scales

DECIMALS = 6  # of an hour: finer than any gauge's clock
MOST_STRETCHES = 50
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_STRETCH = re.compile(rf"({_NUMBER})\s*h?(?:\s*(?:to|–|-)\s*|\s+)({_NUMBER})\s*h?", re.IGNORECASE)
_FRACTIONS = ("omega", "open_fraction")
_LEAST, _MOST, _MOST_SKIN = 1e-15, 1e9, 1000


def _number(label: str, required: bool = False, **options: Any) -> forms.FloatField:
    errors = {"invalid": "Type an ordinary number, with a decimal point.", "required": "This is needed."}
    widget = forms.NumberInput({"step": "any", "placeholder": options.pop("placeholder", "")})
    return forms.FloatField(label=label, required=required, error_messages=errors, widget=widget, **options)


class EdgesForm(forms.Form):
    """A period's start and end, which must lie between `first` and `last`."""

    first: float
    last: float

    def clean_start(self) -> float | None:
        return self._edge("start")

    def clean_end(self) -> float | None:
        return self._edge("end")

    def check_order(self, start: float, end: float) -> None:
        if start >= end:
            self.add_error("end", f"The period must end after it starts, at {hours(start)} h.")

    def _edge(self, name: str) -> float | None:
        if self.cleaned_data[name] is None:
            return None
        time, rounding = self.cleaned_data[name] * HOUR, HOUR / 1000
        if not self.first - rounding <= time <= self.last + rounding:
            raise forms.ValidationError(
                f"That is outside the record. Give a time from {hours(self.first)} to {hours(self.last)} h."
            )
        return time


class MarkForm(EdgesForm):
    kind = forms.ChoiceField(choices=[(kind, kind.capitalize()) for kind in get_args(PeriodKind)])
    start = _number("Start (h)", required=True)
    end = _number("End (h)", required=True)

    def __init__(self, data: QueryDict | None, duration: float) -> None:
        initial = {"start": hours(duration / 4), "end": hours(duration * 3 / 4)}
        super().__init__(data, initial=initial, label_suffix="")
        self.first, self.last = 0.0, duration

    def clean(self) -> None:
        if not self.errors:
            self.check_order(self.cleaned_data["start"], self.cleaned_data["end"])

    def period(self) -> Period:
        return Period(**self.cleaned_data)


class AdjustForm(EdgesForm):
    # A value is read in the units that its label showed, even if another tab has since switched them.
    units = forms.ChoiceField(choices=[(name, name) for name in get_args(System)], widget=forms.HiddenInput)
    excluded = forms.CharField(
        label="Excluded stretches (h)",
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 3, "placeholder": "None", "spellcheck": "false"}),
        help_text="One on each line, such as 52.5 to 53.",
    )

    def __init__(self, data: QueryDict | None, result: Result, system: System, shown: Adjustments) -> None:
        if data and data.get("units") in get_args(System):
            system = "metric" if data["units"] == "metric" else "field"
        self.result, self.scales = result, Scales.of(result, system)
        super().__init__(data, initial=self._written(shown), label_suffix="")
        record, found = result.record.time, result.found
        # Only where the gauge missed the start can it lie before the first row.
        self.first = 2 * found.start - found.end if found.start <= record[0] else record[0]
        self.last = record[-1]
        self.fields["start"] = _number(
            "Shut-in (h)" if found.kind in SHUT_INS else "Start (h)",
            help_text=f"{'Marked' if shown.marked else 'Found'} at {hours(found.start)} h.",
        )
        self.fields["end"] = _number(
            "End (h)", help_text=f"{'Marked' if shown.marked else 'Found'} at {hours(found.end)} h."
        )
        self.fields["smoothing"] = _number(
            "Smoothing",
            placeholder="Automatic",
            help_text=f"Now ±{result.interpretation.curve.smoothing:.2g} in ln(t).",
        )
        self._add_model_fields()
        self._add_fixed_fields(shown)

    def model_fields(self) -> list[forms.BoundField]:
        return [self[axis] for axis in AXES]

    def fixed_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in PARAMETERS if name in self.fields]

    def clean_smoothing(self) -> float | None:
        smoothing = self.cleaned_data["smoothing"]
        if smoothing is not None and not 0 <= smoothing <= 2:
            raise forms.ValidationError("Give a smoothing from 0 to 2. Most tests need 0.1 to 0.4.")
        return smoothing

    def clean_excluded(self) -> tuple[tuple[float, float], ...]:
        lines = [line.strip() for line in self.cleaned_data["excluded"].splitlines() if line.strip()]
        if len(lines) > MOST_STRETCHES:
            raise forms.ValidationError(f"Exclude at most {MOST_STRETCHES} stretches.")
        return tuple(sorted(set(map(_stretch, lines))))

    def clean(self) -> None:
        values, found = self.cleaned_data, self.result.found
        for name in values.keys() & PARAMETERS.keys():
            if values[name] is not None and (objection := _objection(name, values[name])):
                self.add_error(name, objection)
        if values.get("permeability_md") and values.get("kh_md_m"):
            self.add_error("kh_md_m", "Fix this or the permeability, since each gives the other.")
        if len({bool(values.get(axis)) for axis in AXES}) > 1:
            self.add_error("well", "Choose a well, a reservoir and a boundary, or leave all three automatic.")
        if self.errors:
            return
        start = found.start if values["start"] is None else values["start"]
        end = found.end if values["end"] is None else values["end"]
        self.check_order(start, end)
        for first, last in values["excluded"] if start < end else ():
            if last <= start or first >= end or last > self.last + (end - start):
                self.add_error(
                    "excluded",
                    f"{first / HOUR:g} to {last / HOUR:g} h is outside this period, which runs from "
                    f"{hours(start)} to {hours(end)} h on the history plot.",
                )
                break

    def adjustments(self) -> Adjustments:
        values, found = self.cleaned_data, self.result.found
        model = Model(**{axis: values[axis] for axis in AXES}) if values["well"] else None
        fixed = {
            name: self.scales.stored(name, values[name])
            for name in PARAMETERS
            if values.get(name) is not None
        }
        return Adjustments(
            start=_moved(values["start"], found.start),
            end=_moved(values["end"], found.end),
            excluded=values["excluded"],
            choice=FitChoice(values["smoothing"], model, fixed),
            marked=self.result.adjustments.marked,
        )

    def _written(self, shown: Adjustments) -> dict[str, Any]:
        found, choice = self.result.found, shown.choice
        return {
            "units": self.scales.system,
            "start": hours(found.start if shown.start is None else shown.start, DECIMALS),
            "end": hours(found.end if shown.end is None else shown.end, DECIMALS),
            "excluded": "\n".join(f"{hours(a, DECIMALS)} to {hours(b, DECIMALS)}" for a, b in shown.excluded),
            "smoothing": choice.smoothing,
            **(vars(choice.model) if choice.model else {}),
            **{name: f"{self.scales.shown(name, value):.7g}" for name, value in choice.fixed.items()},
        }

    def _add_model_fields(self) -> None:
        candidates = self.result.interpretation.candidates
        for axis, parts in AXES.items():
            fitted = getattr(candidates[0].model if candidates else Model(), axis)
            self.fields[axis] = forms.ChoiceField(
                required=False,
                choices=[("", "Automatic"), *((part, TITLES[part].capitalize()) for part in parts)],
                widget=forms.Select({"data-fitted": fitted}),
            )

    def _add_fixed_fields(self, shown: Adjustments) -> None:
        """The first candidate's parameters, as far as the inputs give them, and any that are fixed now."""
        offered = {*shown.choice.fixed, *self.result.adjustments.choice.fixed}
        offered |= {name for name in PARAMETERS if self.data.get(name)}
        for best in self.result.interpretation.candidates[:1]:
            offered |= {*best.parameters, *best.unresolved}
        for name, parameter in PARAMETERS.items():
            if parameter.fixable and name in offered:
                unit = self.scales.unit(name)
                label = f"{parameter.label} ({unit.name})" if unit else parameter.label
                self.fields[name] = _number(label, placeholder="Free")


def _stretch(line: str) -> tuple[float, float]:
    match = _STRETCH.fullmatch(line)
    first, last = (float(number) * HOUR for number in match.groups()) if match else (math.nan, math.nan)
    if not math.isfinite(last - first):
        raise forms.ValidationError(f'"{line[:40]}" should be two times in hours, such as 52.5 to 53.')
    if first >= last:
        raise forms.ValidationError(f'"{line[:40]}" must end after it starts.')
    return first, last


def _objection(name: str, value: float) -> str | None:
    if name == "skin":
        return None if -10 <= value <= _MOST_SKIN else f"Give a skin from -10 to {_MOST_SKIN}."
    if name in _FRACTIONS:
        return None if _LEAST < value < 1 else "Give a fraction between 0 and 1."
    if value <= 0:
        return "Give a number above zero."
    return None if _LEAST < value < _MOST else "No well has such a value. Check the number and its unit."


def _moved(typed: float | None, found: float) -> float | None:
    return None if typed is None or hours(typed, DECIMALS) == hours(found, DECIMALS) else typed
