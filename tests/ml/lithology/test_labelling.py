import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ml.lithology.blocks import LabelledLog, grouped_examples
from ml.lithology.depth import DepthTie
from ml.lithology.labelling import Marked, Span, intervals, later_wins, stretches

# A metre a second, but off bottom from 20 to 50 s. The drilling log ends at 70 s.
TIE = DepthTie(*np.array([[0.0, 50], [20, 70], [100, 120], [120, 140]]), known_s=(0, 70))


def by_depth(*span):
    return Marked(Span(*span), by_depth=True)


def by_time(*span):
    return Marked(Span(*span), by_depth=False)


def test_an_interval_is_split_by_a_connection_and_cut_to_the_log():
    marks = [by_depth(0, 110, "shale"), by_depth(110, 125, "sand"), by_depth(500, 600, "salt")]
    assert stretches(marks, TIE, 80) == [(0, 10, "shale"), (10, 20, "sand"), (50, 55, "sand")]


def test_the_newer_label_wins_whether_by_time_or_by_depth():
    marks = [by_depth(100, 120, "shale"), by_time(5, 12, "sand"), by_depth(110, 111, "coal")]
    expected = [(0, 5, "shale"), (5, 10, "sand"), (10, 11, "coal"), (11, 12, "sand"), (12, 20, "shale")]
    assert stretches(marks, TIE, 80) == expected
    assert intervals(marks, TIE) == [(100 + start, 100 + end, name) for start, end, name in expected]


def test_labels_by_time_lose_what_is_known_to_be_off_bottom_and_keep_the_rest():
    assert stretches([by_time(15, 99, "sand")], TIE, 80) == [(15, 20, "sand"), (50, 80, "sand")]


def test_labels_by_depth_do_not_reach_a_log_with_no_tie():
    assert stretches([by_depth(0, 9, "shale"), by_time(2, 4, "sand")], None, 80) == [(2, 4, "sand")]


@given(st.lists(st.builds(Span, st.integers(0, 20), st.integers(0, 20), st.sampled_from("abc")), max_size=8))
def test_each_point_has_the_label_of_the_last_span_over_it(spans):
    joined = later_wins(spans)
    for point in np.arange(0.5, 20):
        over = [label for start, end, label in spans if start < point < end]
        assert [label for start, end, label in joined if start < point < end] == over[-1:]


def labelled(well, tie, *spans):
    return LabelledLog(object(), "run.wav", well, tie, [Span(*span) for span in spans])


def test_whole_wells_are_the_groups_once_every_rock_is_in_three():
    logs = [labelled(well, None, (0, 40, "sand"), (40, 80, "shale")) for well in "ABC"]
    assert {example.group for example in grouped_examples(logs, 1)} == {"A", "B", "C"}
    logs.append(labelled("D", None, (0, 16, "coal")))
    assert len({example.group for example in grouped_examples(logs, 1)}) == 3 * 10 + 2


def test_two_logs_of_one_section_share_its_blocks_of_depth():
    slow, fast = (
        labelled("A", DepthTie.steady(100, 110, seconds), (0, seconds, "sand")) for seconds in (200, 100)
    )
    examples = grouped_examples([slow, fast], 1)
    ends = [{e.group: e.end_s for e in examples if e.log is log.log} for log in (slow, fast)]
    assert len(ends[0]) == 20 and ends[0] == {group: 2 * end for group, end in ends[1].items()}
    assert np.isclose(sum(example.end_s - example.start_s for example in examples), 300)
