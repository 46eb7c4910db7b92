import pytest
from django.http import QueryDict
from django.utils.http import urlencode
from pytest import approx

from ml.welltest.analysis_result import Adjustments
from ml.welltest.periods import Period
from ml.welltest.result import FitChoice, Model
from tests.welltest_results import H, result
from webapp.welltests.forms import AdjustForm, MarkForm


def typed(shown=None, **values):
    shown = shown or result()
    data = QueryDict(urlencode({"units": "field", "start": "10", "end": "20", **values}))
    return AdjustForm(data, shown, "metric", shown.adjustments)


def test_values_are_read_in_the_units_that_the_form_showed():
    model = {"well": "vertical", "reservoir": "homogeneous", "boundary": "fault"}
    form = typed(start="10.25", excluded="15 to 16 h\r\n\r\n12-12.5", distance_m="100", skin="0", **model)
    assert form.is_valid()
    assert form.adjustments() == Adjustments(
        start=10.25 * H,
        excluded=((12 * H, 12.5 * H), (15 * H, 16 * H)),
        choice=FitChoice(None, Model(boundary="fault"), {"skin": 0, "distance_m": approx(30.48)}),
    )


@pytest.mark.parametrize("system", ["field", "metric"])
@pytest.mark.parametrize(
    "adjustments",
    [
        Adjustments(),
        Adjustments(9.5 * H, 18 * H, ((11 * H, 12 * H),), FitChoice(0.0, Model(), {"kh_md_m": 304.8})),
    ],
)
def test_a_form_sent_as_shown_changes_nothing(adjustments, system):
    shown = result(adjustments=adjustments, found=Period("buildup", 10 * H + 1 / 3, 20 * H))
    initial = AdjustForm(None, shown, system, adjustments).initial
    form = typed(shown, **{name: value for name, value in initial.items() if value is not None})
    assert form.is_valid() and form.adjustments() == adjustments


@pytest.mark.parametrize(
    ("values", "sentence"),
    [
        ({"start": "nan"}, "ordinary number"),
        ({"start": "10,5"}, "decimal point"),
        ({"end": "1e308"}, "outside the record. Give a time from 0 to 21 h."),
        ({"start": "-1"}, "outside the record"),
        ({"start": "15", "end": "12"}, "must end after it starts, at 15 h"),
        ({"start": "20.5", "end": ""}, "must end after it starts"),
        ({"smoothing": "3"}, "from 0 to 2"),
        ({"excluded": "13 to 12"}, "must end after it starts"),
        ({"excluded": "12,5 to 13"}, "should be two times"),
        ({"excluded": "12 to 1e999"}, "should be two times"),
        ({"excluded": "2 to 3"}, "outside this period, which runs from 10 to 20 h"),
        ({"excluded": "12 to 13\n" * 51}, "at most 50"),
        ({"boundary": "fault"}, "leave all three automatic"),
        ({"permeability_md": "-5"}, "above zero"),
        ({"permeability_md": "1e300"}, "No well has such a value"),
        ({"permeability_md": "5", "kh_md_m": "50"}, "each gives the other"),
        ({"skin": "-40"}, "from -10 to 1000"),
        ({"omega": "1.5"}, "between 0 and 1"),
    ],
)
def test_a_bad_value_gets_a_sentence(values, sentence):
    ((error,),) = typed(**values).errors.values()
    assert sentence in error


def test_a_start_that_the_gauge_missed_may_lie_before_the_first_row():
    assert typed(result(found=Period("buildup", -0.1 * H, 20 * H)), start="-0.2").is_valid()


def test_a_marked_period_must_lie_in_the_record_and_run_forward():
    def errors(start, end):
        return MarkForm({"kind": "buildup", "start": start, "end": end}, 10 * H).errors

    assert not errors(0, 10)
    assert "outside the record" in errors(2, 11)["end"][0] and "must end after" in errors(5, 2)["end"][0]
