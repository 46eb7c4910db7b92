import hashlib

from django.contrib.auth.models import User
from django.db import models


def digest(secret: str) -> str:
    """What is stored in place of a random secret, so that a copy of the database opens nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=8, help_text="The token's first characters, to tell it from others.")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.hint}…"
