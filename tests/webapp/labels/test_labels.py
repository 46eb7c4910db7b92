import pytest

from tests import drilled
from tests.samples import unclocked_vibration
from webapp.labels.models import Label
from webapp.labels.stretches import labelled_stretches
from webapp.uploads.services import revise


@pytest.fixture
def stretches(log):
    return lambda: [(round(a, 3), round(b, 3), rock) for a, b, rock in labelled_stretches(log.analysed)]


@pytest.fixture
def rocks(project, engineer):
    """`rocks(action, name_of_class, ...)` sends a form of the classes' page."""

    def send(action, rock=None, client=engineer, **fields):
        named = {"rock": project.rocks.get(name=rock).pk} if rock else {}
        return client.post(
            f"/projects/{project.pk}/rocks/", {"action": action, **named, **fields}, follow=True
        )

    return send


def test_a_cuttings_table_labels_the_on_bottom_time(tied, table, confirm, stretches):
    confirm(table)
    assert stretches() == [
        (0, 25, "sandstone"),
        (25, 50, "shale"),
        (60, 85, "sandstone"),
        (85, 110, "shale"),
        (110, 135, "sandstone"),
        (135, 160, "shale"),
    ]


def test_a_correction_outlives_a_second_import(tied, table, confirm, label, stretches):
    confirm(table)
    label(1000.1, 1000.3, "Coal", corrects="sandstone")
    confirm(table, {"shale": "mudstone"})
    assert stretches()[:3] == [(0, 10, "sandstone"), (10, 30, "Coal"), (30, 50, "mudstone")]
    assert Label.objects.count() == 7 and Label.objects.get(table=None).note == "Corrects sandstone"


def test_a_correction_outlives_the_next_day_s_table(tied, table, confirm, label, upload, stretches):
    confirm(table)
    label(1000.1, 1000.2, "coal")
    confirm(upload("day-2.csv", "Top (m),Base (m),Lithology\n1000,1000.25,Marl\n"))
    assert stretches()[:3] == [(0, 10, "marl"), (10, 20, "coal"), (20, 25, "marl")]


def test_labels_follow_a_table_whose_unit_is_corrected(upload, confirm, owner, run_jobs):
    table = upload("cuttings.csv", "Top,Base,Lithology\n1000,1010,Shale\n1010,1020,Coal\n", depth_unit="m")
    confirm(table, {"shale": "Seal", "coal": ""})
    revise(owner, table, {"depth_unit": "ft"})
    run_jobs()
    label = Label.objects.get()
    assert (label.rock.name, label.start, label.end) == pytest.approx(("Seal", 304.8, 307.848))


def test_an_interval_with_a_row_for_each_of_its_rocks_is_left_out(upload, confirm):
    rows = "10,20,Sandstone\n10,20,Shale\n20,30,Shale\n20,30,Dark shale\n"
    confirm(upload("cuttings.csv", "Top (m),Base (m),Lithology\n" + rows))
    assert list(Label.objects.values_list("start", "end", "rock__name")) == [(20, 30, "shale")]


def test_a_label_by_time_stays_on_its_samples_when_the_rate_is_corrected(upload, engineer, owner, run_jobs):
    log = upload("slow.csv", unclocked_vibration(), sample_rate="100 Hz")
    sent = {"action": "label", "label-start": 1, "label-end": 2, "label-rock": "coal", "label-unit": "s"}
    engineer.post(f"/logs/{log.pk}/depth/", sent)
    revise(owner, log, {"sample_rate": "200 Hz"})
    run_jobs()
    log.refresh_from_db()
    assert labelled_stretches(log.analysed) == [(0.5, 1, "coal")]
    assert engineer.get(f"/logs/{log.pk}/depth/").context["labels"][0][1:3] == (0.5, 1)


