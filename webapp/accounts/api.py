from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.accounts import farms, invitations, tokens
from labeling.accounts.invitations import NewUser
from labeling.accounts.models import ApiToken, Farm, Invitation, Member, User
from labeling.accounts.roles import Action, Role
from labeling.sample.services import open_sample_herd, remove_sample_herd
from webapp.access import enter_farm, user_of
from webapp.accounts.links import invitation_link
from webapp.rest.views import FarmViewSet, ViewSet


def roles_field() -> serializers.ListField:
    return serializers.ListField(child=serializers.ChoiceField(Role.choices), max_length=len(Role))


class FarmSerializer(serializers.ModelSerializer):
    class Meta:
        model = Farm
        fields = ["id", "name", "time_zone", "works_alone", "simulated"]


class FarmsViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ViewSet):
    """The farms that you are a member of."""

    serializer_class = FarmSerializer
    lookup_url_kwarg = "farm_id"

    def get_queryset(self) -> QuerySet[Farm]:
        return Farm.objects.filter(member__user=self.request.user.pk or 0)

    def partial_update(self, request: Request, farm_id: int) -> Response:
        """Change a farm's settings."""
        member = enter_farm(request.user, farm_id)
        present = {name: getattr(member.farm, name) for name in ("name", "time_zone", "works_alone")}
        return self.answer(farms.update_farm(member, **present | self.sent(partial=True)))

    def destroy(self, request: Request, farm_id: int) -> Response:
        """Remove a sample herd. A real farm cannot be removed."""
        remove_sample_herd(enter_farm(request.user, farm_id))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def sample(self, request: Request, farm_id: int) -> Response:
        """Your simulated sample herd, a farm of its own. A job fills it if it is new."""
        return self.answer(open_sample_herd(enter_farm(request.user, farm_id)))


class MemberSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="user.name", read_only=True)
    username = serializers.CharField(source="user.username", read_only=True)
    roles = roles_field()

    class Meta:
        model = Member
        fields = ["id", "name", "username", "roles"]


class MemberViewSet(mixins.ListModelMixin, FarmViewSet):
    """The farm's members and their roles."""

    needs = Action.MANAGE_FARM
    queryset = Member.objects.select_related("user")
    serializer_class = MemberSerializer

    def partial_update(self, request: Request, **_path: Any) -> Response:
        colleague = self.get_object()
        return self.answer(farms.set_roles(self.member, colleague, **self.changed(colleague, ["roles"])))

    def destroy(self, request: Request, **_path: Any) -> Response:
        farms.remove_member(self.member, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


class InvitationSerializer(serializers.ModelSerializer):
    roles = roles_field()

    class Meta:
        model = Invitation
        fields = ["id", "name", "roles", "expires_at"]
        read_only_fields = ["expires_at"]


class NewInvitationSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    link = serializers.URLField()
    secret = serializers.CharField(help_text="For `/api/join/`.")


class InvitationViewSet(mixins.ListModelMixin, FarmViewSet):
    """One-time links that make someone a member. Each is shown once."""

    needs = Action.MANAGE_FARM
    queryset = Invitation.objects.all()
    serializer_class = InvitationSerializer

    @extend_schema(responses={201: NewInvitationSerializer})
    def create(self, request: Request, **_path: Any) -> Response:
        invitation, secret = invitations.invite(self.member, **self.sent())
        answer = {"id": invitation.pk, "link": invitation_link(request, secret), "secret": secret}
        return Response(answer, status.HTTP_201_CREATED)

    def destroy(self, request: Request, **_path: Any) -> Response:
        invitations.withdraw_invitation(self.member, self.get_object().pk)
        return Response(status=status.HTTP_204_NO_CONTENT)


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at"]


class NewTokenSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    token = serializers.CharField()


class TokenViewSet(mixins.ListModelMixin, ViewSet):
    """Your API tokens. Each acts as you, and is shown once."""

    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return ApiToken.objects.filter(user=self.request.user.pk or 0)

    @extend_schema(responses={201: NewTokenSerializer})
    def create(self, request: Request) -> Response:
        token, secret = tokens.create_token(user_of(request), **self.sent())
        return Response({"id": token.pk, "token": secret}, status.HTTP_201_CREATED)

    def destroy(self, request: Request, pk: int) -> Response:
        tokens.revoke_token(user_of(request), self.get_object().pk)
        return Response(status=status.HTTP_204_NO_CONTENT)


class SecretSerializer(serializers.Serializer):
    secret = serializers.CharField(help_text="The last part of the link.")


class JoinSerializer(SecretSerializer, serializers.ModelSerializer):
    password = serializers.CharField(max_length=1000, trim_whitespace=False)

    class Meta:
        model = User
        fields = ["secret", "name", "username", "password"]
        # Said only to someone whose link is good, so that strangers cannot try out names.
        extra_kwargs: dict[str, Any] = {"username": {"validators": []}}


class SetupSerializer(JoinSerializer):
    farm_name = serializers.CharField(max_length=100)
    time_zone = serializers.CharField()

    class Meta(JoinSerializer.Meta):
        fields = [*JoinSerializer.Meta.fields, "farm_name", "time_zone"]


class WelcomeSerializer(serializers.Serializer):
    farm = serializers.IntegerField()
    token = serializers.CharField(help_text="An API token for the member.")


class EntranceViewSet(ViewSet):
    permission_classes = [AllowAny]

    @extend_schema(request=SetupSerializer, responses={201: WelcomeSerializer})
    @action(detail=False, methods=["post"], url_path="setup")
    def set_up(self, request: Request) -> Response:
        """Create the first admin and farm, with the link that `sowsight serve` printed."""
        sent = self.sent(SetupSerializer)
        secret, farm_name, time_zone = sent.pop("secret"), sent.pop("farm_name"), sent.pop("time_zone")
        with transaction.atomic():
            admin = invitations.set_up_site(secret, NewUser(**sent), farm_name=farm_name, time_zone=time_zone)
            return _welcome(admin)

    @extend_schema(request=JoinSerializer, responses={201: WelcomeSerializer})
    @action(detail=False, methods=["post"])
    def join(self, request: Request) -> Response:
        """Accept an invitation. Someone who sends a token needs only the secret."""
        known = request.user.is_authenticated
        sent = self.sent(SecretSerializer if known else JoinSerializer)
        secret = sent.pop("secret")
        with transaction.atomic():
            return _welcome(
                invitations.accept_invitation(secret, user_of(request) if known else NewUser(**sent))
            )


def _welcome(member: Member) -> Response:
    _token, secret = tokens.create_token(member.user, name=_("Made on joining"))
    return Response({"farm": member.farm_id, "token": secret}, status.HTTP_201_CREATED)
