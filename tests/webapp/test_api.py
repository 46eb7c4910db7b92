import hashlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from ml.formats.limits import MAX_FILE_BYTES
from tests.samples import buildup, unclocked_vibration
from webapp.accounts.services import create_token

JSON = "application/json"


def api_client(user):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {create_token(user)}"})


def send(client, well_id, content, **fields):
    return client.post(
        f"/api/v1/wells/{well_id}/uploads", {"file": SimpleUploadedFile("a.csv", content.encode()), **fields}
    )


def test_a_script_goes_from_nothing_to_a_history(owner, run_jobs):
    client = api_client(owner)
    project = client.post("/api/v1/projects", {"name": "North"}, JSON).json()["id"]
    well = client.post(f"/api/v1/projects/{project}/wells", {"name": "N-1"}, JSON).json()["id"]
    sent = send(client, well, buildup(), inputs='rates = [["0 h", "500 stb/d"], ["24 h", "0 stb/d"]]').json()
    assert (sent["state"], sent["sha256"]) == ("queued", hashlib.sha256(buildup().encode()).hexdigest())
    run_jobs()
    status = client.get(f"/api/v1/uploads/{sent['id']}").json()
    assert (status["state"], status["reading"]["rows"]) == ("done", 121)
    history = client.get(f"/api/v1/wells/{well}/history").json()
    assert history["count"] == 2 and {item["upload"] for item in history["items"]} == {sent["id"]}


def test_the_same_bytes_give_the_same_id_and_changed_inputs_a_new_revision(owner, well):
    texts = ["porosity = 0.2", "porosity = 0.2", "", "porosity = 0.3"]
    replies = [send(api_client(owner), well.pk, buildup(), inputs=text).json() for text in texts]
    assert len({reply["id"] for reply in replies}) == 1
    assert [reply["revision"] for reply in replies] == [1, 1, 1, 2]


def test_an_open_question_is_answered_through_the_inputs_route(owner, well, run_jobs):
    client = api_client(owner)
    url = f"/api/v1/uploads/{send(client, well.pk, unclocked_vibration()).json()['id']}"
    run_jobs()
    status = client.get(url).json()
    assert (status["state"], status["reading"]["questions"][0]["field"]) == ("needs-input", "sample_rate")
    assert client.post(f"{url}/inputs", {"sample_rate": "100 Hz"}, JSON).json()["state"] == "queued"
    run_jobs()
    assert client.get(url).json()["reading"]["sample_rate_hz"] == 100


@pytest.mark.parametrize(
    "inputs",
    [
        "thickness = ",
        'thickness = "3 parsec"',
        'rates_file = "/etc/hostname"',
        "porosity = nan",
        'sheet = "\\u0000"',
    ],
)
def test_bad_inputs_get_a_sentence(owner, well, inputs):
    reply = send(api_client(owner), well.pk, buildup(), inputs=inputs)
    assert reply.status_code == 422 and reply.json()["detail"].endswith(".")


def test_a_blank_input_is_one_not_given(owner, well, browse, run_jobs):
    client = api_client(owner)
    sent = send(client, well.pk, buildup(), inputs='thickness = " "').json()
    url = f"/api/v1/uploads/{sent['id']}/inputs"
    assert client.post(url, '{"rates": " ", "sheet": NaN}', JSON).json()["inputs"] == {}
    assert client.post(url, '{"sheet": Infinity}', JSON).status_code == 422
    assert client.post("/api/v1/projects", {}, JSON).json() == {"detail": "name: Field required."}
    run_jobs()
    assert browse(owner).get(f"/uploads/{sent['id']}/").status_code == 200


def test_rates_never_come_from_another_wells_upload(owner, well, upload):
    rates = upload(
        "rates.csv", "Time (h),Rate (stb/d)\n0,500\n24,0\n", to=well.project.wells.create(name="B-2")
    )
    assert send(api_client(owner), well.pk, buildup(), inputs=f'rates_file = "{rates.pk}"').status_code == 422


def test_an_oversized_body_is_refused_by_its_stated_length(owner, well):
    reply = api_client(owner).post(f"/api/v1/wells/{well.pk}/uploads", CONTENT_LENGTH=str(2 * MAX_FILE_BYTES))
    assert reply.status_code == 413 and "over the limit" in reply.json()["detail"]


def test_routes_need_a_token_and_show_only_what_its_user_may_see(
    owner, teammate, outsider, well, upload, browse
):
    sent = upload("empty.csv", b"")

    def statuses(client):
        return [
            client.get(f"/api/v1/uploads/{sent.pk}").status_code,
            client.get(f"/api/v1/wells/{well.pk}/history").status_code,
            client.post(f"/api/v1/uploads/{sent.pk}/inputs", {}, JSON).status_code,
            client.post(f"/api/v1/projects/{well.project_id}/wells", {"name": "B"}, JSON).status_code,
            send(client, well.pk, "x").status_code,
        ]

    assert statuses(Client()) == statuses(browse(owner)) == [401] * 5
    assert statuses(api_client(outsider)) == [404] * 5
    assert statuses(api_client(teammate)) == [200, 200, 403, 403, 403]
    assert statuses(api_client(owner)) == [200] * 5
    assert "/api/v1/wells/{id}/uploads" in Client().get("/api/v1/openapi.json").json()["paths"]
