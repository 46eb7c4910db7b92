import json

import plotly.graph_objects as go
import pytest
from pytest import approx

from ml.welltest.analysis_result import Adjustments, RateStep
from tests.welltest_results import H, result
from webapp.welltests.figures.history import history
from webapp.welltests.figures.loglog import loglog
from webapp.welltests.figures.residuals import residuals
from webapp.welltests.figures.semilog import semilog
from webapp.welltests.scales import Scales


def drawn(plot, system="field", **changes):
    """The figure as the browser gets it, checked against Plotly's schema, which pages skip."""
    shown = result(**changes)
    return go.Figure(json.loads(plot(shown, Scales.of(shown, system)).to_json()))


def named(figure, name):
    return [trace for trace in figure.data if trace.name == name]


def test_the_log_log_plot_is_in_hours_and_the_readers_pressure_on_equal_decades():
    field, metric = drawn(loglog), drawn(loglog, "metric")
    (change,) = named(field, "Pressure change")
    assert change.x == approx((0.01, 0.1, 1, 10)) and change.y == approx((10, 100, 150, 200))
    assert named(metric, "Derivative")[0].y[1] == approx(1.37895, rel=1e-5)
    axis = metric.layout.yaxis
    assert (axis.type, axis.scaleanchor, axis.scaleratio, metric.layout.xaxis.type) == ("log", "x", 1, "log")
    assert axis.title.text.endswith("(bar)")
    assert named(field, "Radial flow")[0].y == approx((20, 20))


def test_a_negative_derivative_keeps_its_sign_on_a_linear_strip():
    figure = drawn(loglog, derivative=(10, 20, 0, -7))
    (positive,), (negative,) = named(figure, "Derivative"), named(figure, "Derivative ≤ 0")
    assert positive.y == approx((10, 20))
    assert negative.x == approx((1, 10)) and negative.y == approx((0, -7))
    strip = figure.layout.yaxis2
    assert negative.yaxis == "y2" and strip.type != "log" and strip.range[0] < -7 < 0 < strip.range[1]


def test_grad_cam_shades_the_derivative_in_proportion():
    (ribbon,) = named(drawn(loglog), "Grad-CAM")
    places, colours = zip(*ribbon.fillgradient.colorscale, strict=True)
    opacities = [float(colour.split(",")[-1][:-1]) for colour in colours]
    assert places == approx((0, 1 / 3, 2 / 3, 1))
    assert [opacity / opacities[2] for opacity in opacities] == approx([0, 0.5, 1, 0])
    assert (ribbon.y[2] * ribbon.y[-3]) ** 0.5 == approx(20)


def test_the_horner_plot_runs_toward_one_and_its_line_reaches_it():
    figure = drawn(semilog)
    (line,) = named(figure, "Straight line")
    assert figure.layout.xaxis.autorange == "reversed" and (line.x[1], line.y[1]) == approx((1, 3012))
    assert (figure.layout.shapes[0].x0, figure.layout.shapes[0].x1) == (11, 2)


def test_residuals_are_measured_less_fitted():
    change, derivative = named(drawn(residuals), "Fit 1")
    assert change.y == approx((0, 1, -2, 0)) and derivative.y == approx((0, -1, 0, 0))
    assert named(drawn(history), "Fit 1")[1].y == approx((0, -2, 0))


def test_the_history_shows_the_rates_and_is_not_flattened_by_the_trip_out():
    figure = drawn(history)
    (rate,) = named(figure, "Rate")
    assert rate.x == approx((0, 10, 20)) and rate.y == approx((1000, 0, 0))
    assert named(drawn(history, "metric"), "Rate")[0].y[0] == approx(158.987, rel=1e-5)
    assert 2000 < figure.layout.yaxis.range[0] < 2800 and figure.layout.yaxis.range[1] > 3000


def test_months_of_flow_before_the_gauge_do_not_squeeze_the_history():
    assert drawn(history).layout.xaxis.range == (0, 21)
    first, last = drawn(history, rates=(RateStep(-2000 * H, 1), RateStep(10 * H, 0))).layout.xaxis.range
    assert -10 < first < 0 and last == 21


def test_an_excluded_stretch_is_shaded_on_each_plots_own_clock():
    excluded = Adjustments(excluded=((12 * H, 13 * H),))
    for plot, hours in ((history, (12, 13)), (loglog, (2, 3))):
        band = drawn(plot, adjustments=excluded).layout.shapes[-1]
        assert (band.name, band.x0, band.x1) == ("excluded", *hours)


@pytest.mark.parametrize("plot", [loglog, semilog, history, residuals])
def test_every_plot_holds_each_candidate_and_shows_only_the_first(plot):
    assert {(trace.meta, trace.visible) for trace in drawn(plot).data if trace.meta is not None} == {
        (0, True),
        (1, False),
    }
    bare = drawn(plot, candidates=(), rates=(), derivative=(0, 0, 0, 0))
    assert all(trace.meta is None for trace in bare.data)
