"""Tags and filters for every page."""

import json
from typing import Any

from django import template
from plotly.graph_objects import Figure

from webapp import display
from webapp.jobs.models import Job
from webapp.jobs.services import may_control

register = template.Library()
register.filter("significant", display.significant)


@register.filter
def percent(fraction: float, decimals: int = 0) -> str:
    return f"{fraction:.{decimals}%}"


@register.filter
def is_list(value: object) -> bool:
    return isinstance(value, list)


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ")


@register.filter
def seconds(hours: float) -> float:
    return hours * 3600


@register.inclusion_tag("plot.html")
def plot(figure: Figure, name: str, description: str) -> dict[str, Any]:
    """Draw a figure in the element with the id `name`. The page must include "plot_scripts.html"."""
    return {
        "figure": json.loads(figure.to_json()),
        "name": name,
        "description": description,
        "height": figure.layout.height,
    }


@register.inclusion_tag("jobs/status.html", takes_context=True)
def job_status(context: template.Context, job: Job, next: str = "") -> dict[str, Any]:
    """Live progress with Cancel, or the reason it stopped with Retry. `next` is opened when it is done."""
    return {
        "job": job,
        "next": next,
        "may_control": job.state != Job.State.DONE and may_control(context["user"], job),
    }
