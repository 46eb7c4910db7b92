import secrets
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.crypto import constant_time_compare

from webapp.accounts.models import ApiToken, digest
from webapp.data_folder import secret_in


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def setup_secret() -> str | None:
    """The secret in the link that creates the first admin, or None once there is one."""
    return None if has_admin() else secret_in(_setup_file())


def is_setup_secret(secret: str) -> bool:
    expected = setup_secret()
    return expected is not None and constant_time_compare(secret, expected)


@transaction.atomic
def create_first_admin(user: User) -> None:
    user.is_superuser = user.is_staff = True
    user.save()
    _setup_file().unlink()  # of two requests with the same link, the second fails here


def create_token(user: User) -> str:
    token = f"wr_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, digest=digest(token), hint=token[:8])
    return token


def token_owner(token: str) -> User | None:
    return User.objects.filter(is_active=True, api_tokens__digest=digest(token)).first()


def _setup_file() -> Path:
    return settings.DATA_DIR / "setup-secret"
