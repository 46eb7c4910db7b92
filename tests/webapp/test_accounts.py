import io

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from webapp.accounts.models import ApiToken
from webapp.accounts.services import setup_secret, token_owner

NEW = {"username": "ada", "password1": "rotary-table-7", "password2": "rotary-table-7"}


def test_the_setup_link_makes_one_admin_and_then_dies(client, db):
    link = f"/setup/{setup_secret()}/"
    home = client.get("/").text
    assert "set-up link" in home and link not in home
    assert client.post("/setup/guess/", NEW).status_code == 404
    assert "too short" in client.post(link, {**NEW, "password1": "abc", "password2": "abc"}).text
    assert "Load the demo project" in client.post(link, NEW, follow=True).text
    assert User.objects.get().is_superuser
    User.objects.update(is_superuser=False)
    assert client.post(link, {**NEW, "username": "eve"}).status_code == 404


def test_repeated_wrong_passwords_lock_that_name_for_a_while(client, owner):
    def sign_in(password):
        return client.post("/sign-in/", {"username": "olivia", "password": password}).status_code

    assert sign_in("rotary-table-7") == 302
    client.logout()
    assert [sign_in("wrong") for _ in range(8)] == [200] * 7 + [429]
    assert sign_in("rotary-table-7") == 429


def test_a_token_is_printed_alone_stored_hashed_and_can_be_revoked(owner, teammate, browse):
    call_command("token", "olivia", stdout=(out := io.StringIO()))
    (token,) = out.getvalue().splitlines()
    assert token_owner(token) == owner and token not in str(ApiToken.objects.values())
    revoke = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert browse(teammate).post(revoke).status_code == 404
    browse(owner).post(revoke)
    assert token_owner(token) is None
    with pytest.raises(CommandError, match="no user"):
        call_command("token", "nobody")


def test_choosing_units_returns_only_to_this_site(owner, browse):
    client = browse(owner)
    assert client.post("/account/units/", {"units": "metric", "next": "/jobs/"}).url == "/jobs/"
    assert client.get("/jobs/").context["units"] == "metric"
    assert client.post("/account/units/", {"units": "field", "next": "//example.invalid/"}).url == "/"
