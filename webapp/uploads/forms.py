"""The inputs beside a file, as forms. Each gives `changes()` for `services.revise`."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import Q
from django.http import QueryDict

from ml.errors import InputError
from ml.formats import units
from ml.formats.inputs import parse_inputs
from ml.formats.rates import parse_rate_table
from ml.formats.reading import Question
from webapp.display import System, shown_unit
from webapp.uploads.models import Upload

_NOT_KNOWN = ("", "Not known")


class QuantityWidget(forms.MultiWidget):
    template_name = "forms/quantity.html"

    def __init__(self, dimension: str, usual: str) -> None:
        self.dimension, self.usual = dimension, usual
        number = forms.NumberInput({"step": "any", "class": "form-control"})
        unit = forms.Select(
            {"aria-label": "Unit", "class": "form-select"}, [(name, name) for name in units.names(dimension)]
        )
        super().__init__({"": number, "unit": unit})

    def decompress(self, value: str | None) -> list[str | None]:
        if not value:
            return [None, self.usual]
        number, unit = units.split_quantity(value, self.dimension)
        return [f"{number:.12g}", unit.name]

    def id_for_label(self, id_: str) -> str:
        return f"{id_}_0"


class QuantityField(forms.MultiValueField):
    """A number with its unit, cleaned to its written form."""

    def __init__(self, label: str, dimension: str, system: System) -> None:
        unit = forms.ChoiceField(choices=[(name, name) for name in units.names(dimension)])
        widget = QuantityWidget(dimension, shown_unit(dimension, system).name)
        super().__init__((forms.FloatField(), unit), label=label, required=False, widget=widget)

    def compress(self, values: Any) -> str | None:
        return f"{values[0]:.12g} {values[1]}" if values and values[0] is not None else None


class InputsForm(forms.Form):
    """A form whose fields are named after inputs."""

    def changes(self) -> dict[str, Any]:
        """The written form of each input that was edited, or None where it was cleared."""
        edited = self.cleaned_data.keys() & self.changed_data
        return {name: None if (value := self.cleaned_data[name]) in ("", []) else value for name in edited}

    def clean(self) -> None:
        for name, value in self.changes().items():
            try:
                parse_inputs({} if value is None else {name: value})
            except InputError as error:
                self.add_error(name, str(error))


class ReadingForm(InputsForm):
    """How to read the file: its open questions, or every choice that can be corrected."""

    def __init__(
        self, data: QueryDict | None, upload: Upload, questions: Sequence[Question], prefix: str
    ) -> None:
        inputs = upload.latest.inputs
        parsed = parse_inputs(inputs)  # "DD/MM/YY" is shown as the choice "dmy"
        chosen = {q.field: getattr(parsed, q.field) for q in questions if q.choices and q.field in inputs}
        super().__init__(data, initial={**inputs, **chosen}, prefix=prefix)
        is_open = prefix == "answer"
        for question in questions:
            common: dict[str, Any] = {"label": question.text, "required": is_open, "label_suffix": ""}
            if question.multiple:
                field: forms.Field = forms.MultipleChoiceField(
                    choices=question.choices, widget=forms.CheckboxSelectMultiple, **common
                )
            elif question.choices:
                found = [label for value, label in question.choices if value in question.chosen]
                automatic = (
                    f"As found: {found[0]}" if found and question.field not in self.initial else "As found"
                )
                blank = ("", "Choose…" if is_open else automatic)
                field = forms.ChoiceField(choices=[blank, *question.choices], **common)
            else:
                field = forms.CharField(max_length=100, **common)
            self.fields[question.field] = field


class PropertiesForm(InputsForm):
    """The rates, rock and fluid of a well test."""

    rates = forms.CharField(
        required=False,
        widget=forms.Textarea(
            {"rows": 5, "placeholder": "-15.33 h, 174 stb/d\n0 h, 0 stb/d", "spellcheck": "false"}
        ),
        help_text="A start and a rate on each line, typed or pasted from a spreadsheet. "
        "A start is a date and time, or a duration from the file's first row. Injection is negative.",
    )
    pasted_time_unit = forms.ChoiceField(label="Bare starts are in", required=False)
    pasted_rate_unit = forms.ChoiceField(label="Bare rates are in", required=False)
    rates_file = forms.ChoiceField(label="Or from an upload", required=False)
    rates_time_zone = forms.CharField(
        label="Time zone of the rates",
        required=False,
        help_text="If it is not the gauge's. For example +02:00.",
    )
    completion = forms.ChoiceField(
        required=False,
        choices=[_NOT_KNOWN, *((c, c.title()) for c in ("vertical", "fractured", "horizontal"))],
    )
    fluid = forms.ChoiceField(
        required=False, choices=[_NOT_KNOWN, *((f, f.title()) for f in ("oil", "water", "gas"))]
    )
    porosity = forms.FloatField(label="Porosity (fraction)", required=False)
    volume_factor = forms.FloatField(label="Formation volume factor", required=False)
    gas_gravity = forms.FloatField(label="Gas gravity (air = 1)", required=False)

    QUANTITIES = {
        "thickness": ("Net thickness", "length"),
        "wellbore_radius": ("Wellbore radius", "length"),
        "viscosity": ("Viscosity", "viscosity"),
        "compressibility": ("Total compressibility", "compressibility"),
        "initial_pressure": ("Initial pressure", "pressure"),
        "temperature": ("Reservoir temperature", "temperature"),
    }

    def __init__(self, data: QueryDict | None, upload: Upload, system: System) -> None:
        inputs = upload.latest.inputs
        rates = "\n".join(f"{start}, {rate}" for start, rate in inputs.get("rates", ()))
        parsed = parse_inputs(inputs)  # "25%" and "Gas" are shown as 0.25 and "gas"
        plain = {name: getattr(parsed, name) for name in inputs.keys() - self.QUANTITIES.keys()}
        super().__init__(data, initial={**inputs, **plain, "rates": rates}, label_suffix="")
        for name, (label, dimension) in self.QUANTITIES.items():
            self.fields[name] = QuantityField(label, dimension, system)
        holds_rates = Q(revisions__kind="rates") | Q(pk=inputs.get("rates_file"))
        others = upload.well.uploads.filter(holds_rates).distinct()
        self._offer("rates_file", [("", "None"), *((str(other.pk), other.name) for other in others)])
        for name, dimension in (("pasted_time_unit", "time"), ("pasted_rate_unit", "rate")):
            self._offer(name, [("", "As written"), *((unit, unit) for unit in units.names(dimension))])

    def rock_and_fluid(self) -> list[forms.BoundField]:
        order = (
            "thickness wellbore_radius porosity viscosity compressibility volume_factor "
            "completion fluid initial_pressure gas_gravity temperature"
        )
        return [self[name] for name in order.split()]

    def clean(self) -> None:
        time_unit = self.cleaned_data.pop("pasted_time_unit", None) or None
        rate_unit = self.cleaned_data.pop("pasted_rate_unit", None) or None
        text = self.cleaned_data.pop("rates", "")
        if text.splitlines() != self.initial["rates"].splitlines():
            try:
                self.cleaned_data["rates"] = text and parse_rate_table(
                    text, time_unit, rate_unit, self.initial.get("date_order")
                )
            except InputError as error:
                self.add_error("rates", str(error))
        if self.changes().get("rates") and self.changes().get("rates_file"):
            self.add_error("rates_file", "Give the rates here or from an upload, not both.")
        super().clean()

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        self.fields[name] = forms.ChoiceField(label=self.fields[name].label, required=False, choices=choices)
