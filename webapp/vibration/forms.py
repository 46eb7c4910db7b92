import math

from django import forms
from django.http import QueryDict

from ml.vibration.stretch import Stretch
from ml.vibration.survey import Survey


class ViewForm(forms.Form):
    """The stretch in view, and how it is shown. Without a range it is the whole log."""

    start = forms.FloatField(required=False)
    end = forms.FloatField(required=False)
    scale = forms.ChoiceField(choices=[("linear", "Linear"), ("log", "Log")], required=False)

    def __init__(self, data: QueryDict, survey: Survey) -> None:
        super().__init__(data)
        self.survey = survey
        self.fields["axis"] = forms.IntegerField(
            min_value=0, max_value=len(survey.log.axes) - 1, required=False
        )

    def clean(self) -> None:
        start, end = self._range_s
        if start >= end:
            raise forms.ValidationError("The stretch must end after it starts.")
        if start >= self.survey.duration_s or end <= 0:
            raise forms.ValidationError(f"The log runs from 0 to {self.survey.duration_s:,.6g} s.")

    @property
    def stretch(self) -> Stretch:
        return Stretch.of(self.survey, *self._range_s)

    @property
    def chosen_axis(self) -> int:
        return self.cleaned_data["axis"] or 0

    @property
    def is_log(self) -> bool:
        return bool(self.cleaned_data["scale"] == "log")

    @property
    def _range_s(self) -> tuple[float, float]:
        end = self.cleaned_data.get("end")
        return self.cleaned_data.get("start") or 0, math.inf if end is None else end
