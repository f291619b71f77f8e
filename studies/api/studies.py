"""Studies, their members and their trails."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from audit import trail
from audit.models import Event
from studies.api.base import SignedInViewSet, Strict, StudyViewSet
from studies.models import Invitation, Membership, Role, Study
from studies.services import members, studies


class StudySerializer(Strict, serializers.ModelSerializer):
    class Meta:
        model = Study
        fields = ("id", *Study.editable_fields, "created_at")


class Studies(mixins.ListModelMixin, mixins.RetrieveModelMixin, SignedInViewSet):
    queryset, serializer_class = Study.objects.none(), StudySerializer
    search_fields = ("name", "condition")
    lookup_url_kwarg = "study_id"

    def get_queryset(self) -> QuerySet[Study]:
        return Study.objects.visible_to(self.user).order_by("-pk")

    def create(self, request: Request) -> Response:
        study = studies.create_study(actor=self.user, **self.given(StudySerializer))
        return Response(StudySerializer(study).data, status=201)

    def partial_update(self, request: Request, study_id: int) -> Response:
        study = self.get_object()
        studies.update_study(actor=self.user, study=study, **self.given(StudySerializer, partial=True))
        return Response(StudySerializer(study).data)


class MemberSerializer(Strict):
    id = serializers.IntegerField(read_only=True)
    email = serializers.EmailField(source="user.email", read_only=True)
    name = serializers.CharField(source="user.name", read_only=True)
    role = serializers.ChoiceField(Role.choices)


class InviteSerializer(Strict):
    email = serializers.EmailField(max_length=254, write_only=True)
    role = serializers.ChoiceField(Role.choices, write_only=True)
    member = MemberSerializer(read_only=True, allow_null=True, help_text="Where they could be added at once.")
    link = serializers.URLField(read_only=True, allow_null=True, help_text="Otherwise, to pass on. It is shown once.")


class Members(mixins.ListModelMixin, mixins.RetrieveModelMixin, StudyViewSet):
    queryset, serializer_class = Membership.objects.none(), MemberSerializer
    search_fields = ("user__email", "user__name", "role")

    def get_queryset(self) -> QuerySet[Membership]:
        return self.study.memberships.select_related("user").order_by("pk")

    @extend_schema(request=InviteSerializer, responses={201: InviteSerializer})
    def create(self, request: Request, study_id: int) -> Response:
        invited = members.invite(actor=self.user, study=self.study, **self.given(InviteSerializer))
        link = invited.link and request.build_absolute_uri(invited.link)
        return Response(InviteSerializer({"member": invited.membership, "link": link}).data, status=201)

    def partial_update(self, request: Request, study_id: int, pk: int) -> Response:
        membership = members.set_role(
            actor=self.user, study=self.study, membership_id=pk, **self.given(MemberSerializer)
        )
        return Response(MemberSerializer(membership).data)

    def destroy(self, request: Request, study_id: int, pk: int) -> Response:
        members.remove_member(actor=self.user, study=self.study, membership_id=pk)
        return Response(status=204)


class InvitationSerializer(serializers.ModelSerializer):
    class Meta:
        model = Invitation
        fields = ("id", "email", "role", "expires_at")


class Invitations(mixins.ListModelMixin, StudyViewSet):
    queryset, serializer_class = Invitation.objects.none(), InvitationSerializer
    search_fields = ("email",)

    def get_queryset(self) -> QuerySet[Invitation]:
        return self.study.invitations.order_by("pk")

    def destroy(self, request: Request, study_id: int, pk: int) -> Response:
        members.withdraw_invitation(actor=self.user, study=self.study, invitation_id=pk)
        return Response(status=204)


class EventSerializer(serializers.ModelSerializer):
    before = serializers.JSONField()
    after = serializers.JSONField()

    class Meta:
        model = Event
        fields = (
            "sequence",
            "time",
            "actor",
            "action",
            "summary",
            "before",
            "after",
            "reason",
            "previous_hash",
            "hash",
        )


class Audit(mixins.ListModelMixin, StudyViewSet):
    queryset, serializer_class = Event.objects.none(), EventSerializer
    search_fields = trail.SEARCH_FIELDS

    def get_queryset(self) -> QuerySet[Event]:
        return trail.events(self.study.chain)
