from django.urls import path

from reports import api as views
from reports import portal

urlpatterns = [
    path("studies/<int:study_id>/", portal.overview, name="study"),
    path("studies/<int:study_id>/report/", portal.report, name="report"),
    path("studies/<int:study_id>/audit/verify/", portal.verify, name="verify"),
]
api_urls = [
    path("studies/<int:study_id>/report/", views.Report.as_view({"get": "retrieve"})),
    path("studies/<int:study_id>/verification/", views.Verification.as_view({"get": "retrieve"})),
]
