from django.contrib.auth.models import User
from django.utils import timezone

from webapp.wells.models import Role
from webapp.wells.services import invite

NEW = {"username": "fay", "password1": "rotary-table-7", "password2": "rotary-table-7"}


def test_an_invitation_admits_one_new_person_in_its_role(owner, project, browse, client, outsider):
    link = browse(owner).post(f"/projects/{project.pk}/members/", {"role": Role.ENGINEER}).context["link"]
    assert client.post(link, NEW).url == project.get_absolute_url()
    assert User.objects.get(username="fay").memberships.get().role == Role.ENGINEER
    assert browse(outsider).post(link).status_code == 404


def test_someone_with_an_account_joins_without_a_new_one(owner, project, browse, outsider):
    browse(outsider).post(f"/join/{invite(owner, project, Role.VIEWER)}/")
    assert project.allows(outsider, Role.VIEWER) and not project.allows(outsider, Role.FIELD)


def test_an_expired_invitation_is_dead(owner, project, client):
    secret = invite(owner, project, Role.VIEWER)
    project.invitations.update(expires=timezone.now())
    assert client.post(f"/join/{secret}/", NEW).status_code == 404


def test_only_an_admin_invites_or_changes_roles(project, teammate, browse):
    client = browse(teammate)
    assert client.post(f"/projects/{project.pk}/members/", {"role": Role.ADMIN}).status_code == 403
    assert client.post(f"/members/{teammate.memberships.get().pk}/", {"role": Role.ADMIN}).status_code == 403


def test_the_last_admin_stays_and_a_removed_one_loses_their_links(owner, project, teammate, browse):
    client, leave = browse(owner), f"/members/{owner.memberships.get().pk}/"
    secret = invite(owner, project, Role.ADMIN)
    assert "needs an admin" in client.post(leave, {"remove": ""}, follow=True).text
    client.post(f"/members/{teammate.memberships.get().pk}/", {"role": Role.ADMIN})
    client.post(leave, {"remove": ""})
    assert client.get(project.get_absolute_url()).status_code == 404
    assert client.post(f"/join/{secret}/").status_code == 404


def test_a_well_needs_a_name_of_its_own(owner, well, browse):
    def add(name):
        return browse(owner).post(f"/projects/{well.project_id}/wells/new/", {"name": name}, follow=True).text

    assert "already has a well" in add(" A-1 ")
    assert "1 to 120" in add(" ") and "1 to 120" in add("x" * 121) and "1 to 120" in add("a\0b")
    assert "&lt;b&gt;B-2" in (page := add("<b>B-2")) and "<b>B-2" not in page
