from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from webapp import display
from webapp.accounts import services
from webapp.http import SignedInRequest

_YEAR_S = 365 * 24 * 3600


def sign_in_new(request: HttpRequest, user: User) -> None:
    login(request, user, backend=settings.AUTHENTICATION_BACKENDS[-1])


@login_not_required
def setup(request: HttpRequest, secret: str) -> HttpResponse:
    if not services.is_setup_secret(secret):
        return render(request, "accounts/dead_link.html", status=404)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if form.is_valid():
        user = form.save(commit=False)
        try:
            services.create_first_admin(user)
        except (IntegrityError, FileNotFoundError):  # the form was sent twice
            return redirect("home")
        sign_in_new(request, user)
        return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


def account(request: SignedInRequest) -> HttpResponse:
    token = services.create_token(request.user) if request.method == "POST" else None
    return render(request, "accounts/account.html", {"token": token, "tokens": request.user.api_tokens.all()})


@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.api_tokens, pk=pk).delete()
    return redirect("accounts:account")


@require_POST
def choose_units(request: HttpRequest) -> HttpResponse:
    page = request.POST.get("next", "")
    response = redirect(
        page if page.startswith("/") and url_has_allowed_host_and_scheme(page, None) else "home"
    )
    system = "metric" if request.POST.get("units") == "metric" else "field"
    response.set_cookie(display.COOKIE, system, max_age=_YEAR_S, samesite="Lax")
    return response
