from django.urls import path

from webapp.accounts import pages as views
from webapp.accounts.api import InvitationViewSet, MemberViewSet

pages = [
    path("members/", views.members, name="members"),
    path("members/<id:pk>/", views.edit_member, name="edit-member"),
    path("members/<id:pk>/remove/", views.remove_member, name="remove-member"),
    path("invitations/<id:pk>/withdraw/", views.withdraw_invitation, name="withdraw-invitation"),
]
api = [
    ("members", MemberViewSet, "member"),
    ("invitations", InvitationViewSet, "invitation"),
]
