import hashlib
from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict

from ml.errors import InputError
from ml.formats import units
from ml.lithology.labelling import Marked, Span
from webapp.labels.models import Tie
from webapp.labels.services import LONGEST_NAME, LONGEST_WORDING, rock_name
from webapp.uploads.models import Upload

DEEPEST = 50_000  # in either unit
LONGEST_OFFSET_S = 10 * 365 * units.DAY


class RockField(forms.CharField):
    """One of the page's list of classes, or the name of a new one."""

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"list": "rock-names", "autocomplete": "off", "maxlength": LONGEST_NAME}

    def clean(self, value: Any) -> str:
        text = super().clean(value)
        try:
            return text and rock_name(text)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class SpanForm(forms.Form):
    """It carries its unit, as the reader's may change in another tab before it is sent."""

    start = forms.FloatField(min_value=0)
    end = forms.FloatField(min_value=0)
    unit = forms.ChoiceField(choices=[(name, name) for name in ("m", "ft", "s")], widget=forms.HiddenInput)

    def clean(self) -> None:
        if self.errors:
            return
        if round(self.cleaned_data["end"] - self.cleaned_data["start"], 3) <= 0:
            self.add_error("end", f"This must be greater than {self.cleaned_data['start']:g}.")
        elif self.by_depth and self.cleaned_data["end"] > DEEPEST:
            self.add_error("end", "No well is that deep.")

    @property
    def by_depth(self) -> bool:
        return bool(self.cleaned_data["unit"] != "s")

    @property
    def limits(self) -> tuple[float, float]:
        unit = units.unit(self.cleaned_data["unit"], "length" if self.by_depth else "time")
        return unit.to_si(self.cleaned_data["start"]), unit.to_si(self.cleaned_data["end"])


class LabelForm(SpanForm):
    rock = RockField()
    corrects = forms.CharField(required=False, max_length=LONGEST_WORDING, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, duration_s: float, initial: dict[str, Any]) -> None:
        super().__init__(data, prefix="label", initial=initial)
        self.duration_s, unit = duration_s, initial["unit"]
        self.fields["start"].label = "From (s)" if unit == "s" else f"Top ({unit})"
        self.fields["end"].label = "To (s)" if unit == "s" else f"Base ({unit})"

    def clean(self) -> None:
        super().clean()
        if not self.errors and not self.by_depth and self.limits[0] >= self.duration_s:
            self.add_error("start", f"The log ends at {self.duration_s:g} s.")

    @property
    def mark(self) -> Marked:
        return Marked(Span(*self.limits, self.cleaned_data["rock"]), self.by_depth)

    @property
    def note(self) -> str:
        return f"Corrects {self.cleaned_data['corrects']}" if self.cleaned_data["corrects"] else ""


class TypedTieForm(SpanForm):
    unit = forms.ChoiceField(choices=[("m", "m"), ("ft", "ft")], widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, tie: Tie | None, unit: units.Unit) -> None:
        super().__init__(data, prefix="typed", initial={"unit": unit.name})
        for name, depth in (("start", tie and tie.top), ("end", tie and tie.base)):
            self.fields[name].label = f"Depth at the {name} ({unit.name})"
            self.initial[name] = round(unit.from_si(depth), 3) if isinstance(depth, float) else None

    def tie(self) -> Tie:
        return Tie(top=self.limits[0], base=self.limits[1])


class DrillingTieForm(forms.Form):
    drilling = forms.ModelChoiceField(Upload.objects.none(), label="Drilling log", empty_label=None)
    offset_s = forms.FloatField(
        label="Clock offset (s)",
        required=False,
        min_value=-LONGEST_OFFSET_S,
        max_value=LONGEST_OFFSET_S,
        help_text="How far the drilling log's clock is ahead. Without dates, the time from its first row "
        "to the first sample.",
    )
    starts = forms.DateTimeField(
        label="The vibration starts at",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local", "step": 1}),
        help_text="By the drilling log's clock, if that has dates.",
    )

    def __init__(self, data: QueryDict | None, tie: Tie | None, log: Upload, is_dated: bool) -> None:
        initial = {"drilling": tie.drilling_id, "offset_s": tie.offset_s, "starts": tie.starts} if tie else {}
        super().__init__(data, prefix="tie", initial=initial)
        self.logs = log.well.uploads.filter(analysed__kind="drilling").order_by("-pk")
        self.fields["drilling"].queryset = self.logs  # type: ignore[attr-defined]
        if is_dated:
            self.fields["starts"].help_text = "Only to overrule the dates in the vibration file."

    def tie(self) -> Tie:
        starts = self.cleaned_data["starts"]
        return Tie(
            **self.cleaned_data | {"starts": starts.replace(tzinfo=None).isoformat() if starts else ""}
        )


class MeaningsForm(forms.Form):
    """A class for each wording. Fields are named after wordings, in case the table is read anew."""

    def __init__(self, data: QueryDict | None, proposed: Mapping[str, str]) -> None:
        super().__init__(data)
        self.names = {text: "w" + hashlib.sha256(text.encode()).hexdigest()[:12] for text in proposed}
        for text, rock in proposed.items():
            widget = forms.TextInput({"placeholder": "Leave out"})
            self.fields[self.names[text]] = RockField(label=text, initial=rock, required=False, widget=widget)

    @property
    def meanings(self) -> dict[str, str]:
        return {text: self.cleaned_data[name] for text, name in self.names.items() if name in self.data}
