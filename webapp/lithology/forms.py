from django import forms
from django.http import QueryDict

from ml.lithology.track import Track


class WindowForm(forms.Form):
    """Which window of a track to explain, and for which rock."""

    second = forms.FloatField(min_value=0)

    def __init__(self, data: QueryDict, track: Track) -> None:
        super().__init__(data)
        self.track = track
        self.fields["rock"] = forms.ChoiceField(
            choices=[(name, name) for name in track.classes], required=False
        )

    def clean_second(self) -> float:
        if self.cleaned_data["second"] >= self.track.duration_s:
            raise forms.ValidationError("That is past the end of the log.")
        return float(self.cleaned_data["second"])

    @property
    def index(self) -> int:
        # Rounded first, as 0.3 / 0.1 is just under 3.
        index = int(round(self.cleaned_data["second"] / self.track.window_s, 6))
        return min(index, len(self.track.windows) - 1)
