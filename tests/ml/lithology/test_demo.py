from io import BytesIO

import soundfile

from ml.lithology.classification import classify
from ml.lithology.demo import demo_logs


def test_the_demo_logs_show_what_they_say(as_log, model):
    connection, dropout = (
        classify(as_log(soundfile.read(BytesIO(log.content))[0].T), model).beds() for log in demo_logs()[:2]
    )
    assert [bed.reason or bed.label for bed in connection] == [
        "mudstone",
        "fine sandstone",
        "off bottom",
        "fine sandstone",
        "fine gravel sandstone",
    ]
    assert [(bed.start_s, bed.end_s) for bed in dropout if bed.reason == "dead sensor"] == [(12, 15)]
