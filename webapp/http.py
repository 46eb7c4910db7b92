"""Types for views."""

from django.contrib.auth.models import User
from django.http import HttpRequest


class SignedInRequest(HttpRequest):
    """A request that has passed `SignInRequired`."""

    user: User


class TokenRequest(HttpRequest):
    """A request to the API, whose token has been checked."""

    auth: User
