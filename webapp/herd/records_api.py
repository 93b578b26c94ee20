"""The herd's dated records: tags, places, cameras' views, events and merges."""

from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.herd import identifiers, moves, places
from labeling.herd.events import Entry, record_events, withdraw_event
from labeling.herd.merging import merge_pigs, undo_merge
from labeling.herd.models import CameraView, HerdEvent, Identifier, PigMerge, Placement
from webapp.herd import serializers
from webapp.rest.filters import IdFilter
from webapp.rest.views import FarmViewSet


class RecordViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FarmViewSet):
    take_back: Any

    def destroy(self, request: Request, **_path: Any) -> Response:
        self.take_back(self.member, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


class PeriodViewSet(RecordViewSet):
    editable: list[str]
    correct: Any

    def partial_update(self, request: Request, **_path: Any) -> Response:
        """Correct a mistake in the record."""
        period, zone = self.get_object(), self.member.farm.zone
        dates = {"since": period.start.when(zone), "until": period.end.when(zone)}
        values = {name: dates[name] if name in dates else getattr(period, name) for name in self.editable}
        return self.answer(self.correct(self.member, period, **values | self.sent(partial=True)))


class ByPig(filters.FilterSet):
    pig = IdFilter()


class IdentifierViewSet(PeriodViewSet):
    """Tags and notches. A lost tag gets an `until` and a `reason`; it is not deleted."""

    queryset = Identifier.objects.all()
    serializer_class = serializers.IdentifierSerializer
    filterset_class = ByPig
    editable = ["value", "ear", "since", "until", "reason"]
    correct = staticmethod(identifiers.correct_identifier)
    take_back = staticmethod(identifiers.delete_identifier)

    @extend_schema(request=serializers.NewIdentifierSerializer)
    def create(self, request: Request, **_path: Any) -> Response:
        """Tag a pig. The identifier that it `replaces` comes off at `since`, for `reason`."""
        return self.created(
            identifiers.add_identifier(self.member, **self.sent(serializers.NewIdentifierSerializer))
        )


class PlacementFilter(ByPig):
    pen = IdFilter()
    present = filters.BooleanFilter("until", "isnull")


class PlacementViewSet(PeriodViewSet):
    """Where each pig stood. Deleting a placement leaves her where she was before it."""

    queryset = Placement.objects.all()
    serializer_class = serializers.PlacementSerializer
    filterset_class = PlacementFilter
    editable = ["pen", "stall", "since"]
    correct = staticmethod(moves.correct_placement)
    take_back = staticmethod(moves.delete_placement)

    @extend_schema(request=serializers.MovesSerializer, responses={204: None})
    def create(self, request: Request, **_path: Any) -> Response:
        """Move pigs, all or none. A move on a past date holds until her next move on record."""
        sent = self.sent(serializers.MovesSerializer)
        moves.move_pigs(self.member, [moves.Move(**move) for move in sent["moves"]], at=sent["at"])
        return Response(status=status.HTTP_204_NO_CONTENT)


class ByCamera(filters.FilterSet):
    camera = IdFilter()


class CameraViewViewSet(PeriodViewSet):
    """What a camera showed: several stalls in `regions`, else one `stall`, else a pen with one pig in it."""

    queryset = CameraView.objects.all()
    serializer_class = serializers.CameraViewSerializer
    filterset_class = ByCamera
    editable = ["pen", "stall", "regions", "frame", "since"]
    correct = staticmethod(places.correct_view)
    take_back = staticmethod(places.delete_view)

    @extend_schema(
        request=serializers.NewCameraViewSerializer,
        responses={201: serializers.CameraViewSerializer, 204: None},
    )
    def create(self, request: Request, **_path: Any) -> Response:
        """Say what a camera showed from `since` until its next change. Its frames are named again."""
        view = places.set_view(self.member, **self.sent(serializers.NewCameraViewSerializer))
        return self.created(view) if view else Response(status=status.HTTP_204_NO_CONTENT)


class EventFilter(ByPig):
    kind = filters.ChoiceFilter(choices=HerdEvent.Kind.choices)


class EventViewSet(RecordViewSet):
    """Herd events. Deleting one withdraws it; withdrawing a removal gives her back her place and numbers."""

    queryset = HerdEvent.objects.filter(withdrawn_at=None)
    serializer_class = serializers.HerdEventSerializer
    filterset_class = EventFilter
    take_back = staticmethod(withdraw_event)

    @extend_schema(
        request=serializers.NewEventsSerializer, responses={201: serializers.EnteredEventsSerializer}
    )
    def create(self, request: Request, **_path: Any) -> Response:
        """Enter events, all or none. Sending them again adds nothing."""
        entries = [Entry(**event) for event in self.sent(serializers.NewEventsSerializer)["events"]]
        entered = serializers.EnteredEventsSerializer({"events": record_events(self.member, entries)})
        return Response(entered.data, status.HTTP_201_CREATED)


class MergeViewSet(RecordViewSet):
    """Pairs of records that turned out to be one pig. Deleting a merge undoes it."""

    queryset = PigMerge.objects.defer("moved", "changes")
    serializer_class = serializers.MergeSerializer
    take_back = staticmethod(undo_merge)

    def create(self, request: Request, **_path: Any) -> Response:
        sent = self.sent()
        return self.created(merge_pigs(self.member, sent["merged"], into=sent["kept"]))
