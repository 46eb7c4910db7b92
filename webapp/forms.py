"""How every form is drawn."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

_STYLES = {"select": "form-select", "checkbox": "form-check-input", "radio": "form-check-input"}


class StyledField(forms.BoundField):
    def build_widget_attrs(self, attrs: dict[str, Any], widget: forms.Widget | None = None) -> dict[str, Any]:
        if isinstance(self.field.widget, forms.MultiWidget):  # its parts have styles of their own
            return super().build_widget_attrs(attrs, widget)
        style = _STYLES.get(getattr(self.field.widget, "input_type", ""), "form-control")
        return {
            "class": f"{style} is-invalid" if self.errors else style,
            **super().build_widget_attrs(attrs, widget),
        }


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
    bound_field_class = StyledField
