import numpy as np
import pytest

from ml.formats.reading import Drilling
from ml.lithology.wording import described_rows, suggest


@pytest.mark.parametrize(
    ("description", "rock"),
    [
        ("sandstone, red", "sandstone"),
        ("Sandy shale, red", "shale"),
        ("SST: lt gy, f gr, tr coal", "sandstone"),
        ("grey, hard, limestones", "limestone"),
        ("Clst w/ Ls stringers", "claystone"),
        ("conglomerate with sandstone bands, red and grey", "conglomerate"),
        ("red and grey sandstone", "sandstone"),
        ("80% shale 20% sandstone", "shale"),
        ("Shale 90%, sand 10%", "shale"),
        ("sandstone, 15% porosity", "sandstone"),
        ("50% shale, 50% sandstone", ""),
        ("Shale (60%), sand (40%)", ""),
        ("sandstone and conglomerate, red", ""),
        ("interbedded sandstone/shale", ""),
        ("Sandstone interbedded with shale", ""),
        ("SST: gy, intbd w/ Clst", ""),
        ("sandstone with interbedded shale", "sandstone"),
        ("sandstone-shale", ""),
        ("clay-rich sandstone", "sandstone"),
        ("60% shale, 30% sand, tr coal", ""),
        ("Sst (40%): clr, f gr", ""),
        ("85% shale 10% sand", "shale"),
        ("Sst: 15% vis por", "sandstone"),
        ("Lime mudstone, white", "limestone"),
        ("overburden", ""),
    ],
)
def test_the_main_rock_is_suggested_and_a_mixture_is_left_out(description, rock):
    assert suggest(description, []) == rock


@pytest.mark.parametrize(
    ("description", "rock"),
    [
        ("Sst, fine, grey", "Fine sandstone"),
        ("fine gravel sandstone, buff", "fine gravel sandstone"),
        ("sandstone, coarse", "sandstone"),
        ("fine shale", "shale"),
        ("песчаник, серый", "Песчаник"),
    ],
)
def test_the_project_s_closest_class_comes_first(description, rock):
    assert suggest(description, ["Fine sandstone", "fine gravel sandstone", "Песчаник"]) == rock


def test_a_drilling_log_s_lithology_column_becomes_intervals():
    depth = np.array([10, 11, 12, 9, 13, 14, 15.0])
    found = described_rows(Drilling({"depth": depth}, lithology=("a", "a", "a", "x", "b", "", "b")))
    assert list(zip(found.top, found.base, found.description, strict=True)) == [
        (10, 12, "a"),
        (12, 13, "b"),
        (14, 15, "b"),
    ]


def test_a_false_depth_stretches_no_description():
    curves = {"time": np.arange(7.0), "depth": np.array([10, 10.1, 9999, 10.3, 10.4, 10.5, 10.6])}
    found = described_rows(Drilling(curves, lithology=tuple("aaaabbb")))
    assert list(zip(found.top, found.base, strict=True)) == [(10, 10.3), (10.3, 10.6)]
