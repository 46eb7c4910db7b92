from django import forms

from ml.lithology.examples import NETWORK_TITLES, Options


class TrainingForm(forms.Form):
    network = forms.ChoiceField(choices=list(NETWORK_TITLES.items()), initial=Options.network)
    window_s = forms.FloatField(label="Window (s)", min_value=0.1, max_value=60, initial=Options.window_s)
