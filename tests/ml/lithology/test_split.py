import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.lithology.dataset import Places
from ml.lithology.split import TEST, TRAINING, VALIDATION, split


def places(*stretches):
    """From (label, group, log, first second, windows)."""
    rows = [(*stretch[:3], stretch[3] + n) for stretch in stretches for n in range(stretch[4])]
    label, group, log, start_s = np.array(rows).T
    return Places(label, group, log, start_s.astype(float), np.ones(len(rows), bool))


def test_thirty_equal_runs_are_dealt_seven_two_one_in_each_class():
    windows = places(*((run % 3, run, run, 0, 4) for run in range(30)))
    found = split(windows, 1, seed=0)
    assert found.method == "Whole groups were held out."
    for label in range(3):
        assert np.bincount(found.parts[windows.label == label]).tolist() == [28, 8, 4]


@settings(max_examples=20)
@given(sizes=st.lists(st.integers(5, 12), min_size=10, max_size=24), seed=st.integers(0, 99))
def test_no_group_lies_in_two_parts_and_every_part_has_every_class(sizes, seed):
    windows = places(*((run % 2, run, run, 0, size) for run, size in enumerate(sizes)))
    parts = split(windows, 1, seed).parts
    assert all(len(set(parts[windows.group == group])) == 1 for group in windows.group)
    assert len(set(zip(parts, windows.label, strict=True))) == 6


def test_blocks_of_one_log_are_parted_by_a_tenth_of_their_length():
    windows = places(*((block % 2, block, 0, 50 * block, 50) for block in range(20)))
    parts = split(windows, 1, seed=0).parts
    apart = np.abs(
        windows.start_s[parts == TRAINING, None] - windows.start_s[np.isin(parts, (VALIDATION, TEST))]
    )
    assert apart.min() - 1 == 5


def test_with_two_groups_whole_recordings_are_held_out_and_it_says_so():
    windows = places(*((log % 2, log // 10, log, 0, 4) for log in range(20)))
    found = split(windows, 1, seed=0)
    assert "too few groups" in found.method and "whole recordings" in found.method
    assert all(len(set(found.parts[windows.log == log])) == 1 for log in range(20))


@pytest.mark.parametrize("count", [5, 100])
def test_with_one_recording_a_class_its_end_is_held_out(count):
    windows = places((0, 0, 0, 0, count), (1, 0, 1, 0, count))
    found = split(windows, 1, seed=0)
    starts = [windows.start_s[found.parts == part] for part in (TRAINING, VALIDATION, TEST)]
    assert "too few recordings" in found.method
    assert starts[0].max() + 1 < starts[1].min() <= starts[1].max() < starts[2].min()


def test_a_class_of_one_well_is_learned_and_does_not_spoil_the_split():
    windows = places(
        *((label, well, well, 9 * label, 9) for well in range(10) for label in (0, 1)), (2, 3, 3, 18, 9)
    )
    found = split(windows, 1, seed=0)
    assert found.method == "Whole groups were held out."
    assert set(found.parts[windows.label == 2]) == {TRAINING}
