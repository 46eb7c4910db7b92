import pytest

from ml.errors import InputError
from ml.lithology.labels import read_labels

CLEAN = "file,label,group\nruns/a.wav,grès fin,Well 1\nruns/b.wav,argile,Well 2\n"


def rows(tmp_path, content):
    (tmp_path / "labels.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(row.path, row.label, row.group) for row in read_labels(tmp_path / "labels.csv")]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").replace("/", "\\"),
        "sep=;\n" + CLEAN.replace(",", ";") + ";;\n\n",
        'Notes, Group ,LABEL,File\n"wet, slow", Well 1, "grès  fin",runs/a.wav\n,Well 2,argile ,runs/b.wav',
        CLEAN + "./runs/a.wav,Grès Fin,well 1\n",
    ],
)
def test_a_table_as_people_save_it_reads_as_a_clean_one(tmp_path, content):
    assert rows(tmp_path, content) == [
        (tmp_path / "runs" / "a.wav", "grès fin", "Well 1"),
        (tmp_path / "runs" / "b.wav", "argile", "Well 2"),
    ]


def test_labels_that_look_like_numbers_or_gaps_stay_text(tmp_path):
    found = rows(tmp_path, "file,label\na.wav,NA\nb.wav,007\n")
    assert [row[1:] for row in found] == [("NA", "a.wav"), ("007", "b.wav")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "columns headed file, label and group"),
        (bytes(range(256)), "columns headed"),
        ("name,rock\na.wav,shale\n", "columns headed"),
        ("file,label,group\n", "lists no recordings"),
        (CLEAN + "c.wav,,Well 3\n", "Line 4 of labels.csv has no label"),
        (CLEAN + "c.wav,shale\n", "Line 4 of labels.csv has no group"),
        (CLEAN + "runs/a.wav,argile,Well 1\n", "runs/a.wav again on line 4"),
    ],
)
def test_a_table_that_cannot_be_used_is_told_why(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        rows(tmp_path, content)
