import numpy as np
import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from webapp.display import significant
from webapp.plots import thinned
from webapp.training.services import shipped_model


@pytest.mark.parametrize(
    ("value", "text"),
    [(11.704, "11.7"), (2480.73, "2,481"), (-0.04567, "-0.0457"), (0, "0"), (1.234e-7, "1.23e-07")],
)
def test_numbers_are_shown_to_three_digits(value, text):
    assert significant(value) == text


@given(st.integers(1, 3000), st.integers(1, 50), st.integers(0, 99))
def test_thinning_keeps_the_ends_and_the_extremes(count, buckets, seed):
    values = np.random.default_rng(seed).normal(size=count)
    kept = thinned(values, buckets)
    assert {0, count - 1, values.argmin(), values.argmax()} <= set(kept)
    assert len(kept) <= 2 * buckets + 2 and kept[-1] == count - 1


@pytest.mark.parametrize("task", ["welltest", "lithology"])
def test_a_shipped_models_page_shows_its_confusion_matrix_and_calls_it_simulated(owner, browse, task):
    version = shipped_model(task)
    page = browse(owner).get(version.get_absolute_url())
    assert "only simulated data" in page.text
    drawn = page.context["evaluations"][0]["figure"].data[0].text
    assert np.array_equal(drawn, version.card.evaluations[0].confusion.counts)


def test_the_migrations_describe_the_models(db):
    call_command("makemigrations", check=True, dry_run=True)