def test_the_project_remembers_its_wording(table, confirm, upload, project, engineer):
    confirm(table, {"sandstone": "Reservoir", "shale": "", "": "Heterolithic"})
    other = upload("more.csv", drilled.cuttings(), to=project.wells.create(name="B-2"))
    rows = engineer.get(f"/uploads/{other.pk}/labels/").context["rows"]
    assert {each.wording: field.initial for each, _, field, _ in rows} == {
        "sst, fine, grey": "Reservoir",
        "shale, dark grey": "",
        "sandstone and shale bands": "Heterolithic",
    }


def test_a_real_cuttings_table_gets_its_three_rocks(upload, shared_data, confirm, project):
    confirm(upload("P-63.csv", (shared_data / "files" / "P-63_cuttings.csv").read_bytes()))
    assert [rock.name for rock in project.rocks.all()] == ["conglomerate", "sandstone", "shale"]
    shale = Label.objects.get(rock__name="shale")
    assert (shale.start, shale.end) == pytest.approx((113.5 * 0.3048, 115 * 0.3048))


def test_a_log_with_no_tie_is_labelled_by_time_and_a_label_can_be_removed(url, label, stretches, engineer):
    label(10, 30, "shale", "s")
    label(20, 999, "SHALE ", "s")
    label(25, 26, "coal", "s")
    assert stretches() == [(10, 25, "shale"), (25, 26, "coal"), (26, 160, "shale")]
    engineer.post(url, {"remove": Label.objects.last().pk})
    assert stretches() == [(10, 160, "shale")]


def test_a_suggested_stretch_fills_the_form_by_depth(tied, url, engineer):
    initial = engineer.get(url, {"start_s": 40, "end_s": 70}).context["forms"]["label"].initial
    assert initial == {"unit": "m", "start": 1000.4, "end": 1000.6}
    assert "no new hole in that stretch" in engineer.get(url, {"start_s": 52, "end_s": 58}).text
    assert engineer.get(url, {"start_s": "nan", "end_s": "x", "thinnest": "?"}).status_code == 200


def test_a_label_that_makes_no_sense_says_why(label):
    for fields, message in [
        ((5, 5, "shale", "s"), "must be greater than 5"),
        ((170, 180, "shale", "s"), "The log ends at 160 s"),
        (("nan", 5, "shale", "s"), "Enter a number"),
        ((1, 5, "Unknown", "s"), "Leave such rock unlabelled"),
        ((1, 5, "x" * 61, "s"), "1 to 60"),
    ]:
        assert message in label(*fields).text
    assert not Label.objects.exists()


def test_classes_are_added_renamed_merged_and_removed(tied, table, confirm, rocks, project, stretches):
    confirm(table)
    rocks("add", name="coal")
    assert "already a class" in rocks("rename", "shale", name="Coal").text
    assert "has labels" in rocks("remove", "shale").text
    rocks("rename", "sandstone", name="Clastics")
    rocks("merge", "shale", into=project.rocks.get(name="Clastics").pk)
    rocks("remove", "coal")
    assert stretches() == [(0, 50, "Clastics"), (60, 160, "Clastics")]
    assert project.rocks.get().wordings.count() == 2


def test_a_class_s_name_stays_text(tied, url, label, engineer, project):
    label(1000, 1001, "<img src=x>")
    for address in (url, f"/projects/{project.pk}/rocks/", f"/projects/{project.pk}/training/"):
        page = engineer.get(address).text
        assert "&lt;img src=x&gt;" in page and "<img src=x" not in page and "u003Cimg" not in page


def test_viewers_and_outsiders_change_nothing(url, table, confirm, label, rocks, teammate, outsider, browse):
    confirm(table)
    before = list(Label.objects.values())
    for client, status in ((browse(teammate), 403), (browse(outsider), 404)):
        answers = [
            label(1, 2, "coal", client=client),
            confirm(table, {"shale": "coal"}, client),
            client.post(url, {"remove": before[0]["id"]}),
            client.post(f"/uploads/{table.pk}/labels/", {"remove": "all"}),
            rocks("rename", "shale", client, name="coal"),
        ]
        assert {answer.status_code for answer in answers} == {status}
    assert list(Label.objects.values()) == before
