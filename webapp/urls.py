from django.contrib.auth.views import LogoutView
from django.urls import include, path

from webapp import converters  # noqa: F401
from webapp.accounts import entrance
from webapp.accounts import pages as accounts
from webapp.annotations import history_page, sheet_page
from webapp.annotations import pages as annotations
from webapp.exchange import pages as exchange
from webapp.footage import browser
from webapp.footage import pages as footage
from webapp.herd import pages as herd
from webapp.home.pages import home
from webapp.hormones import pages as hormones
from webapp.jobs import pages as jobs
from webapp.review import pages as review
from webapp.sample import pages as sample
from webapp.training import pages as training

farm_pages = [
    path("", home, name="home"),
    path("members/", accounts.members, name="members"),
    path("members/<id:pk>/", accounts.edit_member, name="edit-member"),
    path("members/<id:pk>/remove/", accounts.remove_member, name="remove-member"),
    path("invitations/<id:pk>/withdraw/", accounts.withdraw_invitation, name="withdraw-invitation"),
    path("pigs/", herd.pigs, name="pigs"),
    path("pigs/options/", herd.pig_options, name="pig-options"),
    path("pigs/<id:pk>/", review.pig, name="pig"),
    path("pigs/<id:pk>/edit/", herd.edit_pig, name="edit-pig"),
    path("places/", herd.places, name="places"),
    path("pens/<id:pk>/", herd.edit_pen, name="edit-pen"),
    path("cameras/<id:pk>/", herd.edit_camera, name="edit-camera"),
    path("results/", hormones.results, name="results"),
    path("results/<id:pk>/withdraw/", hormones.withdraw, name="withdraw-result"),
    path("frames/", browser.frames, name="frames"),
    path("frames/<id:pk>/", annotations.frame, name="frame"),
    path("frames/<id:pk>/history/", history_page.history, name="frame-history"),
    path("frames/<id:pk>/restore/", history_page.restore, name="restore-revision"),
    path("frames/bulk/", browser.bulk, name="bulk"),
    path("sheet/<task:task>/", sheet_page.sheet, name="sheet"),
    path("uploads/", footage.uploads, name="uploads"),
    path("uploads/<id:pk>/", footage.upload, name="upload"),
    path("uploads/<id:pk>/finish/", footage.finish, name="finish-upload"),
    path("uploads/<id:pk>/discard/", footage.discard, name="discard-upload"),
    path("uploads/<id:pk>/take-back/", footage.take_back, name="take-back-upload"),
    path("label/<task:task>/", annotations.label, name="label"),
    path("review/<task:task>/", annotations.review, name="review"),
    path("models/", training.models, name="models"),
    path("models/<id:pk>/", training.model, name="model"),
    path("models/<id:pk>/put-in-service/", training.put_in_service, name="put-in-service"),
    path("models/<id:pk>/take-out-of-service/", training.take_out_of_service, name="take-out-of-service"),
    path("jobs/<id:pk>/progress/", jobs.progress, name="job-progress"),
    path("jobs/<id:pk>/cancel/", jobs.cancel, name="cancel-job"),
    path("jobs/<id:pk>/retry/", jobs.retry, name="retry-job"),
    path("exports/", exchange.exports, name="exports"),
    path("exports/<id:pk>/delete/", exchange.delete, name="delete-export"),
    path("sample/", sample.open_sample, name="open-sample"),
    path("sample/remove/", sample.remove_sample, name="remove-sample"),
]

urlpatterns = [
    path("", entrance.start, name="start"),
    path("login/", entrance.log_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<slug:secret>/", entrance.setup, name="setup"),
    path("join/<slug:secret>/", entrance.join, name="join"),
    path("account/", entrance.account, name="account"),
    path("account/tokens/<id:pk>/revoke/", entrance.revoke_token, name="revoke-token"),
    path("farms/<id:farm_id>/", include(farm_pages)),
    path("api/", include("webapp.rest.urls")),
]
