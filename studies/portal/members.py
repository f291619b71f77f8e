from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from accounts.models import User
from accounts.views import signed_in
from studies.models import Role, Study
from studies.portal.base import refusals_as_messages, refusals_on, searched, study_view
from studies.services import members


class InviteForm(forms.Form):
    email = forms.EmailField(max_length=254)
    role = forms.ChoiceField(choices=Role, initial=Role.ANALYST)


class NewAccountForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=200, help_text="As the audit trail will show it.")
    password = forms.CharField(
        label="Choose a password",
        help_text="At least 10 characters.",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        validators=[validate_password],
    )


@study_view("people")
def people(request: HttpRequest, study: Study) -> HttpResponse:
    form, link = InviteForm(request.POST or None), None
    if form.is_valid():
        with refusals_on(form):
            invited = members.invite(actor=signed_in(request), study=study, **form.cleaned_data)
            if invited.membership:
                messages.success(request, f"Added {invited.membership}.")
                return redirect("people", study.pk)
            form, link = InviteForm(), request.build_absolute_uri(invited.link)
    memberships = study.memberships.select_related("user").order_by("pk")
    context = {
        "form": form,
        "link": link,
        "roles": Role.choices,
        "memberships": searched(request, memberships, ("user__email", "user__name", "role")),
        "invitations": study.invitations.order_by("pk"),
    }
    return TemplateResponse(request, "studies/people.html", context)


@require_POST
@study_view("people")
def change_member(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    actor = signed_in(request)
    with refusals_as_messages(request):
        if "remove" in request.POST:
            members.remove_member(actor=actor, study=study, membership_id=pk)
            messages.success(request, "They are no longer a member.")
        else:
            changed = members.set_role(actor=actor, study=study, membership_id=pk, role=request.POST.get("role", ""))
            messages.success(request, f"{changed.user.short_name} now has the role {changed.role}.")
    return redirect("people", study.pk) if study.memberships.filter(user=actor).exists() else redirect("studies")


@require_POST
@study_view("people")
def withdraw_invitation(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    members.withdraw_invitation(actor=signed_in(request), study=study, invitation_id=pk)
    return redirect("people", study.pk)


@login_not_required
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    invited = members.open_invitation(token)
    user = signed_in(request) if request.user.is_authenticated else None
    if not user and User.objects.filter(email=invited.email).exists():
        return redirect_to_login(request.path)
    form = forms.Form(request.POST or None) if user else NewAccountForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            joined = members.accept_invitation(token=token, user=user, **form.cleaned_data)
            login(request, joined)
            return redirect(invited.study)
    return TemplateResponse(request, "studies/invitation.html", {"invitation": invited, "form": form})
